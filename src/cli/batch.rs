//! Works on many puzzles at once, and writes their reports in order.

use crate::limits::threads_to_use;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError, RwLock};
use std::thread;

use super::context::Context;
use super::output::Output;
use super::status::{Ending, Failure};

/// These bound what waits behind a slow puzzle: the reports, and the chunks of each.
const MOST_REPORTS: usize = 256;
const MOST_CHUNKS: usize = 16;
const CHUNK_BYTES: usize = 8 << 10;
/// The stack that a puzzle gets alone, on the main thread.
const STACK_BYTES: usize = 8 << 20;

enum Message {
    Chunk(Vec<u8>),
    End(Ending),
}

/// Calls `work` on each item, on up to `threads` threads, and streams what it writes to `output`
/// in the order of the items.
pub(super) fn in_order<T: Send>(
    context: &Context,
    output: &mut Output<'_>,
    mut items: impl Iterator<Item = T> + Send,
    threads: Option<NonZeroUsize>,
    work: impl Fn(T, &mut dyn Write) -> Ending + Sync,
) -> Ending {
    let threads = threads_to_use(threads.map(NonZeroUsize::get));
    let first: Vec<T> = items.by_ref().take(threads.min(MOST_REPORTS)).collect();
    let threads = first.len();
    let items = first.into_iter().chain(items).take_while(|_| !context.cancel.is_cancelled());
    let items = Mutex::new(items.fuse());
    thread::scope(|scope| {
        let (queue, reports) = sync_channel(MOST_REPORTS);
        for _ in (0..threads).filter(|_| threads > 1) {
            let (queue, items, work) = (queue.clone(), &items, &work);
            let worker = thread::Builder::new().stack_size(STACK_BYTES);
            // The work of a thread that cannot start falls to the others, or to the loop below.
            let _ = worker.spawn_scoped(scope, move || serve(items, &queue, work));
        }
        drop(queue);
        relay(reports, output).inspect_err(|_| context.cancel.cancel())
    })?;
    for item in items.into_inner().unwrap_or_else(PoisonError::into_inner) {
        let ending = work(item, output);
        output.end_report(ending)?;
    }
    Ok(output.status())
}

fn serve<T>(
    items: &Mutex<impl Iterator<Item = T>>,
    queue: &SyncSender<Receiver<Message>>,
    work: impl Fn(T, &mut dyn Write) -> Ending,
) -> Option<()> {
    loop {
        let (sender, report) = sync_channel(MOST_CHUNKS);
        // Taking an item and a place in the queue under one lock is what keeps the order.
        let item = {
            let mut items = items.lock().ok()?;
            let item = items.next()?;
            queue.send(report).ok()?;
            item
        };
        let mut chunks = BufWriter::with_capacity(CHUNK_BYTES, Chunks(&sender));
        let ending = work(item, &mut chunks);
        chunks.flush().ok()?;
        sender.send(Message::End(ending)).ok()?;
    }
}

fn relay(reports: Receiver<Receiver<Message>>, output: &mut Output<'_>) -> Result<(), Failure> {
    reports.into_iter().flatten().try_for_each(|message| match message {
        Message::Chunk(bytes) => Ok(output.write_all(&bytes)?),
        Message::End(ending) => output.end_report(ending),
    })
}

struct Chunks<'a>(&'a SyncSender<Message>);

impl Write for Chunks<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(Message::Chunk(bytes.to_vec())).map_err(|_| ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The memory limit is on the whole process, so a run may be stopped for what others hold.
#[derive(Default)]
pub(super) struct SharedMemory {
    floor: RwLock<()>,
    started: AtomicU64,
    ended: AtomicU64,
}

impl SharedMemory {
    /// Calls `run`, and again with no other run beside it if it ran out of memory in company.
    pub fn run<T>(&self, run: impl Fn() -> T, ran_out: impl FnOnce(&T) -> bool) -> T {
        let shared = self.floor.read().unwrap_or_else(PoisonError::into_inner);
        let ended_before = self.ended.load(SeqCst);
        self.started.fetch_add(1, SeqCst);
        let result = run();
        let had_company = self.started.load(SeqCst) > ended_before + 1;
        self.ended.fetch_add(1, SeqCst);
        drop(shared);
        if !(had_company && ran_out(&result)) {
            return result;
        }
        let _alone = self.floor.write().unwrap_or_else(PoisonError::into_inner);
        run()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn only_a_run_that_had_company_is_tried_again() {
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
