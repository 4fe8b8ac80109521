//! The explorer: one HTML file that replays several searches over one state graph.

mod drawings;
mod event_log;
mod html;
mod pack;
mod page_graph;
mod payload;
mod positions;

use std::io::{self, Write};

use crate::erased::NumberedPuzzle;
use crate::limits::{Budget, Limits};
use crate::run::Error;
use crate::search::{self, Options, SearchResult};
use crate::space::{Id, SearchSpace};
use event_log::{EventLog, Run};
use page_graph::PageGraph;
use payload::Payload;

/// The largest space that is shown whole.
const MAX_STATES: usize = 200_000;
/// The most moves in a space that is shown whole, and that one run may generate.
const MAX_MOVES: usize = 1_000_000;
const MAX_EXPANSIONS: usize = 250_000;
/// The states that one run may meet, beyond those of a space that is shown whole.
const MAX_STATES_BEYOND: usize = 30_000;

const PROVED: &str = "a proof says that there is no solution; add `--no-proof` to watch a search";

/// Builds a page, one search at a time. The searches share the ids of their states.
pub(crate) struct Explorer<'a> {
    graph: PageGraph<'a>,
    runs: Vec<Run>,
}

impl<'a> Explorer<'a> {
    /// Enumerates the whole space, if that is small enough. The registry must be empty.
    pub fn new(puzzle: &'a dyn NumberedPuzzle, limits: &Limits) -> Result<Self, Error> {
        Ok(Self { graph: PageGraph::new(puzzle, limits)?, runs: Vec::new() })
    }

    /// Records a search, for a panel of its own.
    pub fn add_run(&mut self, options: &Options) -> Result<(), Error> {
        let max_states = self.graph.whole.unwrap_or(0) + MAX_STATES_BEYOND;
        let mut space = SearchSpace::new(self.graph.starts as Id);
        let mut events = EventLog::new(&space, max_states);
        let (recording, budget) = ((&mut space, &mut events as _), Budget::new(&options.limits));
        let SearchResult { outcome, path, .. } =
            search::record(self.graph.puzzle, options, recording, max_states, &budget)?;
        events.finish(path.as_ref());
        self.runs.push(Run { asked: options.algorithm, outcome, solution: path, events });
        Ok(())
    }

    /// Gathers what the page says about each state.
    pub fn finish(mut self, name: &str, limits: &Limits) -> Result<Page, Error> {
        self.graph.add_explored(&self.runs, limits);
        let stopped =
            |run: &Run| Some(format!("{} was stopped: {}", run.asked, run.stop_reason()?));
        let part = |why| format!("the page shows only what the searches explored: {why}");
        let parts = self.graph.partial.iter().map(part);
        let proved = self.runs.iter().any(Run::was_settled_by_proof).then(|| PROVED.to_owned());
        let notes = parts.chain(self.runs.iter().filter_map(stopped)).chain(proved).collect();
        let payload = Payload::new(name, &self.graph, self.runs, limits);
        self.graph.puzzle.puzzle().check_fault()?;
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
