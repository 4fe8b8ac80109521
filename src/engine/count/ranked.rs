//! Counts a space in bit arrays, through its ranking.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Layers;
use crate::engine::sweep::{Bits, Space, Sweep};
use crate::limits::Stop;
use crate::puzzle::{Puzzle, Ranking, Reverse};
use crate::run::Error;

/// Counts from the starts again, and checks the layers that hashing has found already.
pub(super) fn count<P: Puzzle + Sync>(
    puzzle: &P,
    size: u64,
    layers: &mut Layers<'_>,
) -> Result<Result<(), Stop>, Error> {
    let space = Ranked { puzzle, size, is_wrong: AtomicBool::new(false) };
    let mut starts = Vec::new();
    if let Some(ranking) = puzzle.ranking() {
        starts.extend(puzzle.starts().into_iter().map(|start| ranking.rank(&start)));
    }
    space.keep_in_range(&mut starts);
    let mut sweep_all = || {
        let mut sweep =
            Sweep::new(&space, size, starts.iter().copied(), layers.budget, "counting")?;
        for depth in 0.. {
            match layers.histogram.get(depth) {
                Some(&known) if known != sweep.layer_size => space.is_wrong.store(true, Relaxed),
                None if sweep.layer_size > 0 => layers.push(sweep.layer_size)?,
                _ => {}
            }
            if sweep.layer_size == 0 || space.is_wrong.load(Relaxed) || puzzle.fault().is_some() {
                break;
            }
            sweep.advance()?;
        }
        Ok(())
    };
    let ended = sweep_all();
    if space.is_wrong.into_inner() {
        let why = "its ranking does not give each state a number of its own, below the size";
        return Err(Error::Broken(why.to_owned()));
    }
    Ok(ended)
}

struct Ranked<'a, P> {
    puzzle: &'a P,
    size: u64,
    is_wrong: AtomicBool,
}

impl<P> Ranked<'_, P> {
    fn keep_in_range(&self, ranks: &mut Vec<u64>) {
        if ranks.iter().fold(false, |any, &rank| any | (rank >= self.size)) {
            self.is_wrong.store(true, Relaxed);
            ranks.clear();
        }
    }
}

impl<P: Puzzle + Sync> Space for Ranked<'_, P> {
    fn successors(&self, ranks: &[u64], found: &mut Vec<u64>) {
        let Some(ranking) = self.puzzle.ranking() else { return };
        for &rank in ranks {
            self.puzzle.moves(&ranking.unrank(rank), |_, next| found.push(ranking.rank(&next)));
        }
        self.keep_in_range(found);
    }

    fn has_predecessors(&self) -> bool {
        self.puzzle.reverse().is_some()
    }

    fn follow(&self, ranks: &[u64], seen: &Bits, found: &mut Vec<u64>) {
        let (Some(ranking), Some(reverse)) = (self.puzzle.ranking(), self.puzzle.reverse()) else {
            return;
        };
        for &rank in ranks {
            let mut follows = false;
            reverse.predecessors(&ranking.unrank(rank), |before| {
                if !follows {
                    let rank = ranking.rank(&before);
                    follows = rank < self.size && seen.contains(rank);
                }
            });
            if follows {
                found.push(rank);
            }
        }
    }
}
