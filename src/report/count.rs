//! The report of `count`, and the histogram that `analyze` shares with it.

use std::io::{self, Write};

use super::text_writer::TextWriter;
use super::words::{counted, duration, grouped, heading};
use super::{Format, Record};
use crate::engine::Count;
use crate::erased::AnyPuzzle;

/// A deeper histogram is shown in `RANGE_ROWS` ranges of depths.
const MAX_ROWS: usize = 200;
const RANGE_ROWS: usize = 25;
const MAX_BAR_WIDTH: u128 = 40;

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
        let mut writer = TextWriter::new(out, format);
        writer.heading(&heading(self.name, self.puzzle))?;
        writer
            .paragraph(&[self.verdict(), format!("This took {}.", duration(self.count.elapsed))])?;
        self.write_histogram(&mut writer)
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

    pub(super) fn write_histogram(&self, writer: &mut TextWriter<'_>) -> io::Result<()> {
        let depths = self.count.histogram.len();
        let span = if depths <= MAX_ROWS { 1 } else { depths.div_ceil(RANGE_ROWS) };
        let sums: Vec<u64> = self.count.histogram.chunks(span).map(|it| it.iter().sum()).collect();
        let Some(&largest) = sums.iter().max() else { return Ok(()) };
        let rows = sums.iter().zip((0..).step_by(span)).map(|(&states, first)| {
            let mut depth = grouped(first as u64);
            if span > 1 {
                depth += &format!("–{}", grouped(depths.min(first + span) as u64 - 1));
            }
            let bar =
                (u128::from(states) * MAX_BAR_WIDTH).div_ceil(MAX_BAR_WIDTH.max(largest.into()));
            vec![depth, grouped(states), "█".repeat(bar as usize)]
        });
        writer.table(&["depth", "states", ""], rows.collect(), |column| column < 2)
    }
}
