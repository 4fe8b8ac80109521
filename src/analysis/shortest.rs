//! The least costs from several states at once, by petgraph's searches.

use std::ops::Add;

use petgraph::algo::dijkstra::with_dynamic_goal;
use petgraph::visit::{Bfs, EdgeRef};

use super::lazy_graph::LazyGraph;
use super::source::Link;
use crate::engine::Id;

/// The cost of a state that no path reaches. No sum of 2^32 costs comes near it.
pub(super) const UNREACHED: u128 = u128::MAX;

/// A sum of costs, packed so that it takes 20 bytes beside an id, and not 32.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
#[repr(C, packed(4))]
struct Sum(u128);

impl Add for Sum {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// The size of the hash table that Dijkstra's algorithm needs for `states`, with the one before.
pub(super) fn table_bytes(states: usize) -> u64 {
    (states as u64 * 8 / 7).next_power_of_two() * (size_of::<(Id, Sum)>() as u64 + 1) * 3 / 2
}

/// Tells `found` the least cost from an origin of each state that is reached.
///
/// `links_of` is asked once for each of those states, the cheapest first.
pub(super) fn least_costs<E>(
    origins: impl Iterator<Item = Id>,
    all_cost_one: bool,
    mut links_of: impl FnMut(Id) -> Result<Vec<Link>, E>,
    mut found: impl FnMut(Id, u128),
) -> Result<(), E> {
    // The searches begin at one node, so an extra one, 0, leads to the origins for nothing.
    let mut origins = origins.map(|origin| (origin, 0));
    let graph = LazyGraph::new(|node| {
        let mut links = if node == 0 { origins.by_ref().collect() } else { links_of(node - 1)? };
        links.iter_mut().for_each(|(to, _)| *to += 1);
        Ok(links)
    });
    if all_cost_one {
        let (mut bfs, mut depth) = (Bfs::new(&graph, 0), 0);
        bfs.next(&graph);
        while !bfs.stack.is_empty() && !graph.has_stopped() {
            let layer = (0..bfs.stack.len()).filter_map(|_| bfs.next(&graph));
            layer.for_each(|node| found(node - 1, depth));
            depth += 1;
        }
    } else {
        let ends = |_: &Id| graph.has_stopped();
        let search = with_dynamic_goal(&graph, 0, ends, |edge| Sum((*edge.weight()).into()));
        let scores = search.scores.into_iter().take_while(|_| !graph.has_stopped());
        scores.filter(|&(node, _)| node > 0).for_each(|(node, Sum(cost))| found(node - 1, cost));
    }
    graph.finish()
}
