//! The gate that every driver passes before it lists a state's moves.

use super::Meter;
use crate::limits::{Budget, Stop};

/// Where in a search an expansion happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// Taken from a frontier that the driver stores.
    Frontier,
    /// At this depth on the path of an iterative-deepening driver.
    Path(usize),
    /// Like `Path`, but in one batch with the expansion before it, whose children still wait.
    Beside(usize),
    /// Taken from the frontier that grows backwards from the goals.
    Backward,
}

pub(crate) type Announce<'a, S> = &'a mut dyn FnMut(&S, Place);

/// What the caller of a driver hangs into its run.
pub(crate) struct Hooks<'a, S> {
    pub observer: Option<Announce<'a, S>>,
    /// Given the expansions so far at each check. If it answers true the driver is stopped, and
    /// the caller, who knows why, ignores the reason that comes back.
    pub gives_up: &'a mut dyn FnMut(u64) -> bool,
}

pub(crate) struct Monitor<'a, S> {
    pub meter: Meter<'a>,
    /// A move that cost other than 1 was met by a driver that relies on unit costs.
    pub unit_costs_broken: bool,
    hooks: Hooks<'a, S>,
}

impl<'a, S> Monitor<'a, S> {
    pub fn new(meter: Meter<'a>, hooks: Hooks<'a, S>) -> Self {
        Self { meter, unit_costs_broken: false, hooks }
    }

    pub fn budget(&self) -> &'a Budget {
        self.meter.budget
    }

    /// Counts and announces the expansion of `state`, unless a limit forbids it.
    #[inline(always)]
    pub fn expand(&mut self, state: &S, place: Place) -> Result<(), Stop> {
        if self.meter.is_check_due() || self.hooks.observer.is_some() {
            self.check_and_announce(state, place)?;
        }
        self.meter.expanded += 1;
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn check_and_announce(&mut self, state: &S, place: Place) -> Result<(), Stop> {
        if self.meter.is_check_due() {
            self.meter.check()?;
            if (self.hooks.gives_up)(self.meter.expanded) {
                return Err(Stop::Cancelled);
            }
        }
        if let Some(observer) = &mut self.hooks.observer {
            observer(state, place);
        }
        Ok(())
    }
}
