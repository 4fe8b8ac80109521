//! A* on the store and bucket queues. It tests for the goal on expansion, and reopens a state
//! when it finds a cheaper way there, so an inconsistent heuristic is safe.

use super::open_list::OpenList;
use super::store::{Id, Store, hash_of};
use crate::puzzle::{Cost, Puzzle};
use crate::run::{Found, Monitor, Place};

/// Below this many states the store is in the cache, and states are expanded one by one.
const BATCHING_FROM: usize = 1 << 14;
/// How many states of equal f and g are expanded together above it.
const BATCH: usize = 64;

/// Packed, since a `u64` would pad the entry of a 12-byte state.
#[derive(Clone, Copy)]
struct Link {
    parent: Id,
    low_g: u32,
}

/// The best known way to each state. The high half of g is stored only once one is not zero.
struct Paths<S> {
    store: Store<S, Link>,
    high_g: Vec<u32>,
}

impl<S: Eq + std::hash::Hash> Paths<S> {
    #[inline(always)]
    fn g(&self, id: Id) -> Cost {
        let high = self.high_g.get(id as usize).copied().unwrap_or(0);
        Cost::from(high) << 32 | Cost::from(self.store.data(id).low_g)
    }

    /// Records this way to `state`, and returns its id, unless one as cheap is known.
    #[inline(always)]
    fn relax(&mut self, hash: u64, state: S, parent: Id, g: Cost) -> Option<Id> {
        let link = Link { parent, low_g: g as u32 };
        let (id, is_new) = self.store.insert(hash, state, link);
        if !is_new {
            if self.g(id) <= g {
                return None;
            }
            *self.store.data_mut(id) = link;
        }
        if g >> 32 != 0 || !self.high_g.is_empty() {
            self.high_g.resize(self.store.len(), 0);
            self.high_g[id as usize] = (g >> 32) as u32;
        }
        Some(id)
    }
}

/// With `informed` false the heuristic is left out, which makes this Dijkstra's algorithm.
pub(crate) fn astar<P: Puzzle>(
    puzzle: &P,
    monitor: &mut Monitor<'_, P::State>,
    informed: bool,
) -> Found<P::State> {
    let budget = monitor.budget();
    let estimate = |state: &P::State| if informed { puzzle.heuristic(state) } else { 0 };
    let mut paths = Paths { store: Store::new(), high_g: Vec::new() };
    let mut open = OpenList::default();
    for start in puzzle.starts() {
        let link = Link { parent: paths.store.len() as Id, low_g: 0 };
        paths.store.intern(start, link, budget)?;
    }
    // The latest pushed comes out first.
    for id in (0..paths.store.len() as Id).rev() {
        open.push(0, estimate(paths.store.state(id)), id);
    }

    let mut best: Vec<Id> = Vec::new();
    let mut batch: Vec<(u64, P::State, Id, Cost)> = Vec::new();
    let mut most = 1;
    while let Some(g) = open.pop_best(most, &mut best) {
        for &id in &best {
            paths.store.prefetch_entry(id);
        }
        for &id in &best {
            paths.store.prefetch_entry(paths.store.data(id).parent);
        }
        for id in best.drain(..) {
            if paths.g(id) != g {
                continue;
            }
            let state = paths.store.state(id);
            if puzzle.is_goal(state) {
                return Ok(Some(paths.store.path_to(id, |link| link.parent)));
            }
            monitor.expand(state, Place::Frontier)?;
            // The way back to the parent is never the cheaper way there.
            let (parent, mut generated) = (paths.store.state(paths.store.data(id).parent), 0);
            puzzle.moves(state, |action, child| {
                generated += 1;
                if child == *parent {
                    return;
                }
                let hash = hash_of(&child);
                paths.store.prefetch_slot(hash);
                batch.push((hash, child, id, g.saturating_add(puzzle.cost(state, &action))));
            });
            monitor.meter.generated += generated;
        }
        paths.store.reserve(batch.len(), budget)?;
        for &(hash, ..) in &batch {
            paths.store.prefetch_match(hash);
        }
        for (hash, child, parent, g) in batch.drain(..) {
            if let Some(id) = paths.relax(hash, child, parent, g) {
                open.push(g, estimate(paths.store.state(id)), id);
            }
        }
        if paths.store.len() >= BATCHING_FROM {
            most = BATCH;
        }
    }
    Ok(None)
}
