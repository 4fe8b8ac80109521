//! The released example programs still compile, and print what they printed.
//!
//! Two of them read the arguments of their process, so each runs in a new process of this test
//! binary. The test harness takes those arguments for filters. The last is `ENTRY`, which selects
//! the test of that name, and which is also the name of the example's puzzle file.

use std::process::Command;
use std::{env, fs};

#[rustfmt::skip]
#[allow(warnings, clippy::all, reason = "released programs are never edited")]
#[path = "examples"]
mod examples {
    pub mod compare_bfs_dfs;
    pub mod export_dot;
    pub mod infinite_space;
    pub mod load_ron;
    #[cfg(feature = "cli")]
    pub mod own_kind;
    pub mod own_puzzle;
}

const ENTRY: &str = "examples_print_what_they_printed";
/// In the new process, this variable names the example.
const VARIABLE: &str = "PUZZLESPACE_RELEASED_EXAMPLE";

fn call(example: &str) {
    match example {
        "compare_bfs_dfs" => examples::compare_bfs_dfs::main().unwrap(),
        "export_dot" => examples::export_dot::main().unwrap(),
        "infinite_space" => examples::infinite_space::main().unwrap(),
        "load_ron" => examples::load_ron::main().unwrap(),
        #[cfg(feature = "cli")]
        "own_kind" => assert_eq!(examples::own_kind::main(), std::process::ExitCode::SUCCESS),
        "own_puzzle" => examples::own_puzzle::main().unwrap(),
        _ => panic!("there is no example {example}"),
    }
}

#[track_caller]
fn check(example: &str, arguments: &[&str], puzzle: &str, expected: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(ENTRY), puzzle).unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(arguments).arg(ENTRY).current_dir(folder.path());
    command.env(VARIABLE, example).env("RUST_TEST_NOCAPTURE", "1");
    let output = command.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{example}:\n{printed}");
    for text in expected {
        assert!(printed.contains(text), "{example} does not print `{text}`:\n{printed}");
    }
}

#[test]
fn examples_print_what_they_printed() {
    if let Ok(example) = env::var(VARIABLE) {
        return call(&example);
    }
    let bfs = "bfs: 6 moves, 12 expansions\n  fill B       (0, 5)\n  pour B -> A  (3, 2)\n";
    check("compare_bfs_dfs", &[], "", &[bfs, "dfs: 8 moves, 8 expansions"]);
    check("export_dot", &[], "", &["16 states; strongly connected parts: 1", "digraph", "(3, 4)"]);
    let bfs = r#"bfs found ["east", "east", "east", "north", "north"] in 12 expansions"#;
    check("infinite_space", &[], "", &["dfs gave up after 100000 expansions", bfs]);
    let steps = "(8, 0, 0)\n(3, 5, 0)  by pour A -> B\n(3, 2, 3)  by pour B -> C\n";
    let tartaglia = include_str!("puzzles/jugs/tartaglia.ron");
    check("load_ron", &[], tartaglia, &[steps, "(4, 4, 0)  by pour C -> A"]);
    check("own_puzzle", &[], "", &["cold -> cord -> ", " -> warm (least-cost, by "]);
    #[cfg(feature = "cli")]
    check("own_kind", &["solve"], "Lock(code: 1, jammed: [9])", &["dial 3 up", "001"]);
}
