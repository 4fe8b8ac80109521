//! The report of `count`, and the histogram that `analyze` shares with it.

use std::io::{self, Write};

use super::page::Page;
use super::words::{counted, duration, grouped, heading};
use super::{Format, Record};
use crate::engine::Count;
use crate::erased::AnyPuzzle;

/// A deeper histogram is shown in `ROWS_OF_RANGES` ranges of depths.
const MOST_ROWS: usize = 200;
const ROWS_OF_RANGES: usize = 25;
const LONGEST_BAR: u128 = 40;

pub(crate) struct CountReport<'a> {
    pub name: &'a str,
    pub puzzle: &'a AnyPuzzle,
    pub count: &'a Count,
}

impl CountReport<'_> {
    pub fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        if !format.is_for_people() {
            return Record::write_all(&[self.record()], out, format);
        }
        let mut page = Page::new(out, format);
        page.heading(&heading(self.name, self.puzzle))?;
        page.paragraph(&[self.verdict(), format!("This took {}.", duration(self.count.elapsed))])?;
        self.write_histogram(&mut page)
    }

    pub(super) fn record(&self) -> Record<'_> {
        Record::default()
            .with("puzzle", self.name)
            .with("states", self.count.states())
            .with_numbers("histogram", &self.count.histogram)
            .with("complete", self.count.is_complete())
            .with("reason", self.count.stopped.map(|stop| stop.to_string()))
            .with("seconds", self.count.elapsed.as_secs_f64())
    }

    pub(super) fn verdict(&self) -> String {
        let states = counted(self.count.states(), "state");
        let depth = counted(self.count.histogram.len().saturating_sub(1) as u64, "move");
        match self.count.stopped {
            None => format!("{states} can be reached, in at most {depth}."),
            Some(stop) if self.count.histogram.is_empty() => format!("Stopped: {stop}."),
            Some(stop) => {
                format!(
                    "Stopped: {stop}. {states} can be reached within {depth}; there may be more."
                )
            }
        }
    }

    pub(super) fn write_histogram(&self, page: &mut Page<'_>) -> io::Result<()> {
        let depths = self.count.histogram.len();
        let span = if depths <= MOST_ROWS { 1 } else { depths.div_ceil(ROWS_OF_RANGES) };
        let sums: Vec<u64> = self.count.histogram.chunks(span).map(|it| it.iter().sum()).collect();
        let Some(&most) = sums.iter().max() else { return Ok(()) };
        let rows = sums.iter().zip((0..).step_by(span)).map(|(&states, first)| {
            let mut depth = grouped(first as u64);
            if span > 1 {
                depth += &format!("–{}", grouped(depths.min(first + span) as u64 - 1));
            }
            let bar = (u128::from(states) * LONGEST_BAR).div_ceil(LONGEST_BAR.max(most.into()));
            vec![depth, grouped(states), "█".repeat(bar as usize)]
        });
        page.table(&["depth", "states", ""], rows.collect(), |column| column < 2)
    }
}
