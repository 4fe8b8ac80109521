//! Frame and Stewart's solution: set the top of the tower aside, move the rest with one peg fewer,
//! and put the top back. It is proved shortest for three pegs and for four (Bousch, 2014).

use super::towers::{PackedTowers, Towers};
use super::{Hanoi, Move};
use crate::Direct;

/// The most pegs for which the solution is proved to be optimal.
const MAX_PEGS_PROVED: usize = 4;

/// A tower to move: `count` disks, of which `smallest` is the top one, from `pegs[0]` to `pegs[1]`,
/// using only the first `usable` of `pegs`. A stack of these replaces the recursion, so that the
/// steps can be produced lazily.
#[derive(Clone, Copy)]
struct Subproblem {
    smallest: usize,
    count: usize,
    pegs: [usize; MAX_PEGS_PROVED],
    usable: usize,
}

/// For each height of a tower: the fewest moves on four pegs, and how many disks that solution sets
/// aside. This is the Frame-Stewart recurrence, by dynamic programming.
fn best_splits(disks: usize) -> Vec<(u64, usize)> {
    let mut best = vec![(0, 0)];
    for height in 1..=disks {
        let moves = |top: usize| 2 * best[top].0 + ((1 << (height - top)) - 1);
        best.extend((0..height).map(|top| (moves(top), top)).min());
    }
    best
}

impl<S: PackedTowers> Hanoi<S> {
    pub(super) fn frame_stewart(&self) -> Option<Direct<'_, S, Move>> {
        let splits = (self.pegs <= MAX_PEGS_PROVED).then(|| best_splits(self.disks))?;
        let length = if self.pegs == 3 { self.all_disks() } else { splits[self.disks].0 };
        let pegs = [0, self.pegs - 1, 1, 2];
        let mut pending =
            vec![Subproblem { smallest: 0, count: self.disks, pegs, usable: self.pegs }];
        let mut towers = Towers::default();
        let steps = std::iter::from_fn(move || {
            loop {
                let subproblem = pending.pop()?;
                let Subproblem { smallest, count, pegs: [from, to, aside, spare], usable } =
                    subproblem;
                if count == 1 {
                    towers = towers.moved(1 << smallest, from, to);
                    return Some((Move { from: from as u8, to: to as u8 }, S::pack(towers)));
                }
                let top = if usable == 3 { count - 1 } else { splits[count].1 };
                let rest = Subproblem {
                    smallest: smallest + top,
                    count: count - top,
                    pegs: [from, to, spare, aside],
                    usable: usable - 1,
                };
                let top_to = |pegs| Subproblem { count: top, pegs, ..subproblem };
                let parts =
                    [top_to([from, aside, to, spare]), rest, top_to([aside, to, from, spare])];
                pending.extend(parts.into_iter().rev().filter(|part| part.count > 0));
            }
        });
        Some(Direct::new(S::pack(Towers::default()), length, length, steps))
    }
}
