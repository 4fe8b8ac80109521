//! `compare`: its rows and its conclusion.
#![cfg(feature = "cli")]

mod common;

use common::{ENDLESS, run};
use serde_json::json;

#[test]
fn die_hard_takes_six_eight_and_six() {
    let ran = run("compare die-hard --format json").exits(0);
    assert_eq!(ran.column("algorithm"), json!(["bfs", "dfs", "astar"]));
    assert_eq!(ran.column("length"), json!([6, 8, 6]));
    assert_eq!(ran.column("excess"), json!([0, 2, 0]));
    for row in ran.json() {
        let (distinct, frontier) = (row["distinct"].as_u64(), row["peak_frontier"].as_u64());
        assert!(Some(0) < frontier && frontier < distinct && distinct <= Some(16), "{row}");
        assert_eq!((row.get("start"), row.get("steps")), (None, None));
    }
}

#[test]
fn csv_has_one_header_and_the_fields_of_json() {
    let csv = run("compare die-hard impossible --format csv").exits(0).stdout;
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let names = reader.headers().unwrap().clone();
    let objects = run("compare die-hard impossible --format json").json();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), names.len()), (6, objects[0].as_object().unwrap().len()));
    for (row, object) in rows.iter().zip(&objects) {
        for (name, cell) in names.iter().zip(row).filter(|&(name, _)| name != "seconds") {
            assert_eq!(cell, object[name].to_string().trim_matches('"').replace("null", ""));
        }
    }
}

#[test]
fn the_conclusion_fits_the_results() {
    for (arguments, conclusion) in [
        ("die-hard", "\ndfs took 8 moves, 2 more than bfs.\n"),
        ("die-hard --format markdown", "| dfs | solved | none | 8 | 8 | 2 |"),
        ("die-hard -a bfs,astar", "bfs and astar each took 6 moves, the fewest possible."),
        ("die-hard -a dfs", "dfs took 8 moves, 2 more than the fewest possible."),
        ("impossible", "There is no solution: every amount is a multiple of gcd(2, 6)"),
        // No water need be drained to fill a jug.
        (
            "'Jugs(capacities: [3, 5], goal: Any(3), cost: Wasted)' -a dijkstra",
            "dijkstra found a solution that costs 0, the least possible.",
        ),
        (
            "'Jugs(capacities: [2, 3, 7], goal: Any(4), heuristic: Nearest)' -a bfs,astar",
            "more than bfs; the heuristic overestimates, which misled astar.",
        ),
        (
            "die-hard -a direct,bfs --max-expanded 2",
            "direct took 6 moves, the fewest possible; bfs was stopped before finding an answer.",
        ),
    ] {
        run(&format!("compare {arguments}")).exits(0).prints(conclusion);
    }
}

#[test]
fn stopped_runs_are_rows() {
    let ran = run(&format!("compare '{ENDLESS}' --max-expanded 50 --format json")).exits(0);
    assert_eq!(ran.column("status"), json!(["stopped", "stopped", "stopped"]));
    assert_eq!(ran.column("expanded"), json!([50, 50, 50]));
    assert_eq!(ran.column("excess"), json!([null, null, null]));
}

#[test]
fn an_unsupported_algorithm_hides_no_other_row() {
    let ran = run("compare tartaglia -a direct,bfs --format json").exits(2);
    assert_eq!(ran.complains("direct on tartaglia").column("length"), json!([7]));
}

fn counter(heuristic: &str) -> String {
    format!(
        r#"Rules(state: ["x: 0..=3 = 0"], moves: [(name: "up", when: "x < 3", then: "x += 1")], goal: "x == 3", {heuristic})"#
    )
}

#[test]
fn a_fault_in_one_run_does_not_spoil_the_next() {
    let text = counter(r#"heuristic: "1 / (2 - x)""#);
    let ran = run(&format!("compare '{text}' -a astar,bfs --format json")).exits(2);
    assert_eq!((ran.column("algorithm"), ran.column("length")), (json!(["bfs"]), json!([3])));

    let puzzle = puzzlespace::Registry::builtin().load(&text).unwrap();
    let solve =
        |name: &str| puzzle.solve(&puzzlespace::Options::new().algorithm(name.parse().unwrap()));
    assert!(solve("astar").is_err());
    assert_eq!(solve("bfs").unwrap().solution().unwrap().length, 3);
}

#[test]
fn a_refuted_estimate_is_named() {
    let text = counter(r#"heuristic: "if x < 2 { 99 } else { 0 }", admissible: true"#);
    let ran = run(&format!("compare '{text}' -a astar,auto,bfs --format json")).exits(0);
    assert_eq!(ran.column("guarantee"), json!(["none", "least-cost", "fewest-moves"]));
    let refuted = json!({"state": "x=1", "estimate": 99, "cost": 2});
    let found = Vec::from_iter(ran.json().iter().map(|row| row.get("refuted_estimate").cloned()));
    assert_eq!(found, [Some(refuted.clone()), Some(refuted), None]);
    let sentence = "at x=1 it estimates 99, but a solution from there costs 2";
    run(&format!("compare '{text}'")).prints(sentence);
    run(&format!("solve '{text}' -a astar")).prints(sentence).prints("A better solution may exist");
}
