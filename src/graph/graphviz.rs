//! Runs Graphviz's `dot` as a child process, within the limits of a run.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{Format, RenderError};
use crate::limits::{Limits, memory};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// In inches: 7,680 pixels a side. Cairo refuses more than 32,767, and is slow long before.
const MAX_PNG_SIZE: &str = "-Gsize=80,80";
/// PDF readers refuse a page of more than 200 inches a side.
const MAX_PDF_SIZE: &str = "-Gsize=195,195";
const MAX_MESSAGE_BYTES: u64 = 1000;
const PIPE_THREAD_STACK_BYTES: usize = 256 << 10;
const NEATO_HINT: &str = "a graph this large needs Graphviz's neato plug-in: install it (on Debian \
                          and Ubuntu, `apt install libgvplugin-neato-layout8`), or write svg";

/// Every `dot` that is running.
static CHILDREN: Mutex<Vec<Arc<Mutex<Child>>>> = Mutex::new(Vec::new());

pub(super) fn check_installed() -> Result<(), RenderError> {
    let mut command = Command::new("dot");
    command.arg("-V").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    Process::start(&mut command)?.wait(&Limits::new(), &|| true).map(drop)
}

/// The picture that Graphviz makes of `source`, which is DOT.
pub(super) fn draw(
    source: Vec<u8>,
    format: Format,
    limits: &Limits,
) -> Result<Vec<u8>, RenderError> {
    let mut command = Command::new("dot");
    command.arg(format!("-T{}", format.extension())).args(match format {
        Format::Png => Some(MAX_PNG_SIZE),
        Format::Pdf => Some(MAX_PDF_SIZE),
        _ => None,
    });
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let process = Process::start(&mut command)?;
    let (Some(mut stdin), Some(stdout), Some(stderr)) = process.take_pipes() else {
        return Err(not_started(&io::ErrorKind::BrokenPipe.into()));
    };
    // Each pipe has a thread, so that a full one blocks neither `dot` nor the watch on the limits.
    // If `dot` stops reading, its status and its message say why.
    spawn(Box::new(move || stdin.write_all(&source).map(|()| Vec::new())))?;
    let picture = spawn(Box::new(move || read_start(stdout, u64::MAX)))?;
    let message = spawn(Box::new(move || read_start(stderr, MAX_MESSAGE_BYTES)))?;
    let status = process.wait(limits, &|| picture.is_finished() && message.is_finished())?;
    let (picture, message) = (join(picture)?, join(message)?);
    if status.map_or_else(|| is_complete(&picture), |it| it.success() && !picture.is_empty()) {
        return Ok(picture);
    }
    let mut message = String::from_utf8_lossy(&message).trim().to_owned();
    // Graphviz has no status of its own for a missing layout, but names it: see `picture/dot.rs`.
    let lacks_neato = message.contains("nop2");
    message.extend(status.map(|status| format!(" ({status})")));
    message.extend(lacks_neato.then(|| format!("; {NEATO_HINT}")));
    Err(RenderError::Graphviz(message))
}

/// Whether `picture` ends as an SVG, a PNG or a PDF does.
fn is_complete(picture: &[u8]) -> bool {
    let endings: [&[u8]; 3] = [b"</svg>", b"IEND\xae\x42\x60\x82", b"%%EOF"];
    endings.iter().any(|ending| picture.trim_ascii_end().ends_with(ending))
}

type PipeThread = JoinHandle<io::Result<Vec<u8>>>;

fn spawn(work: Box<dyn FnOnce() -> io::Result<Vec<u8>> + Send>) -> Result<PipeThread, RenderError> {
    let builder = thread::Builder::new().stack_size(PIPE_THREAD_STACK_BYTES);
    builder.spawn(work).map_err(|error| not_started(&error))
}

fn join(thread: PipeThread) -> Result<Vec<u8>, RenderError> {
    let bytes = thread.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload));
    bytes.map_err(|error| RenderError::Graphviz(format!("its output could not be read: {error}")))
}

/// Reads `pipe` to its end, and keeps the first `max_bytes`.
fn read_start(mut pipe: impl Read, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.by_ref().take(max_bytes).read_to_end(&mut bytes)?;
    io::copy(&mut pipe, &mut io::sink())?;
    Ok(bytes)
}

fn not_started(error: &io::Error) -> RenderError {
    match error.kind() {
        io::ErrorKind::NotFound => RenderError::NoGraphviz,
        _ => RenderError::Graphviz(format!("`dot` could not be started: {error}")),
    }
}

/// A running `dot`, which is killed when this is dropped.
struct Process(Arc<Mutex<Child>>);

type Pipes = (
    Option<std::process::ChildStdin>,
    Option<std::process::ChildStdout>,
    Option<std::process::ChildStderr>,
);

impl Process {
    fn start(command: &mut Command) -> Result<Self, RenderError> {
        let mut children = lock(&CHILDREN);
        let child = Arc::new(Mutex::new(command.spawn().map_err(|error| not_started(&error))?));
        children.push(Arc::clone(&child));
        Ok(Self(child))
    }

    fn take_pipes(&self) -> Pipes {
        let mut child = lock(&self.0);
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    }

    /// Waits until the process has ended and `is_read` holds. There is no status if this process
    /// ignores SIGCHLD, since the system then discards it.
    fn wait(
        &self,
        limits: &Limits,
        is_read: &dyn Fn() -> bool,
    ) -> Result<Option<ExitStatus>, RenderError> {
        let (started, allowed) = (Instant::now(), limits.time.unwrap_or(DEFAULT_TIME));
        let id = lock(&self.0).id();
        loop {
            let status = lock(&self.0).try_wait();
            let is_running = matches!(status, Ok(None));
            let resident = || memory::resident_bytes() + memory::resident_bytes_of(id);
            // Ctrl-C reaches Graphviz too, so cancellation is tested before its status.
            if limits.cancel.is_cancelled() {
                return Err(RenderError::Cancelled);
            } else if !is_running && is_read() {
                return Ok(status.ok().flatten());
            } else if started.elapsed() >= allowed {
                return Err(RenderError::TimedOut(allowed));
            } else if is_running && limits.memory.is_some_and(|limit| resident() > limit) {
                return Err(RenderError::OutOfMemory);
            }
            thread::sleep(POLL_INTERVAL);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        kill(&self.0);
        lock(&CHILDREN).retain(|child| !Arc::ptr_eq(child, &self.0));
    }
}

fn kill(child: &Mutex<Child>) {
    let mut child = lock(child);
    // The id of a process that has ended may belong to another by now.
    if matches!(child.try_wait(), Ok(None)) && child.kill().is_ok() {
        let _ = child.wait();
    }
}

/// Kills every `dot`, for a process that is about to end without unwinding. No other can start
/// while the result is held.
#[cfg(feature = "cli")]
pub(crate) fn kill_all() -> impl Sized {
    let children = lock(&CHILDREN);
    children.iter().for_each(|child| kill(child));
    children
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
