//! What one run has derived from the rules, and the stages that derive it.

use super::puzzle::Rules;
use crate::limits::{Budget, Stop};
use crate::puzzle::{Derive, Gain, Puzzle, Stage};

impl<const WORDS: usize> Derive for Rules<WORDS> {
    fn reset(&self) {
        self.reductions.reset();
        self.guidance.reset();
    }

    fn derive(&self, stage: &Stage, budget: &Budget) -> Result<Gain, Stop> {
        let restarts = stage.may_reduce
            && self.as_subject(|rules| self.reductions.derive(rules, stage.allowance, budget))?;
        // The state that stands for a class may be one that the start cannot reach.
        let meets_only_reachable_states = self.reductions.form().is_none();
        let gain = self.guidance.derive(
            self.compiled.source(),
            meets_only_reachable_states,
            stage,
            budget,
        )?;
        Ok(Gain { restarts: restarts || gain.restarts, ..gain })
    }

    fn use_all_symmetry(&self, budget: &Budget) -> Result<(), Stop> {
        self.as_subject(|rules| self.reductions.use_all_symmetry(rules, budget))
    }

    fn aids(&self) -> Vec<String> {
        let aids = self.guidance.aids(self.facts().unit_costs);
        aids.into_iter().chain(self.reductions.aids()).collect()
    }
}
