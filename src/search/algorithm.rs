//! The table of algorithms.

use std::fmt;
use std::str::FromStr;

/// A way to search. It displays, and parses, as its name on the command line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// The fastest algorithm that is sure to find the least cost for the puzzle.
    #[default]
    Auto,
    /// Breadth-first search.
    Bfs,
    /// Depth-first search.
    Dfs,
    /// A*.
    Astar,
    /// Dijkstra's algorithm, or uniform-cost search.
    Dijkstra,
    /// Iterative-deepening depth-first search.
    Iddfs,
    /// Iterative-deepening A*.
    Idastar,
    /// Greedy best-first search.
    Greedy,
    /// A* with the heuristic multiplied by [`Options::weight`](crate::Options::weight).
    WeightedAstar,
    /// Breadth-first search from both ends; needs [`Puzzle::reverse`](crate::Puzzle::reverse).
    Bidirectional,
    /// Tuned breadth-first search.
    FastBfs,
    /// Tuned A*.
    FastAstar,
    /// Tuned iterative-deepening A*.
    FastIdastar,
    /// The puzzle's own method; needs [`Puzzle::direct`](crate::Puzzle::direct).
    Direct,
}

/// What is known about a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Guarantee {
    /// No solution costs less.
    LeastCost,
    /// No solution has fewer moves.
    FewestMoves,
    /// A better solution may exist.
    None,
}

/// The order in which an algorithm takes up the states that wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Discipline {
    /// The oldest first. A state keeps the first way found to it.
    Queue,
    /// The newest first. A state that waits takes the latest way found to it.
    Stack,
    /// The least h first. A state keeps the first way found to it.
    Greedy,
    /// The least priority first. A state is reopened when a cheaper way is found.
    BestFirst,
    /// Depth-first within a bound that grows; only the path is remembered.
    Deepening,
}

struct Row {
    algorithm: Algorithm,
    name: &'static str,
    guarantee: Guarantee,
    informed: bool,
    discipline: Discipline,
    summary: &'static str,
}

#[rustfmt::skip]
const TABLE: &[Row] = {
    use Algorithm as A;
    use Discipline::{BestFirst, Deepening, Greedy, Queue, Stack};
    use Guarantee::{FewestMoves, LeastCost, None};
    const fn row(
        algorithm: Algorithm, name: &'static str, guarantee: Guarantee, informed: bool,
        discipline: Discipline, summary: &'static str,
    ) -> Row {
        Row { algorithm, name, guarantee, informed, discipline, summary }
    }
    &[
        row(A::Auto, "auto", LeastCost, false, Queue, "the fastest algorithm that is safe for the puzzle"),
        row(A::Bfs, "bfs", FewestMoves, false, Queue, "breadth-first: the oldest state first"),
        row(A::Dfs, "dfs", None, false, Stack, "depth-first: the newest state first"),
        row(A::Astar, "astar", LeastCost, true, BestFirst, "A*: the least cost so far plus estimate first"),
        row(A::Dijkstra, "dijkstra", LeastCost, false, BestFirst, "uniform-cost: the least cost so far first"),
        row(A::Iddfs, "iddfs", FewestMoves, false, Deepening, "depth-first, again and again with a deeper bound"),
        row(A::Idastar, "idastar", LeastCost, true, Deepening, "depth-first, within a growing bound on cost plus estimate"),
        row(A::Greedy, "greedy", None, true, Greedy, "the least estimate first"),
        row(A::WeightedAstar, "weighted-astar", None, true, BestFirst, "A* with the estimate multiplied by a weight"),
        row(A::Bidirectional, "bidirectional", FewestMoves, false, Queue, "breadth-first from the starts and from the goals"),
        row(A::FastBfs, "fast-bfs", FewestMoves, false, Queue, "bfs, tuned for time and memory"),
        row(A::FastAstar, "fast-astar", LeastCost, true, BestFirst, "astar, tuned for time and memory"),
        row(A::FastIdastar, "fast-idastar", LeastCost, true, Deepening, "idastar, tuned for time"),
        row(A::Direct, "direct", LeastCost, false, Queue, "the puzzle's own method, with no search"),
    ]
};

impl Algorithm {
    /// Every algorithm, with `Auto` first.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.algorithm)
    }

    /// Its name on the command line and in JSON, such as `fast-bfs`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// What it does, in a line.
    pub fn summary(self) -> &'static str {
        self.row().summary
    }

    /// What it guarantees, if the heuristic never overestimates.
    pub fn guarantee(self) -> Guarantee {
        self.row().guarantee
    }

    pub(crate) fn is_informed(self) -> bool {
        self.row().informed
    }

    pub(crate) fn discipline(self) -> Discipline {
        self.row().discipline
    }

    fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is no [`Algorithm`]'s.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no algorithm `{0}`")]
pub struct UnknownAlgorithm(String);

impl FromStr for Algorithm {
    type Err = UnknownAlgorithm;

    /// Ignores case, and takes `*` for `star`.
    fn from_str(name: &str) -> Result<Self, UnknownAlgorithm> {
        let plain = name.trim().to_lowercase().replace('*', "star");
        Self::all().find(|a| a.name() == plain).ok_or_else(|| UnknownAlgorithm(name.to_owned()))
    }
}

impl Guarantee {
    /// Its name in JSON: `least-cost`, `fewest-moves` or `none`.
    pub fn name(self) -> &'static str {
        match self {
            Self::LeastCost => "least-cost",
            Self::FewestMoves => "fewest-moves",
            Self::None => "none",
        }
    }
}

impl fmt::Display for Guarantee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_enum() {
        for algorithm in Algorithm::all() {
            assert_eq!(algorithm.row().algorithm, algorithm);
        }
    }
}
