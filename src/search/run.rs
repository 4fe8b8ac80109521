//! The steps of a run: ask for a proof, prepare the heuristic, call a driver, judge its ending.

use std::cell::{Cell, RefCell};

use super::drive::drive;
use super::probe::Probe;
use super::problem::{Callbacks, ExpansionInfo, KeptPath, Problem};
use super::{Algorithm, Guarantee, Options, Outcome, RefutedEstimate, Stats, Verdict, auto};
use crate::limits::{Budget, Stop};
use crate::run::{Cause, Ending, Error, Meter, Solution};
use crate::space::Discipline;

const EXHAUSTED: &str = "every reachable state was searched, and none is a goal";

/// The puzzle to search.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub plain: &'a dyn Problem,
    pub stronger: Option<&'a dyn Problem>,
    /// Checks and keeps the puzzle's direct solution, if it has one.
    pub direct: &'a dyn Fn() -> Option<Result<KeptPath, Error>>,
}

/// An outcome that refers to kept paths by their index.
pub(super) struct Conclusion {
    pub outcome: Outcome<(), ()>,
    pub path: Option<usize>,
    /// The state of [`Outcome::refuted_estimate`], as a path and a position on it.
    pub overestimated: Option<(usize, usize)>,
}

pub(super) fn may_use_stronger(options: &Options) -> bool {
    options.algorithm == Algorithm::Auto
}

pub(super) fn run(subject: Subject<'_>, options: &Options) -> Result<Conclusion, Error> {
    let budget = Budget::new(&options.limits);
    let mut run = Run {
        subject,
        options,
        meter: Meter::new(&budget, "searching"),
        algorithm: options.algorithm,
        is_informed: false,
        solution: None,
        refuted: None,
    };
    run.choose_algorithm();
    let verdict = run.verdict();
    // A fault explains whatever else went wrong, so it comes first.
    subject.plain.puzzle().check_fault()?;
    let verdict = verdict?;
    let is_misled = run.is_informed
        && (run.refuted.is_some() || subject.plain.puzzle().facts().heuristic_may_overestimate);
    let guarantee = match verdict {
        Verdict::Solved(_) if !is_misled => options.algorithm.guarantee(),
        _ => Guarantee::None,
    };
    let Meter { expanded, generated, .. } = run.meter;
    let (refuted_estimate, overestimated) = run.refuted.unzip();
    let stats = Stats { expanded, generated, elapsed: budget.elapsed() };
    Ok(Conclusion {
        outcome: Outcome { algorithm: run.algorithm, verdict, guarantee, stats, refuted_estimate },
        path: run.solution,
        overestimated,
    })
}

struct Run<'a> {
    subject: Subject<'a>,
    options: &'a Options,
    meter: Meter<'a>,
    /// The algorithm at work, which is never `auto`.
    algorithm: Algorithm,
    /// Whether it uses the heuristic.
    is_informed: bool,
    /// The kept path that the verdict describes.
    solution: Option<usize>,
    refuted: Option<(RefutedEstimate<()>, (usize, usize))>,
}

impl Run<'_> {
    fn is_auto(&self) -> bool {
        self.options.algorithm == Algorithm::Auto
    }

    fn choose_algorithm(&mut self) {
        let puzzle = self.subject.plain.puzzle();
        if self.is_auto() {
            self.algorithm =
                auto::choose(puzzle, self.subject.stronger.is_some(), self.meter.budget);
        }
        let is_left_out = self.is_auto() && puzzle.facts().heuristic_may_overestimate;
        self.is_informed = self.algorithm.is_informed() && !is_left_out;
    }

    fn verdict(&mut self) -> Result<Verdict<(), ()>, Error> {
        // `direct` never searches, so a proof is its only way to say "unsolvable".
        let is_direct = self.algorithm == Algorithm::Direct;
        if (self.options.use_proof || is_direct)
            && let Some(proof) = self.subject.plain.puzzle().proof_of_no_solution()
        {
            return Ok(Verdict::Unsolvable(proof));
        }
        let ending = if is_direct {
            Ok((self.subject.direct)().ok_or_else(no_direct_solution)??).into()
        } else {
            self.search()?
        };
        Ok(match (ending.cause, ending.path) {
            (Cause::Solved, Some(path)) => {
                self.solution = Some(path.index);
                Verdict::Solved(Solution::totals(path.length, path.cost))
            }
            (Cause::Exhausted, _) => Verdict::Unsolvable(EXHAUSTED.to_owned()),
            (Cause::Stopped(stop), _) => Verdict::Stopped(stop),
            (Cause::GaveUp | Cause::Solved, _) => Verdict::Stopped(Stop::Cancelled),
        })
    }

    /// Runs the algorithm. `auto` may begin afresh with a stronger heuristic, and with none.
    fn search(&mut self) -> Result<Ending<KeptPath>, Error> {
        let plain = self.subject.plain;
        let facts = plain.puzzle().facts();
        if self.is_auto()
            && self.algorithm == Algorithm::FastBfs
            && !facts.heuristic_may_overestimate
        {
            // The heuristic may have looked weak only because it was not yet prepared.
            if let Err(stop) = plain.puzzle().prepare(self.meter.budget) {
                return Ok(Err(stop.into()).into());
            }
            self.choose_algorithm();
        }
        let stronger = self.subject.stronger.filter(|stronger| {
            self.is_informed && !stronger.puzzle().facts().heuristic_may_overestimate
        });
        let mut ending = self.attempt(plain, stronger, false)?;
        if let (Cause::GaveUp, Some(stronger)) = (ending.cause, stronger) {
            ending = self.attempt(stronger, None, true)?;
        }
        if self.is_auto() && self.refuted.is_some() {
            (self.algorithm, self.is_informed) = (auto::choose_uninformed(facts), false);
            ending = self.attempt(plain, None, true)?;
        }
        Ok(ending)
    }

    /// Calls the driver once. It gives up when it is time for `stronger`.
    fn attempt(
        &mut self,
        problem: &dyn Problem,
        stronger: Option<&dyn Problem>,
        restarts: bool,
    ) -> Result<Ending<KeptPath>, Error> {
        let (algorithm, is_informed, puzzle) = (self.algorithm, self.is_informed, problem.puzzle());
        if is_informed && let Err(stop) = puzzle.prepare(self.meter.budget) {
            return Ok(Err(stop.into()).into());
        }
        let is_deepening = algorithm.discipline() == Discipline::Deepening;
        let probe = is_deepening.then(|| RefCell::new(Probe::new(problem)));
        let checkpoint = |meter: &mut Meter<'_>| {
            if probe.as_ref().is_some_and(|probe| probe.borrow_mut().proves_no_goal(meter)) {
                return Err(Cause::Exhausted);
            }
            let is_time_for = |stronger: &dyn Problem| {
                auto::is_time_for(stronger.puzzle(), meter.expanded, &self.options.limits)
            };
            if stronger.is_some_and(is_time_for) || puzzle.check_fault().is_err() {
                return Err(Cause::GaveUp);
            }
            Ok(())
        };
        let restarts = Cell::new(restarts);
        let describe = |kind| ExpansionInfo { algorithm, kind, restarts: restarts.take() };
        let callbacks = Callbacks { checkpoint: &checkpoint, describe: &describe, is_informed };
        let ending = drive(algorithm, problem, self.options, &mut self.meter, callbacks);
        puzzle.check_fault()?;
        let ending = ending?;
        if let Some(path) = &ending.path
            && !puzzle.facts().heuristic_may_overestimate
        {
            self.refuted = self.refuted.take().or_else(|| refuted_estimate(path));
        }
        Ok(ending)
    }
}

/// Of the estimates on a solution that are above the cost of the rest of it, the last.
fn refuted_estimate(path: &KeptPath) -> Option<(RefutedEstimate<()>, (usize, usize))> {
    let mut cost = 0;
    for (position, &estimate) in path.estimates.iter().enumerate().rev() {
        cost += path.step_costs.get(position).unwrap_or(&0);
        if estimate > cost {
            let refuted = RefutedEstimate { state: (), estimate, cost, label: None };
            return Some((refuted, (path.index, position)));
        }
    }
    None
}

fn no_direct_solution() -> Error {
    let why = "direct needs a method of the puzzle's own that solves it without a search, and this \
               puzzle has none in this size and with these rules";
    Error::Unsupported(why.to_owned())
}
