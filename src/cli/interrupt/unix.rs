//! Unix signals, by the self-pipe trick: the handler only writes the signal's number to a socket,
//! and a thread that reads it does the work.
//!
//! This is `unsafe` code of our own because each signal must be left alone if it is ignored, as
//! under `nohup` and in a script's background job, or if the program has a handler for it. The
//! `ctrlc` crate takes all three signals or none, and cannot tell them apart.
#![allow(unsafe_code)]

use std::io::{self, Read};
use std::os::fd::IntoRawFd;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::thread;

use libc::{SIG_DFL, SIG_IGN, SIGCHLD, SIGHUP, SIGINT, SIGTERM, c_int, sighandler_t};

use crate::limits::Cancel;

const STACK_BYTES: usize = 256 << 10;

/// The descriptor that the handler writes to. It is never closed.
static SOCKET: AtomicI32 = AtomicI32::new(-1);

pub(super) fn install(cancel: Cancel) -> io::Result<()> {
    // With SIGCHLD ignored, the standard library panics if it fails to start a browser.
    replace_action(SIGCHLD, SIG_IGN, SIG_DFL);

    let (mut receiver, sender) = UnixStream::pair()?;
    // A handler must never block.
    sender.set_nonblocking(true)?;
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let mut signal = [0];
        while receiver.read_exact(&mut signal).is_ok() {
            match c_int::from(signal[0]) {
                SIGINT => super::on_ctrl_c(&cancel),
                signal => die_of(signal),
            }
        }
    })?;
    SOCKET.store(sender.into_raw_fd(), SeqCst);
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        replace_action(signal, SIG_DFL, handler_address());
    }
    Ok(())
}

/// Cleans up, and then ends the process by `signal`, so that its parent sees the true cause.
fn die_of(signal: c_int) {
    let _cleaned = super::clean_up();
    replace_action(signal, handler_address(), SIG_DFL);
    // SAFETY: `raise` has no preconditions.
    unsafe { libc::raise(signal) };
    // The first process of a container is not ended by a signal's default action.
    std::process::exit(128 + signal);
}

extern "C" fn handler(signal: c_int) {
    let byte = signal as u8;
    // SAFETY: `write` is async-signal-safe, and reads only `byte`. It fails, and so changes
    // `errno`, only if hundreds of signals are unread, and the second one ends the process.
    unsafe { libc::write(SOCKET.load(SeqCst), (&raw const byte).cast(), 1) };
}

fn handler_address() -> sighandler_t {
    handler as extern "C" fn(c_int) as sighandler_t
}

/// Sets the action of `signal` to `new`, if it is `expected`.
fn replace_action(signal: c_int, expected: sighandler_t, new: sighandler_t) {
    // SAFETY: all zeros are a valid `sigaction`, the pointers are to it or null, and `new` is
    // `SIG_DFL` or `handler`, which is async-signal-safe.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        let is_known = libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0;
        if is_known && action.sa_sigaction == expected {
            action.sa_sigaction = new;
            action.sa_flags = libc::SA_RESTART;
            libc::sigaction(signal, &raw const action, std::ptr::null_mut());
        }
    }
}
