//! Counts a whole space by layers, on all cores.

mod hashed;
mod ranked;

use std::time::Duration;

use super::sweep::Sweep;
use super::threads;
use crate::limits::{Budget, Limits, Stop};
use crate::puzzle::{Puzzle, Ranking};
use crate::run::{Error, check_fault};

/// Bit arrays pay once one rank in this many has been reached. Below that, a few states of a vast
/// numbering are counted sooner by hashing them.
const DENSE_ENOUGH: u64 = 1024;

/// The states that can be reached from a puzzle's starts, by their distance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The states at 0, 1, 2… moves from a start. Every layer that is listed is whole.
    pub histogram: Vec<u64>,
    /// The limit that left the deeper layers uncounted, if one did.
    pub stopped: Option<Stop>,
    /// The time taken.
    pub elapsed: Duration,
}

impl Count {
    /// The states in all the layers that are listed.
    pub fn states(&self) -> u64 {
        self.histogram.iter().sum()
    }

    /// Whether the whole space was counted.
    pub fn is_complete(&self) -> bool {
        self.stopped.is_none()
    }
}

/// Counts the states that can be reached from the starts, those beyond a goal included.
///
/// It takes three bits a state if the puzzle has a [`Ranking`], and otherwise stores the states.
/// The result is the same on any number of [threads](Limits::threads).
///
/// ```
/// use puzzlespace::{Limits, count, jugs::Jugs};
///
/// let count = count(&Jugs::classic(&[3, 5], 4)?, &Limits::new())?;
/// assert_eq!(count.histogram, [1, 2, 3, 2, 2, 2, 2, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the puzzle reports a fault, or its ranking is wrong.
pub fn count<P>(puzzle: &P, limits: &Limits) -> Result<Count, Error>
where
    P: Puzzle + Sync,
    P::State: Send + Sync,
{
    let budget = Budget::new(limits);
    let mut layers = Layers { histogram: Vec::new(), states: 0, budget: &budget };
    let size = puzzle.ranking().map(|ranking| ranking.size());
    let size = size.filter(|&size| budget.has_room(Sweep::bytes_needed(size)));
    let ended = threads::install(&budget, || {
        let most_hashed = size.map_or(u64::MAX, |size| size / DENSE_ENOUGH);
        match (hashed::count(puzzle, &mut layers, most_hashed), size) {
            (Ok(false), Some(size)) => ranked::count(puzzle, size, &mut layers),
            (ended, _) => Ok(ended.map(|_| ())),
        }
    });
    check_fault(puzzle)?;
    Ok(Count { stopped: ended?.err(), histogram: layers.histogram, elapsed: budget.elapsed() })
}

struct Layers<'a> {
    histogram: Vec<u64>,
    states: u64,
    budget: &'a Budget,
}

impl Layers<'_> {
    /// Adds a whole layer, and says whether it may be expanded. Stopping only between layers keeps
    /// the limit on expansions independent of the threads.
    fn push(&mut self, size: u64) -> Result<(), Stop> {
        self.histogram.push(size);
        self.states += size;
        if self.states > self.budget.max_expanded() { Err(Stop::Expanded) } else { Ok(()) }
    }
}
