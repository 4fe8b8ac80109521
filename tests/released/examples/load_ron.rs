//! Solves the puzzles in a file, whatever their kind.
//!
//! `cargo run --example load_ron -- puzzles/hanoi/three-disks.ron`

use puzzlespace::{Options, Registry, Verdict};

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).unwrap_or("puzzles/jugs/tartaglia.ron".into());
    for puzzle in
        Registry::builtin().load_all_from_file(&path).map_err(|error| error.to_string())?
    {
        match puzzle.solve(&Options::new())?.verdict {
            Verdict::Solved(solution) => {
                println!("{}", solution.start);
                solution
                    .steps
                    .iter()
                    .for_each(|step| println!("{}  by {}", step.state, step.action));
            }
            Verdict::Unsolvable(reason) => println!("unsolvable: {reason}"),
            Verdict::Stopped(limit) => println!("stopped: {limit}"),
        }
    }
    Ok(())
}
