//! The state graph of an erased puzzle.

use super::Erasable;

pub(super) trait Graph {}

impl<P: Erasable> Graph for P {}
