//! What a symmetry permutes, and what that does to a packed state.

use crate::rules::layout::{Field, Layout};

/// A cell by its index, or after the cells a value that serves only as a name.
pub type Point = u32;

/// The image of each point.
pub type Permutation = Vec<Point>;

/// The finaliser of SplitMix64.
#[inline]
pub fn mix(hash: u64) -> u64 {
    let hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^ hash >> 31
}

#[derive(Clone)]
pub struct Points {
    pub fields: Vec<Field>,
    /// For each cell, the point of each stored value. A cell of numbers has none.
    pub of_stored: Vec<Vec<Option<Point>>>,
    /// For each point that is a value: the first cell that can hold it, and the value.
    values: Vec<(usize, i64)>,
}

impl Points {
    pub fn new(layout: &Layout) -> Self {
        let of_stored = vec![Vec::new(); layout.fields.len()];
        Self { fields: layout.fields.clone(), of_stored, values: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.fields.len() + self.values.len()
    }

    pub fn add(&mut self, cell: usize, value: i64) -> Point {
        self.values.push((cell, value));
        self.len() as Point - 1
    }

    /// Notes that `cell` can hold `value`.
    pub fn allow(&mut self, cell: usize, value: Point) {
        let stored = self.stored(cell, value) as usize;
        self.of_stored[cell].resize(self.fields[cell].span as usize + 1, None);
        self.of_stored[cell][stored] = Some(value);
    }

    pub fn is_cell(&self, point: Point) -> bool {
        (point as usize) < self.fields.len()
    }

    /// The cell that `point` is, or the first that can hold it.
    pub fn cell_of(&self, point: Point) -> usize {
        let value = (point as usize).checked_sub(self.fields.len());
        value.map_or(point as usize, |index| self.values[index].0)
    }

    /// How `cell` stores `value`.
    #[inline]
    pub fn stored(&self, cell: usize, value: Point) -> u64 {
        self.values[value as usize - self.fields.len()].1.abs_diff(self.fields[cell].low)
    }

    pub fn identity(&self) -> Permutation {
        (0..self.len() as Point).collect()
    }

    /// Whether `images` is one-to-one, and maps cells to cells.
    pub fn is_permutation(&self, images: &[Point]) -> bool {
        let mut sorted = images.to_vec();
        sorted.sort_unstable();
        sorted == self.identity() && images[..self.fields.len()].iter().all(|&it| self.is_cell(it))
    }
}

/// A permutation of the points, ready to be applied to packed states.
pub struct Rearrangement(Vec<Transfer>);

struct Transfer {
    from: Field,
    to: Field,
    /// What each stored value becomes, unless all stay as they are.
    renamed: Option<Box<[u64]>>,
}

impl Rearrangement {
    pub fn new(points: &Points, permutation: &Permutation) -> Self {
        let mut transfers = Vec::new();
        for (cell, values) in points.of_stored.iter().enumerate() {
            let target = permutation[cell] as usize;
            let rename = |value: Point| points.stored(target, permutation[value as usize]);
            let renamed = (0..).zip(values).map(|(stored, value)| value.map_or(stored, rename));
            let renamed = Some(renamed.collect::<Box<[u64]>>())
                .filter(|renamed| (0..).zip(renamed).any(|(old, &new)| old != new));
            if target != cell || renamed.is_some() {
                let (from, to) = (points.fields[cell], points.fields[target]);
                transfers.push(Transfer { from, to, renamed });
            }
        }
        Self(transfers)
    }

    pub fn renames_values(&self) -> bool {
        self.0.iter().any(|transfer| transfer.renamed.is_some())
    }

    pub fn apply(&self, state: &[u64], image: &mut [u64]) {
        image.copy_from_slice(state);
        for Transfer { from, to, renamed } in &self.0 {
            let stored = from.stored(state);
            to.store(image, renamed.as_ref().map_or(stored, |renamed| renamed[stored as usize]));
        }
    }
}
