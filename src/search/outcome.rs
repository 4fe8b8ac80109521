//! How a search ended.

use std::time::Duration;

use super::{Algorithm, Guarantee};
use crate::limits::Stop;
use crate::puzzle::Cost;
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
    /// An estimate that a solution has shown to be too high. A search that relied on the heuristic
    /// then guarantees nothing, and [`Algorithm::Auto`] has searched again without it.
    pub refuted_estimate: Option<RefutedEstimate<S>>,
}

/// A state from which a solution costs less than the heuristic says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefutedEstimate<S> {
    /// The state.
    pub state: S,
    /// What the heuristic says there.
    pub estimate: Cost,
    /// What the rest of the solution costs from there.
    pub cost: Cost,
    /// The state's label, for reports on an outcome without states.
    pub(crate) label: Option<String>,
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

impl Outcome<(), ()> {
    /// The outcome of a run whose result was lost to a limit afterwards.
    pub(crate) fn stopped(self, stop: Stop) -> Self {
        Self { verdict: Verdict::Stopped(stop), guarantee: Guarantee::None, ..self }
    }

    pub(crate) fn label_refuted_estimate(&mut self, label: Option<String>) {
        if let Some(refuted) = &mut self.refuted_estimate {
            refuted.label = label;
        }
    }
}

/// An outcome with its states and moves set apart, so that the rest needs no type parameter.
pub(crate) struct SearchResult<S, M> {
    /// A solution in it has a length and a cost, and no steps.
    pub outcome: Outcome<(), ()>,
    /// The solution.
    pub path: Option<Solution<S, M>>,
    /// The state of [`Outcome::refuted_estimate`].
    pub overestimated: Option<S>,
}

impl<S, M> SearchResult<S, M> {
    pub fn into_outcome(self) -> Outcome<S, M> {
        let Outcome { algorithm, verdict, guarantee, stats, refuted_estimate } = self.outcome;
        let verdict = match verdict {
            Verdict::Solved(_) => Verdict::Solved(self.path.expect("a solved run keeps its path")),
            Verdict::Unsolvable(reason) => Verdict::Unsolvable(reason),
            Verdict::Stopped(stop) => Verdict::Stopped(stop),
        };
        let refuted_estimate = refuted_estimate.zip(self.overestimated).map(|(refuted, state)| {
            RefutedEstimate { state, estimate: refuted.estimate, cost: refuted.cost, label: None }
        });
        Outcome { algorithm, verdict, guarantee, stats, refuted_estimate }
    }
}
