//! Lets an observer stop a search without throwing the caller's switch, which cannot be reset.

use std::sync::Arc;

use crate::limits::{Cancel, Limits};

#[derive(Clone)]
pub(crate) struct Brake {
    own: Cancel,
    callers: Cancel,
}

impl Brake {
    /// Makes `limits` obey the new brake as well as the caller's switch.
    pub fn fit(limits: &mut Limits) -> Self {
        let brake = Self { own: Cancel::new(), callers: limits.cancel.clone() };
        brake.pull_if(false);
        limits.cancel = brake.own.clone();
        // No state is expanded while tables are built, but progress is reported.
        let (relay, listener) = (brake.clone(), limits.progress.take());
        limits.progress = Some(Arc::new(move |progress| {
            relay.pull_if(false);
            listener.iter().for_each(|listener| listener(progress));
        }));
        brake
    }

    /// Stops the search if the observer has `had_enough`, or the caller has asked for it.
    pub fn pull_if(&self, had_enough: bool) {
        if had_enough || self.callers.is_cancelled() {
            self.own.cancel();
        }
    }
}
