//! State-space search: define a puzzle, solve it, compare algorithms, and see what they explored.

// Each module imports only those above it.
mod limits;

mod puzzle;

mod diagnostic;

mod run;

mod reference;

mod engine;

mod search;

pub mod graph;

pub mod analysis;

mod erased;

mod kinds;

mod catalog;

#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
pub mod cli;

pub use catalog::Registry;
pub use diagnostic::{Invalid, LoadError};
pub use engine::{Abstraction, Count, PatternDatabase, count};
pub use erased::{AnyPuzzle, Kind};
pub use kinds::jugs;
pub use limits::{Budget, Cache, Cancel, Limits, Progress, Stop};
pub use puzzle::{
    Bar, Cell, Cost, Describe, Direct, Drawing, Facts, FnPuzzle, Puzzle, Ranking, Reverse,
    Stronger, from_fn,
};
pub use run::{Error, Solution, Step};
pub use search::{
    Algorithm, Expansion, Footprint, Guarantee, Options, Outcome, Search, Stats, UnknownAlgorithm,
    Verdict, direct_steps,
};
