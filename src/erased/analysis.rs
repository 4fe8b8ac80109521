//! Analysing an erased puzzle.

use super::Erasable;

pub(super) trait Analyze {}

impl<P: Erasable> Analyze for P {}
