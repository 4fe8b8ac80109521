//! Numbers the half of all boards that can be reached from the start.

use super::grid::{Grid, TABLE};
use super::{Board, Tiles};
use crate::Ranking;
use crate::kinds::permutation::{Numbering, Packed};

/// A board's number is its blank's cell, then the order of its tiles. The order of the first two
/// follows from parity, so it is left out.
pub(super) struct Ranks<'a, W> {
    tiles: &'a Tiles<W>,
    numbering: Numbering,
    orders: u64,
    /// A 1 in the nibble of each tile.
    ones: u64,
    /// By the blank's cell: whether the Lehmer digits of reachable orders have an odd sum.
    is_odd: [bool; TABLE],
}

impl<'a, W: Packed> Ranks<'a, W> {
    pub fn new(tiles: &'a Tiles<W>) -> Option<Self> {
        let (grid @ Grid { columns, .. }, start) = (tiles.grid, tiles.start);
        if W::ITEM_BITS != 4 || grid.thickness() < 2 {
            return None;
        }
        let numbering = Numbering::new(grid.cells() - 1);
        let ones = u64::pack((1..grid.cells()).map(|_| 1));
        let orders = numbering.size() / 2;
        let mut ranks = Self { tiles, numbering, orders, ones, is_odd: [false; TABLE] };
        let (_, at_start) = numbering.unrank(numbering.rank(ranks.order(&start)));
        // A vertical move takes a tile past `columns - 1` others.
        let flips =
            |cell: usize| (cell / columns + start.blank() / columns) * (columns - 1) % 2 == 1;
        ranks.is_odd = std::array::from_fn(|cell| at_start != flips(cell));
        Some(ranks)
    }

    /// The tiles without the blank, counted from 0.
    #[inline(always)]
    fn order(&self, board: &Board<W>) -> u64 {
        let (tiles, before_blank) = (board.tiles().low_bits(), (1 << (4 * board.blank())) - 1);
        (tiles & before_blank | tiles >> 4 & !before_blank) - self.ones
    }
}

impl<W: Packed> Ranking<Board<W>> for Ranks<'_, W> {
    fn size(&self) -> u64 {
        self.orders * self.tiles.grid.cells() as u64
    }

    #[inline(always)]
    fn rank(&self, board: &Board<W>) -> u64 {
        board.blank() as u64 * self.orders + self.numbering.rank(self.order(board)) / 2
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Board<W> {
        let blank = (rank / self.orders) as usize;
        let (order, is_odd) = self.numbering.unrank(rank % self.orders * 2);
        let swap = (order ^ order >> 4) & 0xf;
        let must_swap = is_odd != self.is_odd[blank % TABLE];
        let order = (order ^ (swap * 0x11 * u64::from(must_swap))) + self.ones;
        let before_blank = (1 << (4 * blank)) - 1;
        let tiles = order & before_blank | (order & !before_blank) << 4;
        self.tiles.board(W::widen(tiles as i64), blank)
    }
}
