//! Estimates of the moves left. Each is admissible and consistent.

use std::collections::VecDeque;

use super::Hanoi;
use super::towers::{PackedTowers, Towers};
use crate::{Cost, Puzzle, Ranking};

/// A table of this length takes a few milliseconds to fill.
const MAX_TABLE_LEN: u64 = 1 << 16;

/// A pattern database: the exact distance to the goal from each state of a puzzle with fewer disks,
/// indexed by rank and filled by breadth-first search from the goal.
pub(super) struct DistanceTable {
    disks: usize,
    by_rank: Vec<u8>,
}

impl DistanceTable {
    fn new(most_disks: usize, pegs: usize) -> Self {
        let disks = most_disks.min(MAX_TABLE_LEN.ilog(pegs as u64) as usize);
        let small = Hanoi::<u64>::new(disks, pegs);
        let mut by_rank = vec![u8::MAX; small.size() as usize];
        by_rank[small.rank(&small.goal()) as usize] = 0;
        let mut queue = VecDeque::from([(small.goal(), 0)]);
        while let Some((state, distance)) = queue.pop_front() {
            small.moves(&state, |_, next| {
                let known = &mut by_rank[small.rank(&next) as usize];
                if *known == u8::MAX {
                    *known = distance + 1;
                    queue.push_back((next, *known));
                }
            });
        }
        Self { disks, by_rank }
    }
}

impl<S: PackedTowers> Hanoi<S> {
    pub(super) fn estimate(&self, towers: Towers) -> Cost {
        if self.pegs == 3 {
            self.distance_on_three_pegs(towers)
        } else {
            self.sum_over_groups(towers).max(self.sum_over_disks(towers))
        }
    }

    /// The exact distance, from the largest disk down. If disk `d` is off its target peg, the
    /// smaller disks must first gather on the third peg, which becomes their target. Moving `d` and
    /// then their whole tower takes 2^d moves.
    fn distance_on_three_pegs(&self, Towers([ones, twos, _]): Towers) -> Cost {
        let (mut target, mut distance) = (2, 0);
        for disk in (0..self.disks).rev() {
            let peg = (ones >> disk & 1) + 2 * (twos >> disk & 1);
            if peg != target {
                distance += 1 << disk;
                target = 3 - peg - target;
            }
        }
        distance
    }

    /// Additive pattern databases: splits the disks into groups, from the largest, and sums the
    /// distance of each group taken alone.
    fn sum_over_groups(&self, towers: Towers) -> Cost {
        let table = self.distances.get_or_init(|| DistanceTable::new(self.disks, self.pegs));
        let distances = (1..=self.disks).rev().step_by(table.disks).map(|end| {
            let disks = end.min(table.disks);
            let group = Towers(towers.0.map(|plane| plane >> (end - disks) & ((1 << disks) - 1)));
            // The last group may be smaller than the table. It is padded with larger disks that are
            // already on the last peg, which add no moves.
            let padding = table.by_rank.len() - self.pegs.pow(disks as u32);
            Cost::from(table.by_rank[padding + self.rank_tables.rank(group, disks) as usize])
        });
        distances.sum()
    }

    /// A disk that is not yet in its final place moves twice, unless it lies at the bottom of a
    /// peg other than the last.
    fn sum_over_disks(&self, towers: Towers) -> Cost {
        let last = self.pegs - 1;
        let unsettled = 64 - (self.all_disks() & !towers.on(last)).leading_zeros();
        let bottoms = (0..last).filter(|&peg| self.disks_on(towers, peg) != 0).count();
        2 * Cost::from(unsettled) - bottoms as Cost
    }
}
