//! Ctrl-C. The first asks the work to stop and report; a second ends the process.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use super::status::Status;
use crate::limits::Cancel;

static HAS_COME: AtomicBool = AtomicBool::new(false);
static IS_WAITING: AtomicBool = AtomicBool::new(false);
static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(super) fn install(cancel: Cancel) {
    // If the program has a handler of its own, that one stays in charge.
    let _ = ctrlc::set_handler(move || {
        let is_second = HAS_COME.swap(true, SeqCst);
        cancel.cancel();
        if is_second || IS_WAITING.load(SeqCst) {
            let files = TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner);
            for path in files.iter() {
                // Most of them are gone already.
                let _ = std::fs::remove_file(path);
            }
            std::process::exit(Status::Interrupted.code().into());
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

/// Creates a temporary file that is removed even if Ctrl-C ends the process.
pub(super) fn temporary(
    create: impl FnOnce() -> io::Result<NamedTempFile>,
) -> io::Result<NamedTempFile> {
    let mut files = TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner);
    create().inspect(|file| files.push(file.path().to_owned()))
}

/// A writer that fails after Ctrl-C.
pub(super) struct Interruptible<W>(pub W);

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Not `ErrorKind::Interrupted`, which means "try again".
        if has_come() { Err(io::Error::other("interrupted")) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
