//! The states that every solution passes through: the dominators of the goals, in linear time.
//!
//! They all lie on any one solution, so one is taken. A state on it is a bottleneck unless a detour
//! that leaves the solution earlier, or begins at another start, rejoins it beyond that state.
//! petgraph's dominators take quadratic time on deep spaces, and a hash set for each state.

use petgraph::visit::Dfs;

use super::lazy_graph::LazyGraph;
use crate::limits::Stop;
use crate::run::Meter;
use crate::space::{Id, ReachableSpace, filled};

const NONE: u32 = u32::MAX;

/// They come in the order in which solutions meet them. There are none if there is no solution.
pub(super) fn bottlenecks(space: &ReachableSpace, meter: &mut Meter<'_>) -> Result<Vec<Id>, Stop> {
    let path = shortest_solution(space, meter)?;
    let mut positions = filled(space.len(), NONE, meter.budget)?;
    path.iter().zip(0..).for_each(|(&id, position)| positions[id as usize] = position);
    // A detour ends where it rejoins the path.
    let detours = LazyGraph::new(|id| {
        meter.expand()?;
        Ok(space.edges.from(id).filter(|_| positions[id as usize] == NONE).collect())
    });
    let mut dfs = Dfs::empty(&detours);
    dfs.stack.extend(0..space.starts);
    let (mut farthest, mut found) = (0, Vec::new());
    'path: for (&on_path, position) in path.iter().zip(0..) {
        while let Some(id) = dfs.next(&detours) {
            match positions[id as usize] {
                _ if detours.has_stopped() => break 'path,
                NONE if space.is_goal[id as usize] => break 'path,
                NONE => {}
                rejoined => farthest = rejoined.max(farthest),
            }
        }
        found.extend((farthest == position).then_some(on_path));
        dfs.stack.extend(space.edges.from(on_path).map(|(to, _)| to));
    }
    detours.finish().map(|()| found)
}

/// Ids are breadth-first, so the first goal is a nearest one, and a state's predecessor with
/// the least id lies in the layer before it.
fn shortest_solution(space: &ReachableSpace, meter: &mut Meter<'_>) -> Result<Vec<Id>, Stop> {
    let Some(goal) = space.goals().next() else { return Ok(Vec::new()) };
    let mut parents = filled(space.len(), NONE, meter.budget)?;
    for id in 0..goal {
        meter.expand()?;
        for (to, _) in space.edges.from(id) {
            parents[to as usize] = parents[to as usize].min(id);
        }
    }
    let parent = |&id: &Id| (id >= space.starts).then(|| parents[id as usize]);
    let mut path: Vec<Id> = std::iter::successors(Some(goal), parent).collect();
    path.reverse();
    Ok(path)
}
