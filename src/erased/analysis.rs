//! Analysing an erased puzzle.
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "only the command asks for some of this")
)]

use super::{AnyPuzzle, Erasable, ShownState};
use crate::analysis::{
    self, Analysis, Audit, AuditFailure, OptimalSolutions, TraceLine, Unfinished,
};
use crate::limits::Limits;
use crate::puzzle::Describe;
use crate::run::{Error, Solution, Step};
use crate::search::{Options, Outcome, Verdict};

/// A solution with as many of its steps as were asked for.
pub(crate) type ShownSolution = Solution<ShownState, String>;

/// The most steps of a solution to put into words, and whether that many are worth drawing.
type Detail = (u64, fn(u64) -> bool);

/// The optimal solutions of an erased puzzle.
pub(crate) trait Listing {
    fn outcome(&self) -> Outcome<(), ()>;
    fn next(&mut self, detail: Detail) -> Option<Result<ShownSolution, Unfinished>>;
    fn has_met_free_cycle(&self) -> bool;
}

impl<P: Describe> Listing for (&P, OptimalSolutions<'_, P>) {
    fn outcome(&self) -> Outcome<(), ()> {
        without_steps(self.1.outcome())
    }

    fn next(&mut self, detail: Detail) -> Option<Result<ShownSolution, Unfinished>> {
        Some(self.1.next()?.map(|solution| shown(self.0, &solution, detail)))
    }

    fn has_met_free_cycle(&self) -> bool {
        self.1.has_met_free_cycle()
    }
}

fn without_steps<S, M>(outcome: &Outcome<S, M>) -> Outcome<(), ()> {
    let &Outcome { algorithm, guarantee, stats, .. } = outcome;
    let verdict = match &outcome.verdict {
        &Verdict::Solved(Solution { length, cost, .. }) => {
            Verdict::Solved(Solution { start: (), steps: Vec::new(), length, cost })
        }
        Verdict::Unsolvable(reason) => Verdict::Unsolvable(reason.clone()),
        Verdict::Stopped(stop) => Verdict::Stopped(*stop),
    };
    Outcome { algorithm, verdict, guarantee, stats }
}

fn shown<P: Describe>(
    puzzle: &P,
    solution: &Solution<P::State, P::Move>,
    (most_steps, is_drawn): Detail,
) -> ShownSolution {
    let &Solution { length, cost, .. } = solution;
    let draws = is_drawn(length.min(most_steps));
    let show = |state| ShownState {
        label: puzzle.state_label(state),
        drawing: draws.then(|| puzzle.drawing(state)).flatten(),
    };
    let steps = solution.states().zip(&solution.steps).zip(0..most_steps);
    let steps = steps.map(|((from, step), _)| Step {
        action: puzzle.move_label(from, &step.action),
        state: show(&step.state),
        cost: step.cost,
    });
    Solution { start: show(&solution.start), steps: steps.collect(), length, cost }
}

type Traced = Result<(Outcome<(), ()>, Option<ShownSolution>), Error>;

pub(super) trait Analyze {
    fn analyze(&self, limits: &Limits) -> Result<Analysis, Error>;
    fn audit(&self, limits: &Limits) -> Result<Audit, AuditFailure>;
    fn listing(&self, options: &Options) -> Result<Box<dyn Listing + '_>, Error>;
    fn trace(&self, options: &Options, detail: Detail, tell: &mut dyn FnMut(TraceLine)) -> Traced;
}

impl<P: Erasable> Analyze for P {
    fn analyze(&self, limits: &Limits) -> Result<Analysis, Error> {
        analysis::analyze(self, limits)
    }

    fn audit(&self, limits: &Limits) -> Result<Audit, AuditFailure> {
        analysis::audit(self, limits)
    }

    fn listing(&self, options: &Options) -> Result<Box<dyn Listing + '_>, Error> {
        Ok(Box::new((self, analysis::optimal_solutions(self, options)?)))
    }

    fn trace(&self, options: &Options, detail: Detail, tell: &mut dyn FnMut(TraceLine)) -> Traced {
        let outcome = analysis::trace(self, options, tell)?;
        let solution = outcome.solution().map(|solution| shown(self, solution, detail));
        Ok((without_steps(&outcome), solution))
    }
}

impl AnyPuzzle {
    /// Studies the whole space, as [`analyze`](analysis::analyze) does.
    ///
    /// # Errors
    /// As for [`analyze`](analysis::analyze).
    pub fn analyze(&self, limits: &Limits) -> Result<Analysis, Error> {
        self.0.analyze(limits)
    }

    /// Checks the heuristic, as [`audit`](analysis::audit) does.
    ///
    /// # Errors
    /// As for [`audit`](analysis::audit).
    pub fn audit(&self, limits: &Limits) -> Result<Audit, AuditFailure> {
        self.0.audit(limits)
    }

    /// Lists what [`optimal_solutions`](analysis::optimal_solutions) does, with the states and
    /// moves as their labels.
    ///
    /// # Errors
    /// As for [`optimal_solutions`](analysis::optimal_solutions).
    pub fn optimal_solutions(
        &self,
        options: &Options,
    ) -> Result<impl Iterator<Item = Result<Solution<String, String>, Unfinished>> + use<'_>, Error>
    {
        let mut listing = self.0.listing(options)?;
        let detail: Detail = (u64::MAX, |_| false);
        let labelled = |Solution { start, steps, length, cost }: ShownSolution| {
            let steps = steps.into_iter().map(|Step { action, state, cost }| Step {
                action,
                state: state.label,
                cost,
            });
            Solution { start: start.label, steps: steps.collect(), length, cost }
        };
        Ok(std::iter::from_fn(move || Some(listing.next(detail)?.map(labelled))))
    }

    pub(crate) fn listing(&self, options: &Options) -> Result<Box<dyn Listing + '_>, Error> {
        self.0.listing(options)
    }

    pub(crate) fn trace(
        &self,
        options: &Options,
        detail: Detail,
        tell: &mut dyn FnMut(TraceLine),
    ) -> Traced {
        self.0.trace(options, detail, tell)
    }
}
