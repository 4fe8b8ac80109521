//! Beam search: breadth-first search that keeps only the best states of each layer, by g + h.
//!
//! It tests for the goal on generation, and takes a state up again only by a cheaper path. It can
//! go on after a solution, and then prunes whatever cannot be cheaper (branch and bound).

use crate::puzzle::Cost;
use crate::run::{Cause, ExpansionKind, Monitor};
use crate::space::{Id, Link, StateRegistry, ids_from_root};

/// Estimates are worked out for this many children in a row, so that their cache misses overlap.
const ESTIMATE_BATCH: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct BeamSettings {
    pub width: usize,
    /// No layer deeper than this is expanded.
    pub max_depth: u64,
    /// Whether estimates may prune and prove bounds, and not only rank.
    pub is_admissible: bool,
    /// Only solutions that cost less are wanted.
    pub cost_to_beat: Option<Cost>,
}

#[derive(Clone, Copy)]
struct SearchNode {
    g: Cost,
    parent: Id,
    is_reached: bool,
}

#[derive(Clone, Copy)]
struct Candidate {
    g: Cost,
    h: Cost,
    id: Id,
}

pub(crate) struct Beam<'a> {
    registry: &'a dyn StateRegistry,
    settings: BeamSettings,
    nodes: Vec<SearchNode>,
    /// The layer that is being expanded, with its best state last.
    layer: Vec<Candidate>,
    /// The children of that layer. Those from `estimated` on have no estimate yet.
    candidates: Vec<Candidate>,
    estimated: usize,
    links: Vec<Link>,
    /// The layers that have been taken up; `None` before the starts are listed.
    depth: Option<u64>,
    /// The least cost that a solution through a dropped state could have.
    least_dropped: Option<Cost>,
    closest: Option<(Cost, Id)>,
    /// The bound that was proved when the current layer was chosen.
    pub lower_bound: Cost,
    pub has_reached_max_depth: bool,
    pub has_reached_width: bool,
}

impl<'a> Beam<'a> {
    /// The registry must be empty.
    pub fn new(registry: &'a dyn StateRegistry, settings: BeamSettings) -> Self {
        Self {
            registry,
            settings,
            nodes: Vec::new(),
            layer: Vec::new(),
            candidates: Vec::new(),
            estimated: 0,
            links: Vec::new(),
            depth: None,
            least_dropped: None,
            closest: None,
            lower_bound: 0,
            has_reached_max_depth: false,
            has_reached_width: false,
        }
    }

    /// Searches on for a solution that is cheaper than the last. [`Cause::Exhausted`] means that
    /// there is none.
    pub fn next_solution(&mut self, monitor: &mut Monitor<'_, Id>) -> Result<Vec<Id>, Cause> {
        loop {
            let goal = match (self.depth, self.layer.pop()) {
                (None, _) => self.add_starts(monitor)?,
                (_, Some(candidate)) => self.expand(candidate, monitor)?,
                (Some(depth), None) => self.choose_layer(depth, monitor).map(|()| None)?,
            };
            if let Some(goal) = goal {
                return Ok(self.path_to(goal));
            }
        }
    }

    pub fn closest_path(&self) -> Option<Vec<Id>> {
        self.closest.map(|(_, id)| self.path_to(id))
    }

    fn path_to(&self, id: Id) -> Vec<Id> {
        ids_from_root(id, &|id| self.nodes[id as usize].parent)
    }

    fn add_starts(&mut self, monitor: &Monitor<'_, Id>) -> Result<Option<Id>, Cause> {
        self.depth = Some(0);
        let mut goal = None;
        for start in 0..self.registry.count_starts(usize::MAX, monitor.budget())? {
            monitor.check_at_start(start as usize)?;
            goal = self.reach(start, start, 0).or(goal);
            self.estimate_candidates();
        }
        Ok(goal)
    }

    /// Gives the cheapest goal among the children, if it beats the last.
    fn expand(
        &mut self,
        from: Candidate,
        monitor: &mut Monitor<'_, Id>,
    ) -> Result<Option<Id>, Cause> {
        if !self.is_worthwhile(&from) {
            return Ok(None);
        }
        monitor.expand(&from.id, ExpansionKind::Frontier)?;
        self.registry.successors(from.id, &mut self.links, monitor.budget())?;
        monitor.meter.generated += self.links.len() as u64;
        let mut goal = None;
        for index in 0..self.links.len() {
            let (to, cost) = self.links[index];
            goal = self.reach(to, from.id, from.g.saturating_add(cost)).or(goal);
        }
        if self.candidates.len() - self.estimated >= ESTIMATE_BATCH {
            self.estimate_candidates();
        }
        Ok(goal)
    }

    /// Records a path to `id` if it is the cheapest so far, and gives `id` if that is a goal
    /// that beats the last.
    fn reach(&mut self, id: Id, parent: Id, g: Cost) -> Option<Id> {
        if self.nodes.len() <= id as usize {
            self.nodes.resize(id as usize + 1, SearchNode { g: 0, parent: 0, is_reached: false });
        }
        let node = &mut self.nodes[id as usize];
        if node.is_reached && node.g <= g {
            return None;
        }
        *node = SearchNode { g, parent, is_reached: true };
        if self.may_beat(g) && self.registry.is_goal(id) {
            self.settings.cost_to_beat = Some(g);
            return Some(id);
        }
        self.candidates.push(Candidate { g, h: 0, id });
        None
    }

    fn estimate_candidates(&mut self) {
        let new = &mut self.candidates[self.estimated..];
        new.iter_mut().for_each(|candidate| candidate.h = self.registry.estimate(candidate.id));
        let estimates = new.iter().map(|candidate| (candidate.h, candidate.id));
        self.closest = estimates.chain(self.closest).min();
        self.estimated = self.candidates.len();
    }

    /// Makes the best candidates the next layer, and drops the others.
    fn choose_layer(&mut self, depth: u64, monitor: &Monitor<'_, Id>) -> Result<(), Cause> {
        self.estimate_candidates();
        let mut layer = std::mem::take(&mut self.candidates);
        for pruned in layer.extract_if(.., |candidate| !self.is_worthwhile(candidate)) {
            if pruned.g == self.nodes[pruned.id as usize].g {
                monitor.drop_from_frontier(&pruned.id)?;
            }
        }
        // A better solution than the one to beat passes through a candidate or a dropped state.
        let bounds = layer.iter().map(|candidate| self.least_cost_through(candidate));
        let bound = bounds.chain(self.least_dropped).chain(self.settings.cost_to_beat).min();
        self.lower_bound = self.lower_bound.max(bound.unwrap_or(0));

        let is_too_deep = depth >= self.settings.max_depth;
        self.has_reached_max_depth |= is_too_deep && !layer.is_empty();
        self.has_reached_width |= layer.len() > self.settings.width;
        let kept = if is_too_deep { 0 } else { self.settings.width.min(layer.len()) };
        let rank = |it: &Candidate| (it.g.saturating_add(it.h), it.h, it.id);
        if kept < layer.len() {
            layer.select_nth_unstable_by_key(kept, rank);
        }
        for dropped in layer.drain(kept..) {
            let bound = self.least_cost_through(&dropped);
            self.least_dropped = Some(self.least_dropped.map_or(bound, |least| least.min(bound)));
            monitor.drop_from_frontier(&dropped.id)?;
        }
        if layer.is_empty() {
            let may_have_missed = self.least_dropped.is_some_and(|least| self.may_beat(least));
            return Err(if may_have_missed { Cause::GaveUp } else { Cause::Exhausted });
        }
        layer.sort_unstable_by_key(rank);
        layer.reverse();
        self.candidates = std::mem::replace(&mut self.layer, layer);
        (self.estimated, self.depth) = (0, Some(depth + 1));
        Ok(())
    }

    /// Whether no cheaper path to the candidate is known, and it may lead to a cheaper solution.
    fn is_worthwhile(&self, candidate: &Candidate) -> bool {
        candidate.g == self.nodes[candidate.id as usize].g
            && self.may_beat(self.least_cost_through(candidate))
    }

    fn least_cost_through(&self, &Candidate { g, h, .. }: &Candidate) -> Cost {
        if self.settings.is_admissible { g.saturating_add(h) } else { g }
    }

    fn may_beat(&self, cost: Cost) -> bool {
        self.settings.cost_to_beat.is_none_or(|to_beat| cost < to_beat)
    }
}
