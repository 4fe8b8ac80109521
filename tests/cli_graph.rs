//! `graph`: its formats, and how it treats the file that it writes.
#![cfg(feature = "cli")]

mod common;

use common::{ENDLESS, Ran, Sandbox, run};

/// The states and the moves in a graph, and whether it is complete.
fn measure(ran: &Ran) -> (usize, usize, bool) {
    let graph = ran.json().remove(0);
    let count = |field: &str| graph[field].as_array().unwrap().len();
    (count("nodes"), count("edges"), graph["complete"].as_bool().unwrap())
}

fn without_graphviz(sandbox: &Sandbox, line: &str) -> Ran {
    sandbox.command(line).env("PATH", sandbox.path("")).output().unwrap().into()
}

#[test]
fn each_view_has_its_own_moves() {
    for (flags, expected) in [
        ("--all", (16, 58, true)),
        ("--all --view tree", (16, 15, true)),
        ("--view solution", (7, 6, true)),
        ("--view solution -a dfs", (9, 8, true)),
    ] {
        assert_eq!(
            measure(&run(&format!("graph die-hard --format json {flags}")).exits(0)),
            expected
        );
    }
    assert!(run("graph --jugs 3,5 --target 4").exits(0).stdout.starts_with("digraph"));
}

#[test]
fn a_limit_gives_a_partial_graph_and_no_solution_gives_a_note() {
    let ran = run(&format!("graph '{ENDLESS}' --max-expanded 5 --format json")).exits(3);
    assert!(!measure(&ran.complains("the limit on expansions")).2);
    run("graph impossible").exits(0).complains("gcd(2, 6)").prints("(2, 6)");
}

#[test]
fn the_ending_chooses_the_format() {
    let sandbox = Sandbox::new();
    for (name, mark) in [("a.dot", "digraph"), ("a.JSON", "\"nodes\""), ("a.svg", "<svg")] {
        let ran = without_graphviz(&sandbox, &format!("graph die-hard -o {name}"));
        assert_eq!(ran.exits(0).stdout, "");
        assert!(sandbox.read(name).contains(mark));
    }
    without_graphviz(&sandbox, "graph die-hard -o a.png").exits(2).complains("install");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 3);
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_png_and_pdf() {
    let sandbox = Sandbox::new();
    for (name, magic) in [("a.png", &b"\x89PNG"[..]), ("a.pdf", b"%PDF")] {
        sandbox.run(&format!("graph die-hard -o {name}")).exits(0);
        assert!(std::fs::read(sandbox.path(name)).unwrap().starts_with(magic));
    }
}

#[test]
fn a_bad_request_is_refused_before_the_search_and_harms_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("old.dot", "old");
    for (flags, complaint) in [
        ("-o absent/a.dot", "cannot write the file"),
        ("-o .", "cannot write the file"),
        ("-o a.gif", "no graph format `gif`"),
        ("-o old.dot --format json", "cannot hold json"),
        ("-o old.dot --all -a dfs", "cannot be used with"),
        ("-o old.dot -a bidirectional", "searches backwards"),
        ("-o old.dot die-hard", "exactly one puzzle"),
    ] {
        sandbox.run(&format!("graph '{ENDLESS}' {flags}")).exits(2).complains(complaint);
    }
    assert_eq!(sandbox.read("old.dot"), "old");
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_and_permissions_are_kept() {
    use std::fs::{Permissions, metadata, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    let mode = |name| metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777;
    sandbox.write("real.dot", "old").write("ordinary", "");
    set_permissions(sandbox.path("real.dot"), Permissions::from_mode(0o640)).unwrap();
    symlink("real.dot", sandbox.path("link.dot")).unwrap();
    sandbox.run("graph die-hard -o link.dot").exits(0);
    sandbox.run("graph die-hard -o new.dot").exits(0);
    assert!(sandbox.path("link.dot").is_symlink());
    assert!(sandbox.read("real.dot").starts_with("digraph"));
    assert_eq!((mode("real.dot"), mode("new.dot")), (0o640, mode("ordinary")));
}

#[test]
#[cfg(target_os = "linux")]
fn a_device_is_written_to_and_not_replaced() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("/proc/self/fd/1", sandbox.path("stdout")).unwrap();
    sandbox.run("graph die-hard -o stdout").exits(0).prints("digraph");

    sandbox.write("log", "before\n");
    let log = std::fs::File::options().append(true).open(sandbox.path("log")).unwrap();
    Ran::from(sandbox.command("graph die-hard -o stdout").stdout(log).output().unwrap()).exits(0);
    assert!(sandbox.read("log").starts_with("before\ndigraph"));
}

#[test]
#[cfg(unix)]
fn a_drawing_that_fails_or_is_interrupted_leaves_the_old_file_and_no_other() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    sandbox.write("out/a.png", "old");
    for (script, flags, code) in [
        ("exit 1", "", 2),
        ("exec /bin/sleep 60", "--max-time 300ms", 3),
        ("kill -INT $PPID; exec /bin/sleep 60", "", 130),
    ] {
        sandbox.write("dot", format!("#!/bin/sh\n[ \"$1\" = -V ] && exit 0\n{script}\n"));
        std::fs::set_permissions(sandbox.path("dot"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = sandbox.command(&format!("graph die-hard -o out/a.png {flags}"));
        Ran::from(command.env("PATH", sandbox.path("")).output().unwrap()).exits(code);
        assert_eq!(sandbox.read("out/a.png"), "old");
        assert_eq!(std::fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
    }
}
