//! The abstract puzzle behind one pattern database.
//!
//! Only the pattern's tiles are told apart, and only their moves count, which is what lets the
//! databases of disjoint patterns be added. The other tiles move for free, so the blank is not in
//! one cell but anywhere in the region that the pattern's tiles enclose it in.

use std::sync::OnceLock;

use super::grid::{Grid, TABLE};
use crate::{Abstraction, Ranking, Reverse};

pub(super) const MAX_TILES: usize = 6;
/// Up to this many cells, the region of every cell among any free cells is tabulated.
const SMALL_BOARD: usize = 16;

pub(super) struct Pattern {
    grid: Grid,
    /// The goal cell of each tile in the pattern.
    homes: Vec<usize>,
    blank_home: usize,
    /// The set of cells beside each cell.
    beside: [u32; TABLE],
    /// What a tile's cell is multiplied by in the index.
    weights: [u32; MAX_TILES],
    all_cells: u32,
    not_first_column: u32,
    not_last_column: u32,
    /// By the set of free cells and one of them: the first cell of its region.
    regions: OnceLock<Vec<[u8; SMALL_BOARD]>>,
}

#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// The tiles' cells, as the digits of a number whose base is the size of the board.
    index: u32,
    /// The first of the cells that the blank can reach.
    region: u32,
}

impl Pattern {
    pub fn new(grid: Grid, homes: &[usize], blank_home: usize) -> Self {
        let cells_but_column = |column: usize| {
            (0..grid.cells())
                .filter(|cell| cell % grid.columns != column)
                .map(|cell| 1 << cell)
                .sum()
        };
        Self {
            grid,
            homes: homes.to_vec(),
            blank_home,
            beside: std::array::from_fn(|cell| grid.neighbours(cell).map(|cell| 1 << cell).sum()),
            weights: std::array::from_fn(|tile| (grid.cells() as u32).pow(tile as u32)),
            all_cells: (1 << grid.cells()) - 1,
            not_first_column: cells_but_column(0),
            not_last_column: cells_but_column(grid.columns - 1),
            regions: OnceLock::new(),
        }
    }

    pub fn weight(&self, tile: usize) -> u32 {
        self.weights[tile]
    }

    /// The cell of each tile, and the set of cells without one.
    #[inline(always)]
    fn cells(&self, index: u32) -> ([usize; MAX_TILES], u32) {
        // As a constant, the 15-puzzle's base turns the divisions into shifts.
        match self.grid.cells() as u32 {
            16 => self.digits(index, 16),
            base => self.digits(index, base),
        }
    }

    #[inline(always)]
    fn digits(&self, mut index: u32, base: u32) -> ([usize; MAX_TILES], u32) {
        let (mut cells, mut free) = ([0; MAX_TILES], self.all_cells);
        for cell in &mut cells[..self.homes.len()] {
            *cell = (index % base) as usize;
            index /= base;
            free &= !(1 << *cell);
        }
        (cells, free)
    }

    fn tabulate_regions(&self) -> Vec<[u8; SMALL_BOARD]> {
        let sets = if self.grid.cells() <= SMALL_BOARD { self.all_cells + 1 } else { 0 };
        let regions = |free: u32| {
            let occurs = (self.all_cells ^ free).count_ones() as usize == self.homes.len();
            let first = |cell| if occurs { self.flood(cell, free).trailing_zeros() } else { 0 };
            std::array::from_fn(|cell| first(cell) as u8)
        };
        (0..sets).map(regions).collect()
    }

    /// The cells of `free` that are connected to `seed`.
    #[inline(always)]
    fn flood(&self, seed: usize, free: u32) -> u32 {
        let columns = self.grid.columns;
        let grow = |region: u32| {
            let sideways = region << 1 & self.not_first_column | region >> 1 & self.not_last_column;
            (region | sideways | region << columns | region >> columns) & free
        };
        let mut region = 1 << seed;
        loop {
            // Several steps at a time, since the test is hard to predict.
            let before = grow(grow(grow(region)));
            region = grow(before);
            if region == before {
                return region;
            }
        }
    }
}

impl Reverse<Placement> for Pattern {
    fn goals(&self) -> impl IntoIterator<Item = Placement> {
        let index = self.homes.iter().zip(self.weights).map(|(&cell, w)| cell as u32 * w).sum();
        [Placement {
            index,
            region: self.flood(self.blank_home, self.cells(index).1).trailing_zeros(),
        }]
    }

    #[inline(always)]
    fn predecessors(&self, placement: &Placement, mut emit: impl FnMut(Placement)) {
        let regions = self.regions.get_or_init(|| self.tabulate_regions());
        let (cells, free) = self.cells(placement.index);
        let reachable = self.flood(placement.region as usize, free);
        for (&from, weight) in cells.iter().zip(self.weights).take(self.homes.len()) {
            let without = placement.index - from as u32 * weight;
            let mut targets = self.beside[from % TABLE] & reachable;
            while targets != 0 {
                let to = targets.trailing_zeros();
                targets &= targets - 1;
                let free = free ^ (1 << from) ^ (1 << to);
                let region = match regions.get(free as usize) {
                    Some(regions) => regions[from % SMALL_BOARD].into(),
                    None => self.flood(from, free).trailing_zeros(),
                };
                emit(Placement { index: without + to * weight, region });
            }
        }
    }
}

/// Numbers that put two tiles in a cell are never reached.
impl Ranking<Placement> for Pattern {
    #[inline]
    fn size(&self) -> u64 {
        (self.grid.cells() as u64).pow(self.homes.len() as u32 + 1)
    }

    #[inline(always)]
    fn rank(&self, placement: &Placement) -> u64 {
        u64::from(placement.index * self.grid.cells() as u32 + placement.region)
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Placement {
        let (rank, cells) = (rank as u32, self.grid.cells() as u32);
        Placement { index: rank / cells, region: rank % cells }
    }
}

impl Abstraction for Pattern {
    type State = Placement;

    fn name(&self) -> String {
        let Grid { rows, columns } = self.grid;
        format!("tiles, layout 1: {rows}x{columns} {:?} {}", self.homes, self.blank_home)
    }

    /// Leaves the blank's region out of the table.
    #[inline]
    fn ranks_per_entry(&self) -> u64 {
        self.grid.cells() as u64
    }
}
