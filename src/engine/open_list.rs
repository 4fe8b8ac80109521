//! The open list of A*: least f first, then least h, then the latest pushed.
//!
//! It is a two-level bucket queue. States whose f or h is too large for it go to a binary heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::puzzle::Cost;
use crate::space::Id;

const F_BUCKETS: Cost = 4096;
const H_BUCKETS: Cost = 256;

#[derive(Default)]
pub(super) struct OpenList {
    rows: Vec<Row>,
    /// No row below this holds anything.
    least_f: usize,
    heap: BinaryHeap<(Reverse<(Cost, Cost)>, Id)>,
}

/// The states of one f, by their h.
#[derive(Default)]
struct Row {
    buckets: Vec<Vec<Id>>,
    /// No bucket below this holds anything.
    least_h: usize,
}

impl OpenList {
    #[inline(always)]
    pub fn push(&mut self, g: Cost, h: Cost, id: Id) {
        let f = g.saturating_add(h);
        if f >= F_BUCKETS || h >= H_BUCKETS {
            // Where f saturates, `f - g` still gives g back.
            self.heap.push((Reverse((f, f - g)), id));
            return;
        }
        let (f, h) = (f as usize, h as usize);
        if f >= self.rows.len() {
            self.rows.resize_with(f + 1, Row::default);
        }
        let row = &mut self.rows[f];
        if h >= row.buckets.len() {
            row.buckets.resize_with(h + 1, Vec::new);
        }
        row.buckets[h].push(id);
        row.least_h = row.least_h.min(h);
        self.least_f = self.least_f.min(f);
    }

    /// Moves up to `max` of the best states, which all share their f and g, into `out`, and
    /// returns that f and g.
    pub fn pop_best(&mut self, max: usize, out: &mut Vec<Id>) -> Option<(Cost, Cost)> {
        let in_heap = self.heap.peek().map(|&(Reverse(key), _)| key);
        let in_buckets = self.best_bucket();
        let (f, h) = in_heap.into_iter().chain(in_buckets).min()?;
        if in_buckets == Some((f, h)) {
            let bucket = &mut self.rows[f as usize].buckets[h as usize];
            out.extend(bucket.drain(bucket.len().saturating_sub(max)..).rev());
        } else {
            while out.len() < max && self.heap.peek().is_some_and(|top| top.0 == Reverse((f, h))) {
                out.extend(self.heap.pop().map(|(_, id)| id));
            }
        }
        Some((f, f - h))
    }

    fn best_bucket(&mut self) -> Option<(Cost, Cost)> {
        while let Some(row) = self.rows.get_mut(self.least_f) {
            while let Some(bucket) = row.buckets.get(row.least_h) {
                if !bucket.is_empty() {
                    return Some((self.least_f as Cost, row.least_h as Cost));
                }
                row.least_h += 1;
            }
            *row = Row::default();
            self.least_f += 1;
        }
        None
    }
}
