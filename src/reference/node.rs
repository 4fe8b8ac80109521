//! The nodes that `pathfinding` searches: states, under one root where there are several starts.

use std::hash::{Hash, Hasher};

use crate::puzzle::Puzzle;
use crate::run::Place;

pub(super) trait Node<S>: Clone + Eq + Hash {
    /// The state, or `None` for the root.
    fn state(&self) -> Option<&S>;
    fn into_state(self) -> Option<S>;
    fn child(&self, state: S) -> Self;
    fn place(&self) -> Place {
        Place::Frontier
    }
}

/// A state, in a search that has no root.
///
/// Puzzles with one type of state still get a type of node each: a table look-up that they shared
/// would not be inlined, and fewer of its cache misses would overlap.
pub(super) struct Bare<P: Puzzle>(pub P::State);

impl<P: Puzzle> Clone for Bare<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<P: Puzzle> PartialEq for Bare<P> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<P: Puzzle> Eq for Bare<P> {}

impl<P: Puzzle> Hash for Bare<P> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl<P: Puzzle> Node<P::State> for Bare<P> {
    fn state(&self) -> Option<&P::State> {
        Some(&self.0)
    }
    fn into_state(self) -> Option<P::State> {
        Some(self.0)
    }
    fn child(&self, state: P::State) -> Self {
        Self(state)
    }
}

/// A state, or the root above the starts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Rooted<S>(Option<S>);

impl<S> Rooted<S> {
    pub const ROOT: Self = Self(None);
}

impl<S: Clone + Eq + Hash> Node<S> for Rooted<S> {
    fn state(&self) -> Option<&S> {
        self.0.as_ref()
    }
    fn into_state(self) -> Option<S> {
        self.0
    }
    fn child(&self, state: S) -> Self {
        Self(Some(state))
    }
}

/// A rooted node that knows its depth, which an observer of a deepening search cannot work out.
/// The depth takes no part in equality.
#[derive(Clone)]
pub(super) struct Deep<S> {
    state: Option<S>,
    below_root: usize,
}

impl<S> Deep<S> {
    pub const ROOT: Self = Self { state: None, below_root: 0 };
}

impl<S: Eq> PartialEq for Deep<S> {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl<S: Eq> Eq for Deep<S> {}

impl<S: Hash> Hash for Deep<S> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

impl<S: Clone + Eq + Hash> Node<S> for Deep<S> {
    fn state(&self) -> Option<&S> {
        self.state.as_ref()
    }
    fn into_state(self) -> Option<S> {
        self.state
    }
    fn child(&self, state: S) -> Self {
        Self { state: Some(state), below_root: self.below_root + 1 }
    }
    fn place(&self) -> Place {
        Place::Path(self.below_root - 1)
    }
}
