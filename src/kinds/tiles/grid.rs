//! The geometry of a board. Cells are numbered row by row.

pub(super) const MOST_CELLS: usize = 25;
/// Tables by tile or by cell have this length, so that an index of five bits needs no check.
pub(super) const TABLE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Grid {
    pub rows: usize,
    pub columns: usize,
}

/// The cells beside one cell: above, left, right and below, as far as they exist.
#[derive(Clone, Copy, Default)]
pub(super) struct Neighbours {
    cells: [u8; 4],
    count: u32,
}

impl Neighbours {
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().take(self.count as usize).map(|&cell| usize::from(cell) % TABLE)
    }
}

impl Grid {
    pub fn cells(self) -> usize {
        self.rows * self.columns
    }

    pub fn row_and_column(self, cell: usize) -> (usize, usize) {
        (cell / self.columns, cell % self.columns)
    }

    /// The shorter side.
    pub fn thickness(self) -> usize {
        self.rows.min(self.columns)
    }

    pub fn distance(self, one: usize, other: usize) -> usize {
        let (one, other) = (self.row_and_column(one), self.row_and_column(other));
        one.0.abs_diff(other.0) + one.1.abs_diff(other.1)
    }

    pub fn neighbours(self) -> [Neighbours; TABLE] {
        std::array::from_fn(|cell| {
            let mut found = Neighbours::default();
            for other in (0..self.cells()).filter(|&other| self.distance(cell, other) == 1) {
                found.cells[found.count as usize] = other as u8;
                found.count += 1;
            }
            found
        })
    }
}
