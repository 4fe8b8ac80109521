//! Multi-source shortest paths, by petgraph's breadth-first search and Dijkstra's algorithm.

use std::ops::Add;

use petgraph::algo::dijkstra::with_dynamic_goal;
use petgraph::visit::{Bfs, EdgeRef};

use super::lazy_graph::LazyGraph;
use crate::limits::Stop;
use crate::run::Meter;
use crate::space::{Edges, Id, Link, ReachableSpace, filled};

/// The cost of a state that no path reaches. No sum of 2^32 costs comes near it.
pub(crate) const UNREACHED: u128 = u128::MAX;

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

/// The size of the hash table that Dijkstra's algorithm needs for `states`, plus the table of
/// half that size which it holds while it grows.
pub(super) fn table_bytes(states: usize) -> u64 {
    (states as u64 * 8 / 7).next_power_of_two() * (size_of::<(Id, Sum)>() as u64 + 1) * 3 / 2
}

/// Each state's least cost from a start, by the known edges.
pub(super) fn costs_from_start(
    space: &ReachableSpace,
    meter: &mut Meter<'_>,
) -> Result<Vec<u128>, Stop> {
    costs(space.len(), &space.edges, &mut (0..space.starts), meter)
}

/// Each state's least cost to a goal, by the known edges.
pub(crate) fn costs_to_goal(
    space: &ReachableSpace,
    meter: &mut Meter<'_>,
) -> Result<Vec<u128>, Stop> {
    costs(space.len(), &space.edges.reversed(space.len(), meter)?, &mut space.goals(), meter)
}

fn costs(
    states: usize,
    edges: &Edges,
    origins: &mut dyn Iterator<Item = Id>,
    meter: &mut Meter<'_>,
) -> Result<Vec<u128>, Stop> {
    let mut costs = filled(states, UNREACHED, meter.budget)?;
    if !edges.all_cost_one() {
        meter.budget.reserve(table_bytes(states))?;
    }
    least_costs(
        origins,
        edges.all_cost_one(),
        |id| {
            let links: Vec<Link> = edges.from(id).collect();
            meter.generated += links.len() as u64;
            meter.expand().map(|()| links)
        },
        |id, cost| costs[id as usize] = cost,
    )?;
    Ok(costs)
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
    // petgraph searches from a single node. So node 0 is an artificial source with a free edge to
    // each origin, and every id is shifted up by one.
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
