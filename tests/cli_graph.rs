//! `graph`: its formats, how it treats the file that it writes, and how it meets the system.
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

/// Puts a script in place of Graphviz, for a command whose path is the sandbox.
#[cfg(unix)]
fn mock_graphviz(sandbox: &Sandbox, script: &str) {
    // A file that this process wrote may still be open in a child that another test is starting,
    // and could then not be run.
    sandbox.write("script", format!("#!/bin/sh\n[ \"$1\" = -V ] && exit 0\n{script}\n"));
    shell(sandbox, "cp script dot && chmod +x dot").exits(0);
}

/// Runs `script` in the sandbox, with the command as `$0`.
#[cfg(unix)]
fn shell(sandbox: &Sandbox, script: &str) -> Ran {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_puzzlespace")]).current_dir(sandbox.path(""));
    shell.env("PUZZLESPACE_CACHE_DIR", sandbox.path(".cache")).output().unwrap().into()
}

#[test]
#[cfg(unix)]
fn a_drawing_that_fails_or_is_ended_leaves_the_old_file_and_nothing_else() {
    use std::os::unix::process::ExitStatusExt;

    let sandbox = Sandbox::new();
    sandbox.write("out/a.png", "old");
    for (script, flags, code, signal) in [
        ("exit 1", "", Some(2), None),
        ("", "--max-time 2s", Some(3), None),
        ("kill -INT $PPID", "", Some(130), None),
        ("kill -TERM $PPID", "", None, Some(15)),
        ("kill -HUP $PPID", "", None, Some(1)),
    ] {
        mock_graphviz(&sandbox, &format!("echo $$ > pid\n{script}\nexec /bin/sleep 60"));
        let mut command = sandbox.command(&format!("graph die-hard -o out/a.png {flags}"));
        let status = with_default_signals(command.env("PATH", sandbox.path(""))).status().unwrap();
        assert_eq!((status.code(), status.signal()), (code, signal), "{script}");
        assert_eq!(sandbox.read("out/a.png"), "old");
        assert_eq!(std::fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
        shell(&sandbox, "kill -0 $(cat pid)").exits(1);
    }
}

/// The command leaves an ignored signal alone, and tests run in the background inherit some.
#[cfg(unix)]
fn with_default_signals(command: &mut std::process::Command) -> &mut std::process::Command {
    use std::os::unix::process::CommandExt;

    #[allow(unsafe_code)]
    // SAFETY: `signal` is async-signal-safe.
    unsafe {
        command.pre_exec(|| {
            for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
                libc::signal(signal, libc::SIG_DFL);
            }
            Ok(())
        })
    }
}

#[test]
#[cfg(unix)]
fn a_signal_that_was_ignored_stays_ignored() {
    let sandbox = Sandbox::new();
    for signal in ["INT", "HUP"] {
        mock_graphviz(&sandbox, &format!("kill -{signal} $PPID; /bin/sleep 0.2; echo {signal}"));
        let script = format!(r#"trap '' {signal}; PATH=$PWD exec "$0" graph die-hard -o a.png"#);
        shell(&sandbox, &script).exits(0);
        assert_eq!(sandbox.read("a.png").trim(), signal);
    }
}

#[test]
#[cfg(unix)]
fn without_the_neato_plug_in_svg_is_ours_and_png_names_the_package() {
    let sandbox = Sandbox::new();
    let message = r#"Error: Layout type: "nop2" not recognized. Use one of: dot"#;
    mock_graphviz(&sandbox, &format!("echo '{message}' >&2; exit 1"));
    let graph = |format| {
        without_graphviz(
            &sandbox,
            &format!("graph --jugs 3,4,5 --target 1 --all --format {format}"),
        )
    };
    graph("svg").exits(0).prints("</svg>");
    graph("png").exits(2).complains("libgvplugin-neato-layout8");
}

#[test]
#[cfg(unix)]
fn graphviz_needs_no_temporary_folder() {
    let sandbox = Sandbox::new();
    mock_graphviz(&sandbox, "exec /bin/cat");
    // The source is far longer than a pipe holds.
    let graph = r#"TMPDIR=absent PATH=$PWD "$0" graph --jugs 5,6,7 --target 1 --all --format"#;
    let dot = shell(&sandbox, &format!("{graph} dot")).exits(0).stdout;
    assert!(dot.len() > 1 << 17 && shell(&sandbox, &format!("{graph} svg")).exits(0).stdout == dot);
}

#[test]
#[cfg(target_os = "linux")]
fn a_writable_file_in_a_read_only_folder_is_written() {
    let sandbox = Sandbox::new();
    // Root may write anywhere, unless it gives up that right.
    let is_root = shell(&sandbox, "id -u").stdout.trim() == "0";
    let user = if is_root { "setpriv --bounding-set -dac_override --inh-caps -all" } else { "" };
    let graph = |temporary: &str, flags: &str| {
        let graph = format!(r#"TMPDIR={temporary} {user} "$0" graph die-hard {flags}"#);
        shell(&sandbox, &format!("chmod 555 out; {graph}; code=$?; chmod 755 out; exit $code"))
    };
    let expected = run("graph die-hard").stdout;
    for temporary in [".", "absent"] {
        sandbox.write("out/a.dot", "a longer old file ".repeat(10_000));
        graph(temporary, "-o out/a.dot").exits(0);
        assert_eq!(sandbox.read("out/a.dot"), expected);
        graph(temporary, "-o out/new.dot").exits(2).complains("cannot write the file");
    }
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn work_goes_on_when_threads_cannot_start() {
    let sandbox = Sandbox::new();
    // No system has room for the first stack. Half of the 9! boards can be reached.
    for limit in ["export RUST_MIN_STACK=1000000000000000000", "ulimit -d 100000"] {
        let script = format!(r#"{limit}; "$0" count eight --threads 8 --format json"#);
        assert_eq!(shell(&sandbox, &script).exits(0).json()[0]["states"], 181_440);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_the_data_segment_stops_a_search_and_does_not_abort_it() {
    let script = format!(r#"ulimit -d 60000; "$0" solve '{ENDLESS}' -a fast-bfs"#);
    shell(&Sandbox::new(), &script).exits(3).prints("memory limit");
}

/// Jugs with far more states than a graph or a page holds.
const VAST: &str = "Jugs(capacities: [1000003, 999983, 999979, 999961], goal: Any(1))";

#[test]
fn a_graph_that_the_time_limit_cuts_short_is_written_and_names_the_flag() {
    let ran = run(&format!("graph '{VAST}' --all --max-time 300ms --format json")).exits(3);
    let (states, moves, is_complete) = measure(&ran.complains("allow more with `--max-time`"));
    assert!(1 < states && states < moves && !is_complete);
}

/// Runs the command to its end, and gives the peak of its resident memory in bytes.
#[cfg(target_os = "linux")]
fn with_peak_memory(sandbox: &Sandbox, line: &str) -> (Ran, u64) {
    let mut child = sandbox.command(line).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        if let Some(line) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
            peak = line.trim_end_matches("kB").trim().parse::<u64>().unwrap() * 1024;
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    (child.wait_with_output().unwrap().into(), peak)
}

#[test]
#[cfg(target_os = "linux")]
fn layout_and_writing_keep_to_the_memory_limit() {
    let sandbox = Sandbox::new();
    for (line, file, code, ending) in [
        ("graph --all", "a.dot", 3, "}\n"),
        ("graph -a dfs --view tree", "a.svg", 3, "</svg>\n"),
        ("explore -a bfs,dfs", "a.html", 0, "</script>\n"),
    ] {
        let line = format!("{line} '{VAST}' --max-memory 32MB -o {file}");
        let (ran, peak) = with_peak_memory(&sandbox, &line);
        ran.exits(code).complains("the memory limit");
        assert!((1..=40_000_000).contains(&peak), "{line}: {peak}");
        assert!(sandbox.read(file).ends_with(ending), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn graphviz_is_held_to_the_memory_limit() {
    let sandbox = Sandbox::new();
    // The shell holds what it reads, 100 MB, in a variable.
    let hog = "x=$(/usr/bin/yes | /usr/bin/head -c 100000000); exec /bin/sleep 60";
    mock_graphviz(&sandbox, hog);
    let ran = without_graphviz(&sandbox, "graph die-hard --max-memory 60MB -o a.png");
    ran.exits(3).complains("allow more with `--max-memory`");
    assert!(!sandbox.path("a.png").exists());
}
