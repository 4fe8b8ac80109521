//! Every state's true distance to a goal.

use std::fmt;
use std::hash::Hash;

use super::Unfinished;
use super::shortest::{UNREACHED, costs_to_goal};
use crate::limits::Limits;
use crate::puzzle::Puzzle;
use crate::run::Meter;
use crate::space::{Numbered, ReachableSpace, Size, StateRegistry, Store};

/// The least cost from each reachable state to a goal; see [`distances`].
pub struct Distances<S> {
    store: Store<S>,
    costs: Vec<u128>,
}

impl<S: Eq + Hash> Distances<S> {
    /// The least cost from `state` to a goal. It is `None` for a dead end, and for a state that
    /// the starts do not lead to.
    pub fn to_goal(&self, state: &S) -> Option<u128> {
        self.store.find(state).map(|id| self.costs[id as usize]).filter(|&cost| cost != UNREACHED)
    }
}

impl<S> fmt::Debug for Distances<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Distances").field("states", &self.costs.len()).finish_non_exhaustive()
    }
}

/// Finds the least cost to a goal from every state that the starts lead to.
///
/// ```
/// use puzzlespace::{Limits, analysis::distances, from_fn};
///
/// let clock = from_fn(0, |&hour| [("wait", (hour + 1) % 12)], |&hour| hour == 5);
/// assert_eq!(distances(&clock, &Limits::new())?.to_goal(&6), Some(11));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If a limit is reached first, or the puzzle is broken.
pub fn distances<P: Puzzle>(
    puzzle: &P,
    limits: &Limits,
) -> Result<Distances<P::State>, Unfinished> {
    let registry = Numbered::new(puzzle);
    let costs = distances_by_id(&registry, limits)?;
    Ok(Distances { store: registry.into_store(), costs })
}

fn distances_by_id(registry: &dyn StateRegistry, limits: &Limits) -> Result<Vec<u128>, Unfinished> {
    let (space, budget) = ReachableSpace::enumerate(registry, Size::UNLIMITED, limits)?;
    space.stopped.map_or(Ok(()), Err)?;
    Ok(costs_to_goal(&space, &mut Meter::new(&budget, "measuring distances"))?)
}
