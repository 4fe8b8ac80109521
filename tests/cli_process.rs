//! Ctrl-C, closed pipes and full disks.
#![cfg(all(feature = "cli", unix))]

mod common;

use std::io::{BufRead, BufReader, Read};
use std::process::Command;
use std::time::Duration;

use common::{ENDLESS, Ran, Sandbox};

/// Sends Ctrl-C `delay` after the command has begun to write.
fn interrupted(line: &str, delay: Duration) -> Ran {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(line).spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    stdout.fill_buf().unwrap();
    std::thread::sleep(delay);
    let kill = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let mut text = String::new();
    stdout.read_to_string(&mut text).unwrap();
    Ran { stdout: text, ..child.wait_with_output().unwrap().into() }
}

#[test]
fn ctrl_c_ends_endless_steps_as_valid_json() {
    let ran = interrupted("solve ocean --show all --format json", Duration::ZERO);
    let objects = ran.exits(130).json();
    assert!(!objects[0]["steps"].as_array().unwrap().is_empty());
}

#[test]
fn ctrl_c_ends_a_search_and_keeps_the_results_so_far() {
    for command in ["solve --threads 2", "compare"] {
        let line = format!("{command} die-hard '{ENDLESS}' -a bfs --format json");
        // A signal that comes before the second search has begun rightly leaves no work to report.
        let rows = [50, 500, 3000]
            .into_iter()
            .map(|delay| interrupted(&line, Duration::from_millis(delay)).exits(130).json())
            .find(|rows| rows.get(1).is_some_and(|row| row["expanded"] != 0))
            .expect("the interrupted search has a row, with its counters");
        assert_eq!(rows.len(), 2);
        assert_eq!(rows[0]["length"], 6);
        assert_eq!(rows[1]["status"], "stopped");
        assert_eq!(rows[1]["reason"], "the run was interrupted");
        assert_eq!(rows[1]["guarantee"], "none");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    for rest in ["", "--format json", "--format markdown", "ocean ocean --threads 2"] {
        let mut child = sandbox.command(&format!("solve --show all ocean {rest}")).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let sandbox = Sandbox::new();
    for line in ["solve die-hard ocean", "compare die-hard", "list", "completions zsh", "--help"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let ran = Ran::from(sandbox.command(line).stdout(full).output().unwrap());
        ran.exits(2).complains("cannot write the output");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_too_large_for_the_address_space_is_refused_before_it_is_parsed() {
    let sandbox = Sandbox::new();
    let edges = r#"("A","B",1),"#.repeat(2_000_000);
    sandbox.write("vast.ron", format!(r#"Graph(edges: [{edges}], start: "A", goals: ["B"])"#));
    let output = std::process::Command::new("sh")
        .args([
            "-c",
            r#"ulimit -v 400000 && exec "$0" solve "$1""#,
            env!("CARGO_BIN_EXE_puzzlespace"),
        ])
        .arg(sandbox.path("vast.ron"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("10 times its size"));
}

#[test]
fn ctrl_c_leaves_the_best_solution_with_its_steps() {
    // A beam soon solves this board, but a proof is out of reach.
    let board = "Tiles(start: [[24, 23, 22, 21, 20], [19, 18, 17, 16, 15], [14, 13, 12, 11, 10], \
                 [9, 8, 7, 6, 5], [4, 3, 2, 1, 0]])";
    let line = format!("solve die-hard '{board}' -a anytime --show all --format json");
    let rows = [500, 3000, 15_000]
        .into_iter()
        .map(|delay| interrupted(&line, Duration::from_millis(delay)).exits(130).json())
        .find(|rows| rows.get(1).is_some_and(|row| !row["best"].is_null()))
        .expect("the interrupted search holds a solution");
    assert_eq!(rows[1]["best"]["length"], rows[1]["best"]["steps"].as_array().unwrap().len());
}
