//! The limits of one run, with its clock started.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::{Cache, Limits, Progress, Stop, memory};
use crate::hints;

/// Reading the resident size is a system call, and little can be allocated in this time.
const MEMORY_INTERVAL: Duration = Duration::from_millis(2);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// Smaller allocations are left to the periodic check.
const LARGE_ALLOCATION: u64 = 1 << 20;

/// The [`Limits`] of one run, with its clock started.
///
/// [`Puzzle::prepare`](crate::Puzzle::prepare) receives one, and asks it now and then whether to
/// go on. Once it has said no, it keeps saying so, on every thread.
#[derive(Debug)]
pub struct Budget {
    limits: Limits,
    started: Instant,
    stop: OnceLock<Stop>,
    memory_read: Throttle,
    progress_sent: Throttle,
    /// The resident size at the first reading.
    baseline: OnceLock<u64>,
    headroom_percent: AtomicU64,
}

impl Budget {
    /// Starts the clock.
    pub fn new(limits: &Limits) -> Self {
        Self {
            limits: limits.clone(),
            started: Instant::now(),
            stop: OnceLock::new(),
            memory_read: Throttle::default(),
            progress_sent: Throttle::default(),
            baseline: OnceLock::new(),
            headroom_percent: AtomicU64::new(0),
        }
    }

    /// Whether the run may go on. Call it about once a millisecond.
    ///
    /// # Errors
    /// The limit that has been reached.
    pub fn check(&self) -> Result<(), Stop> {
        if let Some(&stop) = self.stop.get() {
            return Err(stop);
        }
        let elapsed = self.elapsed();
        if self.limits.cancel.is_cancelled() {
            Err(self.halt(Stop::Cancelled))
        } else if self.limits.time.is_some_and(|limit| elapsed >= limit) {
            Err(self.halt(Stop::Time))
        } else if self.memory_read.is_due(elapsed, MEMORY_INTERVAL) && !self.has_room(0) {
            Err(self.halt(Stop::Memory))
        } else {
            Ok(())
        }
    }

    /// Whether `bytes` more may be allocated. Call it before a large allocation.
    ///
    /// # Errors
    /// [`Stop::Memory`] if they would pass the limit.
    pub fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        if bytes < LARGE_ALLOCATION || self.has_room(bytes) {
            Ok(())
        } else {
            Err(self.halt(Stop::Memory))
        }
    }

    /// An array of zeros, if there is room for it.
    pub(crate) fn zeroed<T: bytemuck::Zeroable>(&self, length: u64) -> Result<Vec<T>, Stop> {
        self.reserve(length.saturating_mul(size_of::<T>() as u64))?;
        let items = usize::try_from(length).ok().and_then(|n| bytemuck::try_zeroed_vec(n).ok());
        items.ok_or_else(|| self.halt(Stop::Memory))
    }

    /// Like [`reserve`](Self::reserve), but a refusal does not stop the run.
    pub(crate) fn has_room(&self, bytes: u64) -> bool {
        if self.baseline.get().is_none() {
            hints::release_freed_memory();
        }
        self.fits(bytes) || {
            self.limits.cache.drop_unused();
            hints::release_freed_memory();
            self.fits(bytes)
        }
    }

    fn fits(&self, bytes: u64) -> bool {
        let resident = memory::resident_bytes();
        let grown = resident.saturating_sub(*self.baseline.get_or_init(|| resident));
        let headroom = grown / 100 * self.headroom_percent.load(Ordering::Relaxed);
        let limit = self.limits.memory.unwrap_or_else(|| *memory::DEFAULT_LIMIT);
        (resident + headroom).saturating_add(bytes) <= limit
    }

    /// Keeps this share of the run's memory free, for tables that grow without asking.
    pub(crate) fn keep_headroom(&self, percent: u64) {
        self.headroom_percent.store(percent, Ordering::Relaxed);
    }

    /// Stops the run, and returns the reason that came first.
    pub(crate) fn halt(&self, stop: Stop) -> Stop {
        *self.stop.get_or_init(|| stop)
    }

    pub(crate) fn report(&self, task: &'static str, done: u64, total: Option<u64>) {
        if let Some(listener) = &self.limits.progress
            && self.progress_sent.is_due(self.elapsed(), PROGRESS_INTERVAL)
        {
            listener(&Progress { task, done, total });
        }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub(crate) fn max_expanded(&self) -> u64 {
        self.limits.expanded.unwrap_or(u64::MAX)
    }

    pub(crate) fn threads(&self) -> Option<usize> {
        self.limits.threads.map(|threads| super::threads_to_use(Some(threads)))
    }

    pub(crate) fn cache(&self) -> &Cache {
        &self.limits.cache
    }
}

/// Lets something happen at most once in an interval, on whichever thread asks first.
#[derive(Debug, Default)]
struct Throttle {
    last_micros: AtomicU64,
}

impl Throttle {
    fn is_due(&self, elapsed: Duration, interval: Duration) -> bool {
        let now = elapsed.as_micros() as u64;
        let due = now >= self.last_micros.load(Ordering::Relaxed) + interval.as_micros() as u64;
        if due {
            self.last_micros.store(now, Ordering::Relaxed);
        }
        due
    }
}
