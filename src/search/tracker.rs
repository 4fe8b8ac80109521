//! Rebuilds a search's frontier and tree from the expansions that it reports.
//!
//! `pathfinding` shows neither, and keeping them in the tuned drivers would slow them down.

use std::hash::Hash;

use super::Expansion;
use super::algorithm::Discipline;
use crate::engine::{Id, Store};
use crate::limits::{Budget, Stop};
use crate::puzzle::{Cost, Puzzle};
use crate::run::Place;

/// The best way to a state that the search knows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Way {
    /// The cost from a start or, on the backward side, to a goal.
    pub g: Cost,
    pub depth: u32,
    /// A start is its own parent, and so is a goal that a backward search begins in.
    pub parent: Id,
    /// The times that the state is in the frontier: above 1 only in a deepening search.
    waiting: u32,
    is_reached: bool,
}

impl Way {
    const UNKNOWN: Self = Self { g: 0, depth: 0, parent: 0, waiting: 0, is_reached: false };
}

/// A state on a deepening search's path, with the children that it has yet to try.
struct Frame {
    id: Id,
    way: Way,
    children: Vec<(Id, Cost)>,
}

/// Numbers the states as a search meets them, the starts first, and follows its frontier.
///
/// The frontier is the set of states that have been generated and wait for their expansion. For a
/// deepening search those are the untried children of the states on its path.
pub(crate) struct Tracker<S> {
    store: Store<S, Way>,
    starts: Id,
    path: Vec<Frame>,
    /// The starts that a deepening search has yet to try in this iteration.
    untried_starts: Vec<Id>,
    pub frontier: u64,
    pub peak_frontier: u64,
    /// The state that each step of the last expansion leads to.
    pub targets: Vec<Id>,
    /// The states that the last expansion took out of the frontier. Apply these before `entered`.
    pub left: Vec<Id>,
    /// The states that it put in; before any expansion, the starts.
    pub entered: Vec<Id>,
}

impl<S: Clone + Eq + Hash> Tracker<S> {
    pub fn new(puzzle: &impl Puzzle<State = S>, budget: &Budget) -> Result<Self, Stop> {
        let mut store = Store::new();
        for start in puzzle.starts() {
            store.intern(start, Way::UNKNOWN, budget)?;
        }
        let mut tracker = Self {
            starts: store.len() as Id,
            store,
            path: Vec::new(),
            untried_starts: Vec::new(),
            frontier: 0,
            peak_frontier: 0,
            targets: Vec::new(),
            left: Vec::new(),
            entered: Vec::new(),
        };
        tracker.open_starts(None);
        Ok(tracker)
    }

    /// The distinct states met so far. Their ids lie below this.
    pub fn len(&self) -> usize {
        self.store.len()
    }

    pub fn state(&self, id: Id) -> &S {
        self.store.state(id)
    }

    pub fn find(&self, state: &S) -> Option<Id> {
        self.store.find(state)
    }

    pub fn way(&self, id: Id) -> Way {
        *self.store.data(id)
    }

    /// Takes in an expansion, and returns the id of its state. Do not go on after an error.
    pub fn record<M>(
        &mut self,
        expansion: &Expansion<'_, S, M>,
        budget: &Budget,
    ) -> Result<Id, Stop> {
        self.targets.clear();
        self.left.clear();
        self.entered.clear();
        let (id, _) = self.store.intern(expansion.state.clone(), Way::UNKNOWN, budget)?;
        for step in expansion.steps {
            self.targets.push(self.store.intern(step.state.clone(), Way::UNKNOWN, budget)?.0);
        }
        if expansion.restarts {
            self.forget_all();
            self.open_starts(Some(id));
        }
        if !self.way(id).is_reached {
            *self.store.data_mut(id) = Way { parent: id, is_reached: true, ..Way::UNKNOWN };
        }
        let costs = expansion.steps.iter().map(|step| step.cost);
        let children: Vec<(Id, Cost)> = self.targets.iter().copied().zip(costs).collect();
        match expansion.place {
            Place::Path(depth) => self.descend(id, depth, children),
            _ => self.relax(id, &children, expansion.algorithm.discipline()),
        }
        self.peak_frontier = self.peak_frontier.max(self.frontier);
        Ok(id)
    }

    /// An expansion by a search that stores its frontier.
    fn relax(&mut self, id: Id, children: &[(Id, Cost)], discipline: Discipline) {
        self.leave(id);
        let from = self.way(id);
        for &(child, cost) in children {
            let (known, g) = (self.way(child), from.g.saturating_add(cost));
            let replaces = match discipline {
                Discipline::BestFirst => g < known.g,
                Discipline::Stack => known.waiting > 0 && (known.parent != id || g < known.g),
                // Replay takes the cheapest of parallel moves.
                _ => known.parent == id && known.waiting > 0 && g < known.g,
            };
            if !known.is_reached || replaces {
                self.set_way(child, id, g, from.depth + 1);
                if known.waiting == 0 {
                    self.enter(child);
                }
            }
        }
    }

    /// An expansion at `depth` on the path of a deepening search.
    fn descend(&mut self, id: Id, depth: usize, mut children: Vec<(Id, Cost)>) {
        for frame in self.path.split_off(depth.min(self.path.len())) {
            frame.children.iter().for_each(|&(child, _)| self.leave(child));
        }
        if let Some(frame) = self.path.last_mut() {
            let ways = frame.children.iter().enumerate().filter(|(_, child)| child.0 == id);
            if let Some((index, _)) = ways.min_by_key(|(_, child)| child.1) {
                let (_, cost) = frame.children.remove(index);
                let (parent, g) = (frame.id, frame.way.g.saturating_add(cost));
                self.set_way(id, parent, g, depth as u32);
                self.leave(id);
            }
        } else if let Some(index) = self.untried_starts.iter().position(|&start| start == id) {
            self.untried_starts.remove(index);
            self.set_way(id, id, 0, 0);
            self.leave(id);
        } else {
            std::mem::take(&mut self.untried_starts).into_iter().for_each(|id| self.leave(id));
            self.open_starts(Some(id));
        }
        let way = self.way(id);
        children.retain(|&(child, _)| child != id && self.path.iter().all(|on| on.id != child));
        for &(child, cost) in &children {
            if self.way(child).waiting == 0 {
                self.set_way(child, id, way.g.saturating_add(cost), way.depth + 1);
            }
            self.enter(child);
        }
        self.path.push(Frame { id, way, children });
    }

    /// Puts the starts in the frontier, but for the one that is being expanded.
    fn open_starts(&mut self, expanding: Option<Id>) {
        for id in 0..self.starts {
            self.set_way(id, id, 0, 0);
            if Some(id) != expanding {
                self.untried_starts.push(id);
                self.enter(id);
            }
        }
        self.peak_frontier = self.peak_frontier.max(self.frontier);
    }

    fn forget_all(&mut self) {
        self.path.clear();
        self.untried_starts.clear();
        for id in 0..self.store.len() as Id {
            while self.way(id).waiting > 0 {
                self.leave(id);
            }
            self.store.data_mut(id).is_reached = false;
        }
    }

    fn set_way(&mut self, id: Id, parent: Id, g: Cost, depth: u32) {
        let way = self.store.data_mut(id);
        *way = Way { g, depth, parent, waiting: way.waiting, is_reached: true };
    }

    fn enter(&mut self, id: Id) {
        let way = self.store.data_mut(id);
        way.waiting += 1;
        if way.waiting == 1 {
            self.frontier += 1;
            self.entered.push(id);
        }
    }

    fn leave(&mut self, id: Id) {
        let way = self.store.data_mut(id);
        if way.waiting == 1 {
            self.frontier -= 1;
            self.left.push(id);
        }
        way.waiting = way.waiting.saturating_sub(1);
    }
}
