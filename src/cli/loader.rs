//! Keeps the reading and parsing of puzzles within `--max-time`, `--max-memory` and Ctrl-C.
//!
//! The parser cannot be interrupted. A large text is therefore parsed on a thread of its own,
//! which is abandoned if a limit is reached. So is the building of any puzzle under a limit that the
//! user gave, since a few lines of rules can unroll to hundreds of thousands of moves.

use std::io::Read;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::batch::STACK_BYTES;
use super::status::Failure;
use crate::catalog::{self, LOAD_MEMORY_FACTOR, MAX_FILE_BYTES};
use crate::limits::{Budget, Limits, Stop, memory};

/// A smaller text loads in a small fraction of a second, and is not watched.
const LARGE_TEXT_BYTES: usize = 256 << 10;
/// The bytes of memory that it takes to read one byte of text, and split it into puzzles.
pub(super) const SPLIT_MEMORY_FACTOR: u64 = 4;
/// This much of loading does not count towards `--max-time`, so that a short limit on each search
/// does not refuse an ordinary file.
const FREE_TIME: Duration = Duration::from_millis(500);
/// Loading may always take this much, so that a small puzzle gets its report under any limit.
const FREE_BYTES: u64 = 4 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// The threads that were abandoned, and may still be parsing.
static ABANDONED: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

#[derive(Clone)]
pub(super) struct Loader {
    limits: Arc<Limits>,
    /// The time that earlier stages have spent on the same puzzle.
    used: Duration,
}

impl Loader {
    pub fn new(limits: Limits) -> Self {
        Self { limits: Arc::new(limits), used: Duration::ZERO }
    }

    /// The loader for the next stage, after one that took `time`.
    pub fn after(&self, time: Duration) -> Self {
        Self { limits: Arc::clone(&self.limits), used: self.used + time }
    }

    /// The part of `--max-time` that loading has used.
    pub fn counted_time(&self) -> Duration {
        self.used.saturating_sub(FREE_TIME)
    }

    pub fn read_file(&self, origin: &str, path: &Path) -> Result<String, Failure> {
        let mut file = catalog::open_file(path).map_err(|error| Failure::loading(origin, error))?;
        self.read(origin, &mut file)
    }

    /// Reads no more of `reader` than the memory limit has room for.
    pub fn read(&self, origin: &str, reader: &mut dyn Read) -> Result<String, Failure> {
        let max_bytes = self.limits.memory.map_or(u64::MAX, |limit| limit / SPLIT_MEMORY_FACTOR);
        let mut reader = reader.take(max_bytes.max(LARGE_TEXT_BYTES as u64));
        let text = catalog::read_text(&mut reader);
        if reader.limit() == 0 {
            return Err(stopped(origin, Stop::Memory));
        }
        text.map_err(|error| Failure::loading(origin, error))
    }

    /// Calls `parse`, which handles `bytes` of text in up to `memory_factor` times as much memory.
    /// Returns its result, and the time that it took if the text is large.
    pub fn run<T: Send + 'static>(
        &self,
        origin: &str,
        (bytes, memory_factor): (usize, u64),
        parse: impl Fn() -> T + Send + Sync + 'static,
    ) -> Result<(T, Duration), Failure> {
        if bytes < LARGE_TEXT_BYTES {
            return Ok((parse(), Duration::ZERO));
        }
        self.run_watched(origin, (bytes, memory_factor), parse)
    }

    /// Like [`run`](Self::run), for work that may be long even though its text is short.
    pub fn build<T: Send + 'static>(
        &self,
        origin: &str,
        size: (usize, u64),
        build: impl Fn() -> T + Send + Sync + 'static,
    ) -> Result<(T, Duration), Failure> {
        if self.limits.time.is_some() || self.limits.memory.is_some() {
            self.run_watched(origin, size, build)
        } else {
            self.run(origin, size, build)
        }
    }

    fn run_watched<T: Send + 'static>(
        &self,
        origin: &str,
        (bytes, memory_factor): (usize, u64),
        parse: impl Fn() -> T + Send + Sync + 'static,
    ) -> Result<(T, Duration), Failure> {
        // Scanned values can make a text far longer than its file. Decoding UTF-16 can make it half
        // as long again, which is allowed.
        if bytes as u64 > 2 * MAX_FILE_BYTES {
            return Err(Failure::loading(origin, catalog::too_large()));
        }
        if self
            .limits
            .memory
            .is_some_and(|limit| bytes as u64 * memory_factor > limit.max(FREE_BYTES))
        {
            return Err(stopped(origin, Stop::Memory));
        }
        let result = Arc::new(Mutex::new(None));
        let slot = Arc::clone(&result);
        let job = move || *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(parse());
        let time = self.watch(Arc::new(job)).map_err(|stop| stopped(origin, stop))?;
        let result = result.lock().unwrap_or_else(PoisonError::into_inner).take();
        Ok((result.expect("the job has finished"), time))
    }

    /// Runs `job` on another thread until it ends or a limit is reached, and returns its time.
    fn watch(&self, job: Arc<dyn Fn() + Send + Sync>) -> Result<Duration, Stop> {
        // An earlier file's parser would take memory and time that belong to this one.
        let abandoned = || ABANDONED.lock().unwrap_or_else(PoisonError::into_inner);
        while !abandoned().iter().all(JoinHandle::is_finished) && !self.limits.cancel.is_cancelled()
        {
            thread::sleep(POLL_INTERVAL);
        }
        abandoned().retain(|thread| !thread.is_finished());
        let budget = Budget::new(&Limits {
            time: self
                .limits
                .time
                .map(|time| time.saturating_add(FREE_TIME).saturating_sub(self.used)),
            // The searches of a batch stop at the limit itself. With this margin they do so before
            // their memory can stop the loading of another puzzle.
            memory: Some(self.limits.memory.map_or(u64::MAX, |limit| {
                limit.saturating_add(limit / 10).max(memory::resident_bytes() + FREE_BYTES)
            })),
            ..Limits::clone(&self.limits)
        });
        let (shared, (running, finished)) = (Arc::clone(&job), mpsc::channel::<()>());
        let work = move || {
            shared();
            drop(running);
        };
        let Ok(thread) = thread::Builder::new().stack_size(STACK_BYTES).spawn(work) else {
            job();
            return Ok(budget.elapsed());
        };
        while finished.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            if let Err(stop) = budget.check() {
                abandoned().push(thread);
                return Err(stop);
            }
        }
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok(budget.elapsed())
    }
}

fn stopped(origin: &str, stop: Stop) -> Failure {
    let why = match stop {
        Stop::Time => "the time limit was reached; allow more with `--max-time`".to_owned(),
        Stop::Memory => format!(
            "that may take {LOAD_MEMORY_FACTOR} times its size in memory, or more for rules that \
             unroll; allow more with `--max-memory`"
        ),
        _ => stop.to_string(),
    };
    Failure::Limit(format!("{origin} was not loaded: {why}"))
}
