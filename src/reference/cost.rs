//! A cost that saturates. `pathfinding` adds costs unchecked, and a sum that wrapped would pass for
//! a cheap path. Replay then reports the overflow.

use std::ops::Add;

use num_traits::{SaturatingAdd, Zero};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Saturating<T>(pub T);

impl<T: SaturatingAdd> Add for Saturating<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(&other.0))
    }
}

impl<T: SaturatingAdd + Zero> Zero for Saturating<T> {
    fn zero() -> Self {
        Self(T::zero())
    }

    fn is_zero(&self) -> bool {
        self.0.is_zero()
    }
}
