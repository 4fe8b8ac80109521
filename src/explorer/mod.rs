//! The explorer: one HTML file that replays several searches over one state graph.

mod chart;
mod drawings;
mod html;
mod pack;
mod payload;
mod places;
mod tape;

use std::io::{self, Write};

use crate::erased::AnyPuzzle;
use crate::limits::Limits;
use crate::run::Error;
use crate::search::Options;
use chart::Chart;
use payload::Payload;
use tape::{Run, Tape};

/// The largest space that is shown whole.
const MOST_STATES: usize = 200_000;
/// The most moves in a space that is shown whole, and that one run may generate.
const MOST_MOVES: usize = 1_000_000;
const MOST_EXPANSIONS: usize = 250_000;
/// The states that one run may meet, beyond those of a space that is shown whole.
const MOST_STATES_BEYOND: usize = 30_000;

const PROVED: &str = "a proof says that there is no solution; add `--no-proof` to watch a search";

/// A page in the making.
pub(crate) struct Explorer<'a> {
    puzzle: &'a AnyPuzzle,
    chart: Chart<'a>,
    runs: Vec<Run>,
}

impl<'a> Explorer<'a> {
    /// Charts the whole space, if that is small enough.
    pub fn new(puzzle: &'a AnyPuzzle, limits: &Limits) -> Result<Self, Error> {
        Ok(Self { puzzle, chart: Chart::survey(puzzle.atlas(), limits)?, runs: Vec::new() })
    }

    /// Records a search, for a panel of its own.
    pub fn add_run(&mut self, options: &Options) -> Result<(), Error> {
        let most_states = self.chart.whole.unwrap_or(0) + MOST_STATES_BEYOND;
        let mut tape = Tape::new(most_states);
        let outcome = self.chart.atlas.watch(options, &mut tape, most_states)?;
        self.runs.push(Run { asked: options.algorithm, outcome, tape });
        Ok(())
    }

    /// Gathers what the page says about each state.
    pub fn finish(mut self, name: &str, limits: &Limits) -> Result<Page, Error> {
        self.chart.add_explored(&self.runs, limits);
        let stopped =
            |run: &Run| Some(format!("{} was stopped: {}", run.asked, run.stop_reason()?));
        let part = |why| format!("the page shows only what the searches explored: {why}");
        let parts = self.chart.partial.iter().map(part);
        let proved = self.runs.iter().any(Run::was_spared_by_proof).then(|| PROVED.to_owned());
        let notes = parts.chain(self.runs.iter().filter_map(stopped)).chain(proved).collect();
        let payload = Payload::new(name, self.puzzle, &self.chart, self.runs, limits);
        self.chart.atlas.check_fault()?;
        Ok(Page { payload, notes })
    }
}

pub(crate) struct Page {
    payload: Payload,
    /// Why the page may hold less than was expected.
    pub notes: Vec<String>,
}

impl Page {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        html::write(&self.payload, out)
    }
}
