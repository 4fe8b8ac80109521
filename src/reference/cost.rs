//! A cost whose sums saturate. `pathfinding` adds costs unchecked, so a sum that wrapped round
//! would pass for a cheap path. A saturated sum stays large, and replay reports the overflow.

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
