//! The drivers over `pathfinding`: the textbook behaviour, and the oracle for the engine.
//!
//! The searches that users time most, from one start, run on the puzzle's own states if those are
//! small. All others run on ids, which takes up to twice as long, and so are compiled only once.

mod adapter;
mod best_first;
mod bidirectional;
mod cost;
mod deepening;
mod on_ids;
mod on_states;

pub(crate) use adapter::keep_headroom;
pub(crate) use bidirectional::bidirectional;
pub(crate) use deepening::{depth_limited, idastar, iddfs};
pub(crate) use on_ids::search_ids;
pub(crate) use on_states::search_states;

/// Beside a larger state, an id adds little to the time and the memory that a search takes.
pub(crate) const MAX_STATE_BYTES: usize = 16;

/// A search that stores every state that it meets.
#[derive(Clone, Copy)]
pub(crate) enum GraphSearch {
    Bfs,
    Dfs,
    /// Takes the state with the least `g_weight · g + h_weight · h` first. That covers A*,
    /// Dijkstra's algorithm, greedy search and weighted A*.
    BestFirst {
        g_weight: u64,
        h_weight: u64,
    },
}

impl GraphSearch {
    /// Whether its priorities fit in 64 bits whenever the costs do, as [`search_states`] needs.
    pub fn has_narrow_priorities(self) -> bool {
        !matches!(self, Self::BestFirst { g_weight, h_weight } if g_weight.max(h_weight) > 1)
    }
}
