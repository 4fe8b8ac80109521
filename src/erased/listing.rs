//! The optimal solutions of an erased puzzle.

use super::answer::erase_path;
use super::shown::{Detail, ShownSolution};
use crate::analysis::{SolutionStream, Unfinished};
use crate::puzzle::Describe;
use crate::run::Error;
use crate::search::{Options, Outcome};

pub(crate) trait Listing {
    /// How the search for the first solution ended.
    fn outcome(&self) -> &Outcome<(), ()>;
    fn next(&mut self, detail: Detail) -> Option<Result<ShownSolution, Unfinished>>;
    fn has_met_free_cycle(&self) -> bool;
    /// The path in the outcome of a first search that was stopped.
    fn best(&self, detail: Detail) -> Option<ShownSolution>;
}

pub(super) fn new<'a, P: Describe>(
    puzzle: &'a P,
    options: &Options,
) -> Result<Box<dyn Listing + 'a>, Error> {
    let mut stream = SolutionStream::new(puzzle, options)?;
    let label = stream.overestimated.as_ref().map(|state| puzzle.state_label(state));
    stream.progress.outcome.label_refuted_estimate(label);
    Ok(Box::new(stream))
}

impl<P: Describe> Listing for SolutionStream<'_, P> {
    fn outcome(&self) -> &Outcome<(), ()> {
        &self.progress.outcome
    }

    fn next(&mut self, detail: Detail) -> Option<Result<ShownSolution, Unfinished>> {
        let found = SolutionStream::next(self)?;
        Some(found.map(|solution| erase_path(self.puzzle, solution).show(detail)))
    }

    fn has_met_free_cycle(&self) -> bool {
        self.progress.has_met_free_cycle()
    }

    fn best(&self, detail: Detail) -> Option<ShownSolution> {
        Some(erase_path(self.puzzle, self.first.clone()?).show(detail))
    }
}
