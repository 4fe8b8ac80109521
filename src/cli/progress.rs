//! The line that shows a long run's progress, on a terminal only.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use crate::limits::{Limits, Progress};
use crate::report::words::{clipped, grouped};

const LONGEST_NAME: usize = 32;
const ENDLESS: &str = "{spinner} {wide_msg}";
const BOUNDED: &str = "{spinner} {msg} {wide_bar} {percent}%";

/// The bar appears with the first report, so a short run never shows one.
pub(super) struct ProgressLine(Option<Arc<Mutex<Option<ProgressBar>>>>);

impl ProgressLine {
    pub fn new() -> Self {
        Self(std::io::stderr().is_terminal().then(Arc::default))
    }

    /// `limits`, for a run that reports its progress here under `name`.
    pub fn follow(&self, limits: &Limits, name: impl FnOnce() -> String) -> Limits {
        let Some(line) = self.0.clone() else { return limits.clone() };
        let name = clipped(&name(), LONGEST_NAME);
        limits.clone().on_progress(move |progress| {
            // While output waits for a slow reader, the search goes on unseen.
            if let Ok(mut bar) = line.try_lock() {
                draw(bar.get_or_insert_with(ProgressBar::new_spinner), &name, progress);
            }
        })
    }

    /// Clears the line, and keeps it clear while `print` runs.
    pub fn hidden<T>(&self, print: impl FnOnce() -> T) -> T {
        let Some(line) = &self.0 else { return print() };
        let mut bar = line.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bar) = bar.take() {
            bar.finish_and_clear();
        }
        print()
    }
}

fn draw(bar: &ProgressBar, name: &str, progress: &Progress) {
    let template = if progress.total.is_some() { BOUNDED } else { ENDLESS };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.set_message(format!("{name}: {}, {} states", progress.task, grouped(progress.done)));
    bar.update(|state| {
        state.set_len(progress.total.unwrap_or(u64::MAX));
        state.set_pos(progress.done);
    });
}
