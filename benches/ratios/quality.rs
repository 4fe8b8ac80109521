//! How good a solution a run holds when it is stopped, on 24-puzzles with known optima.

use std::path::Path;

use puzzlespace::{Algorithm, Cache, Limits, Options, Registry};

/// Prints a row for each way to run, over all the boards in the file.
pub fn print_table(boards: &Path) {
    let table = std::fs::read_to_string(boards).expect("a readable file");
    let rows = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let boards: Vec<(String, u64)> = rows.map(board).collect();
    let cache = Cache::in_memory();
    let within =
        |expanded| Options::new().limits(&Limits::new().cache(&cache).max_expanded(expanded));
    let runs = [
        ("`--any`", within(200_000).any_solution(true)),
        ("`-a anytime --max-expanded 2000000`", within(2_000_000).algorithm(Algorithm::Anytime)),
        ("`--max-expanded 50000000`, tables cached", within(50_000_000)),
    ];
    println!("| Run | Boards with a solution | Mean length | Mean lower bound | Most expansions |");
    println!("|---|--:|--:|--:|--:|");
    for (name, options) in runs {
        let solve = |text: &str| {
            let puzzle = Registry::builtin().load(text).expect("a valid puzzle");
            puzzle.solve(&options).expect("a verdict")
        };
        if name.contains("cached") {
            solve(&boards[0].0);
        }
        let (mut solved, mut lengths, mut bounds, mut expanded) = (0, 0, 0, 0);
        for (text, optimum) in &boards {
            let outcome = solve(text);
            let length = outcome.solution_or_best().map(|solution| solution.length);
            let bound = outcome.lower_bound.unwrap_or(0);
            assert!(bound <= *optimum && length.is_none_or(|length| *optimum <= length));
            solved += usize::from(length.is_some());
            (lengths, bounds) = (lengths + length.unwrap_or(0), bounds + bound);
            expanded = expanded.max(outcome.stats.expanded);
        }
        let (length, bound) = (lengths as f64 / solved as f64, bounds as f64 / boards.len() as f64);
        println!("| {name} | {solved} | {length:.2} | {bound:.2} | {expanded} |");
    }
}

/// A row of the file as puzzle text, with its optimal length.
fn board(row: &str) -> (String, u64) {
    let cells: Vec<&str> = row.split('\t').collect();
    let number = |text: &str| text.parse::<u64>().expect("a number");
    let rows = |tiles: Vec<u64>| format!("{:?}", tiles.chunks(5).collect::<Vec<_>>());
    let (start, goal) = (rows(cells[1].split(' ').map(number).collect()), rows((0..25).collect()));
    (format!("Tiles(start: {start}, goal: {goal})"), number(cells[2]))
}
