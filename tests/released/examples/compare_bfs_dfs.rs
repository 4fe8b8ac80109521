//! Solves the Die Hard jugs breadth-first and depth-first, and prints both solutions.

use puzzlespace::{Algorithm, Describe, Search, jugs::Jugs};

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let jugs = Jugs::classic(&[3, 5], 4)?;
    for (algorithm, moves) in [(Algorithm::Bfs, 6), (Algorithm::Dfs, 8)] {
        let outcome = Search::new(&jugs).algorithm(algorithm).run()?;
        let solution = outcome.solution().ok_or("no solution")?;
        println!("{algorithm}: {} moves, {} expansions", solution.length, outcome.stats.expanded);
        for (from, step) in solution.states().zip(&solution.steps) {
            println!(
                "  {:12} {}",
                jugs.move_label(from, &step.action),
                jugs.state_label(&step.state)
            );
        }
        assert_eq!(solution.length, moves);
    }
    Ok(())
}
