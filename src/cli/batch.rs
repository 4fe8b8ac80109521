//! Works on many puzzles at once, and writes their reports in order.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError, RwLock};
use std::thread;

use super::context::Context;
use super::instance::Instance;
use super::output::Output;
use super::status::{Ending, Failure};
use crate::limits::threads_to_use;

/// These bound the output that is buffered while an earlier puzzle is still running.
const MAX_QUEUED_REPORTS: usize = 256;
const MAX_QUEUED_CHUNKS: usize = 16;
const CHUNK_BYTES: usize = 8 << 10;
/// As large as the main thread's stack, so that a puzzle can recurse as deeply in a batch as alone.
pub(super) const STACK_BYTES: usize = 8 << 20;

type Item = Result<Instance, Failure>;
type Work<'a> = &'a (dyn Fn(Item, &mut dyn Write) -> Ending + Sync);

enum Message {
    Chunk(Vec<u8>),
    End(Ending),
}

/// Calls `work` on each item, on up to `threads` threads, and streams what it writes to `output`
/// in the order of the items.
pub(super) fn in_order(
    context: &Context,
    output: &mut Output<'_>,
    mut items: impl Iterator<Item = Item> + Send,
    threads: Option<NonZeroUsize>,
    work: impl Fn(Item, &mut dyn Write) -> Ending + Sync,
) -> Ending {
    run_batch(context, output, &mut items, threads, &work)
}

/// Not generic, so that the threads and channels are compiled once for all the commands.
fn run_batch(
    context: &Context,
    output: &mut Output<'_>,
    items: &mut (dyn Iterator<Item = Item> + Send),
    threads: Option<NonZeroUsize>,
    work: Work<'_>,
) -> Ending {
    let threads = threads_to_use(threads.map(NonZeroUsize::get));
    let first: Vec<Item> = items.take(threads.min(MAX_QUEUED_REPORTS)).collect();
    let threads = first.len();
    let items = first.into_iter().chain(items).take_while(|_| !context.cancel.is_cancelled());
    let items = Mutex::new(items.fuse());
    thread::scope(|scope| {
        let (queue, reports) = sync_channel(MAX_QUEUED_REPORTS);
        for _ in (0..threads).filter(|_| threads > 1) {
            let (queue, items) = (queue.clone(), &items);
            let worker = thread::Builder::new().stack_size(STACK_BYTES);
            // If a thread cannot start, the other threads or the loop below do its share.
            let _ = worker.spawn_scoped(scope, move || run_worker(items, &queue, work));
        }
        drop(queue);
        forward_reports(reports, output).inspect_err(|_| context.cancel.cancel())
    })?;
    for item in items.into_inner().unwrap_or_else(PoisonError::into_inner) {
        let ending = work(item, output);
        output.end_report(ending)?;
    }
    Ok(output.status())
}

fn run_worker(
    items: &Mutex<impl Iterator<Item = Item>>,
    queue: &SyncSender<Receiver<Message>>,
    work: Work<'_>,
) -> Option<()> {
    loop {
        let (sender, report) = sync_channel(MAX_QUEUED_CHUNKS);
        // Taking the item and queueing its report under one lock keeps the reports in order.
        let item = {
            let mut items = items.lock().ok()?;
            let item = items.next()?;
            queue.send(report).ok()?;
            item
        };
        let mut chunks = BufWriter::with_capacity(CHUNK_BYTES, ChunkSender(&sender));
        let ending = work(item, &mut chunks);
        chunks.flush().ok()?;
        sender.send(Message::End(ending)).ok()?;
    }
}

fn forward_reports(
    reports: Receiver<Receiver<Message>>,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    reports.into_iter().flatten().try_for_each(|message| match message {
        Message::Chunk(bytes) => Ok(output.write_all(&bytes)?),
        Message::End(ending) => output.end_report(ending),
    })
}

struct ChunkSender<'a>(&'a SyncSender<Message>);

impl Write for ChunkSender<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(Message::Chunk(bytes.to_vec())).map_err(|_| ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Retries runs that hit the memory limit. The limit applies to the whole process, so a run may be
/// stopped because of memory that other runs hold.
#[derive(Default)]
pub(super) struct SharedMemory {
    /// Every run holds this for reading, except a retry, which holds it for writing.
    exclusion: RwLock<()>,
    started: AtomicU64,
    ended: AtomicU64,
}

impl SharedMemory {
    /// Calls `run`. If it hits the memory limit while other runs are active, retries it alone.
    pub fn run<T>(&self, run: impl Fn() -> T, hit_memory_limit: impl FnOnce(&T) -> bool) -> T {
        let shared = self.exclusion.read().unwrap_or_else(PoisonError::into_inner);
        let ended_before = self.ended.load(SeqCst);
        self.started.fetch_add(1, SeqCst);
        let result = run();
        let overlapped = self.started.load(SeqCst) > ended_before + 1;
        self.ended.fetch_add(1, SeqCst);
        drop(shared);
        if !(overlapped && hit_memory_limit(&result)) {
            return result;
        }
        let _alone = self.exclusion.write().unwrap_or_else(PoisonError::into_inner);
        run()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn only_a_run_that_overlapped_another_is_retried() {
        let (memory, calls) = (SharedMemory::default(), AtomicU64::new(0));
        memory.run(|| calls.fetch_add(1, SeqCst), |_| true);
        assert_eq!(calls.swap(0, SeqCst), 1);

        let both_running = Barrier::new(2);
        let run = || {
            if calls.fetch_add(1, SeqCst) < 2 {
                both_running.wait();
            }
        };
        thread::scope(|scope| {
            scope.spawn(|| memory.run(run, |()| true));
            scope.spawn(|| memory.run(run, |()| false));
        });
        assert_eq!(calls.load(SeqCst), 3);
    }
}
