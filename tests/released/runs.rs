//! Each named algorithm keeps its counters and its tie-breaking.

use serde_json::Value;

use crate::cases::{Case, check_all};
use crate::common::Sandbox;

/// The fields of `compare` in a row of runs.txt. The digest of the steps follows them.
const FIELDS: [&str; 9] = [
    "algorithm",
    "status",
    "guarantee",
    "length",
    "cost",
    "expanded",
    "generated",
    "distinct",
    "peak_frontier",
];

fn cell(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The 32-bit FNV-1a hash of the start, and of each step's move, state and cost.
fn digest(solved: &Value) -> String {
    let steps = solved["steps"].as_array().into_iter().flatten();
    let parts = steps.flat_map(|step| [&step["move"], &step["state"], &step["cost"]]);
    let text = [&solved["start"]].into_iter().chain(parts).map(cell).collect::<Vec<_>>().join("|");
    let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("{:08x}", text.bytes().fold(0x811c_9dc5, mix))
}

fn differences(sandbox: &Sandbox, case: &Case<'_>) -> Vec<String> {
    // The time limit replaces `compare`'s own, which a busy machine could reach.
    let run = |command: &str, algorithms: &str| {
        let arguments = case.arguments;
        sandbox.run(&format!("{command} {arguments} -a {algorithms} --max-time 5m --format json"))
    };
    let names: Vec<_> = case.recorded.iter().filter_map(|row| row.split(' ').next()).collect();
    let compared = run("compare", &names.join(","));
    let rows = compared.json();
    if compared.code != Some(0) || rows.len() != names.len() {
        return vec![format!("{compared:?}")];
    }
    let mut differences = Vec::new();
    for ((recorded, name), row) in case.recorded.iter().zip(names).zip(rows) {
        let mut cells = FIELDS.map(|field| cell(&row[field])).to_vec();
        cells.push(if row["status"] == "solved" {
            digest(run("solve", name).json().first().unwrap_or(&Value::Null))
        } else {
            "-".to_owned()
        });
        let expected: Vec<_> = recorded.split(' ').collect();
        assert_eq!(expected.len(), cells.len(), "{recorded}");
        if expected.iter().zip(&cells).any(|(expected, cell)| *expected != "*" && expected != cell)
        {
            differences.push(format!("released: {recorded}\n  found:    {}", cells.join(" ")));
        }
    }
    differences
}

#[test]
fn named_algorithms_keep_their_counters_and_moves() {
    check_all(include_str!("runs.txt"), differences);
}
