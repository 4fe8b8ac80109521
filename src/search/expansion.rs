//! What an observer is told.

use super::Algorithm;
use super::problem::ExpansionInfo;
use crate::puzzle::{Puzzle, Reverse};
use crate::run::{ExpansionKind, Step, cheapest_step, list_steps};

/// One expansion, as [`Search::observe`](crate::Search::observe) reports it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Expansion<'a, S, M> {
    /// The state whose moves are listed.
    pub state: &'a S,
    /// Those moves, in order. Going backward, each holds a predecessor and its move to `state`.
    pub steps: &'a [Step<S, M>],
    /// The algorithm at work: for [`Algorithm::Auto`], the one that it chose, or
    /// [`Algorithm::Beam`] while it looks for a better solution beside that.
    pub algorithm: Algorithm,
    kind: ExpansionKind,
}

impl<S, M> Expansion<'_, S, M> {
    /// Whether this is the half of a bidirectional search that runs from the goals.
    pub fn is_backward(&self) -> bool {
        self.kind == ExpansionKind::Backward
    }
}

/// Describes the expansion of `state`. Its moves are listed a second time, into `steps`, so that the
/// drivers need not keep them for an observer.
pub(super) fn expansion<'a, P: Puzzle>(
    puzzle: &P,
    state: &'a P::State,
    ExpansionInfo { algorithm, kind, .. }: ExpansionInfo,
    steps: &'a mut Vec<Step<P::State, P::Move>>,
) -> Expansion<'a, P::State, P::Move> {
    if kind != ExpansionKind::Backward {
        list_steps(puzzle, state, steps);
    } else if let Some(reverse) = puzzle.reverse() {
        let mut buffer = Vec::new();
        steps.clear();
        reverse.predecessors(state, |before| {
            let step = cheapest_step(puzzle, &before, state, &mut buffer).ok();
            steps.extend(step.map(|step| Step { state: before, ..step }));
        });
    }
    Expansion { state, steps, algorithm, kind }
}
