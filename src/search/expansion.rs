//! What an observer is told.

use super::Algorithm;
use crate::puzzle::{Puzzle, Reverse};
use crate::run::{Place, Step, cheapest_step};

/// One expansion, as [`Search::observe`](crate::Search::observe) reports it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Expansion<'a, S, M> {
    /// The state whose moves are listed.
    pub state: &'a S,
    /// Those moves, in order. Going backward, each holds a predecessor and its move to `state`.
    pub steps: &'a [Step<S, M>],
    /// The algorithm at work: for [`Algorithm::Auto`], the one that it chose.
    pub algorithm: Algorithm,
    pub(crate) place: Place,
    /// Whether this is the first expansion since `auto` started again with a stronger heuristic.
    pub(crate) restarts: bool,
}

impl<S, M> Expansion<'_, S, M> {
    /// Whether this is the half of a bidirectional search that runs from the goals.
    pub fn is_backward(&self) -> bool {
        self.place == Place::Backward
    }
}

/// Lists the moves a second time, so that the drivers need not keep them for an observer.
pub(super) fn list_steps<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    place: Place,
    steps: &mut Vec<Step<P::State, P::Move>>,
) {
    steps.clear();
    if place != Place::Backward {
        puzzle.moves(state, |action, next| {
            steps.push(Step { cost: puzzle.cost(state, &action), action, state: next });
        });
    } else if let Some(reverse) = puzzle.reverse() {
        reverse.predecessors(state, |before| {
            let step = cheapest_step(puzzle, &before, state.clone()).ok();
            steps.extend(step.map(|step| Step { state: before, ..step }));
        });
    }
}
