//! In an infinite space depth-first search runs to its limit, and breadth-first search succeeds.

use puzzlespace::{Algorithm, Search, Stop, Verdict, from_fn};

pub fn main() -> Result<(), puzzlespace::Error> {
    // Depth-first search takes the first move for ever, and never turns north.
    let walk = from_fn(
        (0_u64, 0_u64),
        |&(x, y)| [("east", (x + 1, y)), ("north", (x, y + 1))],
        |&at| at == (3, 2),
    );
    let run = |algorithm| Search::new(&walk).algorithm(algorithm).max_expanded(100_000).run();

    let dfs = run(Algorithm::Dfs)?;
    assert_eq!(dfs.verdict, Verdict::Stopped(Stop::Expanded));
    println!("dfs gave up after {} expansions", dfs.stats.expanded);

    let bfs = run(Algorithm::Bfs)?;
    let moves: Vec<_> = bfs.solution().expect("the goal is five moves away").moves().collect();
    println!("bfs found {moves:?} in {} expansions", bfs.stats.expanded);
    Ok(())
}
