//! Runs Graphviz. It reads and writes temporary files, so no full pipe can block either side.

use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::tempfile;
use wait_timeout::ChildExt;

use super::{Diagram, Format, RenderError, View};
use crate::limits::Limits;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
const CHECK_INTERVAL: Duration = Duration::from_millis(25);
/// In inches: 7,680 pixels a side. Cairo refuses more than 32,767, and is slow long before.
const LARGEST_PNG: &str = "-Gsize=80,80";
/// PDF readers refuse a page of more than 200 inches a side.
const LARGEST_PDF: &str = "-Gsize=195,195";
const LONGEST_COMPLAINT: u64 = 1000;

pub(super) fn check_installed() -> Result<(), RenderError> {
    let mut command = Command::new("dot");
    command.arg("-V").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    run(&mut command, &Limits::new()).map(drop)
}

pub(super) fn draw(
    diagram: &Diagram,
    format: Format,
    view: View,
    limits: &Limits,
    out: &mut dyn Write,
) -> Result<(), RenderError> {
    let (mut source, mut picture, mut complaints) = (tempfile()?, tempfile()?, tempfile()?);
    diagram.write_dot(view, &mut source)?;
    source.rewind()?;
    let mut command = Command::new("dot");
    command.arg(format!("-T{}", format.extension())).args(match format {
        Format::Png => Some(LARGEST_PNG),
        Format::Pdf => Some(LARGEST_PDF),
        _ => None,
    });
    command.stdin(source).stdout(picture.try_clone()?).stderr(complaints.try_clone()?);
    let status = run(&mut command, limits)?;
    if !status.success() || picture.metadata()?.len() == 0 {
        let mut text = Vec::new();
        complaints.rewind()?;
        complaints.take(LONGEST_COMPLAINT).read_to_end(&mut text)?;
        let text = String::from_utf8_lossy(&text);
        return Err(RenderError::Graphviz(format!("{} ({status})", text.trim())));
    }
    picture.rewind()?;
    io::copy(&mut picture, out)?;
    Ok(out.flush()?)
}

fn run(command: &mut Command, limits: &Limits) -> Result<ExitStatus, RenderError> {
    let mut child = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => RenderError::NoGraphviz,
        _ => RenderError::Graphviz(format!("`dot` could not be started: {error}")),
    })?;
    wait(&mut child, limits).inspect_err(|_| {
        // It may have ended already, and the first error is the one to report.
        let _ = child.kill();
        let _ = child.wait();
    })
}

fn wait(child: &mut Child, limits: &Limits) -> Result<ExitStatus, RenderError> {
    let (started, allowed) = (Instant::now(), limits.time.unwrap_or(DEFAULT_TIME));
    loop {
        let left = allowed.saturating_sub(started.elapsed());
        let status = child.wait_timeout(left.min(CHECK_INTERVAL))?;
        // Ctrl-C reaches Graphviz too, whose death is then no failure of its own.
        if limits.cancel.is_cancelled() {
            return Err(RenderError::Cancelled);
        } else if let Some(status) = status {
            return Ok(status);
        } else if left.is_zero() {
            return Err(RenderError::TimedOut(allowed));
        }
    }
}
