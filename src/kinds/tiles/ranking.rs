//! Ranks the boards that are reachable from the start, which by parity are half of all boards.

use super::grid::{Grid, TABLE_LEN};
use super::{Board, Tiles};
use crate::Ranking;
use crate::kinds::permutation::{LehmerCode, Packed};

/// A rank combines the blank's cell with the Lehmer code of the tiles' order. Parity determines the
/// order of the first two tiles, so the code's lowest bit is dropped.
pub(super) struct BoardRanking<'a, W> {
    tiles: &'a Tiles<W>,
    lehmer: LehmerCode,
    /// The number of reachable orders of the tiles for each cell of the blank.
    orders: u64,
    /// A 1 in the nibble of each tile.
    ones: u64,
    /// By the blank's cell: whether the Lehmer digits of reachable orders have an odd sum.
    is_odd: [bool; TABLE_LEN],
}

impl<'a, W: Packed> BoardRanking<'a, W> {
    pub fn new(tiles: &'a Tiles<W>) -> Option<Self> {
        let (grid @ Grid { columns, .. }, start) = (tiles.grid, tiles.start);
        if W::ITEM_BITS != 4 || grid.shorter_side() < 2 {
            return None;
        }
        let lehmer = LehmerCode::new(grid.cells() - 1);
        let ones = u64::pack((1..grid.cells()).map(|_| 1));
        let orders = lehmer.size() / 2;
        let mut ranks = Self { tiles, lehmer, orders, ones, is_odd: [false; TABLE_LEN] };
        let (_, at_start) = lehmer.unrank(lehmer.rank(ranks.order(&start)));
        // A vertical move takes a tile past `columns - 1` others.
        let flips =
            |cell: usize| (cell / columns + start.blank() / columns) * (columns - 1) % 2 == 1;
        ranks.is_odd = std::array::from_fn(|cell| at_start != flips(cell));
        Some(ranks)
    }

    /// The tiles in reading order without the blank, as a permutation of `0..cells - 1`.
    #[inline(always)]
    fn order(&self, board: &Board<W>) -> u64 {
        let (tiles, before_blank) = (board.tiles().low_bits(), (1 << (4 * board.blank())) - 1);
        (tiles & before_blank | tiles >> 4 & !before_blank) - self.ones
    }
}

impl<W: Packed> Ranking<Board<W>> for BoardRanking<'_, W> {
    fn size(&self) -> u64 {
        self.orders * self.tiles.grid.cells() as u64
    }

    #[inline(always)]
    fn rank(&self, board: &Board<W>) -> u64 {
        board.blank() as u64 * self.orders + self.lehmer.rank(self.order(board)) / 2
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Board<W> {
        let blank = (rank / self.orders) as usize;
        let (order, is_odd) = self.lehmer.unrank(rank % self.orders * 2);
        let swap = (order ^ order >> 4) & 0xf;
        let must_swap = is_odd != self.is_odd[blank % TABLE_LEN];
        let order = (order ^ (swap * 0x11 * u64::from(must_swap))) + self.ones;
        let before_blank = (1 << (4 * blank)) - 1;
        let tiles = order & before_blank | (order & !before_blank) << 4;
        self.tiles.board(W::widen(tiles as i64), blank)
    }
}
