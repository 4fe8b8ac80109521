//! Dijkstra's algorithm from several states at once, under a limit.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::source::Link;
use crate::engine::Id;

/// The cost of a state that no path reaches. No sum of 2^32 costs comes near it.
pub(super) const UNREACHED: u128 = u128::MAX;

/// Lowers each of `costs` to the least cost from an origin, and lengthens it as states are met.
///
/// `links_of` is asked once for each state that is reached, and is given its least cost.
pub(super) fn settle<E>(
    costs: &mut Vec<u128>,
    origins: impl Iterator<Item = Id>,
    all_cost_one: bool,
    mut links_of: impl FnMut(Id, u128, &mut Vec<Link>) -> Result<(), E>,
) -> Result<(), E> {
    let mut queue: VecDeque<Id> = origins.collect();
    let mut heap = BinaryHeap::new();
    for &origin in &queue {
        *cost_mut(costs, origin) = 0;
    }
    let mut links = Vec::new();
    loop {
        let (cost, id) = match queue.pop_front() {
            Some(id) => (costs[id as usize], id),
            None => match heap.pop() {
                Some(Reverse((cost, id))) if cost == costs[id as usize] => (cost, id),
                Some(_) => continue,
                None => return Ok(()),
            },
        };
        links.clear();
        links_of(id, cost, &mut links)?;
        for &(to, step) in &links {
            let (known, offer) = (cost_mut(costs, to), cost + u128::from(step));
            if offer < *known {
                *known = offer;
                if all_cost_one {
                    queue.push_back(to);
                } else {
                    heap.push(Reverse((offer, to)));
                }
            }
        }
    }
}

fn cost_mut(costs: &mut Vec<u128>, id: Id) -> &mut u128 {
    if costs.len() <= id as usize {
        costs.resize(id as usize + 1, UNREACHED);
    }
    &mut costs[id as usize]
}
