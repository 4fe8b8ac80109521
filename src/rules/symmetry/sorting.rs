//! The canonical order of a family that only moves cells: its rows, sorted as integers.

use super::group::Family;
use super::points::Points;

/// Up to this many rows are sorted on the stack.
const FEW_ROWS: usize = 24;

/// Neighbouring bits of a state, and their place in the key of their row.
struct Segment {
    row: usize,
    word: usize,
    shift: u32,
    mask: u64,
    key_shift: u32,
}

pub struct RowSorter {
    rows: usize,
    segments: Vec<Segment>,
}

impl RowSorter {
    /// `None` unless the family only moves cells, and a row fits a key.
    pub fn new(points: &Points, family: &Family) -> Option<Self> {
        let mut segments: Vec<Segment> = Vec::new();
        for (row, members) in family.rows.iter().enumerate() {
            let mut key_shift = 0;
            for &cell in members.iter().filter(|&&point| points.is_cell(point)) {
                let field = points.fields[cell as usize];
                let (word, shift, mask) = (field.word.into(), field.shift.into(), field.mask);
                match segments.last_mut() {
                    Some(last)
                        if (last.row, last.word) == (row, word)
                            && last.shift + last.mask.count_ones() == shift =>
                    {
                        last.mask |= mask << last.mask.count_ones();
                    }
                    _ => segments.push(Segment { row, word, shift, mask, key_shift }),
                }
                key_shift += mask.count_ones();
            }
            if key_shift > u64::BITS {
                return None;
            }
        }
        family.only_moves_cells(points).then_some(Self { rows: family.rows.len(), segments })
    }

    pub fn sort(&self, state: &mut [u64]) {
        let (mut few, mut many) = ([0; FEW_ROWS], Vec::new());
        let keys = few.get_mut(..self.rows).unwrap_or_else(|| {
            many.resize(self.rows, 0);
            &mut many
        });
        for &Segment { row, word, shift, mask, key_shift } in &self.segments {
            keys[row] |= (state[word] >> shift & mask) << key_shift;
        }
        keys.sort_unstable();
        for &Segment { row, word, shift, mask, key_shift } in &self.segments {
            state[word] = state[word] & !(mask << shift) | (keys[row] >> key_shift & mask) << shift;
        }
    }
}
