//! Gives `pathfinding`'s functions limits, counters and an observer, through their closures.
//!
//! Those functions cannot be interrupted. Once a run must end, the closures list no successors and
//! call every state a goal, which is quicker than draining the frontier.

use std::cell::{Cell, RefCell};

use crate::limits::Budget;
use crate::run::{Cause, Ending, ExpansionKind, Monitor};

pub(super) struct Adapter<'a, 'm, S> {
    monitor: RefCell<&'a mut Monitor<'m, S>>,
    /// Why the run was ended early. `pathfinding`'s own result then means nothing.
    interruption: Cell<Option<Cause>>,
    /// The length of the last list of successors, as a guess at the next.
    branching: Cell<usize>,
}

impl<'a, 'm, S> Adapter<'a, 'm, S> {
    pub fn new(monitor: &'a mut Monitor<'m, S>) -> Self {
        let (interruption, branching) = Default::default();
        Self { monitor: RefCell::new(monitor), interruption, branching }
    }

    #[inline]
    pub fn is_interrupted(&self) -> bool {
        self.interruption.get().is_some()
    }

    pub fn interrupt(&self, cause: Cause) {
        self.interruption.set(self.interruption.get().or(Some(cause)));
    }

    /// Expands `state` by calling `fill`, unless the run has been interrupted.
    #[inline]
    pub fn expand<T>(
        &self,
        state: &S,
        kind: ExpansionKind,
        fill: impl FnOnce(&mut Vec<T>) -> Result<(), Cause>,
    ) -> Vec<T> {
        if self.is_interrupted() {
            return Vec::new();
        }
        let mut monitor = self.monitor.borrow_mut();
        let mut listed = Vec::with_capacity(self.branching.get() + 4);
        if let Err(cause) = monitor.expand(state, kind).and_then(|()| fill(&mut listed)) {
            self.interrupt(cause);
            return Vec::new();
        }
        self.branching.set(listed.len());
        monitor.meter.generated += listed.len() as u64;
        listed
    }

    /// The ending of a search for which `pathfinding` returned `path`.
    pub fn ending<T>(&self, path: Option<T>) -> Ending<T> {
        match self.interruption.get() {
            Some(cause) => Err(cause).into(),
            None => path.ok_or(Cause::Exhausted).into(),
        }
    }
}

/// `pathfinding`'s hash index doubles without asking, while the old one is still allocated. This
/// makes the memory limit stop a search early enough to leave room for that.
pub(crate) fn keep_headroom(budget: &Budget, state_bytes: usize) {
    const INDEX_BYTES_PER_SLOT: u64 = 9;
    // A full index has an entry for 7 slots in 8: at least a state, its hash and its parent.
    let bytes_per_slot = INDEX_BYTES_PER_SLOT + (state_bytes as u64 + 16) * 7 / 8;
    budget.keep_headroom(100 * 2 * INDEX_BYTES_PER_SLOT / bytes_per_slot);
}
