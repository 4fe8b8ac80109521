//! A file that a command writes: checked before the work, and replaced atomically after it.

use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::interrupt;
use super::paths::folder_of;
use super::status::Failure;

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

    /// Puts `contents` in the file. After a failure or Ctrl-C, the old file is left whole.
    pub fn write(&self, contents: &[u8]) -> Result<(), Failure> {
        let written = match &self.target {
            Some(target) => interrupt::without_exit(|| replace(target, contents)),
            None => interrupt::waiting(|| {
                OpenOptions::new().append(true).open(&self.typed)?.write_all(contents)
            }),
        };
        written.map_err(|error| match error.kind() {
            ErrorKind::BrokenPipe => Failure::Output(error),
            _ => unwritable(&self.typed, &error),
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
            return Ok(None);
        }
        let Ok(link) = fs::read_link(&target) else { break };
        target = folder_of(&target).join(link);
    }
    fs::metadata(folder_of(&target))?;
    // One byte finds a full disk too.
    interrupt::without_exit(|| temporary_beside(&target)?.as_file().write_all(&[0]))?;
    Ok(Some(target))
}

fn replace(target: &Path, contents: &[u8]) -> io::Result<()> {
    let temporary = temporary_beside(target)?;
    let mut file = temporary.as_file();
    file.write_all(contents)?;
    if let Ok(old) = fs::metadata(target) {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    if !interrupt::has_come() {
        temporary.persist(target)?;
    }
    Ok(())
}

/// A temporary file with the permissions that any new file gets.
fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder_of(target), |path| fs::File::create_new(path))
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::about(&path.to_string_lossy(), format!("cannot write the file: {error}"))
}
