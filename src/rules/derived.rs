//! What one run has derived from the rules, and the stages that derive it.

use super::puzzle::Rules;
use crate::limits::{Budget, Stop};
use crate::puzzle::{Derive, Gain, Stage};

impl<const WORDS: usize> Derive for Rules<WORDS> {
    fn reset(&self) {
        self.reductions.reset();
    }

    fn derive(&self, stage: &Stage, budget: &Budget) -> Result<Gain, Stop> {
        let restarts = stage.may_reduce
            && self.as_subject(|rules| self.reductions.derive(rules, stage.allowance, budget))?;
        Ok(Gain { restarts, ..Gain::default() })
    }

    fn use_all_symmetry(&self, budget: &Budget) -> Result<(), Stop> {
        self.as_subject(|rules| self.reductions.use_all_symmetry(rules, budget))
    }

    fn aids(&self) -> Vec<String> {
        self.reductions.aids().collect()
    }
}
