//! Linear conflicts: tiles that are in their own row or column, but in the wrong order.
//!
//! The tiles of a line that can stay in it form a longest increasing subsequence. Each of the
//! others has to step out and back, two moves that the Manhattan distance does not count.
//! Patience sorting finds those others. It runs here for every line at once, each in its own lane
//! of one word, along the anti-diagonals, which cross each line at most once and in order.

use super::grid::{Grid, TABLE};
use crate::kinds::permutation::Packed;

pub(super) struct Conflicts {
    /// By cell and tile: the tile's place in the cell's row and column, if it belongs to them.
    places: Vec<[u64; TABLE]>,
    /// The cells by anti-diagonal.
    diagonals: Vec<Vec<usize>>,
    /// The bit above each lane, which stops a borrow.
    guards: u64,
}

impl Conflicts {
    /// `home` gives each tile's cell in the goal.
    pub fn new(grid: Grid, home: &[usize]) -> Self {
        let Grid { rows, columns } = grid;
        let mut places = vec![[0; TABLE]; grid.cells()];
        let (mut guards, mut lane) = (0, 0);
        let in_rows = (0..rows).map(|row| (0..columns).map(|i| row * columns + i).collect());
        let in_columns =
            (0..columns).map(|column| (0..rows).map(|i| i * columns + column).collect());
        for line in in_rows.chain(in_columns).filter(|line: &Vec<usize>| line.len() > 1) {
            for (tile, home) in home.iter().enumerate().skip(1) {
                if let Some(place) = line.iter().position(|cell| cell == home) {
                    line.iter().for_each(|&cell| places[cell][tile] |= 1 << (lane + place));
                }
            }
            guards |= 1 << (lane + line.len());
            lane += line.len() + 1;
        }
        let diagonal = |d| (0..grid.cells()).filter(|&cell| grid.distance(0, cell) == d).collect();
        Self { places, diagonals: (0..rows + columns - 1).map(diagonal).collect(), guards }
    }

    /// The moves that conflicts add to the Manhattan distance.
    #[inline]
    pub fn extra_moves(&self, board: impl Packed) -> u64 {
        let (mut piles, mut evicted) = (0, 0);
        for diagonal in &self.diagonals {
            let dealt =
                diagonal.iter().fold(0, |all, &cell| all | self.places[cell][board.item(cell)]);
            let larger = piles & (self.guards - dealt);
            let least_larger = larger & (self.guards - larger);
            piles ^= least_larger | dealt;
            evicted |= least_larger;
        }
        2 * u64::from(evicted.count_ones())
    }
}
