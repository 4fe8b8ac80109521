//! Enumerates a space breadth-first, one expansion at a time.

use super::{Id, Link, StateRegistry};
use crate::limits::{Budget, Stop};
use crate::run::{Meter, Unfinished};

const EXPANSIONS_BETWEEN_FAULT_CHECKS: Id = 256;

/// A registry numbers states as it meets them, so expanding them in the order of their ids is
/// breadth-first search, and no queue is needed.
pub(crate) struct BreadthFirst {
    /// The starts are the ids below this.
    pub starts: Id,
    /// The states below this id have been expanded.
    pub expanded: Id,
    /// A link for each move of the state that was expanded last.
    pub links: Vec<Link>,
}

impl BreadthFirst {
    /// Begins at the starts, of which there may be `max_starts`. The registry must be empty.
    pub fn new(
        registry: &dyn StateRegistry,
        max_starts: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let starts = registry.count_starts(max_starts, budget)?;
        Ok(Self { starts, expanded: 0, links: Vec::new() })
    }

    /// Expands the next state and gives its id, or `None` once the whole space is expanded.
    pub fn expand_next(
        &mut self,
        registry: &dyn StateRegistry,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Id>, Unfinished> {
        let id = self.expanded;
        if id as usize == registry.len() {
            return Ok(None);
        }
        meter.expand()?;
        registry.successors(id, &mut self.links, meter.budget)?;
        meter.generated += self.links.len() as u64;
        self.expanded += 1;
        if self.expanded.is_multiple_of(EXPANSIONS_BETWEEN_FAULT_CHECKS) {
            registry.puzzle().check_fault()?;
        }
        Ok(Some(id))
    }
}
