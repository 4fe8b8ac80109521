//! `--scan`, and the summary and the plot of `compare`.
#![cfg(feature = "cli")]

mod common;

use common::{Sandbox, run};
use serde_json::json;

const JUGS: &str = "'Jugs(capacities: [@a, @ab], goal: Any(1))'";

#[test]
fn scans_give_every_combination_in_order() {
    let ran = run(&format!("solve {JUGS} --scan a=2..3 --scan ab=5,7 --format json")).exits(0);
    let pairs = [(2, 5), (2, 7), (3, 5), (3, 7)];
    assert_eq!(ran.column("scan"), json!(pairs.map(|(a, ab)| json!({"a": a, "ab": ab}))));
    assert_eq!(ran.json()[3]["puzzle"], "Jugs(capacities: [3, 7], goal: Any(1))");
}

#[test]
fn commas_in_brackets_and_strings_do_not_split() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.ron", "// By me@example.\nJugs(capacities: [3, 5], goal: @goal)");
    let line = r#"solve mine.ron --scan 'goal=Exact([3, 4]), In("A", 3)'"#;
    let ran = sandbox.run(&format!("{line} --format json")).exits(0);
    assert_eq!(
        (ran.column("length"), ran.column("puzzle")),
        (json!([6, 1]), json!(["mine", "mine"]))
    );
    sandbox.run(line).prints("mine with goal=Exact([3, 4])");
    let graph =
        r#"'Graph(edges: [("a,(", "b", 1)], start: @s, goals: ["b"])' --scan 's="a,(","b"'"#;
    assert_eq!(run(&format!("solve {graph} --format json")).column("length"), json!([1, 0]));
}

#[test]
fn a_bad_combination_does_not_end_the_sweep() {
    for command in ["solve", "analyze", "compare -a bfs"] {
        let ran = run(&format!("{command} {JUGS} --scan 'a=0,2,2 2,3' --scan ab=5 --format csv"))
            .exits(2);
        let ran =
            ran.complains("with a=0 ab=5").complains("with a=2 2 ab=5").prints(",scan_a,scan_ab,");
        assert!(ran.stdout.contains(",3,5,") && ran.stdout.lines().count() == 3, "{ran:?}");
    }
}

#[test]
fn a_bad_scan_is_refused_once() {
    for (scans, complaint) in [
        ("a=1..5", "`@ab` has no value"),
        ("a=1..5 --scan ab=1 --scan c=1", "no `@c`"),
        ("a=1 --scan a=2", "scanned twice"),
        ("a=1..10000 --scan ab=1..1001", "10,000,000"),
        ("a=-99999999999999999999..99999999999999999999 --scan ab=1..2", "10,000,000"),
        ("a=5..1", "did you mean 1..5"),
        ("a=1..", "a whole number at each end"),
        ("a=1,,2", "a value is missing"),
        ("a=[1,2", "lacks its partner"),
        ("a", "expected NAME="),
    ] {
        let ran = run(&format!("compare {JUGS} --scan {scans}")).exits(2).complains(complaint);
        assert_eq!((ran.stdout.as_str(), ran.stderr.matches("error").count()), ("", 1));
    }
}

#[test]
fn the_summary_agrees_with_the_rows_and_names_the_widest_gap() {
    let line = format!("compare {JUGS} --scan a=2..6 --scan ab=3..9 -a bfs,dfs");
    let rows = run(&format!("{line} --format json")).json();
    let dfs = rows.iter().filter(|row| row["algorithm"] == "dfs");
    let excess: Vec<u64> = dfs.filter_map(|row| row["excess"].as_u64()).collect();
    let (solved, worst) = (excess.len(), *excess.iter().max().unwrap());
    let optimal = excess.iter().filter(|&&excess| excess == 0).count();
    let mean = excess.iter().sum::<u64>() as f64 / solved as f64;

    let text = run(&line)
        .exits(0)
        .prints(&format!("35 puzzles, {} of them unsolvable", 35 - solved))
        .stdout;
    let row = text.lines().find(|line| line.starts_with("dfs")).unwrap();
    let expected =
        format!("dfs {solved} 0 {optimal} ({}%) {mean:.2} {worst} ", optimal * 100 / solved);
    assert!(row.split_whitespace().collect::<Vec<_>>().join(" ").starts_with(&expected), "{row}");
    let pasted = text.lines().last().unwrap().trim().replace("puzzlespace solve", "compare");
    assert_eq!(run(&format!("{pasted} --format json")).column("excess"), json!([worst]));
}

#[test]
fn the_command_to_paste_keeps_the_weight() {
    let puzzle = "'Jugs(capacities: [@a, 7, 13], goal: Any(5), cost: Volume)' --scan a=2..9";
    run(&format!("compare {puzzle} -a astar,weighted-astar --weight 50")).prints("--weight 50");
}

#[test]
fn every_shape_of_comparison_has_a_plot() {
    let sandbox = Sandbox::new();
    for (arguments, text) in [
        ("die-hard".to_owned(), "die-hard"),
        ("impossible".to_owned(), "the 0 solved"),
        ("die-hard no-drain tartaglia".to_owned(), "quartiles"),
        (format!("{JUGS} --scan a=7 --scan ab=1..500 --max-expanded 40"), "stopped runs"),
        (format!("{JUGS} --scan a=1..4 --scan ab=1..4"), "is a mean"),
        (
            format!(
                "{JUGS} --scan a=1 --scan ab=999999999999999998..999999999999999999 --max-expanded 9"
            ),
            "2 puzzles",
        ),
        (
            "'Jugs(capacities: [3, 5], goal: Any(4), cost: @c)' --scan c=Moves,Drawn".to_owned(),
            "Drawn",
        ),
    ] {
        sandbox.run(&format!("compare {arguments} --plot plot.svg")).exits(0);
        let svg = sandbox.read("plot.svg");
        for text in [text, "astar", "moves in the solution", "states expanded"] {
            assert!(svg.contains(text), "no `{text}` for {arguments}");
        }
    }
}

#[test]
fn text_in_a_plot_stays_text() {
    let sandbox = Sandbox::new();
    let puzzle = "'/* <b>&\u{1}\u{ffff} */ Jugs(capacities: [3, 5], goal: Any(@t))'";
    sandbox.run(&format!("compare {puzzle} --scan 't=4/*<i>*/,1' --plot plot.svg")).exits(0);
    let svg = sandbox.read("plot.svg");
    assert!(svg.contains("&lt;b&gt;&amp;") && svg.contains("&lt;i&gt;"));
    assert!(!svg.contains(['\u{1}', '\u{ffff}']));
}

#[test]
fn a_plot_that_cannot_be_written_is_refused_before_the_runs() {
    for path in ["plot.png", "missing/plot.svg"] {
        assert_eq!(run(&format!("compare die-hard --plot {path}")).exits(2).stdout, "");
    }
}

/// The texts of the plot of `compare arguments`.
fn plotted_texts(arguments: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("compare {arguments} --plot plot.svg")).exits(0);
    sandbox.read("plot.svg").lines().filter(|it| !it.starts_with('<')).map(str::to_owned).collect()
}

#[test]
fn a_scanned_axis_has_ticks_that_differ() {
    for first in [3, 16, 57, 998, 20_000_001, 1_000_000_000_001, 999_999_999_999_999_998_u64] {
        let scan = format!("--scan a=1 --scan ab={first}..{}", first + 1);
        let texts = plotted_texts(&format!("{JUGS} {scan} -a direct"));
        for tick in [first, first + 1] {
            assert!(texts.contains(&tick.to_string()), "no {tick} in {texts:?}");
        }
    }
}

#[test]
fn a_low_panel_gets_a_title_that_fits() {
    let texts = plotted_texts("'Hanoi(disks: @n, pegs: @p)' --scan n=1,6 --scan p=3..4");
    assert!(texts.contains(&"moves (log scale)".to_owned()), "{texts:?}");
}

#[test]
fn a_large_mean_excess_is_grouped_like_the_worst() {
    let graph = r#"'Graph(edges: [("a", "c", @c), ("a", "b", 0), ("b", "c", 0)], start: "a", goals: ["c"])'"#;
    run(&format!("compare {graph} --scan c=1000,2001 -a bfs")).exits(0).prints(" 1,500.50 ");
}
