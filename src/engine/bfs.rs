//! Breadth-first search that generates a batch, prefetches its slots, and then inserts it.
//!
//! It expands the same states in the same order as the reference, and tests for the goal when a
//! state is generated. The arena is its queue.

use super::store::{Id, Store, hash_of};
use crate::puzzle::Puzzle;
use crate::run::{Found, Monitor, Place};

/// Enough successors to keep the memory busy, and few enough to stay in the nearest cache.
pub(super) const BATCH: usize = 128;

pub(crate) fn bfs<P: Puzzle>(puzzle: &P, monitor: &mut Monitor<'_, P::State>) -> Found<P::State> {
    let budget = monitor.budget();
    let unit_costs = puzzle.facts().unit_costs;
    let mut store: Store<P::State, Id> = Store::new();
    for start in puzzle.starts() {
        if puzzle.is_goal(&start) {
            return Ok(Some(vec![start]));
        }
        store.intern(start, store.len() as Id, budget)?;
    }

    let mut batch: Vec<(u64, P::State, Id)> = Vec::new();
    let mut next = 0;
    while next < store.len() {
        while next < store.len() && batch.len() < BATCH {
            let id = next as Id;
            next += 1;
            let (state, parent) = (store.state(id), store.state(*store.data(id)));
            monitor.expand(state, Place::Frontier)?;
            let (mut generated, mut odd_cost, mut goal) = (0, false, None);
            puzzle.moves(state, |action, child| {
                generated += 1;
                odd_cost |= unit_costs && puzzle.cost(state, &action) != 1;
                if child == *parent {
                    return;
                }
                if puzzle.is_goal(&child) {
                    goal.get_or_insert(child);
                } else {
                    let hash = hash_of(&child);
                    store.prefetch_slot(hash);
                    batch.push((hash, child, id));
                }
            });
            monitor.meter.generated += generated;
            monitor.unit_costs_broken |= odd_cost;
            if let Some(goal) = goal {
                let mut path = store.path_to(id, |&parent| parent);
                path.push(goal);
                return Ok(Some(path));
            }
        }
        store.reserve(batch.len(), budget)?;
        for &(hash, ..) in &batch {
            store.prefetch_match(hash);
        }
        for (hash, child, parent) in batch.drain(..) {
            store.insert(hash, child, parent);
        }
    }
    Ok(None)
}
