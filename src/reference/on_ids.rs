//! Graph searches on ids, from any number of starts.

use std::cell::RefCell;

use pathfinding::prelude as textbook;

use super::GraphSearch;
use super::adapter::Adapter;
use super::cost::Saturating;
use crate::run::{Ending, ExpansionKind, Monitor};
use crate::space::{Id, Link, StateRegistry};

/// An artificial node whose children are the starts. No counter or path includes it.
const ROOT: Id = Id::MAX;

pub(crate) fn search_ids(
    search: GraphSearch,
    registry: &dyn StateRegistry,
    monitor: &mut Monitor<'_, Id>,
) -> Ending<Vec<Id>> {
    let (budget, mut starts) = (monitor.budget(), Vec::new());
    if let Err(stop) = registry.starts(&mut starts, usize::MAX, budget) {
        return Err(stop.into()).into();
    }
    let start_count = registry.len() as Id;
    let (adapter, starts) = (Adapter::new(monitor), RefCell::new(starts));
    let links = |&id: &Id| -> Vec<Link> {
        if id == ROOT {
            return starts.take().into_iter().map(|start| (start, 0)).collect();
        }
        let mut links = adapter.expand(&id, ExpansionKind::Frontier, |links| {
            Ok(registry.successors(id, links, budget)?)
        });
        if adapter.is_interrupted() {
            // `bfs` tests only generated states for the goal, so it needs one in order to end.
            links.push((id, 0));
        }
        links
    };
    let successors = |id: &Id| links(id).into_iter().map(|(to, _)| to);
    // `pathfinding` tests or estimates all the starts at once, and they may be many and slow.
    let is_interrupted_at = |id: Id| {
        if id < start_count && id % 16 == 15 {
            budget.check().unwrap_or_else(|stop| adapter.interrupt(stop.into()));
        }
        adapter.is_interrupted()
    };
    let is_goal = |&id: &Id| is_interrupted_at(id) || id != ROOT && registry.is_goal(id);
    let path = match search {
        GraphSearch::Bfs => textbook::bfs(&ROOT, successors, is_goal),
        GraphSearch::Dfs => textbook::dfs(ROOT, successors, is_goal),
        GraphSearch::BestFirst { g_weight, h_weight } => {
            let scaled = |cost: u64, weight: u64| Saturating(u128::from(cost) * u128::from(weight));
            let successors =
                |id: &Id| links(id).into_iter().map(move |(to, cost)| (to, scaled(cost, g_weight)));
            let estimate = |&id: &Id| {
                let is_needed = id != ROOT && h_weight > 0 && !is_interrupted_at(id);
                scaled(if is_needed { registry.estimate(id) } else { 0 }, h_weight)
            };
            textbook::astar(&ROOT, successors, estimate, is_goal).map(|(path, _)| path)
        }
    };
    adapter.ending(path.map(|path| path[1..].to_vec()))
}
