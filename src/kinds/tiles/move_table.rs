//! The precomputed moves for each cell of the blank.

use super::Board;
use super::grid::{Grid, TABLE_LEN};
use crate::kinds::permutation::Packed;

/// One neighbour sliding into the blank.
#[derive(Clone, Copy)]
struct Slide<W> {
    /// A 1 in the fields of both cells. XOR with this times the tile's number clears the tile from
    /// one cell and writes it to the other.
    both_cells: W,
    from: u16,
    shift: u8,
    /// By tile: how its distance from home changes.
    change: [i8; TABLE_LEN],
}

/// Indexed by the cell of the blank: the number of its slides, and the slides.
pub(super) struct MoveTable<W>(Box<[(usize, [Slide<W>; 4]); TABLE_LEN]>);

impl<W: Packed> MoveTable<W> {
    /// `distances` is by tile and cell.
    pub fn new(grid: Grid, distances: &[[u8; TABLE_LEN]; TABLE_LEN]) -> Self {
        let unused = Slide { both_cells: W::zero(), from: 0, shift: 0, change: [0; TABLE_LEN] };
        let mut table = Box::new([(0, [unused; 4]); TABLE_LEN]);
        for (to, (count, slides)) in table.iter_mut().enumerate().take(grid.cells()) {
            for from in grid.neighbours(to) {
                slides[*count] = Slide {
                    both_cells: W::single(from, 1) | W::single(to, 1),
                    from: from as u16,
                    shift: (from * W::ITEM_BITS) as u8,
                    change: distances.map(|distance| distance[to] as i8 - distance[from] as i8),
                };
                *count += 1;
            }
        }
        Self(table)
    }

    #[inline(always)]
    pub fn for_each_successor(&self, board: &Board<W>, mut emit: impl FnMut(Board<W>)) {
        let Board { tiles, distance, .. } = *board;
        let (count, slides) = &self.0[board.blank()];
        for (index, slide) in slides.iter().enumerate() {
            if index == *count {
                break;
            }
            let tile = (tiles >> usize::from(slide.shift)).item(0);
            emit(Board {
                tiles: tiles ^ (slide.both_cells * W::widen(tile as i64)),
                blank: slide.from,
                distance: distance.wrapping_add_signed(slide.change[tile].into()),
            });
        }
    }
}
