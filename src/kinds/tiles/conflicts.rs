//! Linear conflicts: tiles that are in their own row or column, but in the wrong order.
//!
//! The tiles of a line (a row or a column) that can stay in it form a longest increasing
//! subsequence. Each of the others has to step out and back, two moves that the Manhattan distance
//! does not count. Patience sorting counts those others: they are the tiles that get covered on a
//! pile.
//!
//! All lines are sorted at once with word-level parallelism (SWAR). Each line has a lane of one
//! `u64`, with a bit for each tile that tops a pile. The cells are visited by anti-diagonal, since
//! the anti-diagonals cross each line at most once, and in order.

use super::grid::{Grid, TABLE_LEN};
use crate::kinds::permutation::Packed;

pub(super) struct LinearConflicts {
    /// Indexed by cell and tile: for the cell's row and its column, if the tile's home is in that
    /// line, the bit of the line's lane that stands for the home.
    lane_bits: Vec<[u64; TABLE_LEN]>,
    /// The cells by anti-diagonal.
    diagonals: Vec<Vec<usize>>,
    /// A guard bit above each lane, which keeps a subtraction from borrowing from the next lane.
    guards: u64,
}

impl LinearConflicts {
    /// `home` gives each tile's cell in the goal.
    pub fn new(grid: Grid, home: &[usize]) -> Self {
        let Grid { rows, columns } = grid;
        let mut lane_bits = vec![[0; TABLE_LEN]; grid.cells()];
        let (mut guards, mut lane) = (0, 0);
        let in_rows = (0..rows).map(|row| (0..columns).map(|i| row * columns + i).collect());
        let in_columns =
            (0..columns).map(|column| (0..rows).map(|i| i * columns + column).collect());
        for line in in_rows.chain(in_columns).filter(|line: &Vec<usize>| line.len() > 1) {
            for (tile, home) in home.iter().enumerate().skip(1) {
                if let Some(position) = line.iter().position(|cell| cell == home) {
                    line.iter().for_each(|&cell| lane_bits[cell][tile] |= 1 << (lane + position));
                }
            }
            guards |= 1 << (lane + line.len());
            lane += line.len() + 1;
        }
        let diagonal = |d| (0..grid.cells()).filter(|&cell| grid.distance(0, cell) == d).collect();
        Self { lane_bits, diagonals: (0..rows + columns - 1).map(diagonal).collect(), guards }
    }

    /// The moves that conflicts add to the Manhattan distance.
    #[inline]
    pub fn extra_moves(&self, board: impl Packed) -> u64 {
        let (mut piles, mut covered) = (0, 0);
        for diagonal in &self.diagonals {
            let incoming =
                diagonal.iter().fold(0, |all, &cell| all | self.lane_bits[cell][board.item(cell)]);
            let larger = piles & (self.guards - incoming);
            let least_larger = larger & (self.guards - larger);
            piles ^= least_larger | incoming;
            covered |= least_larger;
        }
        2 * u64::from(covered.count_ones())
    }
}
