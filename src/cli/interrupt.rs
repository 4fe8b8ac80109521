//! Ctrl-C. The first asks the work to stop and report; a second ends the process.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

use super::status::Status;
use crate::limits::Cancel;

static HAS_COME: AtomicBool = AtomicBool::new(false);
static IS_WAITING: AtomicBool = AtomicBool::new(false);
static MAY_EXIT: Mutex<()> = Mutex::new(());

pub(super) fn install(cancel: Cancel) {
    // If the program has a handler of its own, that one stays in charge.
    let _ = ctrlc::set_handler(move || {
        let is_second = HAS_COME.swap(true, SeqCst);
        cancel.cancel();
        if is_second || IS_WAITING.load(SeqCst) {
            without_exit(|| std::process::exit(Status::Interrupted.code().into()));
        }
    });
}

pub(super) fn has_come() -> bool {
    HAS_COME.load(SeqCst)
}

/// Does something that may wait for ever and cannot be cancelled, so Ctrl-C exits at once.
pub(super) fn waiting<T>(wait: impl FnOnce() -> T) -> T {
    IS_WAITING.store(true, SeqCst);
    let result = wait();
    IS_WAITING.store(false, SeqCst);
    result
}

/// Does something brief that would leave a temporary file if the process ended in the middle.
pub(super) fn without_exit<T>(work: impl FnOnce() -> T) -> T {
    let _guard = MAY_EXIT.lock().unwrap_or_else(PoisonError::into_inner);
    work()
}
