//! The counters that need a second, traced run, so that tracing never enters the time.

use super::{Options, Search, Stats, Tracker};
use crate::limits::Budget;
use crate::puzzle::Puzzle;
use crate::run::Error;

/// How much of the space a search touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Footprint {
    /// The different states among the starts and the states generated.
    pub distinct: u64,
    /// The most states that waited for their expansion at one time.
    pub peak_frontier: u64,
}

/// How many times the first run's time limit a traced run gets.
const TRACING_SLOWDOWN: u32 = 4;

/// Runs the search that gave `stats` a second time, traced, up to the same expansion. Gives `None`
/// if a limit ends that run earlier.
pub(crate) fn footprint<P: Puzzle>(
    puzzle: &P,
    options: &Options,
    stats: &Stats,
) -> Result<Option<Footprint>, Error> {
    let mut limits = options.limits.clone().max_expanded(stats.expanded);
    limits.time = limits.time.map(|time| time.saturating_mul(TRACING_SLOWDOWN));
    let budget = Budget::new(&limits);
    let mut tracker = Tracker::new(puzzle, &budget);
    let mut expanded = 0;
    if stats.expanded > 0 {
        let search = Search::with_options(puzzle, options).limits(&limits).observe(|expansion| {
            if let Ok(tracking) = &mut tracker
                && let Err(stop) = tracking.record(expansion, &budget)
            {
                tracker = Err(stop);
            }
        });
        expanded = search.run()?.stats.expanded;
    }
    Ok(tracker.ok().filter(|_| expanded == stats.expanded).map(|tracker| Footprint {
        distinct: tracker.len() as u64,
        peak_frontier: tracker.peak_frontier,
    }))
}
