//! Breadth-first search over ranks, with three bits for each: seen, in this layer, in the next.
//!
//! A wide layer is a bit array, which all threads scan. A thin one is a list, so that a space of
//! many thin layers does not pay for a scan at each.

mod bits;
mod space;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::Scope;

pub(super) use bits::Bits;
use bits::ranks_in;
use space::RankBuffer;
pub(super) use space::{RankSink, RankedSpace};

use super::threads::{Pool, lock};
use crate::limits::{Budget, Pacer, Stop};

/// A layer is thin if it holds fewer than one rank in this many, or fewer than `MIN_WIDE_LAYER`.
const THIN_RATIO: u64 = 2048;
const MIN_WIDE_LAYER: u64 = 64;
/// The words of a bit array that a thread takes at a time.
const CHUNK_WORDS: usize = 1024;
/// The ranks that are gathered from a bit array before they are expanded.
const BATCH_RANKS: usize = 256;
/// While thin layers are expanded, the budget is checked after this many successors.
const SUCCESSORS_BETWEEN_CHECKS: usize = 1024;

/// The part of a sweep that its threads share.
pub(super) struct SweepArrays<'a> {
    space: &'a dyn RankedSpace,
    budget: &'a Budget,
    /// What progress reports call the work.
    task: &'static str,
    threads: usize,
    size: u64,
    seen: Bits,
    seen_count: AtomicU64,
    /// The layer, if it is wide. Otherwise this is all zeros.
    wide: Bits,
    /// Every successor of a wide layer so far. Old bits stay, so that threads write only new ones.
    next: Bits,
}

impl<'a> SweepArrays<'a> {
    pub fn bytes_needed(size: u64) -> u64 {
        size.div_ceil(64) * 8 * 3
    }

    /// Arrays for the ranks below `size`.
    pub fn new(
        space: &'a dyn RankedSpace,
        size: u64,
        budget: &'a Budget,
        task: &'static str,
    ) -> Result<Self, Stop> {
        budget.reserve(Self::bytes_needed(size))?;
        let bits = || Bits::new(size, budget);
        let (seen, wide, next) = (bits()?, bits()?, bits()?);
        let (threads, seen_count) = (budget.threads(), AtomicU64::new(0));
        Ok(Self { space, budget, task, threads, size, seen, seen_count, wide, next })
    }

    fn chunks(&self) -> usize {
        self.seen.0.len().div_ceil(CHUNK_WORDS)
    }

    /// Marks in `next` the successors of one chunk of the layer. Backward, it marks the chunk's
    /// unseen ranks that have a seen predecessor.
    fn scan(&self, chunk: usize, is_backward: bool) -> Result<(), Stop> {
        let is_shared = !is_backward && self.threads > 1;
        let mut insert = |found: &mut [u64]| {
            if self.space.accepts(found) {
                self.next.insert_all(found, is_shared);
            }
            self.check()
        };
        let mut buffer = RankSink::EMPTY_BUFFER;
        let mut found = RankSink::new(&mut buffer, &mut insert);
        let mut pacer = Pacer::new(self.budget);
        let mut expand = |ranks: &mut Vec<u64>| {
            if is_backward {
                ranks.retain(|&rank| rank < self.size);
            }
            pacer.in_batches(ranks, |batch| {
                if is_backward {
                    self.space.with_seen_predecessor(batch, &self.seen, &mut found);
                } else {
                    self.space.successors(batch, &mut found);
                }
            })?;
            ranks.clear();
            Ok(())
        };
        let mut ranks = Vec::with_capacity(BATCH_RANKS + 64);
        let (source, flip) = if is_backward { (&self.seen, !0) } else { (&self.wide, 0) };
        for (index, word) in (chunk * CHUNK_WORDS..).zip(chunk_of(source, chunk, CHUNK_WORDS)) {
            ranks.extend(ranks_in(index, word.load(Relaxed) ^ flip));
            if ranks.len() >= BATCH_RANKS {
                expand(&mut ranks)?;
            }
        }
        expand(&mut ranks)?;
        found.finish()
    }

    /// Makes the unseen ranks in one chunk of `next` the layer, and marks them as seen.
    fn promote(&self, chunk: usize) -> Result<(), Stop> {
        self.budget.check()?;
        let [seen, wide, next] =
            [&self.seen, &self.wide, &self.next].map(|bits| chunk_of(bits, chunk, CHUNK_WORDS));
        let mut count = 0;
        for ((seen, wide), next) in seen.iter().zip(wide).zip(next) {
            let old = seen.load(Relaxed);
            let new = next.load(Relaxed) & !old;
            seen.store(old | new, Relaxed);
            wide.store(new, Relaxed);
            count += u64::from(new.count_ones());
        }
        self.seen_count.fetch_add(count, Relaxed);
        Ok(())
    }

    fn check(&self) -> Result<(), Stop> {
        let total = self.space.has_predecessors().then_some(self.size);
        self.budget.report(self.task, self.seen_count.load(Relaxed), total);
        self.budget.check()
    }
}

fn chunk_of(bits: &Bits, chunk: usize, words: usize) -> &[AtomicU64] {
    bits.0.chunks(words).nth(chunk).unwrap_or_default()
}

/// A table of distances, with a byte for each run of ranks, in parts that threads can lock.
pub(super) struct DistanceTable<'a> {
    parts: Vec<Mutex<&'a mut [u8]>>,
    ranks_per_entry: u64,
}

impl<'a> DistanceTable<'a> {
    const PART_ENTRIES: usize = CHUNK_WORDS * 64;

    pub fn new(entries: &'a mut [u8], ranks_per_entry: u64) -> Self {
        let parts = entries.chunks_mut(Self::PART_ENTRIES).map(Mutex::new).collect();
        Self { parts, ranks_per_entry }
    }
}

/// A breadth-first search in progress, at one of its layers.
pub(super) struct Sweep<'scope, 'env> {
    arrays: &'env SweepArrays<'env>,
    pool: Pool<'scope, 'env>,
    pub layer_size: u64,
    /// The layer, if it is thin.
    thin: Vec<u64>,
    // These outlast a thin layer, which may be too short to be worth setting them up.
    buffer: Box<RankBuffer>,
    pacer: Pacer<'env>,
    unchecked_successors: usize,
}

impl<'scope, 'env> Sweep<'scope, 'env> {
    /// A sweep whose first layer is `starts`. Its threads run in `scope`.
    pub fn new(
        scope: &'scope Scope<'scope, 'env>,
        arrays: &'env SweepArrays<'env>,
        starts: &mut dyn Iterator<Item = u64>,
    ) -> Result<Self, Stop> {
        let (mut pacer, mut thin) = (Pacer::new(arrays.budget), Vec::new());
        for rank in starts {
            pacer.tick()?;
            if arrays.seen.insert(rank) {
                thin.push(rank);
            }
        }
        arrays.seen_count.store(thin.len() as u64, Relaxed);
        Ok(Self {
            arrays,
            pool: Pool::new(scope, arrays.threads),
            layer_size: thin.len() as u64,
            thin,
            buffer: Box::new(RankSink::EMPTY_BUFFER),
            pacer: Pacer::new(arrays.budget),
            unchecked_successors: 0,
        })
    }

    /// Moves on to the next layer, and returns its size.
    pub fn advance(&mut self) -> Result<u64, Stop> {
        let SweepArrays { size, wide, .. } = self.arrays;
        let is_thin = self.layer_size < (size / THIN_RATIO).max(MIN_WIDE_LAYER);
        let is_listed = !self.thin.is_empty();
        if is_listed && !is_thin {
            wide.insert_all(&mut std::mem::take(&mut self.thin), false);
        } else if !is_listed && is_thin {
            for (index, word) in wide.0.iter().enumerate() {
                self.thin.extend(ranks_in(index, word.load(Relaxed)));
                word.store(0, Relaxed);
            }
        }
        self.layer_size = if is_thin { self.advance_thin()? } else { self.advance_wide()? };
        Ok(self.layer_size)
    }

    /// Lowers the entry of each rank in the layer to `distance`, unless it is lower already.
    pub fn record(&mut self, distance: u8, table: &'env DistanceTable<'_>) -> Result<(), Stop> {
        let (arrays, ranks_per_entry) = (self.arrays, table.ranks_per_entry);
        let lower = move |entry: &mut u8| *entry = distance.min(*entry);
        if !self.thin.is_empty() {
            for entry in self.thin.iter().map(|rank| (rank / ranks_per_entry) as usize) {
                let part = &table.parts[entry / DistanceTable::PART_ENTRIES];
                lower(&mut lock(part)[entry % DistanceTable::PART_ENTRIES]);
            }
            return Ok(());
        }
        let record_part = move |part: usize| {
            let entries = &mut **lock(&table.parts[part]);
            let words = CHUNK_WORDS.saturating_mul(ranks_per_entry as usize);
            for (index, word) in chunk_of(&arrays.wide, part, words).iter().enumerate() {
                for rank in ranks_in(index, word.load(Relaxed)) {
                    lower(&mut entries[(rank / ranks_per_entry) as usize]);
                }
            }
            arrays.budget.check()
        };
        self.pool.run(table.parts.len(), Box::new(record_part))
    }

    fn advance_thin(&mut self) -> Result<u64, Stop> {
        let (arrays, layer) = (self.arrays, std::mem::take(&mut self.thin));
        let mut insert = |found: &mut [u64]| {
            if arrays.space.accepts(found) {
                found.iter().for_each(|&rank| arrays.seen.prefetch(rank));
                self.thin.extend(found.iter().filter(|&&rank| arrays.seen.insert(rank)));
            }
            self.unchecked_successors += found.len();
            if self.unchecked_successors >= SUCCESSORS_BETWEEN_CHECKS {
                self.unchecked_successors = 0;
                arrays.check()?;
            }
            Ok(())
        };
        let mut found = RankSink::new(&mut self.buffer, &mut insert);
        self.pacer.in_batches(&layer, |batch| arrays.space.successors(batch, &mut found))?;
        found.finish()?;
        arrays.seen_count.fetch_add(self.thin.len() as u64, Relaxed);
        Ok(self.thin.len() as u64)
    }

    fn advance_wide(&mut self) -> Result<u64, Stop> {
        let arrays = self.arrays;
        let seen_before = arrays.seen_count.load(Relaxed);
        // Direction-optimising search: once few ranks are unseen, it is quicker to ask of each
        // whether it has a seen predecessor than to expand the layer.
        let is_backward =
            arrays.space.has_predecessors() && arrays.size - seen_before < self.layer_size;
        self.pool.run(arrays.chunks(), Box::new(move |chunk| arrays.scan(chunk, is_backward)))?;
        self.pool.run(arrays.chunks(), Box::new(move |chunk| arrays.promote(chunk)))?;
        Ok(arrays.seen_count.load(Relaxed) - seen_before)
    }
}
