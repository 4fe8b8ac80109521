//! Loads puzzles from RON, through a registry of kinds.

mod builtin;
mod explain;
mod locate;
mod parse;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::diagnostic::LoadError;
use crate::erased::{AnyPuzzle, Kind};
pub(crate) use parse::Document;
#[cfg(feature = "cli")]
pub(crate) use parse::LOAD_MEMORY_FACTOR;
use parse::{ReadConfig, read_config};

/// The size of the largest puzzle file.
pub(crate) const MAX_FILE_BYTES: u64 = 128 << 20;

/// The kinds of puzzle that a file may hold.
///
/// ```
/// use puzzlespace::{Options, Registry};
///
/// let puzzle = Registry::builtin().load("Jugs(capacities: [3, 5], goal: Any(4))")?;
/// let outcome = puzzle.solve(&Options::new())?;
/// assert_eq!(outcome.solution().unwrap().steps[0].action, "fill B");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Registry {
    kinds: Vec<(&'static str, ReadConfig)>,
}

impl Registry {
    /// A registry of no kinds.
    pub fn empty() -> Self {
        Self { kinds: Vec::new() }
    }

    /// Adds a kind, in place of any other of the same name.
    ///
    /// ```
    /// use puzzlespace::{AnyPuzzle, Invalid, Kind, Options, Registry, from_fn};
    ///
    /// #[derive(serde::Deserialize)]
    /// #[serde(deny_unknown_fields)]
    /// struct Reach {
    ///     target: u64,
    /// }
    ///
    /// impl Kind for Reach {
    ///     const NAME: &'static str = "Reach";
    ///
    ///     fn build(self) -> Result<AnyPuzzle, Invalid> {
    ///         if self.target == 0 {
    ///             return Err(Invalid::new("the target must be positive").field("target"));
    ///         }
    ///         let moves = |&n: &u64| [("add one", n + 1), ("double", n * 2)];
    ///         Ok(AnyPuzzle::new(from_fn(1, moves, move |&n| n == self.target)))
    ///     }
    /// }
    ///
    /// let puzzle = Registry::builtin().register::<Reach>().load("Reach(target: 100)")?;
    /// assert_eq!(puzzle.solve(&Options::new())?.solution().unwrap().length, 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn register<K: Kind>(mut self) -> Self {
        self.kinds.retain(|&(name, _)| name != K::NAME);
        self.kinds.push((K::NAME, read_config::<K>));
        self
    }

    /// Loads the one puzzle in `text`.
    ///
    /// # Errors
    /// If the text is not one valid puzzle.
    pub fn load(&self, text: &str) -> Result<AnyPuzzle, LoadError> {
        let mut puzzles = self.load_all(text)?;
        let found = puzzles.len();
        puzzles.pop().filter(|_| found == 1).ok_or_else(|| {
            let hint = "`Registry::load_all` reads a list".to_owned();
            LoadError::new(format!("expected one puzzle, found {found}"), Some(hint))
        })
    }

    /// Loads the puzzle, or the list of puzzles, in `text`.
    ///
    /// # Errors
    /// The first error in the text.
    pub fn load_all(&self, text: &str) -> Result<Vec<AnyPuzzle>, LoadError> {
        let document = Document::parse(text)?;
        (0..document.len()).map(|index| document.load(index, self)).collect()
    }

    /// Loads the puzzle, or the list of puzzles, in a file of UTF-8 or UTF-16.
    ///
    /// # Errors
    /// If the file cannot be read, or the first error in it.
    pub fn load_all_from_file(&self, path: impl AsRef<Path>) -> Result<Vec<AnyPuzzle>, LoadError> {
        let path = path.as_ref();
        let text = open_file(path).and_then(|mut file| read_text(&mut file));
        text.and_then(|text| self.load_all(&text)).map_err(|error| error.in_file(path))
    }

    /// The names of the kinds, in the order of their registration.
    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        self.kinds.iter().map(|&(name, _)| name)
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.kinds()).finish()
    }
}

/// Opens a puzzle file, unless it is too large.
pub(crate) fn open_file(path: &Path) -> Result<File, LoadError> {
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    Ok(file)
}

pub(crate) fn read_text(reader: &mut dyn Read) -> Result<String, LoadError> {
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(LoadError::new("this is not UTF-8 text", Some("save it as UTF-8".to_owned()))),
    }
}

fn unreadable(error: std::io::Error) -> LoadError {
    LoadError::new(format!("cannot read the file: {error}"), None)
}

pub(crate) fn too_large() -> LoadError {
    LoadError::new(format!("a puzzle file may take {} MiB at most", MAX_FILE_BYTES >> 20), None)
}
