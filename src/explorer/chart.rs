//! The states and moves that the page holds: the whole space, or what the searches explored.

use std::ops::Range;

use super::pack::Table;
use super::tape::Run;
use super::{MOST_MOVES, MOST_STATES};
use crate::analysis::Unfinished;
use crate::engine::Id;
use crate::erased::explore::Atlas;
use crate::limits::{Budget, Limits, Stop};
use crate::report::words::grouped;
use crate::run::{Error, Meter, Step};

pub(super) struct Chart<'a> {
    pub atlas: Box<dyn Atlas + 'a>,
    /// The starts are the first ids.
    pub starts: usize,
    /// The reachable states, which are the first ids, if they are all here.
    pub whole: Option<usize>,
    /// Otherwise, why they are not.
    pub partial: Option<String>,
    /// The least cost to a goal, or `None` for a dead end, of as many states as it is known for.
    pub distances: Vec<Option<u128>>,
    pub move_names: Table<String>,
    steps: Vec<Step<Id, u32>>,
    /// Where each state's moves lie in `steps`, once they have been listed.
    listed: Vec<Option<Range<usize>>>,
}

impl<'a> Chart<'a> {
    pub fn survey(atlas: Box<dyn Atlas + 'a>, limits: &Limits) -> Result<Self, Error> {
        // A limit on expansions is meant for the searches.
        let limits = Limits { expanded: None, ..limits.clone() };
        let mut chart = Self::of_starts(atlas, &limits)?;
        let listed = chart.list_all(&Budget::new(&limits)).map_err(Unfinished::from);
        chart.atlas.check_fault()?;
        let why = match listed.and_then(|()| chart.atlas.distances(&limits)) {
            Ok(distances) => return Ok(Self { whole: Some(distances.len()), distances, ..chart }),
            Err(Unfinished::Failed(error)) => return Err(error),
            Err(Unfinished::Stopped(Stop::States)) if chart.atlas.len() > MOST_STATES => {
                format!("the space has more than {} states", grouped(MOST_STATES as u64))
            }
            Err(Unfinished::Stopped(Stop::States)) => {
                format!("the space has more than {} moves", grouped(MOST_MOVES as u64))
            }
            Err(Unfinished::Stopped(stop)) => format!("{stop} before the whole space was known"),
        };
        Ok(Self { partial: Some(why), ..Self::of_starts(chart.atlas, &limits)? })
    }

    fn of_starts(mut atlas: Box<dyn Atlas + 'a>, limits: &Limits) -> Result<Self, Error> {
        let fits = |len| (len <= MOST_STATES).then_some(()).ok_or(Stop::States);
        let started =
            atlas.start(MOST_STATES, &Budget::new(limits)).and_then(|()| fits(atlas.len()));
        started
            .map_err(|stop| Error::Unsupported(format!("too many starts for a page: {stop}")))?;
        Ok(Self {
            starts: atlas.len(),
            atlas,
            whole: None,
            partial: None,
            distances: Vec::new(),
            move_names: Table::default(),
            steps: Vec::new(),
            listed: Vec::new(),
        })
    }

    fn list_all(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut meter = Meter::new(budget, "building the graph");
        while (meter.expanded as usize) < self.atlas.len() {
            let id = meter.expanded as Id;
            meter.expand()?;
            self.list(id, budget)?;
            if self.atlas.len() > MOST_STATES || self.steps.len() > MOST_MOVES {
                return Err(Stop::States);
            }
        }
        Ok(())
    }

    /// Lists the moves of the starts, and of what the runs expanded or have on their solutions.
    pub fn add_explored(&mut self, runs: &[Run], limits: &Limits) {
        let budget = Budget::new(limits);
        let routes = runs.iter().flat_map(Run::route);
        let expanded = runs.iter().flat_map(|run| run.tape.expanded.iter().copied());
        for id in (0..self.starts as Id).chain(routes).chain(expanded) {
            let is_full = self.steps.len() > MOST_MOVES || self.atlas.len() > 2 * MOST_STATES;
            // The page says so where it does not know a state's moves.
            if is_full || (self.moves(id).is_none() && self.list(id, &budget).is_err()) {
                break;
            }
        }
    }

    fn list(&mut self, id: Id, budget: &Budget) -> Result<(), Stop> {
        budget.check()?;
        let first = self.steps.len();
        for Step { action, state, cost } in self.atlas.moves(id, budget)? {
            self.steps.push(Step { action: self.move_names.index(action), state, cost });
        }
        self.listed.resize(self.atlas.len(), None);
        self.listed[id as usize] = Some(first..self.steps.len());
        Ok(())
    }

    pub fn ids(&self) -> Range<Id> {
        0..self.atlas.len() as Id
    }

    /// The moves of a state, with indices into `move_names`, if they are known.
    pub fn moves(&self, id: Id) -> Option<&[Step<Id, u32>]> {
        Some(&self.steps[self.listed.get(id as usize)?.clone()?])
    }
}
