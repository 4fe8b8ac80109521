//! Temporary files, through which other files are replaced atomically.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The paths of the temporary files that exist.
static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn paths() -> MutexGuard<'static, Vec<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file that is removed when this is dropped, unless it has been renamed.
pub(crate) struct TemporaryFile {
    file: File,
    path: PathBuf,
}

impl TemporaryFile {
    /// Creates an empty file with a random name, and the permissions that any new file gets.
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        let path = folder.join(format!(".{:016x}.tmp", RandomState::new().hash_one(())));
        let mut paths = paths();
        let file = File::create_new(&path)?;
        paths.push(path.clone());
        Ok(Self { file, path })
    }

    /// The file, open for reading and writing.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Moves the file to `target`, in place of any file there.
    pub fn rename_to(&self, target: &Path) -> io::Result<()> {
        fs::rename(&self.path, target)
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        // After a rename there is nothing to remove.
        let _ = fs::remove_file(&self.path);
        paths().retain(|path| *path != self.path);
    }
}

/// Removes every temporary file, for a process that is about to end without unwinding. No other
/// can be created while the result is held.
#[cfg(feature = "cli")]
pub(crate) fn remove_all() -> impl Sized {
    let paths = paths();
    for path in paths.iter() {
        let _ = fs::remove_file(path);
    }
    paths
}
