//! Reads a file of recorded cases, and checks them all.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use crate::common::Sandbox;
use crate::{FOLDER, puzzle_files};

/// A line that begins with `$`, and the lines below it.
pub struct Case<'a> {
    pub arguments: &'a str,
    pub recorded: Vec<&'a str>,
}

/// Calls `check` on each case in `text`, in a folder with the puzzle files, and fails with every
/// difference that it returns.
pub fn check_all(text: &str, check: impl Fn(&Sandbox, &Case<'_>) -> Vec<String> + Sync) {
    let sandbox = Sandbox::new();
    for file in puzzle_files() {
        sandbox.write(file.to_str().unwrap(), fs::read(Path::new(FOLDER).join(&file)).unwrap());
    }
    let lines: Vec<_> = text.lines().filter(|it| !it.is_empty() && !it.starts_with('#')).collect();
    assert!(!lines.is_empty());
    let cases = Mutex::new(lines.chunk_by(|_, line| !line.starts_with("$ ")));
    let next = || cases.lock().unwrap().next_back();
    let failures = Mutex::new(Vec::new());
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(lines) = next() {
                    let case = Case { arguments: &lines[0][2..], recorded: lines[1..].to_vec() };
                    assert!(!case.recorded.is_empty(), "nothing is recorded for {}", lines[0]);
                    let differences = check(&sandbox, &case);
                    if !differences.is_empty() {
                        let failure = format!("{}\n  {}", lines[0], differences.join("\n  "));
                        failures.lock().unwrap().push(failure);
                    }
                }
            });
        }
    });
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "these differ from the release:\n{}", failures.join("\n"));
}
