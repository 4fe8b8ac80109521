//! `puzzlespace explore`. What the page does is tested in `browser/`.

#![cfg(feature = "cli")]

mod common;

use std::process::Command;

use common::{Sandbox, run};
use serde_json::Value;

/// The data in a page.
fn data(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn writes_one_file_that_needs_no_other() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("explore die-hard -a bfs,astar,bfs -o page.html").exits(0);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("", ""));
    let page = sandbox.read("page.html");
    assert!(page.starts_with("<!doctype html>"));
    assert!(!page.contains("://") && !page.contains("src="));
    let data = data(&page);
    // The states on the border of a grid of 4 by 6 points.
    assert_eq!(data["reachable"], 16);
    assert_eq!(data["runs"].as_array().unwrap().len(), 2);
    assert_eq!(page, sandbox.run("explore die-hard -a bfs,astar -o -").exits(0).stdout);
}

#[test]
fn a_puzzles_names_cannot_end_the_data() {
    let puzzle =
        r#"Graph(edges: [("</script>", "<!--&", 1)], start: "</script>", goals: ["<!--&"])"#;
    let page = run(&format!("explore '{puzzle}' -o -")).exits(0).stdout;
    assert_eq!(data(&page)["labels"], serde_json::json!(["</script>", "<!--&"]));
    // The data, the import map and the script that imports the main module.
    assert_eq!((page.matches("</script>").count(), page.matches("<!--").count()), (3, 0));
}

#[test]
fn a_stopped_run_is_noted_and_leaves_the_space_whole() {
    let ran = run("explore die-hard -a bfs --max-expanded 3 -o -").exits(0);
    let data = data(&ran.complains("bfs was stopped: the limit on expansions").stdout);
    assert_eq!((&data["reachable"], &data["runs"][0]["status"]), (&16.into(), &"stopped".into()));
}

#[test]
fn a_proof_spares_the_searches_unless_it_is_turned_off() {
    run("explore impossible -o -").exits(0).complains("add `--no-proof`");
    assert_eq!(run("explore impossible --no-proof -o -").exits(0).stderr, "");
}

#[test]
fn a_refusal_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", "old").write("puzzle.ron", "old");
    sandbox.run("explore die-hard -o puzzle.ron").exits(2).complains("ends in .html");
    sandbox.run("explore queens -a direct -o page.html").exits(2).complains("direct needs");
    sandbox.run("explore die-hard -o missing/page.html").exits(2).complains("cannot write");
    sandbox.run("explore die-hard -o - --open").exits(2).complains("standard output");
    assert_eq!([sandbox.read("page.html"), sandbox.read("puzzle.ron")], ["old", "old"]);
}

#[test]
#[ignore = "needs Chromium and Node"]
fn the_page_works_in_a_browser() {
    let sandbox = Sandbox::new();
    let output = Command::new("node")
        .args(["--test", "explorer.test.js"])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/browser"))
        .env("PUZZLESPACE", env!("CARGO_BIN_EXE_puzzlespace"))
        .env("PUZZLESPACE_CACHE_DIR", sandbox.path("cache"))
        .output()
        .expect("`node` must be on the PATH");
    let [report, errors] = [&output.stdout, &output.stderr].map(|out| String::from_utf8_lossy(out));
    assert!(output.status.success(), "{report}{errors}\nThis needs `npm ci` in browser/.");
}
