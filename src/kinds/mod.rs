//! The built-in kinds of puzzle. Each is written against the public trait alone.

// Parts that several kinds share.
mod bits;
mod check;
mod permutation;
mod square;

pub(crate) mod blocks;
pub(crate) mod crossing;
pub(crate) mod cryptarithm;
pub(crate) mod graph;
pub(crate) mod hanoi;
pub mod jugs;
pub(crate) mod knight;
pub(crate) mod pancakes;
pub(crate) mod queens;
pub(crate) mod tiles;
