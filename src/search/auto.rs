//! The choice that `auto` makes.

use super::Algorithm;
use crate::puzzle::{Cost, Puzzle};

/// An estimate no higher than this prunes too little to pay for a priority queue.
const WEAK_ESTIMATE: Cost = 2;

/// The expansions that a search gets before a stronger heuristic is prepared. It is a count, not
/// a time, so that the counters do not depend on the machine or on what is in the cache.
pub(super) const SHORT_SEARCH: u64 = 1 << 18;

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
