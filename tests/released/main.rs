//! What the release, commit 5bad76a, promised. README.md says how the expectations were made.

#[cfg(feature = "cli")]
#[path = "../common/mod.rs"]
mod common;

#[cfg(feature = "cli")]
mod cases;
#[cfg(feature = "cli")]
mod commands;
mod programs;
#[cfg(feature = "cli")]
mod runs;

use std::fs;
use std::path::{Path, PathBuf};

use puzzlespace::Registry;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");

/// The frozen puzzle files, each as `puzzles/KIND/NAME.ron`.
fn puzzle_files() -> Vec<PathBuf> {
    let entries = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let files = entries(Path::new(FOLDER).join("puzzles")).flat_map(entries);
    files.map(|file| file.strip_prefix(FOLDER).unwrap().to_owned()).collect()
}

#[test]
fn every_puzzle_file_opens_whole() {
    let files = puzzle_files();
    assert_eq!(files.len(), 41);
    for file in files {
        let loaded = Registry::builtin().load_all_from_file(Path::new(FOLDER).join(&file));
        let puzzles = loaded.unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        assert_eq!(puzzles.len(), if file.ends_with("list.ron") { 3 } else { 1 });
    }
}
