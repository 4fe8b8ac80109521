//! Pattern databases: the distances in an abstract puzzle, as a heuristic for the real one.

use std::sync::Arc;

use super::sweep::{Space, Sweep};
use super::threads;
use crate::limits::{Budget, Stop};
use crate::puzzle::{Cost, Ranking, Reverse};

/// A simpler puzzle that ignores part of each real state, and is small enough to search whole.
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
        let entries = abstraction.size().div_ceil(abstraction.ranks_per_entry().max(1));
        let table = budget.cache().table(
            &format!("{} ({entries} entries)", abstraction.name()),
            entries,
            budget,
            |table| threads::install(budget, || fill(table, abstraction, budget)),
        )?;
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

fn fill<A: Abstraction>(table: &mut [u8], abstraction: &A, budget: &Budget) -> Result<(), Stop> {
    table.fill(UNREACHED);
    let goals = abstraction.goals().into_iter().map(|goal| abstraction.rank(&goal));
    let space = Backwards(abstraction);
    let mut sweep = Sweep::new(&space, abstraction.size(), goals, budget, "building tables")?;
    for distance in 0..UNREACHED {
        sweep.lower_to(distance, table, abstraction.ranks_per_entry().max(1));
        if sweep.advance()? == 0 {
            break;
        }
    }
    Ok(())
}

struct Backwards<'a, A>(&'a A);

impl<A: Abstraction> Space for Backwards<'_, A> {
    fn successors(&self, ranks: &[u64], found: &mut Vec<u64>) {
        for &rank in ranks {
            self.0.predecessors(&self.0.unrank(rank), |before| found.push(self.0.rank(&before)));
        }
    }
}
