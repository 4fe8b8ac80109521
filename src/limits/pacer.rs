//! Checks a budget from a loop whose steps may take nanoseconds or seconds.

use std::time::Duration;

use super::{Budget, Stop};

const CHECK_INTERVAL: Duration = Duration::from_micros(500);
const MAX_STRIDE: usize = 1024;

/// Checks a budget once in a stride of steps. The stride doubles while checks come sooner than
/// `CHECK_INTERVAL`, and halves while they come later.
pub(crate) struct Pacer<'a> {
    budget: &'a Budget,
    stride: usize,
    /// The steps that may still be made before the next check.
    steps_left: usize,
    last_check: Duration,
    checks: u64,
}

impl<'a> Pacer<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, stride: 1, steps_left: 0, last_check: Duration::ZERO, checks: 0 }
    }

    /// Counts a step, unless a limit forbids it. After one error, every call gives it.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Stop> {
        if self.steps_left == 0 {
            self.check()?;
        }
        self.steps_left -= 1;
        Ok(())
    }

    /// Counts `steps` that have been made, and tells whether that led to a check.
    pub fn count(&mut self, steps: usize) -> Result<bool, Stop> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        let is_due = self.steps_left == 0;
        if is_due {
            self.check()?;
        }
        Ok(is_due)
    }

    /// Calls `work` on consecutive parts of `items`, each of which counts as a step.
    pub fn in_batches<T>(&mut self, items: &[T], mut work: impl FnMut(&[T])) -> Result<(), Stop> {
        let mut rest = items;
        while !rest.is_empty() {
            if self.steps_left == 0 {
                self.check()?;
            }
            let batch;
            (batch, rest) = rest.split_at(self.steps_left.min(rest.len()));
            self.steps_left -= batch.len();
            work(batch);
        }
        Ok(())
    }

    /// The checks so far, which measure work in a unit that is bounded in steps and in time.
    #[inline(always)]
    pub fn checks(&self) -> u64 {
        self.checks
    }

    #[cold]
    #[inline(never)]
    fn check(&mut self) -> Result<(), Stop> {
        let now = self.budget.check_and_time()?;
        let is_quick = now.saturating_sub(self.last_check) < CHECK_INTERVAL;
        let stride = if is_quick { self.stride * 2 } else { self.stride / 2 };
        self.stride = stride.clamp(1, MAX_STRIDE);
        (self.steps_left, self.last_check) = (self.stride, now);
        self.checks += 1;
        Ok(())
    }
}
