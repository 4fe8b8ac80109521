//! The abstract puzzle behind one pattern database.
//!
//! Only the pattern's tiles are distinguished, and only their moves are counted, which makes the
//! databases of disjoint patterns additive. Moving any other tile is free, so an abstract state
//! does not record the blank's cell, only its region: the connected set of cells without a pattern
//! tile that it lies in.

use std::sync::OnceLock;

use super::grid::{Grid, TABLE_LEN};
use crate::{Abstraction, Ranking, Reverse};

pub(super) const MAX_PATTERN_TILES: usize = 6;
/// On boards of up to this many cells, regions are looked up in a table instead of flood filled.
const MAX_CELLS_TABULATED: usize = 16;

pub(super) struct Pattern {
    grid: Grid,
    /// The goal cell of each tile in the pattern.
    homes: Vec<usize>,
    blank_home: usize,
    /// The set of cells beside each cell.
    neighbours: [u32; TABLE_LEN],
    /// What a tile's cell is multiplied by in the index.
    weights: [u32; MAX_PATTERN_TILES],
    all_cells: u32,
    not_first_column: u32,
    not_last_column: u32,
    /// Indexed by a set of free cells and then by one of those cells: the lowest cell of its
    /// region.
    regions: OnceLock<Vec<[u8; MAX_CELLS_TABULATED]>>,
}

#[derive(Clone, Copy)]
pub(super) struct AbstractState {
    /// The tiles' cells, as the digits of a number whose base is the size of the board.
    index: u32,
    /// The blank's region, represented by its lowest cell.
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
            neighbours: std::array::from_fn(|cell| {
                grid.neighbours(cell).map(|cell| 1 << cell).sum()
            }),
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
    fn cells(&self, index: u32) -> ([usize; MAX_PATTERN_TILES], u32) {
        // Passing the 15-puzzle's base as a constant lets the compiler turn the divisions into
        // shifts.
        match self.grid.cells() as u32 {
            16 => self.digits(index, 16),
            base => self.digits(index, base),
        }
    }

    #[inline(always)]
    fn digits(&self, mut index: u32, base: u32) -> ([usize; MAX_PATTERN_TILES], u32) {
        let (mut cells, mut free) = ([0; MAX_PATTERN_TILES], self.all_cells);
        for cell in &mut cells[..self.homes.len()] {
            *cell = (index % base) as usize;
            index /= base;
            free &= !(1 << *cell);
        }
        (cells, free)
    }

    fn tabulate_regions(&self) -> Vec<[u8; MAX_CELLS_TABULATED]> {
        let sets = if self.grid.cells() <= MAX_CELLS_TABULATED { self.all_cells + 1 } else { 0 };
        let regions = |free: u32| {
            let occurs = (self.all_cells ^ free).count_ones() as usize == self.homes.len();
            let first =
                |cell| if occurs { self.flood_fill(cell, free).trailing_zeros() } else { 0 };
            std::array::from_fn(|cell| first(cell) as u8)
        };
        (0..sets).map(regions).collect()
    }

    /// The cells of `free` that are connected to `seed`.
    #[inline(always)]
    fn flood_fill(&self, seed: usize, free: u32) -> u32 {
        let columns = self.grid.columns;
        let grow = |region: u32| {
            let sideways = region << 1 & self.not_first_column | region >> 1 & self.not_last_column;
            (region | sideways | region << columns | region >> columns) & free
        };
        let mut region = 1 << seed;
        loop {
            // Grows four steps between tests, since the exit branch is hard to predict.
            let before = grow(grow(grow(region)));
            region = grow(before);
            if region == before {
                return region;
            }
        }
    }
}

impl Reverse<AbstractState> for Pattern {
    fn goals(&self) -> impl IntoIterator<Item = AbstractState> {
        let index = self.homes.iter().zip(self.weights).map(|(&cell, w)| cell as u32 * w).sum();
        [AbstractState {
            index,
            region: self.flood_fill(self.blank_home, self.cells(index).1).trailing_zeros(),
        }]
    }

    #[inline(always)]
    fn predecessors(&self, state: &AbstractState, mut emit: impl FnMut(AbstractState)) {
        let regions = self.regions.get_or_init(|| self.tabulate_regions());
        let (cells, free) = self.cells(state.index);
        let reachable = self.flood_fill(state.region as usize, free);
        for (&from, weight) in cells.iter().zip(self.weights).take(self.homes.len()) {
            let without = state.index - from as u32 * weight;
            let mut targets = self.neighbours[from % TABLE_LEN] & reachable;
            while targets != 0 {
                let to = targets.trailing_zeros();
                targets &= targets - 1;
                let free = free ^ (1 << from) ^ (1 << to);
                let region = match regions.get(free as usize) {
                    Some(regions) => regions[from % MAX_CELLS_TABULATED].into(),
                    None => self.flood_fill(from, free).trailing_zeros(),
                };
                emit(AbstractState { index: without + to * weight, region });
            }
        }
    }
}

/// The ranking is sparse: ranks that would put two tiles in one cell are never reached.
impl Ranking<AbstractState> for Pattern {
    #[inline]
    fn size(&self) -> u64 {
        (self.grid.cells() as u64).pow(self.homes.len() as u32 + 1)
    }

    #[inline(always)]
    fn rank(&self, state: &AbstractState) -> u64 {
        u64::from(state.index * self.grid.cells() as u32 + state.region)
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> AbstractState {
        let (rank, cells) = (rank as u32, self.grid.cells() as u32);
        AbstractState { index: rank / cells, region: rank % cells }
    }
}

impl Abstraction for Pattern {
    type State = AbstractState;

    fn name(&self) -> String {
        let Grid { rows, columns } = self.grid;
        format!("tiles, layout 1: {rows}x{columns} {:?} {}", self.homes, self.blank_home)
    }

    /// All the blank's regions share one entry, so the table is indexed by the tiles' cells alone.
    #[inline]
    fn ranks_per_entry(&self) -> u64 {
        self.grid.cells() as u64
    }
}
