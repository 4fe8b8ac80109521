//! Pattern databases: the distances in an abstract puzzle, as a heuristic for the real one.

use std::sync::Arc;
use std::thread;

use super::sweep::{DistanceTable, RankSink, RankedSpace, Sweep, SweepArrays};
use crate::limits::{Budget, Stop};
use crate::puzzle::{Cost, Ranking, Reverse};

/// A simpler puzzle that ignores part of each real state, and is small enough to search completely.
///
/// If every real move is at most one abstract move and costs at least 1, and real goals are
/// abstract goals, then the moves to an abstract goal never overestimate the real cost. Databases
/// may be added where no real move counts in more than one of them.
pub trait Abstraction: Reverse<Self::State> + Ranking<Self::State> + Sync {
    /// A state of the abstract puzzle.
    type State;

    /// Its name in the [`Cache`](crate::Cache). It must change whenever the distances or their
    /// numbering would.
    fn name(&self) -> String;

    /// How many consecutive ranks share one entry, which holds the least of their distances.
    fn ranks_per_entry(&self) -> u64 {
        1
    }
}

/// The fewest moves from each state of an [`Abstraction`] to its goals, in a byte for each.
///
/// ```
/// use puzzlespace::{Abstraction, Budget, Limits, PatternDatabase, Ranking, Reverse};
///
/// /// One dial of a combination lock, with the other dials ignored.
/// struct Dial;
///
/// impl Reverse<u64> for Dial {
///     fn goals(&self) -> impl IntoIterator<Item = u64> {
///         [0]
///     }
///     fn predecessors(&self, &digit: &u64, mut emit: impl FnMut(u64)) {
///         emit((digit + 1) % 10);
///         emit((digit + 9) % 10);
///     }
/// }
///
/// impl Ranking<u64> for Dial {
///     fn size(&self) -> u64 { 10 }
///     fn rank(&self, &digit: &u64) -> u64 { digit }
///     fn unrank(&self, rank: u64) -> u64 { rank }
/// }
///
/// impl Abstraction for Dial {
///     type State = u64;
///     fn name(&self) -> String { "dial of 10".into() }
/// }
///
/// // In a puzzle, do this in `Puzzle::prepare`, with the budget that it is given.
/// let database = PatternDatabase::build(&Dial, &Budget::new(&Limits::new()))?;
/// assert_eq!(database.get(7), 3);
/// # Ok::<(), puzzlespace::Stop>(())
/// ```
#[derive(Clone)]
pub struct PatternDatabase {
    table: Arc<Vec<u8>>,
}

const UNREACHED: u8 = u8::MAX;

impl PatternDatabase {
    /// Takes the database from the budget's cache, or builds it on the budget's threads by a
    /// backward search. That takes three bits for each rank while it lasts.
    ///
    /// # Errors
    /// The limit that stopped the build.
    ///
    /// # Panics
    /// If the abstraction gives a rank that is not below its size.
    pub fn build(abstraction: &impl Abstraction, budget: &Budget) -> Result<Self, Stop> {
        Self::build_erased(&Backwards(abstraction), budget)
    }

    fn build_erased(space: &dyn AbstractSpace, budget: &Budget) -> Result<Self, Stop> {
        let entries = space.size().div_ceil(space.ranks_per_entry());
        let name = format!("{} ({entries} entries)", space.name());
        let table = budget.cache().table(&name, entries, budget, |it| fill(it, space, budget))?;
        Ok(Self { table })
    }

    /// The moves to a goal from the state of this rank, divided by
    /// [`ranks_per_entry`](Abstraction::ranks_per_entry). It is 255 for anything farther, or where
    /// no goal can be reached.
    ///
    /// # Panics
    /// If there is no such entry.
    #[inline(always)]
    pub fn get(&self, entry: u64) -> Cost {
        self.table[entry as usize].into()
    }
}

impl std::fmt::Debug for PatternDatabase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PatternDatabase").field("entries", &self.table.len()).finish()
    }
}

/// Writes the distances, by breadth-first search from the goals.
fn fill(entries: &mut [u8], space: &dyn AbstractSpace, budget: &Budget) -> Result<(), Stop> {
    for part in entries.chunks_mut(1 << 20) {
        budget.check()?;
        part.fill(UNREACHED);
    }
    let table = DistanceTable::new(entries, space.ranks_per_entry());
    let arrays = SweepArrays::new(space, space.size(), budget, "building tables")?;
    thread::scope(|scope| {
        let mut sweep = Sweep::new(scope, &arrays, &mut space.goal_ranks())?;
        for distance in 0..UNREACHED {
            sweep.record(distance, &table)?;
            if sweep.advance()? == 0 {
                break;
            }
        }
        Ok(())
    })
}

/// An [`Abstraction`] without its types, so that all of a build but its innermost loop is compiled
/// once.
trait AbstractSpace: RankedSpace {
    fn name(&self) -> String;
    fn size(&self) -> u64;
    fn ranks_per_entry(&self) -> u64;
    fn goal_ranks(&self) -> Box<dyn Iterator<Item = u64> + '_>;
}

/// An abstraction with its moves reversed: a state's successors are its predecessors.
struct Backwards<'a, A>(&'a A);

impl<A: Abstraction> AbstractSpace for Backwards<'_, A> {
    fn name(&self) -> String {
        self.0.name()
    }

    fn size(&self) -> u64 {
        self.0.size()
    }

    fn ranks_per_entry(&self) -> u64 {
        self.0.ranks_per_entry().max(1)
    }

    fn goal_ranks(&self) -> Box<dyn Iterator<Item = u64> + '_> {
        Box::new(self.0.goals().into_iter().map(|goal| self.0.rank(&goal)))
    }
}

impl<A: Abstraction> RankedSpace for Backwards<'_, A> {
    fn successors(&self, ranks: &[u64], found: &mut RankSink<'_>) {
        for &rank in ranks {
            if found.is_stopped() {
                return;
            }
            self.0.predecessors(&self.0.unrank(rank), |before| found.push(self.0.rank(&before)));
        }
    }
}
