//! What best-first searches add to `pathfinding`'s A*: the path to the least estimate, and a bound.
//!
//! `pathfinding` gives the path to one state only. So each key also names the expansion that first
//! generated it, and the expanded keys are kept in a list.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};

use crate::puzzle::Cost;

const NO_PARENT: u32 = u32::MAX;

/// A key of `pathfinding`'s table. `parent` takes no part in equality.
#[derive(Clone)]
pub(super) struct WithParent<K> {
    pub key: K,
    /// An index among the expansions of a [`ClosestTracker`].
    pub parent: u32,
}

impl<K> WithParent<K> {
    pub fn root(key: K) -> Self {
        Self { key, parent: NO_PARENT }
    }
}

impl<K: PartialEq> PartialEq for WithParent<K> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<K: Eq> Eq for WithParent<K> {}

impl<K: Hash> Hash for WithParent<K> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

pub(super) struct ClosestTracker<K> {
    expanded: RefCell<Vec<WithParent<K>>>,
    closest: RefCell<Option<WithParent<K>>>,
    least_estimate: Cell<Cost>,
}

impl<K: Clone> ClosestTracker<K> {
    pub fn new() -> Self {
        let (expanded, closest) = Default::default();
        Self { expanded, closest, least_estimate: Cell::new(Cost::MAX) }
    }

    /// Notes an expansion, and gives the `parent` of the keys that it generates. Once an estimate
    /// of 0 has been met, no state can be closer, and nothing more is kept.
    #[inline]
    pub fn expand(&self, node: &WithParent<K>) -> u32 {
        let mut expanded = self.expanded.borrow_mut();
        if self.least_estimate.get() == 0 || expanded.len() == NO_PARENT as usize {
            self.least_estimate.set(0);
            return NO_PARENT;
        }
        expanded.push(node.clone());
        expanded.len() as u32 - 1
    }

    #[inline]
    pub fn note(&self, node: &WithParent<K>, estimate: Cost) {
        if estimate < self.least_estimate.get() {
            self.least_estimate.set(estimate);
            self.closest.replace(Some(node.clone()));
        }
    }

    pub fn closest_path(&self) -> Option<Vec<K>> {
        let (expanded, closest) = (self.expanded.borrow(), self.closest.borrow());
        let parent = |node: &&WithParent<K>| expanded.get(node.parent as usize);
        let nodes = std::iter::successors(Some(closest.as_ref()?), parent);
        let mut path: Vec<K> = nodes.map(|node| node.key.clone()).collect();
        path.reverse();
        Some(path)
    }
}

/// The bound that follows from the least priority in a whole frontier. Some state there lies on an
/// optimal solution, and its priority is at most the larger weight times the optimum.
pub(super) fn bound_from_priority(priority: u128, g_weight: u64, h_weight: u64) -> Cost {
    priority.div_ceil(g_weight.max(h_weight).into()).try_into().unwrap_or(Cost::MAX)
}
