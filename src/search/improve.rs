//! Finds and improves solutions by ever wider beams: alone for `anytime`, and beside the optimal
//! search of `auto`.

use std::cell::Cell;

use super::Algorithm;
use super::findings::Findings;
use super::problem::{ExpansionInfo, PathKind, Problem};
use crate::engine::{Beam, BeamSettings};
use crate::limits::Stop;
use crate::run::{Cause, Error, Meter, Monitor};
use crate::space::{Duplicates, Id};

/// A narrow beam can wander for ever in an infinite space, so its depth is limited, at first to this.
const INITIAL_MAX_DEPTH: u64 = 256;
/// `auto` has proved hard after this many expansions.
const EXPANSIONS_BEFORE_FIRST_BEAM: u64 = 1 << 15;
/// When any solution will do, it turns to beams sooner.
const EXPANSIONS_BEFORE_FIRST_BEAM_FOR_ANY: u64 = 1 << 12;
/// The beams get one expansion for this many of the optimal search: a fifth of them all.
const OPTIMAL_PER_BEAM_EXPANSION: u64 = 4;
const NARROW_WIDTH: u64 = 2;
/// Beams that achieve nothing get less and less, down to this part of their share.
const MAX_BACKOFF: u64 = 16;

/// One beam to run.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub problem: &'a dyn Problem,
    pub findings: &'a Findings<'a>,
    /// What the observer is told, with `restarts` for the first expansion only.
    pub info: ExpansionInfo,
    pub stops_at_first_solution: bool,
}

/// How a beam ended.
pub(super) struct PassEnding {
    /// [`Cause::Solved`] if it was to stop at a solution, or its solution met the bound.
    pub cause: Cause,
    has_reached_max_depth: bool,
    has_reached_width: bool,
}

impl Pass<'_> {
    /// Runs the beam, and adds what it finds and proves to the findings.
    pub fn run(
        &self,
        width: u64,
        max_depth: u64,
        meter: &mut Meter<'_>,
    ) -> Result<PassEnding, Error> {
        let Self { problem, findings, .. } = *self;
        let (puzzle, workspace) = (problem.puzzle(), problem.workspace(Duplicates::Merge));
        let is_admissible = findings.trusts_heuristic();
        let width = usize::try_from(width).unwrap_or(usize::MAX);
        let settings =
            BeamSettings { width, max_depth, is_admissible, cost_to_beat: findings.best_cost() };
        let mut beam = Beam::new(workspace.registry(), settings);

        let restarts = Cell::new(self.info.restarts);
        let observe = |&id: &Id, kind| workspace.observe(id, self.info.with_kind(kind, &restarts));
        let checkpoint = |_: &mut Meter<'_>| puzzle.check_fault().map_err(|_| Cause::GaveUp);
        let observer = workspace.is_observed().then_some(&observe as _);
        let mut monitor = Monitor::new(meter.clone(), &checkpoint, observer);
        let mut has_overflowed = false;
        let cause = loop {
            let found = beam.next_solution(&mut monitor);
            puzzle.check_fault()?;
            findings.raise_bound(beam.lower_bound, is_admissible);
            match found.map(|path| workspace.keep(&path, PathKind::InformedSolution)) {
                Ok(Err(Error::CostOverflow)) => {
                    // A cheaper solution may still come.
                    has_overflowed = true;
                    continue;
                }
                Ok(path) => findings.offer_solution(&path?),
                Err(Cause::Exhausted) if has_overflowed && findings.best_cost().is_none() => {
                    return Err(Error::CostOverflow);
                }
                Err(cause) => break cause,
            }
            if self.stops_at_first_solution || findings.is_proved() {
                break Cause::Solved;
            }
            if is_admissible && !findings.trusts_heuristic() {
                break Cause::GaveUp;
            }
        };
        meter.continue_from(&monitor.meter);
        if findings.best_cost().is_none()
            && let Some(path) = beam.closest_path()
        {
            // A path whose cost overflows is no reason to fail a search.
            workspace
                .keep(&path, PathKind::Closest)
                .iter()
                .for_each(|it| findings.offer_closest(it));
        }
        let cause = if findings.is_proved() { Cause::Solved } else { cause };
        let Beam { has_reached_max_depth, has_reached_width, .. } = beam;
        Ok(PassEnding { cause, has_reached_max_depth, has_reached_width })
    }
}

/// The schedule of `anytime`: each beam is twice as wide, or as deep, as the last, whichever of
/// the two made it drop states.
pub(super) struct Widening {
    width: u64,
    max_depth: u64,
}

impl Widening {
    pub fn new() -> Self {
        Self { width: 1, max_depth: INITIAL_MAX_DEPTH }
    }

    pub fn run_next(&mut self, pass: Pass<'_>, meter: &mut Meter<'_>) -> Result<Cause, Error> {
        let ending = pass.run(self.width, self.max_depth, meter)?;
        self.width <<= u32::from(ending.has_reached_width);
        self.max_depth <<= u32::from(ending.has_reached_max_depth);
        Ok(ending.cause)
    }
}

/// The schedule of the beams that `auto` runs beside its optimal search: one each time that search
/// has doubled its expansions, as wide as the beams' share of the effort allows.
pub(super) struct SideSearch {
    /// The expansions of the optimal search when the next beam is due, and when the last one ran.
    due_at: u64,
    credited: u64,
    /// The expansions that beams have made, and those that they may still make.
    spent: u64,
    credit: u64,
    backoff: u64,
    max_depth: u64,
    /// Whether the last wide beam was cut off by `max_depth`.
    has_reached_max_depth: bool,
    /// Lowered when a beam runs out of memory.
    max_width: u64,
    wants_any: bool,
}

impl SideSearch {
    pub fn new(wants_any: bool) -> Self {
        Self {
            due_at: if wants_any {
                EXPANSIONS_BEFORE_FIRST_BEAM_FOR_ANY
            } else {
                EXPANSIONS_BEFORE_FIRST_BEAM
            },
            credited: 0,
            spent: 0,
            credit: 0,
            backoff: 1,
            max_depth: INITIAL_MAX_DEPTH,
            has_reached_max_depth: true,
            max_width: u64::MAX,
            wants_any,
        }
    }

    /// The expansions that are not the beams'.
    fn optimal_expansions(&self, meter: &Meter<'_>) -> u64 {
        meter.expanded - self.spent
    }

    /// Runs a beam if one is due. [`Cause::GaveUp`] means that the optimal search should go on.
    pub fn run_if_due(&mut self, pass: Pass<'_>, meter: &mut Meter<'_>) -> Result<Cause, Error> {
        if self.optimal_expansions(meter) < self.due_at {
            return Ok(Cause::GaveUp);
        }
        self.add_credit(meter);
        let findings = pass.findings;
        let achieved =
            || (findings.best_cost(), findings.closest.get().map(|(_, estimate)| estimate));
        let (before, mut cause) = (achieved(), Cause::GaveUp);
        if findings.best_cost().is_none() && self.has_reached_max_depth {
            // Solutions may be very long, which only a narrow beam can afford.
            cause = self.run(pass, NARROW_WIDTH, self.credit / NARROW_WIDTH / 4, meter)?.cause;
        }
        let max_depth = match findings.best.get() {
            Some(best) if pass.problem.puzzle().facts().unit_costs => best.length,
            Some(best) => self.max_depth.max(best.length + best.length / 4),
            None => self.max_depth,
        };
        let width = (self.credit / max_depth.max(1)).min(self.max_width);
        if cause == Cause::GaveUp && width > 0 {
            let ending = self.run(pass, width, max_depth, meter)?;
            (cause, self.has_reached_max_depth) = (ending.cause, ending.has_reached_max_depth);
            if ending.has_reached_max_depth && findings.best_cost().is_none() {
                self.max_depth += self.max_depth / 2;
            }
        }
        self.backoff = if achieved() == before { MAX_BACKOFF.min(2 * self.backoff) } else { 1 };
        Ok(cause)
    }

    fn run(
        &mut self,
        pass: Pass<'_>,
        width: u64,
        max_depth: u64,
        meter: &mut Meter<'_>,
    ) -> Result<PassEnding, Error> {
        // With a budget of its own, a beam that runs out of memory does not end the whole run.
        let budget = meter.budget.fork();
        let mut beam_meter = Meter::new(&budget, "improving the solution");
        beam_meter.continue_from(meter);
        let mut ending = pass.run(width, max_depth, &mut beam_meter)?;
        let expanded = beam_meter.expanded - meter.expanded;
        meter.continue_from(&beam_meter);
        (self.spent, self.credit) = (self.spent + expanded, self.credit.saturating_sub(expanded));
        if let Cause::Stopped(Stop::Memory | Stop::States) = ending.cause {
            (self.max_width, ending.cause) = (width / 4, Cause::GaveUp);
        }
        Ok(ending)
    }

    /// Credits the beams with their share of the expansions since the last, and plans the next.
    fn add_credit(&mut self, meter: &Meter<'_>) {
        let optimal = self.optimal_expansions(meter);
        let new = optimal - std::mem::replace(&mut self.credited, optimal);
        let share = if self.wants_any {
            new * OPTIMAL_PER_BEAM_EXPANSION
        } else {
            new / OPTIMAL_PER_BEAM_EXPANSION
        };
        self.credit += share / self.backoff;
        self.due_at = 2 * optimal;
        // Under a limit on expansions, one wide beam just before it does more than two narrow ones.
        let last_due = meter.budget.max_expanded() / (OPTIMAL_PER_BEAM_EXPANSION + 1)
            * OPTIMAL_PER_BEAM_EXPANSION;
        let last_due = last_due - last_due / 64;
        if !self.wants_any && optimal < last_due && last_due / 3 < self.due_at {
            self.due_at = last_due;
        }
    }
}

/// The algorithm that an observer sees at work in a side search.
pub(super) const SIDE_ALGORITHM: Algorithm = Algorithm::Beam;
