//! The questions about a puzzle whose answers hold no state, as a trait object.

use super::{Error, check_fault};
use crate::limits::{Budget, Stop};
use crate::puzzle::{Cost, Derive, Facts, Puzzle};

/// Lets code that is not generic ask a [`Puzzle`] about itself.
pub(crate) trait Properties {
    fn facts(&self) -> Facts;
    fn proof_of_no_solution(&self) -> Option<String>;
    fn has_direct(&self) -> bool;
    fn has_reverse(&self) -> bool;
    fn has_canonical(&self) -> bool;
    /// Calls `visit` with the estimate at each start, until it returns `false`.
    fn visit_start_estimates(&self, visit: &mut dyn FnMut(Cost) -> bool);
    fn prepare(&self, budget: &Budget) -> Result<(), Stop>;
    fn deriver(&self) -> Option<&dyn Derive>;
    fn check_fault(&self) -> Result<(), Error>;
    /// The size of a state, without what it owns on the heap.
    fn state_bytes(&self) -> usize;
}

impl<P: Puzzle> Properties for P {
    fn facts(&self) -> Facts {
        Puzzle::facts(self)
    }

    fn proof_of_no_solution(&self) -> Option<String> {
        Puzzle::proof_of_no_solution(self)
    }

    fn has_direct(&self) -> bool {
        self.direct().is_some()
    }

    fn has_reverse(&self) -> bool {
        self.reverse().is_some()
    }

    fn has_canonical(&self) -> bool {
        self.starts().into_iter().next().is_some_and(|start| self.canonical(&start).is_some())
    }

    fn visit_start_estimates(&self, visit: &mut dyn FnMut(Cost) -> bool) {
        for start in self.starts() {
            if !visit(self.heuristic(&start)) {
                break;
            }
        }
    }

    fn prepare(&self, budget: &Budget) -> Result<(), Stop> {
        Puzzle::prepare(self, budget)
    }

    fn deriver(&self) -> Option<&dyn Derive> {
        Puzzle::deriver(self)
    }

    fn check_fault(&self) -> Result<(), Error> {
        check_fault(self)
    }

    fn state_bytes(&self) -> usize {
        size_of::<P::State>()
    }
}
