//! Keeps the writing of a long solution within `--max-time`.

use std::time::{Duration, Instant};

/// Writing may go on this long past the limit, so that a solution found just in time is shown.
const GRACE: Duration = Duration::from_millis(300);
/// No machine makes and writes a step faster than this.
const MIN_STEP_NANOS: u128 = 20;
/// A longer pause between two steps is spent waiting: for a pager, or for the reports that come
/// earlier in a batch. Only this much of it counts.
const MAX_COUNTED_PAUSE: Duration = Duration::from_millis(100);

/// The payload of the `io::Error` for steps that did not fit in the time limit.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct TooSlowToWrite(pub String);

pub(super) struct Deadline {
    /// `None` if there is no time limit.
    time_left: Option<Duration>,
    last_step: Instant,
}

impl Deadline {
    /// The deadline for the report on a search that has used `elapsed` of `limit`.
    pub fn new(limit: Option<Duration>, elapsed: Duration) -> Self {
        let time_left = limit.map(|limit| limit.saturating_sub(elapsed).saturating_add(GRACE));
        Self { time_left, last_step: Instant::now() }
    }

    /// Whether this many steps are certain to take too long.
    pub fn rules_out(&self, steps: u64) -> bool {
        self.time_left.is_some_and(|left| u128::from(steps) * MIN_STEP_NANOS > left.as_nanos())
    }

    /// Counts the time since the last step, and tells whether there is time for another.
    pub fn allows_step(&mut self) -> bool {
        if let Some(left) = &mut self.time_left {
            let previous = std::mem::replace(&mut self.last_step, Instant::now());
            *left = left.saturating_sub((self.last_step - previous).min(MAX_COUNTED_PAUSE));
        }
        !self.has_passed()
    }

    pub fn has_passed(&self) -> bool {
        self.time_left == Some(Duration::ZERO)
    }
}
