//! The command keeps its flags, exit statuses, JSON fields and CSV columns.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::cases::{Case, check_all};
use crate::common::{Sandbox, run};
use crate::{FOLDER, puzzle_files};

/// Where `found` first departs from `released`. An object may have gained fields.
fn difference(released: &Value, found: &Value) -> Option<String> {
    let is_same = match (released, found) {
        (Value::Object(fields), Value::Object(found)) => {
            return fields.iter().find_map(|(name, value)| match found.get(name) {
                Some(found) => difference(value, found).map(|rest| format!(".{name}{rest}")),
                None => Some(format!(".{name} is missing")),
            });
        }
        (Value::Array(items), Value::Array(found)) if items.len() == found.len() => {
            return items.iter().zip(found).enumerate().find_map(|(index, (item, found))| {
                difference(item, found).map(|rest| format!("[{index}]{rest}"))
            });
        }
        (Value::Number(mean), Value::Number(found)) if mean.is_f64() => {
            (mean.as_f64().unwrap() - found.as_f64().unwrap()).abs() < 1e-8
        }
        _ => match released.as_str() {
            Some("<any>") => true,
            Some("<number>") => found.is_number(),
            Some("<text>") => found.as_str().is_some_and(|text| !text.is_empty()),
            _ => released == found,
        },
    };
    (!is_same).then(|| format!(" was {released}, and is {found}"))
}

fn json_rows(text: &str) -> Value {
    text.lines().map(|line| serde_json::from_str(line).unwrap_or(Value::from(line))).collect()
}

/// The first `columns` cells of each line, the header included.
fn csv_rows(text: &str, columns: usize) -> Value {
    let cell = |text: &str| text.parse().map_or(Value::from(text), Value::Number);
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    let rows = reader.into_records().map(Result::unwrap);
    rows.map(|row| row.iter().take(columns).map(cell).collect::<Value>()).collect()
}

fn differences(sandbox: &Sandbox, case: &Case<'_>) -> Vec<String> {
    let ran = match case.arguments.split_once(" < ") {
        Some((line, file)) => {
            sandbox.run_with_input(line, &fs::read_to_string(Path::new(FOLDER).join(file)).unwrap())
        }
        None => sandbox.run(case.arguments),
    };
    let (status, output) = (case.recorded[0], case.recorded[1..].join("\n"));
    if ran.code != Some(status.strip_prefix("exit ").unwrap().parse().unwrap()) {
        return vec![format!("released: {status}\n  found:    {:?} {}", ran.code, ran.stderr)];
    }
    let (released, found) = if case.arguments.contains("--format json") {
        (json_rows(&output), json_rows(&ran.stdout))
    } else if case.arguments.contains("--format csv") {
        let columns = case.recorded[1].split(',').count();
        (csv_rows(&output, columns), csv_rows(&ran.stdout, columns))
    } else {
        return Vec::new();
    };
    difference(&released, &found).map(|place| format!("lines{place}")).into_iter().collect()
}

#[test]
fn commands_keep_their_statuses_fields_and_columns() {
    check_all(include_str!("commands.txt"), differences);
}

#[test]
fn only_new_fields_and_placeholders_are_lenient() {
    let released = json_rows(r#"{"a":[1,{"b":null}],"c":"<number>","d":"<text>"}"#);
    let differs = |found: &str| difference(&released, &json_rows(found)).is_some();
    assert!(!differs(r#"{"new":0,"a":[1,{"b":null,"new":0}],"c":0.5,"d":"why"}"#));
    assert!(differs(r#"{"a":[2,{"b":null}],"c":0.5,"d":"why"}"#));
    assert!(differs(r#"{"a":[1,{}],"c":0.5,"d":"why"}"#));
    assert!(differs(r#"{"a":[1,{"b":null},3],"c":0.5,"d":"why"}"#));
    assert!(differs(r#"{"a":[1,{"b":null}],"c":null,"d":"why"}"#));
    assert!(differs(r#"{"a":[1,{"b":null}],"c":0.5,"d":null}"#));
    assert!(differs(""));
}

/// Listings may gain rows anywhere, so they are not in commands.txt.
#[test]
fn listings_keep_their_rows_and_columns() {
    let has_row = |listing: &str, start: &str| listing.lines().any(|row| row.starts_with(start));
    let puzzles = run("list --format csv").exits(0).stdout;
    assert!(puzzles.starts_with("name,kind,description"), "{puzzles}");
    for file in puzzle_files().iter().filter(|file| !file.starts_with("puzzles/extra")) {
        let (name, kind) = (file.file_stem().unwrap(), file.parent().unwrap().file_name().unwrap());
        assert!(has_row(&puzzles, &format!("{},{},", name.display(), kind.display())), "{file:?}");
    }
    let algorithms = run("algorithms --format csv").exits(0).stdout;
    assert!(algorithms.starts_with("name,guarantee,description"), "{algorithms}");
    for (guarantee, names) in [
        ("least-cost", "auto astar dijkstra idastar fast-astar fast-idastar direct"),
        ("fewest-moves", "bfs iddfs bidirectional fast-bfs"),
        ("none", "dfs greedy weighted-astar"),
    ] {
        for name in names.split(' ') {
            assert!(has_row(&algorithms, &format!("{name},{guarantee},")), "{name}");
        }
    }
    for (command, field) in [("list", "kind"), ("algorithms", "guarantee")] {
        let row = &run(&format!("{command} --format json")).exits(0).json()[0];
        assert!(["name", field, "description"].iter().all(|&field| row[field].is_string()));
    }
}
