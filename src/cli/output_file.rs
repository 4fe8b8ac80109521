//! A file that a command writes: checked before the work, and replaced after it.
//!
//! The new content goes to a temporary file, which is then renamed. Where a rename is not possible,
//! as for a bind-mounted file or one in a read-only folder, it is copied over the old content.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use super::interrupt;
use super::paths::folder_of;
use super::status::{Ending, Failure, Status};
use crate::temporary::TemporaryFile;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;
const MAX_UNSYNCED_BYTES: usize = 16 << 20;

pub(super) struct OutputFile {
    /// The path as the user gave it.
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

    /// Whether it is an ordinary file, and not a device or a pipe.
    pub fn is_ordinary(&self) -> bool {
        self.target.is_some()
    }

    /// Puts what `fill` writes in the file. Unless that ends as done, the old file is kept.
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

/// The ordinary file that `path` leads to, after a test that it can be written.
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
    for _ in 0..MAX_LINKS {
        // `/dev/stdout` leads through here to a file that the shell has opened, and may append to.
        if target.starts_with("/dev/fd") || target.starts_with("/proc") {
            return fs::metadata(&target).map(|_| None);
        }
        let Ok(link) = fs::read_link(&target) else { break };
        target = folder_of(&target).join(link);
    }
    fs::metadata(folder_of(&target))?;
    // Writing a byte also detects a full disk.
    if let Some(temporary) = temporary_for(&target)? {
        temporary.file().write_all(&[0])?;
    }
    Ok(Some(target))
}

fn replace(target: &Path, fill: impl FnOnce(&mut dyn Write) -> Ending) -> Ending {
    let Some(temporary) = temporary_for(target)? else { return overwrite(target, fill) };
    let mut file = temporary.file();
    if let Ok(old) = fs::metadata(target) {
        file.set_permissions(old.permissions())?;
    }
    let status = buffered(SyncingWriter { file, unsynced: 0 }, fill)?;
    if status != Status::Done || interrupt::is_interrupted() {
        return Ok(status);
    }
    file.sync_all()?;
    match temporary.rename_to(target) {
        Err(_) if target.is_file() => {
            file.rewind()?;
            overwrite(target, |out| Ok(io::copy(&mut file, out).map(|_| status)?))
        }
        renamed => Ok(renamed.map(|()| status)?),
    }
}

/// Writes over the content of `target`, which is kept if `fill` fails before it has written.
fn overwrite(target: &Path, fill: impl FnOnce(&mut dyn Write) -> Ending) -> Ending {
    let mut file = OpenOptions::new().write(true).open(target)?;
    let ending = buffered(&file, fill);
    let length = file.stream_position()?;
    if length > 0 {
        file.set_len(length)?;
    }
    ending
}

fn buffered(file: impl Write, fill: impl FnOnce(&mut dyn Write) -> Ending) -> Ending {
    let mut out = BufWriter::new(file);
    let status = fill(&mut out)?;
    out.flush()?;
    Ok(status)
}

/// Sends a file to the disk as it grows. One sync of a large file at its end would take seconds,
/// in which neither Ctrl-C nor the time limit is noticed.
struct SyncingWriter<'a> {
    file: &'a File,
    unsynced: usize,
}

impl Write for SyncingWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced >= MAX_UNSYNCED_BYTES {
            self.file.sync_data()?;
            self.unsynced = 0;
        }
        self.file.write(bytes).inspect(|written| self.unsynced += written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// A temporary file for the new content of `target`: beside it if possible, or else in the system's
/// temporary folder. There is none if `target` exists and neither folder can be written.
fn temporary_for(target: &Path) -> io::Result<Option<TemporaryFile>> {
    let is_refusal = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
    };
    match TemporaryFile::new_in(folder_of(target)) {
        Err(error) if is_refusal(&error) && target.is_file() => {
            Ok(TemporaryFile::new_in(&std::env::temp_dir()).ok())
        }
        beside => beside.map(Some),
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::about(&path.to_string_lossy(), format!("cannot write the file: {error}"))
}
