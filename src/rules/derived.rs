//! What one run has derived from the rules, and the stages that derive it.

use super::puzzle::Rules;
use crate::limits::{Budget, Stop};
use crate::puzzle::{Derive, Gain, Stage};

impl<const WORDS: usize> Derive for Rules<WORDS> {
    fn reset(&self) {}

    fn derive(&self, _: &Stage, _: &Budget) -> Result<Gain, Stop> {
        Ok(Gain::default())
    }

    fn aids(&self) -> Vec<String> {
        Vec::new()
    }
}
