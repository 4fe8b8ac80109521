//! Proves that a small space holds no goal, beside a deepening search.
//!
//! Such a search remembers only its path, so in a space with cycles it would try every path before
//! it gave up. The probe walks the space once, at a small fraction of the search's pace.

use super::store::{Id, Store};
use crate::limits::{Budget, Stop};
use crate::puzzle::Puzzle;

/// A space with more states than this is left to the search.
const MOST_STATES: usize = 1 << 18;
/// The probe keeps pace with the search for this many states, and then slows down.
const EAGER_STATES: u64 = 4096;
const SLOWDOWN: u64 = 128;
/// A puzzle that declares few cycles also declares a vast space, where the probe is a waste.
const SLOWDOWN_IF_VAST: u64 = 2048;

pub(crate) struct Probe<S> {
    /// `None` once a goal was seen or the space proved too large.
    seen: Option<Store<S>>,
    next: usize,
}

impl<S: Clone + Eq + std::hash::Hash> Probe<S> {
    pub fn new() -> Self {
        Self { seen: Some(Store::new()), next: 0 }
    }

    /// Walks on, now that the search has made `expanded` expansions, and tells whether the whole
    /// space has been seen without a goal.
    pub fn proves_no_goal<P>(&mut self, puzzle: &P, expanded: u64, budget: &Budget) -> bool
    where
        P: Puzzle<State = S>,
    {
        // The meter always checks at these counts, which keeps the counters repeatable.
        let is_turn =
            expanded >= 64 && (expanded.is_power_of_two() || expanded.is_multiple_of(1024));
        let Some(mut seen) = self.seen.take_if(|_| is_turn) else { return false };
        let slowdown = if puzzle.facts().few_cycles { SLOWDOWN_IF_VAST } else { SLOWDOWN };
        let allowance = expanded.min(EAGER_STATES) + expanded / slowdown;
        if self.walk(puzzle, &mut seen, allowance, budget) != Ok(true) {
            return false;
        }
        let is_closed = self.next == seen.len();
        self.seen = Some(seen);
        is_closed
    }

    /// Whether a proof is still possible.
    fn walk<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        seen: &mut Store<S>,
        allowance: u64,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let mut found: Vec<S> = Vec::new();
        if seen.len() == 0 {
            found.extend(puzzle.starts());
        }
        loop {
            for state in found.drain(..) {
                if puzzle.is_goal(&state) || seen.len() > MOST_STATES {
                    return Ok(false);
                }
                seen.intern(state, (), budget)?;
            }
            if self.next == seen.len() || self.next as u64 >= allowance {
                return Ok(true);
            }
            if self.next.is_multiple_of(16) {
                budget.check()?;
            }
            puzzle.moves(seen.state(self.next as Id), |_, child| found.push(child));
            self.next += 1;
        }
    }
}
