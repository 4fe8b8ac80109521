//! The built-in kinds of puzzle. Each is written against the public trait alone.

pub mod jugs;
pub(crate) mod pancakes;
mod permutation;
pub(crate) mod tiles;
