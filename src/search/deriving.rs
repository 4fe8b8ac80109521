//! When a puzzle derives: after a moment of search, and again each time the search has grown.
//!
//! Effort is counted in work and never in seconds, so that a run can be repeated.

use std::cell::Cell;

use super::findings::Findings;
use super::{Algorithm, Options};
use crate::limits::Stop;
use crate::puzzle::{Derive, Stage};
use crate::run::{Meter, Properties};

/// A puzzle that is solved in fewer expansions derives nothing.
const EXPANSIONS_BEFORE_FIRST_STAGE: u64 = 1 << 11;
/// The first stage comes sooner if states have so many moves that this many have been generated.
const MOVES_BEFORE_FIRST_STAGE: u64 = 1 << 15;
/// The search grows by this factor from one stage to the next.
const GROWTH: u64 = 3;
/// No stage gets less work than this, which takes some milliseconds.
const MIN_ALLOWANCE: u64 = 1 << 17;
/// A stage gets this many quarters of the work of the search so far: while no tables pay, once
/// some do, and after a stage that improved them.
const QUARTERS: [u64; 3] = [1, 12, 16];

/// IDA* is tried only if the estimate at the start misses the lower bound by no more than the bound
/// divided by this.
const DEEPENING_GAP_DIVISOR: u64 = 3;

pub(super) struct Deriving<'a> {
    puzzle: &'a dyn Properties,
    deriver: &'a dyn Derive,
    findings: &'a Findings<'a>,
    is_optimal: bool,
    may_reduce: bool,
    /// The expansions at which the next stage is due.
    due_at: Cell<u64>,
    quarters: Cell<u64>,
    /// Set by a stage that changes the puzzle, and cleared when the search begins afresh.
    pub wants_restart: Cell<bool>,
}

impl<'a> Deriving<'a> {
    /// `None` if the puzzle does not derive, or the algorithm must keep its counters.
    pub fn new(
        puzzle: &'a dyn Properties,
        options: &Options,
        findings: &'a Findings<'a>,
    ) -> Option<Self> {
        use Algorithm::{Anytime, Auto, Beam, HillClimbing};
        let derives = matches!(options.algorithm, Auto | Anytime | Beam | HillClimbing);
        derives.then_some(Self {
            puzzle,
            deriver: puzzle.deriver()?,
            findings,
            is_optimal: options.algorithm == Auto,
            may_reduce: options.may_reduce(),
            due_at: EXPANSIONS_BEFORE_FIRST_STAGE.into(),
            quarters: QUARTERS[0].into(),
            wants_restart: false.into(),
        })
    }

    /// Runs a stage if the search has grown enough since the last.
    pub fn run_if_due(&self, meter: &Meter<'_>) -> Result<(), Stop> {
        let is_first = self.due_at.get() == EXPANSIONS_BEFORE_FIRST_STAGE;
        let is_wide = is_first && meter.generated >= MOVES_BEFORE_FIRST_STAGE;
        if meter.expanded < self.due_at.get() && !is_wide {
            return Ok(());
        }
        self.due_at.set(meter.expanded.max(EXPANSIONS_BEFORE_FIRST_STAGE).saturating_mul(GROWTH));
        let work = meter.generated + meter.expanded;
        let allowance = (work / 4).saturating_mul(self.quarters.get());
        self.run(allowance.max(MIN_ALLOWANCE), meter)
    }

    /// Runs the one stage of an algorithm that needs its heuristic from the first expansion.
    pub fn run_once(&self, meter: &Meter<'_>) -> Result<(), Stop> {
        self.run(Stage::SINGLE.allowance, meter)
    }

    /// Whether the tables are so near to the truth that IDA*, which repeats much work, may finish.
    pub fn suits_deepening(&self) -> bool {
        let (bound, mut is_near) = (self.findings.lower_bound(), false);
        self.puzzle.visit_start_estimates(&mut |estimate| {
            is_near = estimate >= bound - bound / DEEPENING_GAP_DIVISOR;
            false
        });
        is_near && self.quarters.get() > QUARTERS[0] && self.puzzle.facts().unit_costs
    }

    fn run(&self, allowance: u64, meter: &Meter<'_>) -> Result<(), Stop> {
        let (lower_bound, is_optimal) = (self.findings.lower_bound(), self.is_optimal);
        let stage = Stage { allowance, lower_bound, is_optimal, may_reduce: self.may_reduce };
        let gain = self.deriver.derive(&stage, meter.budget)?;
        self.findings.update_facts(self.puzzle.facts());
        self.findings.raise_bound(gain.lower_bound, false);
        self.quarters
            .set(QUARTERS[usize::from(gain.pays) + usize::from(gain.pays && gain.restarts)]);
        self.wants_restart.set(gain.restarts);
        Ok(())
    }
}

/// The aids that the puzzle has derived, as one phrase.
pub(super) fn describe(puzzle: &dyn Properties) -> Option<String> {
    let mut aids = puzzle.deriver()?.aids();
    let last = aids.pop()?;
    Some(if aids.is_empty() { last } else { format!("{}, and {last}", aids.join(", ")) })
}
