//! Ctrl-C and other requests to end.
//!
//! The first Ctrl-C asks the work to stop and report. A second one, SIGTERM or SIGHUP ends the
//! process at once, but leaves no temporary file and no running Graphviz behind.

#[cfg(unix)]
mod unix;

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use super::status::Status;
use crate::graph::graphviz;
use crate::limits::Cancel;
use crate::temporary;

/// How long a command with no partial result gets to end by itself after Ctrl-C.
const GRACE_PERIOD: Duration = Duration::from_millis(500);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static IS_BLOCKED: AtomicBool = AtomicBool::new(false);
static HAS_PARTIAL_RESULT: AtomicBool = AtomicBool::new(true);

/// Makes Ctrl-C set `cancel`. If that cannot be arranged, Ctrl-C keeps its usual effect.
pub(super) fn install(cancel: Cancel) {
    #[cfg(unix)]
    let _ = unix::install(cancel);
    #[cfg(not(unix))]
    let _ = ctrlc::try_set_handler(move || on_ctrl_c(&cancel));
}

fn on_ctrl_c(cancel: &Cancel) {
    let is_second = INTERRUPTED.swap(true, SeqCst);
    cancel.cancel();
    if !is_second && !IS_BLOCKED.load(SeqCst) {
        if HAS_PARTIAL_RESULT.load(SeqCst) {
            return;
        }
        std::thread::sleep(GRACE_PERIOD);
    }
    let _cleaned = clean_up();
    std::process::exit(Status::Interrupted.code().into());
}

/// Declares that the command writes nothing once it is interrupted. Ctrl-C then ends the process
/// after `GRACE_PERIOD`, and does not wait for a large result that would be thrown away.
pub(super) fn has_no_partial_result() {
    HAS_PARTIAL_RESULT.store(false, SeqCst);
}

/// Removes what would outlast the process. Hold the result until the process has ended.
fn clean_up() -> impl Sized {
    (temporary::remove_all(), graphviz::kill_all())
}

pub(super) fn is_interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// Calls `wait`, which may block for ever and cannot be cancelled. Meanwhile Ctrl-C exits at once.
pub(super) fn waiting<T>(wait: impl FnOnce() -> T) -> T {
    IS_BLOCKED.store(true, SeqCst);
    let result = wait();
    IS_BLOCKED.store(false, SeqCst);
    result
}

/// A writer that fails after Ctrl-C.
pub(super) struct Interruptible<W>(pub W);

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Not `ErrorKind::Interrupted`, which means "try again".
        if is_interrupted() { Err(io::Error::other("interrupted")) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
