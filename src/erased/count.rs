//! Counting the states of an erased puzzle.

use super::{AnyPuzzle, Erasable};
use crate::engine::{self, Count};
use crate::limits::Limits;
use crate::run::Error;

pub(super) trait CountStates {
    fn count(&self, limits: &Limits) -> Result<Count, Error>;
}

impl<P: Erasable> CountStates for P {
    fn count(&self, limits: &Limits) -> Result<Count, Error> {
        engine::count(self, limits)
    }
}

impl AnyPuzzle {
    /// Counts the reachable states, as [`count`](crate::count) does.
    ///
    /// # Errors
    /// As for [`count`](crate::count).
    pub fn count(&self, limits: &Limits) -> Result<Count, Error> {
        self.0.count(limits)
    }
}
