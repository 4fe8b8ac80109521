//! Bounds the work of a proof in steps, so that a run can be repeated, and obeys the run's limits.

use crate::limits::{Budget, Stop};

const STEPS_BETWEEN_CHECKS: u64 = 1 << 14;

/// Why a proof was abandoned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Stopped(Stop),
    OutOfSteps,
    /// The rules need something that terms cannot express, such as a loop up to a vast number.
    Unsupported,
}

pub struct Effort<'a> {
    budget: &'a Budget,
    task: &'static str,
    allowance: u64,
    spent: u64,
    next_check: u64,
}

impl<'a> Effort<'a> {
    /// A step takes some tens of nanoseconds. `task` names the work in progress reports.
    pub fn new(budget: &'a Budget, task: &'static str, allowance: u64) -> Self {
        Self { budget, task, allowance, spent: 0, next_check: 0 }
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.spent = self.spent.saturating_add(steps as u64);
        if self.spent > self.allowance {
            return Err(Halt::OutOfSteps);
        }
        if self.spent >= self.next_check {
            self.next_check = self.spent.saturating_add(STEPS_BETWEEN_CHECKS);
            self.budget.report(self.task, self.spent, None);
            self.budget.check().map_err(Halt::Stopped)?;
        }
        Ok(())
    }
}
