//! Counts expansions, and consults the budget often enough without slowing the search.

use std::time::Duration;

use crate::limits::{Budget, Stop};

/// The budget is consulted at every multiple of this, and more often if expansions are slow.
const LONGEST_STRIDE: u64 = 1024;
const CHECK_INTERVAL: Duration = Duration::from_micros(500);

pub(crate) struct Meter<'a> {
    pub budget: &'a Budget,
    pub expanded: u64,
    pub generated: u64,
    task: &'static str,
    /// The value of `expanded` at which the budget is next consulted.
    next_check: u64,
    stride: u64,
    last_check: Duration,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget, task: &'static str) -> Self {
        let last_check = Duration::ZERO;
        Self { budget, expanded: 0, generated: 0, task, next_check: 0, stride: 1, last_check }
    }

    /// Counts an expansion, unless a limit forbids it.
    #[inline]
    pub fn expand(&mut self) -> Result<(), Stop> {
        if self.is_check_due() {
            self.check()?;
        }
        self.expanded += 1;
        Ok(())
    }

    #[inline]
    pub(super) fn is_check_due(&self) -> bool {
        self.expanded >= self.next_check
    }

    /// Checks fall on every power of two and every multiple of `LONGEST_STRIDE`, whatever the
    /// timing, so that work scheduled on those counts is repeatable.
    #[cold]
    pub(super) fn check(&mut self) -> Result<(), Stop> {
        let most = self.budget.max_expanded();
        if self.expanded >= most {
            return Err(self.budget.halt(Stop::Expanded));
        }
        self.budget.check()?;
        self.budget.report(self.task, self.expanded, None);
        let now = self.budget.elapsed();
        let is_quick = now - self.last_check < CHECK_INTERVAL;
        self.last_check = now;
        self.stride = if is_quick { self.stride * 2 } else { self.stride / 2 };
        self.stride = self.stride.clamp(1, LONGEST_STRIDE);
        let next = self.expanded + 1;
        self.next_check =
            next.next_multiple_of(self.stride).min(next.next_power_of_two()).min(most);
        Ok(())
    }
}
