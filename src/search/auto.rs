//! The choice that `auto` makes.

use std::time::Duration;

use super::Algorithm;
use crate::limits::{Budget, Limits};
use crate::puzzle::{Cost, Puzzle};

/// An estimate no higher than this prunes too little to pay for a priority queue.
const WEAK_ESTIMATE: Cost = 2;

/// The expansions after which a stronger heuristic takes over, if its tables are in the cache.
const GLANCE: u64 = 1 << 12;
/// The expansions after which its tables are built.
const SHORT_SEARCH: u64 = 1 << 21;

/// Whether a search that has made this many expansions should start again with `stronger`.
pub(super) fn is_time_for(stronger: &impl Puzzle, expanded: u64, limits: &Limits) -> bool {
    // With no time to spend, preparation succeeds only if there is nothing to build.
    let is_ready =
        || stronger.prepare(&Budget::new(&limits.clone().max_time(Duration::ZERO))).is_ok();
    expanded >= SHORT_SEARCH || expanded == GLANCE && is_ready()
}

/// The fastest algorithm that is sure to find the least cost.
pub(super) fn choose<P: Puzzle>(puzzle: &P) -> Algorithm {
    let facts = puzzle.facts();
    let is_informed = || {
        !facts.heuristic_may_overestimate
            && puzzle.starts().into_iter().any(|start| puzzle.heuristic(&start) > WEAK_ESTIMATE)
    };
    if puzzle.direct().is_some() {
        Algorithm::Direct
    } else if facts.solutions_cost_the_same {
        Algorithm::Dfs
    } else if !facts.unit_costs {
        Algorithm::FastAstar
    } else if !is_informed() && puzzle.stronger().is_none() {
        Algorithm::FastBfs
    } else if facts.few_cycles && !facts.heuristic_may_overestimate {
        Algorithm::FastIdastar
    } else {
        Algorithm::FastAstar
    }
}
