//! Counts a whole space by layers, on all cores.

mod hashed;
mod ranked;

use std::time::Duration;

use hashed::{Outcome, PuzzleShards, Shards};

use super::sweep::{RankedSpace, SweepArrays};
use crate::limits::{Budget, Limits, Stop};
use crate::puzzle::{Puzzle, Ranking};
use crate::run::Error;
use crate::space::has_classes;

/// A count turns from hashing to bit arrays once it has reached one rank in this many. A space that
/// uses fewer of its ranks is counted sooner by hashing.
const RANKS_PER_HASHED_STATE: u64 = 1024;

/// The states that can be reached from a puzzle's starts, by their distance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The states at 0, 1, 2… moves from a start. Every layer that is listed is complete.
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
    count_with(puzzle, false, limits)
}

/// Like [`count`], but counts classes of symmetric states if `on_classes` holds.
pub(crate) fn count_with<P>(puzzle: &P, on_classes: bool, limits: &Limits) -> Result<Count, Error>
where
    P: Puzzle + Sync,
    P::State: Send + Sync,
{
    count_erased(&Typed(puzzle), has_classes(puzzle, on_classes), limits)
}

fn count_erased(puzzle: &dyn Countable, by_class: bool, limits: &Limits) -> Result<Count, Error> {
    let budget = Budget::new(limits);
    let mut layers = Layers { histogram: Vec::new(), states: 0, budget: &budget };
    let size = puzzle.ranking_size().filter(|_| !by_class);
    let size = size.filter(|&size| budget.has_room(SweepArrays::bytes_needed(size)));
    let max_hashed = size.map_or(u64::MAX, |size| size / RANKS_PER_HASHED_STATE);
    let ended = match (hashed::count(puzzle, by_class, &mut layers, max_hashed), size) {
        (Ok(Outcome::TooManyStates), Some(size)) => ranked::count(puzzle, size, &mut layers),
        (ended, _) => Ok(ended.map(drop)),
    };
    if let Some(fault) = puzzle.fault() {
        return Err(Error::Fault(fault));
    }
    Ok(Count { stopped: ended?.err(), histogram: layers.histogram, elapsed: budget.elapsed() })
}

/// A puzzle without its types, so that all of a count but its innermost loops is compiled once.
trait Countable: RankedSpace {
    fn shards<'a>(
        &'a self,
        count: usize,
        by_class: bool,
        budget: &'a Budget,
    ) -> Result<Box<dyn Shards + 'a>, Stop>;
    fn ranking_size(&self) -> Option<u64>;
    fn start_ranks(&self) -> Vec<u64>;
    fn fault(&self) -> Option<String>;
}

struct Typed<'a, P>(&'a P);

impl<P: Puzzle<State: Send> + Sync> Countable for Typed<'_, P> {
    fn shards<'a>(
        &'a self,
        count: usize,
        by_class: bool,
        budget: &'a Budget,
    ) -> Result<Box<dyn Shards + 'a>, Stop> {
        Ok(Box::new(PuzzleShards::new(self.0, count, by_class, budget)?))
    }

    fn ranking_size(&self) -> Option<u64> {
        self.0.ranking().map(|ranking| ranking.size())
    }

    fn start_ranks(&self) -> Vec<u64> {
        let mut ranks = Vec::new();
        if let Some(ranking) = self.0.ranking() {
            for start in self.0.starts() {
                ranks.push(ranking.rank(&start));
            }
        }
        ranks
    }

    fn fault(&self) -> Option<String> {
        self.0.fault()
    }
}

/// The layers that have been counted so far.
struct Layers<'a> {
    histogram: Vec<u64>,
    states: u64,
    budget: &'a Budget,
}

impl Layers<'_> {
    /// Adds a complete layer, and fails if it may not be expanded. Stopping only between layers keeps
    /// the limit on expansions independent of the threads.
    fn push(&mut self, size: u64) -> Result<(), Stop> {
        self.histogram.push(size);
        self.states += size;
        if self.states > self.budget.max_expanded() { Err(Stop::Expanded) } else { Ok(()) }
    }
}
