//! The optimal solutions of an erased puzzle.

use super::answer::erase_path;
use super::shown::{Detail, ShownSolution};
use crate::analysis::{OptimalSolutions, Unfinished};
use crate::puzzle::Describe;
use crate::run::Error;
use crate::search::{Options, Outcome};

pub(crate) trait Listing {
    /// How the search for the first solution ended.
    fn outcome(&self) -> &Outcome<(), ()>;
    fn next(&mut self, detail: Detail) -> Option<Result<ShownSolution, Unfinished>>;
    fn has_met_free_cycle(&self) -> bool;
}

pub(super) fn new<'a, P: Describe>(
    puzzle: &'a P,
    options: &Options,
) -> Result<Box<dyn Listing + 'a>, Error> {
    let (mut outcome, solutions) = OptimalSolutions::new(puzzle, options)?;
    let refuted = solutions.outcome().refuted_estimate.as_ref();
    outcome.label_refuted_estimate(refuted.map(|refuted| puzzle.state_label(&refuted.state)));
    Ok(Box::new(TypedListing { puzzle, outcome, solutions }))
}

struct TypedListing<'a, P: Describe> {
    puzzle: &'a P,
    outcome: Outcome<(), ()>,
    solutions: OptimalSolutions<'a, P>,
}

impl<P: Describe> Listing for TypedListing<'_, P> {
    fn outcome(&self) -> &Outcome<(), ()> {
        &self.outcome
    }

    fn next(&mut self, detail: Detail) -> Option<Result<ShownSolution, Unfinished>> {
        Some(self.solutions.next()?.map(|solution| erase_path(self.puzzle, solution).show(detail)))
    }

    fn has_met_free_cycle(&self) -> bool {
        self.solutions.has_met_free_cycle()
    }
}
