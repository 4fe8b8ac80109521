//! The reachable states and their links, enumerated once, breadth-first.

use std::time::Duration;

use super::Unfinished;
use super::edges::{Edges, filled};
use super::shortest::{UNREACHED, least_costs, table_bytes};
use super::source::{Source, expand};
use crate::engine::Id;
use crate::limits::{Budget, Limits, Stop};
use crate::run::{Error, Meter};

/// When time or memory runs out, this many links near the starts are still studied, for this long.
const LINKS_KEPT: usize = 1 << 19;
const GRACE: Duration = Duration::from_millis(200);

pub(super) struct Space {
    /// The starts are the first ids.
    pub starts: Id,
    pub edges: Edges,
    /// One entry for each state that was met, expanded or not.
    pub is_goal: Vec<bool>,
    /// The whole layers.
    pub histogram: Vec<u64>,
    /// The moves of the expanded states, parallel ones included.
    pub moves: u64,
    pub stopped: Option<Stop>,
}

impl Space {
    /// Enumerates the space, and gives the budget that is left for studying it.
    pub fn explore(source: &mut dyn Source, limits: &Limits) -> Result<(Self, Budget), Error> {
        let budget = Budget::new(limits);
        let (edges, is_goal, histogram) = (Edges::new(), Vec::new(), Vec::new());
        let mut space = Self { starts: 0, edges, is_goal, histogram, moves: 0, stopped: None };
        let mut meter = Meter::new(&budget, "enumerating");
        let ended = space.enumerate(source, &mut meter);
        source.check_fault()?;
        space.moves = meter.generated;
        space.stopped = stop_of(ended)?;
        let mut time = limits.time.map(|time| time.saturating_sub(budget.elapsed()));
        if space.stopped.is_some_and(|stop| stop != Stop::Expanded) {
            let reached = space.edges.keep_first(LINKS_KEPT);
            space.is_goal.truncate(reached.max(space.starts as usize));
            time = time.map(|time| time.max(GRACE));
        }
        Ok((space, Budget::new(&Limits { time, expanded: None, ..limits.clone() })))
    }

    /// States are numbered as they are met, so the ids are the queue, and petgraph's is not needed.
    fn enumerate(
        &mut self,
        source: &mut dyn Source,
        meter: &mut Meter<'_>,
    ) -> Result<(), Unfinished> {
        self.starts = source.start(meter.budget)?;
        let (mut links, mut layer_end) = (Vec::new(), 0);
        loop {
            let (id, met) = (self.edges.states(), source.len());
            self.is_goal.extend((self.is_goal.len()..met).map(|id| source.is_goal(id as Id)));
            if id == met {
                return Ok(());
            }
            if id == layer_end {
                self.histogram.push((met - layer_end) as u64);
                layer_end = met;
            }
            expand(source, id as Id, &mut links, meter)?;
            self.edges.push(&links, meter.budget)?;
        }
    }

    pub fn len(&self) -> usize {
        self.is_goal.len()
    }

    pub fn ids(&self) -> std::ops::Range<Id> {
        0..self.len() as Id
    }

    pub fn is_whole(&self) -> bool {
        self.stopped.is_none()
    }

    pub fn goals(&self) -> impl Iterator<Item = Id> {
        self.ids().filter(|&id| self.is_goal[id as usize])
    }

    /// Each state's least cost from a start, by the known links.
    pub fn costs_from_start(&self, meter: &mut Meter<'_>) -> Result<Vec<u128>, Stop> {
        self.costs(&self.edges, 0..self.starts, meter)
    }

    /// Each state's least cost to a goal, by the known links.
    pub fn costs_to_goal(&self, meter: &mut Meter<'_>) -> Result<Vec<u128>, Stop> {
        self.costs(&self.edges.reversed(self.len(), meter)?, self.goals(), meter)
    }

    fn costs(
        &self,
        edges: &Edges,
        origins: impl Iterator<Item = Id>,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<u128>, Stop> {
        let mut costs = filled(self.len(), UNREACHED, meter.budget)?;
        if !edges.all_cost_one() {
            meter.budget.reserve(table_bytes(self.len()))?;
        }
        least_costs(
            origins,
            edges.all_cost_one(),
            |id| meter.expand().map(|()| edges.from(id).collect()),
            |id, cost| costs[id as usize] = cost,
        )?;
        Ok(costs)
    }
}

/// Tells a limit, which leaves a partial result, from an error, which leaves none.
pub(super) fn stop_of(ended: Result<(), Unfinished>) -> Result<Option<Stop>, Error> {
    match ended {
        Ok(()) => Ok(None),
        Err(Unfinished::Stopped(stop)) => Ok(Some(stop)),
        Err(Unfinished::Failed(error)) => Err(error),
    }
}
