//! Gives `pathfinding`'s functions limits, counters and an observer, through their closures.

use std::cell::{Cell, RefCell};

use super::node::Node;
use crate::limits::Stop;
use crate::puzzle::{Cost, Puzzle};
use crate::run::{Found, Monitor, Place};

pub(super) struct Wrapper<'a, 'm, P: Puzzle> {
    puzzle: &'a P,
    monitor: RefCell<&'a mut Monitor<'m, P::State>>,
    /// A stopped search can still return a path that is not the best, or none: this comes first.
    stop: Cell<Option<Stop>>,
    /// The length of the last list of successors, as a guess at the next.
    branching: Cell<usize>,
}

impl<'a, 'm, P: Puzzle> Wrapper<'a, 'm, P> {
    pub fn new(puzzle: &'a P, monitor: &'a mut Monitor<'m, P::State>) -> Self {
        // `pathfinding`'s index, 9 bytes a slot, doubles without asking while the old one lives.
        // Beside each slot stands at least a state, its hash and its parent.
        let bytes_a_slot = 9 + (size_of::<P::State>() as u64 + 16) * 7 / 8;
        monitor.budget().keep_headroom(100 * 18 / bytes_a_slot);
        Self {
            puzzle,
            monitor: RefCell::new(monitor),
            stop: Cell::new(None),
            branching: Cell::new(0),
        }
    }

    /// Expands `state` by calling `fill`, unless the run has been stopped.
    #[inline]
    pub fn list<T>(
        &self,
        state: &P::State,
        place: Place,
        fill: impl FnOnce(&mut Vec<T>),
    ) -> Vec<T> {
        if self.stop.get().is_some() {
            return Vec::new();
        }
        let mut monitor = self.monitor.borrow_mut();
        if let Err(stop) = monitor.expand(state, place) {
            self.stop.set(Some(stop));
            return Vec::new();
        }
        let mut listed = Vec::with_capacity(self.branching.get() + 4);
        fill(&mut listed);
        self.branching.set(listed.len());
        monitor.meter.generated += listed.len() as u64;
        listed
    }

    #[inline]
    pub fn successors<N: Node<P::State>>(&self, node: &N) -> Vec<N> {
        let Some(state) = node.state() else {
            return self.puzzle.starts().into_iter().map(|start| node.child(start)).collect();
        };
        let mut children = self.list(state, node.place(), |children| {
            self.puzzle.moves(state, |_, next| children.push(node.child(next)));
        });
        if self.stop.get().is_some() {
            // `bfs` tests only what is generated, so it needs something to find the goal in.
            children.push(node.clone());
        }
        children
    }

    #[inline]
    pub fn priced_successors<N: Node<P::State>, C>(
        &self,
        node: &N,
        price: impl Fn(Cost) -> C,
    ) -> Vec<(N, C)> {
        let Some(state) = node.state() else {
            return self.successors(node).into_iter().map(|start| (start, price(0))).collect();
        };
        self.list(state, node.place(), |children| {
            self.puzzle.moves(state, |action, next| {
                children.push((node.child(next), price(self.puzzle.cost(state, &action))));
            });
        })
    }

    /// Every node is a goal once the run has stopped, which is quicker than draining a frontier.
    #[inline]
    pub fn is_goal<N: Node<P::State>>(&self, node: &N) -> bool {
        self.stop.get().is_some() || node.state().is_some_and(|state| self.puzzle.is_goal(state))
    }

    #[inline]
    pub fn heuristic<N: Node<P::State>>(&self, node: &N) -> Cost {
        node.state().map_or(0, |state| self.puzzle.heuristic(state))
    }

    pub fn verdict<N: Node<P::State>>(&self, path: Option<Vec<N>>) -> Found<P::State> {
        match self.stop.get() {
            Some(stop) => Err(stop),
            None => Ok(path.map(|path| path.into_iter().filter_map(N::into_state).collect())),
        }
    }
}
