//! Every kind under every algorithm and command, with random flags: no run panics or hangs, each
//! ends with a documented status and well-formed output, and no claim is false.
//!
//! Set `PUZZLESPACE_TEST_SEED` to a number for other puzzles and flags.

mod puzzles;

use std::collections::BTreeSet;
use std::fs::File;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::Value;

use crate::common::{Ran, Sandbox, run};
use puzzles::{KINDS, pick};

/// Every run here takes milliseconds, so one that takes this long has hung.
const DEADLINE: Duration = Duration::from_secs(60);
const PUZZLES_OF_EACH_KIND: usize = 4;
/// One of these is added to each command.
const LIMITS: [&str; 10] = [
    "--max-expanded 300",
    "--max-expanded 300",
    "--max-expanded 300",
    "--max-expanded 300",
    "--max-expanded 300 --max-time 1m --max-memory 4GB",
    "--max-expanded 0",
    "--max-expanded 1",
    "--max-expanded 5",
    "--max-time 0s",
    "--max-expanded 300 --max-memory 1MB",
];

/// A puzzle, with its least cost by `dijkstra` and its fewest moves by `bfs`, or nulls.
struct Instance {
    text: String,
    least_cost: Value,
    fewest_moves: Value,
}

impl Instance {
    fn new(text: String) -> Self {
        let line = format!("compare '{text}' -a dijkstra,bfs --no-proof --format json");
        let rows = run(&line).exits(0).json();
        assert!(rows.iter().all(|row| row["status"] != "stopped"), "{line}");
        Self { text, least_cost: rows[0]["cost"].clone(), fewest_moves: rows[1]["length"].clone() }
    }

    /// Whether a row of `solve`, `compare` or `analyze` claims only what is true.
    fn agrees_with(&self, row: &Value) -> bool {
        let least = self.least_cost.as_u64();
        match (row["status"].as_str(), row["guarantee"].as_str()) {
            (Some("solved"), Some("least-cost")) => row["cost"] == self.least_cost,
            (Some("solved"), Some("fewest-moves")) => row["length"] == self.fewest_moves,
            (Some("solved"), Some("none")) => least.is_some() && row["cost"].as_u64() >= least,
            (Some("unsolvable"), Some("none")) => least.is_none(),
            (Some("stopped"), Some("none")) => true,
            (Some(_), _) => false,
            (None, _) => row.get("least_cost").is_none_or(|cost| {
                *cost == self.least_cost || cost.is_null() && row["complete"] == false
            }),
        }
    }
}

/// The command line for `command`, with a random choice of the flags that it takes.
fn with_flags(random: &mut Rng, command: &str) -> String {
    let name = command.split(' ').next().unwrap();
    let formats: &[_] = match name {
        "explore" => &["-o -"],
        "graph" => &["--format json", "--format dot"],
        _ if command.contains("--trace") => &["--format json", "--format text"],
        _ => &["--format json", "--format json", "--format csv", "--format markdown", ""],
    };
    let mut words = vec![command, pick(random, formats), pick(random, &LIMITS)];
    for (commands, flags) in [
        ("solve compare graph explore", &["", "--no-proof"][..]),
        ("solve compare graph explore", &["", "--weight 0", "--weight 1.5", "--weight 100"]),
        ("solve count analyze", &["", "--threads 1", "--threads 3"]),
        ("solve", &["", "--show 0", "--show 2", "--show all"]),
        ("graph", &["", "--view tree", "--view solution"]),
    ] {
        if commands.contains(name) {
            words.push(pick(random, flags));
        }
    }
    words.retain(|word| !word.is_empty());
    words.join(" ")
}

fn commands(random: &mut Rng, algorithms: &[&str]) -> Vec<String> {
    let mut commands = ["count", "analyze", "graph --all"].repeat(3).join("\n");
    for algorithm in algorithms {
        let (other, solutions) = (pick(random, algorithms), pick(random, &["1", "2", "all"]));
        commands += &format!(
            "\nsolve -a {algorithm}\nsolve -a {algorithm} --trace\n\
             solve -a {algorithm} --solutions {solutions}\ngraph -a {algorithm}\n\
             compare -a {algorithm},{other}\nexplore -a {algorithm},{other}"
        );
    }
    commands.lines().map(|command| with_flags(random, command)).collect()
}

/// `None` if the command is still running at the deadline.
fn run_until_deadline(sandbox: &Sandbox, line: &str) -> Option<Ran> {
    let [stdout, stderr] = ["out", "err"].map(|name| File::create(sandbox.path(name)).unwrap());
    let mut child = sandbox.command(line).stdout(stdout).stderr(stderr).spawn().unwrap();
    let started = Instant::now();
    while started.elapsed() < DEADLINE && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    let status = child.try_wait().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    Some(Ran { code: status?.code(), stdout: sandbox.read("out"), stderr: sandbox.read("err") })
}

/// The rows of JSON or CSV output, as objects; none for the other formats.
fn rows(command: &str, text: &str) -> Result<Vec<Value>, Box<dyn std::error::Error>> {
    if command.contains("--format json") {
        Ok(text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
    } else if command.contains("--format csv") {
        let value = |cell: &str| match cell {
            "" => Value::Null,
            _ => serde_json::from_str(cell).unwrap_or(cell.into()),
        };
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let header = reader.headers()?.clone();
        let rows =
            reader.records().map(|row| Ok(header.iter().zip(row?.iter().map(value)).collect()));
        rows.collect()
    } else {
        Ok(Vec::new())
    }
}

/// Whether the manual lets `command` end with this status.
fn is_documented(command: &str, instance: &Instance, status: i32) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| command.contains(word));
    let has_no_room = has(&["--max-time 0s", "--max-memory 1MB"]);
    match status {
        0 => !(has(&["solve"]) && instance.least_cost.is_null()),
        1 => has(&["solve"]) && instance.least_cost.is_null(),
        // Not every puzzle supports these two algorithms, and a file that cannot be made within the
        // limits may be refused.
        2 => has(&["direct", "bidirectional"]) || has(&["graph", "explore"]) && has_no_room,
        3 => !has(&["compare", "explore"]),
        _ => false,
    }
}

/// Returns the number of rows that claim the least cost, or what is wrong with the run.
fn check(command: &str, instance: &Instance, ran: &Ran) -> Result<usize, String> {
    let status = ran.code.filter(|&status| is_documented(command, instance, status));
    if status.is_none() || ran.stderr.contains("panicked") {
        return Err(format!("status {:?}: {}", ran.code, ran.stderr));
    }
    let report = if status == Some(2) { &ran.stderr } else { &ran.stdout };
    if report.is_empty() {
        return Err(format!("status {:?}, and nothing printed", ran.code));
    }
    let rows = rows(command, &ran.stdout).map_err(|error| format!("malformed output: {error}"))?;
    if let Some(row) = rows.iter().find(|row| !instance.agrees_with(row)) {
        let Instance { least_cost, fewest_moves, .. } = instance;
        return Err(format!(
            "the least cost is {least_cost}, the fewest moves {fewest_moves}: {row}"
        ));
    }
    let is_cut_short = |row: &Value| row["status"] == "stopped" || row["complete"] == false;
    if let Some(last) = rows.last().filter(|_| !command.starts_with("compare"))
        && status != Some(2)
        && is_cut_short(last) != (status == Some(3))
    {
        return Err(format!("status {:?} after {last}", ran.code));
    }
    Ok(rows.iter().filter(|row| row["guarantee"] == "least-cost").count())
}

#[test]
fn every_kind_algorithm_command_and_flag_go_together() {
    let names = |command: &str, field: &str| -> BTreeSet<String> {
        let rows = run(&format!("{command} --format json")).exits(0).json();
        rows.iter().map(|row| row[field].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(names("list", "kind"), KINDS.map(|kind| kind.0.to_owned()).into());
    let algorithms = names("algorithms", "name");
    let algorithms: Vec<_> = algorithms.iter().map(String::as_str).collect();
    let seed = std::env::var("PUZZLESPACE_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = Rng::with_seed(seed);
    let results = Mutex::new(Vec::new());
    std::thread::scope(|scope| {
        for (_, generate) in KINDS {
            let (mut random, algorithms, results) = (random.fork(), &algorithms, &results);
            scope.spawn(move || {
                let sandbox = Sandbox::new();
                let instances =
                    [(); PUZZLES_OF_EACH_KIND].map(|()| Instance::new(generate(&mut random)));
                for command in commands(&mut random, algorithms) {
                    let instance = &instances[random.usize(..instances.len())];
                    let line = format!("{command} '{}'", instance.text);
                    let ran = run_until_deadline(&sandbox, &line).ok_or("it hangs".to_owned());
                    let result = ran.and_then(|ran| check(&command, instance, &ran));
                    results.lock().unwrap().push(result.map_err(|why| format!("{line}\n  {why}")));
                }
            });
        }
    });
    let results = results.into_inner().unwrap();
    let failures: Vec<_> = results.iter().filter_map(|result| result.clone().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(results.iter().flatten().sum::<usize>() >= 20, "too few runs claimed the least cost");
}
