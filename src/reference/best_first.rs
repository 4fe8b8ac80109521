//! What best-first searches add to `pathfinding`'s A*: the path to the least estimate, and a bound.
//!
//! `pathfinding` gives the path to one state only, and a parent in each key would slow its table. So
//! the states that it opens and expands are logged in order, and a path is read back from the log.

use std::cell::{Cell, RefCell};

use crate::puzzle::Cost;

pub(super) struct ClosestTracker<K> {
    /// Every state that was opened, each time that it was.
    opened: RefCell<Vec<K>>,
    /// Every state that was expanded, with the length that `opened` had then.
    expanded: RefCell<Vec<(K, usize)>>,
    /// The least estimate so far, and its index in `opened`. Once that estimate is 0 no state can
    /// be closer, and nothing more is logged.
    closest: Cell<(Cost, usize)>,
}

impl<K: Clone + Eq> ClosestTracker<K> {
    /// The search begins at `root`, which `pathfinding` expands without estimating it.
    pub fn new(root_estimate: Cost) -> Self {
        let (opened, expanded) = Default::default();
        Self { opened, expanded, closest: Cell::new((root_estimate, usize::MAX)) }
    }

    #[inline]
    pub fn note_expanded(&self, key: &K) {
        if self.closest.get().0 > 0 {
            self.expanded.borrow_mut().push((key.clone(), self.opened.borrow().len()));
        }
    }

    #[inline]
    pub fn note_opened(&self, key: &K, estimate: Cost) {
        if self.closest.get().0 > 0 {
            let mut opened = self.opened.borrow_mut();
            if estimate < self.closest.get().0 {
                self.closest.set((estimate, opened.len()));
            }
            opened.push(key.clone());
        }
    }

    /// Walks the log backwards once: from an opening to the expansion that made it, and from there
    /// to the last opening of that expanded state.
    #[inline(never)]
    pub fn closest_path(&self) -> Option<Vec<K>> {
        let (opened, expanded) = (self.opened.borrow(), self.expanded.borrow());
        let mut opening = Some(self.closest.get().1);
        let mut path = vec![opened.get(opening?)?.clone()];
        while let Some(index) = opening {
            let (parent, before) = &expanded[expanded.partition_point(|it| it.1 <= index) - 1];
            path.push(parent.clone());
            opening = opened[..*before].iter().rposition(|key| key == parent);
        }
        path.reverse();
        Some(path)
    }
}

/// The bound that follows from the least priority in a whole frontier. Some state there lies on an
/// optimal solution, and its priority is at most the larger weight times the optimum.
pub(super) fn bound_from_priority(priority: u128, g_weight: u64, h_weight: u64) -> Cost {
    priority.div_ceil(g_weight.max(h_weight).into()).try_into().unwrap_or(Cost::MAX)
}
