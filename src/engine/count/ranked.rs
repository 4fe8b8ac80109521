//! Counts a space in bit arrays, through its ranking.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use super::{Countable, Layers};
use crate::engine::sweep::{Bits, RankSink, RankedSpace, Sweep, SweepArrays};
use crate::limits::Stop;
use crate::puzzle::{Puzzle, Ranking, Reverse};
use crate::run::Error;

/// Counts again from the starts. The layers that hashing has found serve to test the ranking.
pub(super) fn count(
    puzzle: &dyn Countable,
    size: u64,
    layers: &mut Layers<'_>,
) -> Result<Result<(), Stop>, Error> {
    let space = CheckedSpace { puzzle, size, is_wrong: AtomicBool::new(false) };
    let ended = sweep_all(&space, layers);
    if space.is_wrong.into_inner() {
        let why = "its ranking does not give each state a number of its own, below the size";
        return Err(Error::Broken(why.to_owned()));
    }
    Ok(ended)
}

fn sweep_all(space: &CheckedSpace<'_>, layers: &mut Layers<'_>) -> Result<(), Stop> {
    let starts = space.puzzle.start_ranks();
    if !space.accepts(&starts) {
        return Ok(());
    }
    let arrays = SweepArrays::new(space, space.size, layers.budget, "counting")?;
    thread::scope(|scope| {
        let mut sweep = Sweep::new(scope, &arrays, &mut starts.into_iter())?;
        for depth in 0.. {
            match layers.histogram.get(depth) {
                Some(&known) if known != sweep.layer_size => space.is_wrong.store(true, Relaxed),
                None if sweep.layer_size > 0 => layers.push(sweep.layer_size)?,
                _ => {}
            }
            let is_broken = space.is_wrong.load(Relaxed) || space.puzzle.fault().is_some();
            if sweep.layer_size == 0 || is_broken {
                break;
            }
            sweep.advance()?;
        }
        Ok(())
    })
}

/// A puzzle whose ranks are tested against its size before they index an array.
struct CheckedSpace<'a> {
    puzzle: &'a dyn Countable,
    size: u64,
    is_wrong: AtomicBool,
}

impl RankedSpace for CheckedSpace<'_> {
    fn successors(&self, ranks: &[u64], found: &mut RankSink<'_>) {
        self.puzzle.successors(ranks, found);
    }

    fn has_predecessors(&self) -> bool {
        self.puzzle.has_predecessors()
    }

    fn with_seen_predecessor(&self, ranks: &[u64], seen: &Bits, found: &mut RankSink<'_>) {
        self.puzzle.with_seen_predecessor(ranks, seen, found);
    }

    fn accepts(&self, ranks: &[u64]) -> bool {
        // A fold has no early exit, so it is vectorised.
        let is_wrong = ranks.iter().fold(false, |any, &rank| any | (rank >= self.size));
        if is_wrong {
            self.is_wrong.store(true, Relaxed);
        }
        !is_wrong
    }
}

impl<P: Puzzle + Sync> RankedSpace for super::Typed<'_, P> {
    fn successors(&self, ranks: &[u64], found: &mut RankSink<'_>) {
        let Some(ranking) = self.0.ranking() else { return };
        for &rank in ranks {
            if found.is_stopped() {
                return;
            }
            self.0.moves(&ranking.unrank(rank), |_, next| found.push(ranking.rank(&next)));
        }
    }

    fn has_predecessors(&self) -> bool {
        self.0.reverse().is_some()
    }

    fn with_seen_predecessor(&self, ranks: &[u64], seen: &Bits, found: &mut RankSink<'_>) {
        let (Some(ranking), Some(reverse)) = (self.0.ranking(), self.0.reverse()) else { return };
        let size = ranking.size();
        for &rank in ranks {
            let mut is_reached = false;
            reverse.predecessors(&ranking.unrank(rank), |before| {
                if !is_reached {
                    let rank = ranking.rank(&before);
                    is_reached = rank < size && seen.contains(rank);
                }
            });
            if is_reached {
                found.push(rank);
            }
        }
    }
}
