//! Rebuilds a search's frontier and tree from the expansions that it reports.
//!
//! `pathfinding` shows neither, and keeping them in the tuned drivers would slow them down.

use std::collections::VecDeque;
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
    /// Whether it is the only state at some depth of a deepening search's path.
    is_on_path: bool,
}

impl Way {
    const UNKNOWN: Self =
        Self { g: 0, depth: 0, parent: 0, waiting: 0, is_reached: false, is_on_path: false };
}

/// One depth of a deepening search's path.
#[derive(Default)]
struct Frame {
    /// The state here, unless a batch of states is.
    only: Option<Id>,
    /// The children that wait, as (child, parent, g).
    children: VecDeque<(Id, Id, Cost)>,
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
            Place::Path(depth) => self.descend(id, depth, false, &children),
            Place::Beside(depth) => self.descend(id, depth, true, &children),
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
    fn descend(&mut self, id: Id, depth: usize, is_beside: bool, children: &[(Id, Cost)]) {
        let mut frame = Frame { only: Some(id), ..Frame::default() };
        for finished in self.path.split_off(depth.min(self.path.len())) {
            if let Some(only) = finished.only {
                self.store.data_mut(only).is_on_path = false;
            }
            if is_beside {
                frame = Frame { only: None, ..finished };
            } else {
                finished.children.iter().for_each(|&(child, ..)| self.leave(child));
            }
        }
        self.take_up(id, depth);
        self.store.data_mut(id).is_on_path |= !is_beside;
        let way = self.way(id);
        for &(child, cost) in children {
            let is_on_path = [id, way.parent].contains(&child) || self.way(child).is_on_path;
            if !is_on_path {
                let g = way.g.saturating_add(cost);
                if self.way(child).waiting == 0 {
                    self.set_way(child, id, g, way.depth + 1);
                }
                self.enter(child);
                frame.children.push_back((child, id, g));
            }
        }
        self.path.push(frame);
    }

    /// Takes `id` from among the children or the starts that wait.
    fn take_up(&mut self, id: Id, depth: usize) {
        if let Some(Frame { children, .. }) = self.path.last_mut() {
            let index = children.iter().position(|&(child, ..)| child == id);
            if let Some((_, parent, g)) = index.and_then(|index| children.remove(index)) {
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
            *self.store.data_mut(id) = Way::UNKNOWN;
        }
    }

    fn set_way(&mut self, id: Id, parent: Id, g: Cost, depth: u32) {
        let way = self.store.data_mut(id);
        *way = Way { g, depth, parent, is_reached: true, ..*way };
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
