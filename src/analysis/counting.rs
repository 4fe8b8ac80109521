//! Counts the optimal solutions without listing them.

use std::fmt;

use petgraph::visit::{DfsPostOrder, VisitMap};

use super::lazy_graph::LazyGraph;
use super::natural::Natural;
use crate::limits::Stop;
use crate::run::Meter;
use crate::space::{Id, ReachableSpace};

/// A number of solutions, of any size. It displays as its digits, or as `infinitely many`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolutionCount(Option<Natural>);

impl SolutionCount {
    /// Whether a solution can go round a cycle of moves that cost nothing, as often as it likes.
    pub fn is_infinite(&self) -> bool {
        self.0.is_none()
    }

    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.as_ref()?.to_u64()
    }
}

impl From<u64> for SolutionCount {
    fn from(count: u64) -> Self {
        Self(Some(count.into()))
    }
}

impl fmt::Display for SolutionCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(count) => count.fmt(f),
            None => f.pad("infinitely many"),
        }
    }
}

/// Counts the solutions that cost `least`, by dynamic programming in topological order over the
/// shortest-path DAG: the links that lower the cost to a goal by exactly their own cost.
pub(super) fn count_optimal(
    space: &ReachableSpace,
    to_goal: &[u128],
    least: u128,
    meter: &mut Meter<'_>,
) -> Result<SolutionCount, Stop> {
    let tight_links = |id: Id| {
        let links = space.edges.from(id).filter(move |_| !space.is_goal[id as usize]);
        links.filter(move |&(to, cost)| {
            to_goal[id as usize].checked_sub(cost.into()) == Some(to_goal[to as usize])
        })
    };
    let starts = || (0..space.starts).filter(|&id| to_goal[id as usize] == least);

    // petgraph's `toposort` would need a reversed copy of the links.
    let graph = LazyGraph::new(|id| meter.expand().map(|()| tight_links(id).collect()));
    let mut dfs = DfsPostOrder::empty(&graph);
    dfs.stack.extend(starts());
    let mut goals_first = Vec::new();
    while let Some(id) = dfs.next(&graph).filter(|_| !graph.has_stopped()) {
        if tight_links(id).any(|(to, _)| to == id || !dfs.finished.is_visited(&to)) {
            return Ok(SolutionCount(None));
        }
        goals_first.push(id);
    }
    graph.finish()?;
    // A count may have as many digits as the space has layers. Going layer by layer holds few at once.
    goals_first.sort_by_key(|&id| to_goal[id as usize]);

    let mut paths_to: foldhash::HashMap<Id, Natural> = starts().map(|id| (id, 1.into())).collect();
    let mut total = Natural::default();
    for id in goals_first.into_iter().rev() {
        meter.expand()?;
        let count = paths_to.remove(&id).unwrap_or_default();
        tight_links(id).for_each(|(to, _)| *paths_to.entry(to).or_default() += &count);
        if space.is_goal[id as usize] {
            total += &count;
        }
    }
    Ok(SolutionCount(Some(total)))
}
