//! The settings of a search, which do not depend on the puzzle.

use super::Algorithm;
use crate::limits::Limits;
use crate::run::Error;

/// Weights are exact to a thousandth.
const WEIGHT_SCALE: u64 = 1000;
const MAX_WEIGHT: f64 = 1e9;

/// How to search: the algorithm, its settings and the limits. One value serves many puzzles.
///
/// ```
/// use puzzlespace::{Algorithm, Limits, Options};
///
/// let options = Options::new()
///     .algorithm(Algorithm::WeightedAstar)
///     .weight(1.5)
///     .limits(&Limits::new().max_expanded(10_000));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) algorithm: Algorithm,
    pub(crate) weight: f64,
    pub(crate) use_proof: bool,
    pub(crate) limits: Limits,
}

impl Default for Options {
    fn default() -> Self {
        Self { algorithm: Algorithm::Auto, weight: 2.0, use_proof: true, limits: Limits::new() }
    }
}

impl Options {
    /// [`Algorithm::Auto`], with proofs, under the default [`Limits`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the algorithm.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.algorithm = algorithm;
        self
    }

    /// What [`Algorithm::WeightedAstar`] multiplies the heuristic by: 0 to 10^9, and 2 by default.
    pub fn weight(mut self, weight: f64) -> Self {
        self.weight = weight;
        self
    }

    /// With `false`, searches even where the puzzle has a proof that there is no solution.
    pub fn use_proof(mut self, use_proof: bool) -> Self {
        self.use_proof = use_proof;
        self
    }

    /// Replaces the limits.
    pub fn limits(mut self, limits: &Limits) -> Self {
        self.limits = limits.clone();
        self
    }

    /// The whole numbers that a best-first `algorithm` multiplies g and h by.
    pub(crate) fn weights(&self, algorithm: Algorithm) -> Result<(u64, u64), Error> {
        match algorithm {
            Algorithm::Dijkstra => Ok((1, 0)),
            Algorithm::Greedy => Ok((0, 1)),
            Algorithm::WeightedAstar if (0.0..=MAX_WEIGHT).contains(&self.weight) => {
                Ok((WEIGHT_SCALE, (self.weight * WEIGHT_SCALE as f64).round() as u64))
            }
            Algorithm::WeightedAstar => {
                let weight = self.weight;
                Err(Error::Unsupported(format!("the weight must be from 0 to 10^9, not {weight}")))
            }
            _ => Ok((1, 1)),
        }
    }
}
