//! How a search ended.

use std::time::Duration;

use super::{Algorithm, Guarantee};
use crate::limits::Stop;
use crate::run::Solution;

/// How a search ended, and what it took.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome<S, M> {
    /// The algorithm that ran: for [`Algorithm::Auto`], the one that it chose.
    pub algorithm: Algorithm,
    /// Solved, unsolvable or stopped.
    pub verdict: Verdict<S, M>,
    /// What is known about the solution; [`Guarantee::None`] if there is none.
    pub guarantee: Guarantee,
    /// The work done.
    pub stats: Stats,
}

/// The three ways in which a search can end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<S, M> {
    /// A solution was found.
    Solved(Solution<S, M>),
    /// No solution exists, for this reason.
    Unsolvable(String),
    /// A limit was reached first, so a solution may or may not exist.
    Stopped(Stop),
}

/// The work that a search did, counted in the same way for every algorithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The times that a state's moves were listed.
    pub expanded: u64,
    /// The moves that were listed.
    pub generated: u64,
    /// The time taken, with preparation and replay.
    pub elapsed: Duration,
}

impl<S, M> Outcome<S, M> {
    /// The solution, if one was found.
    pub fn solution(&self) -> Option<&Solution<S, M>> {
        match &self.verdict {
            Verdict::Solved(solution) => Some(solution),
            _ => None,
        }
    }
}
