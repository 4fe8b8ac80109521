//! The geometry of a board. Cells are numbered row by row.

pub(super) const MAX_CELLS: usize = 25;
/// The length of tables indexed by tile or by cell, so that a five-bit index needs no bounds check.
pub(super) const TABLE_LEN: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Grid {
    pub rows: usize,
    pub columns: usize,
}

impl Grid {
    #[inline]
    pub fn cells(self) -> usize {
        self.rows * self.columns
    }

    pub fn row_and_column(self, cell: usize) -> (usize, usize) {
        (cell / self.columns, cell % self.columns)
    }

    pub fn shorter_side(self) -> usize {
        self.rows.min(self.columns)
    }

    pub fn distance(self, one: usize, other: usize) -> usize {
        let (one, other) = (self.row_and_column(one), self.row_and_column(other));
        one.0.abs_diff(other.0) + one.1.abs_diff(other.1)
    }

    /// The cells above, left of, right of and below `cell`, as far as they exist.
    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        (0..self.cells()).filter(move |&other| self.distance(cell, other) == 1)
    }
}
