//! A file that a command writes: checked before the work, and replaced atomically after it.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::interrupt;
use super::paths::folder_of;
use super::status::{Ending, Failure, Status};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

pub(super) struct OutputFile {
    typed: PathBuf,
    /// The ordinary file to replace. There is none for a device or a pipe, which is written to.
    target: Option<PathBuf>,
}

impl OutputFile {
    /// Checks that `path` can be written, and leaves it as it is.
    pub fn check(path: &Path) -> Result<Self, Failure> {
        let target = checked_target(path).map_err(|error| unwritable(path, &error))?;
        Ok(Self { typed: path.to_owned(), target })
    }

    /// Puts what `fill` writes in the file. Unless that ends as done, the old file is left whole.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Ending) -> Ending {
        let ending = match &self.target {
            Some(target) => replace(target, fill),
            None => interrupt::waiting(|| OpenOptions::new().append(true).open(&self.typed))
                .map_err(Failure::Output)
                .and_then(|device| buffered(&device, fill)),
        };
        ending.map_err(|failure| match failure {
            Failure::Output(error) if error.kind() != ErrorKind::BrokenPipe => {
                unwritable(&self.typed, &error)
            }
            other => other,
        })
    }
}

fn checked_target(path: &Path) -> io::Result<Option<PathBuf>> {
    let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(metadata) if !metadata.is_file() => return Ok(None),
        // Replacing a file needs no right to write it, but a read-only file is meant to stay.
        Ok(_) => drop(OpenOptions::new().write(true).open(path)?),
        Err(error) if error.kind() != ErrorKind::NotFound || ends_as_folder => return Err(error),
        Err(_) => {}
    }
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        // `/dev/stdout` leads through here to a file that the shell has opened, and may append to.
        if target.starts_with("/dev/fd") || target.starts_with("/proc") {
            return fs::metadata(&target).map(|_| None);
        }
        let Ok(link) = fs::read_link(&target) else { break };
        target = folder_of(&target).join(link);
    }
    fs::metadata(folder_of(&target))?;
    // One byte finds a full disk too.
    temporary_beside(&target)?.as_file().write_all(&[0])?;
    Ok(Some(target))
}

fn replace(target: &Path, fill: impl FnOnce(&mut dyn Write) -> Ending) -> Ending {
    let temporary = temporary_beside(target)?;
    if let Ok(old) = fs::metadata(target) {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    let status = buffered(temporary.as_file(), fill)?;
    if status == Status::Done && !interrupt::has_come() {
        temporary.as_file().sync_all()?;
        temporary.persist(target).map_err(io::Error::from)?;
    }
    Ok(status)
}

fn buffered(file: &File, fill: impl FnOnce(&mut dyn Write) -> Ending) -> Ending {
    let mut out = BufWriter::new(file);
    let status = fill(&mut out)?;
    out.flush()?;
    Ok(status)
}

/// A temporary file with the permissions that any new file gets.
fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| File::create_new(path);
    interrupt::temporary(|| tempfile::Builder::new().make_in(folder_of(target), create))
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::about(&path.to_string_lossy(), format!("cannot write the file: {error}"))
}
