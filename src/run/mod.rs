//! What every driver shares: counters, the check on limits, the observer's hook, and replay.

mod meter;
mod monitor;
mod solution;

pub(crate) use meter::Meter;
pub(crate) use monitor::{Announce, Hooks, Monitor, Place};
pub use solution::{Solution, Step};
pub(crate) use solution::{cheapest_step, checked_steps};

use crate::limits::Stop;
use crate::puzzle::Puzzle;

/// What a driver returns: the states of a solution, `None` if there is none, or why it stopped.
pub(crate) type Found<S> = Result<Option<Vec<S>>, Stop>;

/// Misuse, or a broken puzzle. An unsolvable puzzle or a stopped run is not an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request does not suit this puzzle; the text says why.
    #[error("{0}")]
    Unsupported(String),
    /// A solution costs more than a [`Cost`](crate::Cost) can hold.
    #[error("the cost of the solution is above {}, the most that can be counted", u64::MAX)]
    CostOverflow,
    /// The puzzle reported a [fault](Puzzle::fault) of its own.
    #[error("{0}")]
    Fault(String),
    /// The puzzle broke a rule of the trait; the text says which.
    #[error("the puzzle is broken: {0}")]
    Broken(String),
}

impl Error {
    pub(crate) fn unit_costs_broken() -> Self {
        Self::Broken("it declares unit costs, but has a move that does not cost 1".into())
    }
}

pub(crate) fn check_fault(puzzle: &impl Puzzle) -> Result<(), Error> {
    puzzle.fault().map_or(Ok(()), |fault| Err(Error::Fault(fault)))
}
