//! The table of algorithms.

use std::fmt;
use std::str::FromStr;

use crate::limits::Stop;
use crate::space::Discipline;

/// Declares each variant together with its row, so that no algorithm can lack one.
macro_rules! algorithms {
    ($(
        $(#[$attribute:meta])*
        $variant:ident($name:literal, $guarantee:ident, $knowledge:ident, $discipline:ident, $summary:literal),
    )*) => {
        /// A way to search. It displays, and parses, as its name on the command line.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Algorithm {
            $($(#[$attribute])* $variant,)*
        }

        const TABLE: &[Row] = &[$(Row {
            algorithm: Algorithm::$variant,
            name: $name,
            guarantee: Guarantee::$guarantee,
            knowledge: Knowledge::$knowledge,
            discipline: Discipline::$discipline,
            summary: $summary,
        },)*];
    };
}

algorithms! {
    /// The fastest algorithm that is sure to find the least cost for the puzzle.
    #[default]
    Auto("auto", LeastCost, Blind, Queue,
        "the fastest algorithm that is safe for the puzzle"),
    /// Breadth-first search.
    Bfs("bfs", FewestMoves, Blind, Queue,
        "breadth-first: the oldest state first"),
    /// Depth-first search.
    Dfs("dfs", None, Blind, Stack,
        "depth-first: the newest state first"),
    /// A*.
    Astar("astar", LeastCost, Informed, BestFirst,
        "A*: the least cost so far plus estimate first"),
    /// Dijkstra's algorithm, or uniform-cost search.
    Dijkstra("dijkstra", LeastCost, Blind, BestFirst,
        "uniform-cost: the least cost so far first"),
    /// Iterative-deepening depth-first search.
    Iddfs("iddfs", FewestMoves, Blind, Deepening,
        "depth-first, again and again with a deeper bound"),
    /// Iterative-deepening A*.
    Idastar("idastar", LeastCost, Informed, Deepening,
        "depth-first, within a growing bound on cost plus estimate"),
    /// Greedy best-first search.
    Greedy("greedy", None, Informed, Greedy,
        "the least estimate first"),
    /// A* with the heuristic multiplied by [`Options::weight`](crate::Options::weight).
    WeightedAstar("weighted-astar", None, Informed, BestFirst,
        "A* with the estimate multiplied by a weight"),
    /// Breadth-first search from both ends; needs [`Puzzle::reverse`](crate::Puzzle::reverse).
    Bidirectional("bidirectional", FewestMoves, Blind, Queue,
        "breadth-first from the starts and from the goals"),
    /// Tuned breadth-first search.
    FastBfs("fast-bfs", FewestMoves, Blind, Queue,
        "bfs, tuned for time and memory"),
    /// Tuned A*.
    FastAstar("fast-astar", LeastCost, Informed, BestFirst,
        "astar, tuned for time and memory"),
    /// Tuned iterative-deepening A*.
    FastIdastar("fast-idastar", LeastCost, Informed, Deepening,
        "idastar, tuned for time"),
    /// The puzzle's own method; needs [`Puzzle::direct`](crate::Puzzle::direct).
    Direct("direct", LeastCost, Blind, Queue,
        "the puzzle's own method, with no search"),
    /// Ever wider beams, each for a cheaper solution, until one is proved to cost the least. A run
    /// that is stopped sooner gives its [best](crate::Outcome::best).
    Anytime("anytime", LeastCost, Informed, Beam,
        "ever better solutions, until one is proved least"),
    /// Beam search, which keeps [`Options::width`](crate::Options::width) states at each depth.
    Beam("beam", None, Informed, Beam,
        "breadth-first, keeping only the best states of each depth"),
    /// Depth-first search to no more than [`Options::depth`](crate::Options::depth) moves.
    DepthLimited("depth-limited", None, Blind, Deepening,
        "depth-first, to a fixed depth"),
    /// Steepest-descent hill climbing on the heuristic.
    HillClimbing("hill-climbing", None, Informed, Greedy,
        "the neighbour with the least estimate, while that falls"),
}

/// Other names that people type, in lower case.
const ALIASES: &[(&str, Algorithm)] = &[
    ("ucs", Algorithm::Dijkstra),
    ("uniform-cost", Algorithm::Dijkstra),
    ("ids", Algorithm::Iddfs),
    ("dls", Algorithm::DepthLimited),
    ("gbfs", Algorithm::Greedy),
];

struct Row {
    algorithm: Algorithm,
    name: &'static str,
    guarantee: Guarantee,
    knowledge: Knowledge,
    discipline: Discipline,
    summary: &'static str,
}

/// Whether an algorithm uses the heuristic.
#[derive(PartialEq, Eq)]
enum Knowledge {
    Blind,
    Informed,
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
        self.row().knowledge == Knowledge::Informed
    }

    pub(crate) fn discipline(self) -> Discipline {
        self.row().discipline
    }

    /// Whether it stores no states, and would never end in a finite space with cycles and no goal.
    pub(super) fn needs_probe(self) -> bool {
        self.discipline() == Discipline::Deepening && self != Self::DepthLimited
    }

    /// Why it ends without a goal when it has left states out.
    pub(super) fn cutoff(self) -> Stop {
        match self {
            Self::DepthLimited => Stop::Depth,
            Self::HillClimbing => Stop::LocalMinimum,
            _ => Stop::Width,
        }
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

    /// Ignores case, takes `*` for `star`, and knows `ucs`, `uniform-cost`, `ids`, `dls` and `gbfs`.
    fn from_str(name: &str) -> Result<Self, UnknownAlgorithm> {
        let plain = name.trim().to_lowercase().replace('*', "star");
        let mut names = Self::all().map(|it| (it.name(), it)).chain(ALIASES.iter().copied());
        names
            .find(|&(name, _)| name == plain)
            .map(|(_, algorithm)| algorithm)
            .ok_or_else(|| UnknownAlgorithm(name.to_owned()))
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
