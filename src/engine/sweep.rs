//! Breadth-first search over ranks, in three bits for each: seen, in this layer, in the next.
//!
//! A wide layer is a bit array, which all threads scan. A thin one is a list, so that a space of
//! many thin layers does not pay for a scan at each.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::hints::prefetch;
use crate::limits::{Budget, Stop};

/// A layer is thin if it holds fewer than one rank in this many.
const THIN: u64 = 2048;
/// The words of a bit array that a thread takes at a time.
const CHUNK_WORDS: usize = 1024;
/// The ranks that are expanded together, so that their successors' words can be prefetched.
const BATCH: usize = 64;
const LOOKAHEAD: usize = 24;

/// A puzzle seen through its ranks.
pub(super) trait Space: Sync {
    /// Appends the ranks of the successors of `ranks`.
    fn successors(&self, ranks: &[u64], found: &mut Vec<u64>);

    /// Whether [`follow`](Self::follow) is available.
    fn has_predecessors(&self) -> bool {
        false
    }

    /// Appends those of `ranks` that have a predecessor in `seen`.
    fn follow(&self, _ranks: &[u64], _seen: &Bits, _found: &mut Vec<u64>) {}
}

pub(super) struct Bits(Vec<AtomicU64>);

impl Bits {
    #[inline(always)]
    pub fn contains(&self, rank: u64) -> bool {
        self.0[(rank / 64) as usize].load(Relaxed) >> (rank % 64) & 1 == 1
    }

    /// Sets a bit in a word that no other thread writes, and tells whether it is new.
    #[inline(always)]
    fn insert(&self, rank: u64) -> bool {
        let (word, bit) = (&self.0[(rank / 64) as usize], 1 << (rank % 64));
        let before = word.load(Relaxed);
        word.store(before | bit, Relaxed);
        before & bit == 0
    }

    /// Leaves `ranks` in disorder.
    fn insert_all(&self, ranks: &mut [u64], is_shared: bool) {
        ranks.iter().take(LOOKAHEAD).for_each(|rank| prefetch(&self.0, (rank / 64) as usize));
        let mut missing = 0;
        for index in 0..ranks.len() {
            if let Some(ahead) = ranks.get(index + LOOKAHEAD) {
                prefetch(&self.0, (ahead / 64) as usize);
            }
            let rank = ranks[index];
            if is_shared {
                // An atomic write is dear, and most of the bits are set already.
                ranks[missing] = rank;
                missing += usize::from(!self.contains(rank));
            } else {
                self.insert(rank);
            }
        }
        for rank in &ranks[..missing] {
            self.0[(rank / 64) as usize].fetch_or(1 << (rank % 64), Relaxed);
        }
    }
}

/// The ranks of the set bits of the word at `index`.
#[inline(always)]
fn ranks_in(index: usize, mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(index as u64 * 64 + u64::from(bit))
    })
}

pub(super) struct Sweep<'a> {
    space: &'a dyn Space,
    budget: &'a Budget,
    task: &'static str,
    size: u64,
    seen: Bits,
    /// The layer, if it is wide. Otherwise this is all zeros.
    wide: Bits,
    /// Every successor of a wide layer so far. Old bits stay, so that threads write only new ones.
    next: Bits,
    /// The layer, if it is thin.
    thin: Vec<u64>,
    pub layer_size: u64,
    seen_size: u64,
    /// The thin layers' ranks expanded since the budget was last consulted.
    unchecked: usize,
}

impl<'a> Sweep<'a> {
    pub fn bytes_needed(size: u64) -> u64 {
        size.div_ceil(64) * 8 * 3
    }

    pub fn new(
        space: &'a dyn Space,
        size: u64,
        starts: impl Iterator<Item = u64>,
        budget: &'a Budget,
        task: &'static str,
    ) -> Result<Self, Stop> {
        budget.reserve(Self::bytes_needed(size))?;
        let bits = || budget.zeroed(size.div_ceil(64)).map(Bits);
        let (seen, wide, next) = (bits()?, bits()?, bits()?);
        let thin: Vec<u64> = starts.filter(|&rank| seen.insert(rank)).collect();
        let count = thin.len() as u64;
        let (layer_size, seen_size) = (count, count);
        Ok(Self {
            space,
            budget,
            task,
            size,
            seen,
            wide,
            next,
            thin,
            layer_size,
            seen_size,
            unchecked: 0,
        })
    }

    /// Moves on to the next layer, and returns its size.
    pub fn advance(&mut self) -> Result<u64, Stop> {
        let is_thin = |layer_size: u64| layer_size < (self.size / THIN).max(BATCH as u64);
        let (was_listed, now_thin) = (!self.thin.is_empty(), is_thin(self.layer_size));
        if was_listed && !now_thin {
            self.wide.insert_all(&mut std::mem::take(&mut self.thin), false);
        } else if !was_listed && now_thin {
            let words = self.wide.0.iter_mut().map(|word| std::mem::take(word.get_mut()));
            self.thin = words.enumerate().flat_map(|(index, word)| ranks_in(index, word)).collect();
        }
        self.layer_size = if now_thin { self.advance_thin()? } else { self.advance_wide()? };
        self.seen_size += self.layer_size;
        Ok(self.layer_size)
    }

    /// Lowers to `value` the entry of each rank in the layer.
    pub fn lower_to(&self, value: u8, table: &mut [u8], ranks_per_entry: u64) {
        let lower = |entry: &mut u8| *entry = value.min(*entry);
        if !self.thin.is_empty() {
            return self
                .thin
                .iter()
                .for_each(|rank| lower(&mut table[(rank / ranks_per_entry) as usize]));
        }
        let words = self.wide.0.par_chunks(CHUNK_WORDS * ranks_per_entry as usize);
        words.zip(table.par_chunks_mut(CHUNK_WORDS * 64)).for_each(|(words, entries)| {
            for (index, word) in words.iter().enumerate() {
                for rank in ranks_in(index, word.load(Relaxed)) {
                    lower(&mut entries[(rank / ranks_per_entry) as usize]);
                }
            }
        });
    }

    fn advance_thin(&mut self) -> Result<u64, Stop> {
        let mut found = Vec::new();
        for ranks in std::mem::take(&mut self.thin).chunks(BATCH) {
            self.space.successors(ranks, &mut found);
            self.unchecked += found.len();
            if self.unchecked >= 1024 {
                self.unchecked = 0;
                self.check(self.seen_size)?;
            }
            found.iter().for_each(|rank| prefetch(&self.seen.0, (rank / 64) as usize));
            self.thin.extend(found.drain(..).filter(|&rank| self.seen.insert(rank)));
        }
        Ok(self.thin.len() as u64)
    }

    fn advance_wide(&mut self) -> Result<u64, Stop> {
        // Once few ranks are left, it is quicker to ask of each whether it follows a seen one.
        let is_backward =
            self.space.has_predecessors() && self.size - self.seen_size < self.layer_size;
        // Chunks differ in work, and rayon's own long runs of them would leave threads idle.
        let chunks = (0..self.seen.0.len().div_ceil(CHUNK_WORDS)).into_par_iter().with_max_len(1);
        chunks.try_for_each(|chunk| self.scan(chunk, is_backward))?;

        let (seen, wide, next) = (&mut self.seen.0, &mut self.wide.0, &mut self.next.0);
        let chunks = seen.par_chunks_mut(CHUNK_WORDS).zip(wide.par_chunks_mut(CHUNK_WORDS));
        let sizes = chunks.zip(next.par_chunks_mut(CHUNK_WORDS)).map(|((seen, wide), next)| {
            let words = seen.iter_mut().zip(wide).zip(next).map(|((seen, wide), next)| {
                let new = *next.get_mut() & !*seen.get_mut();
                *seen.get_mut() |= new;
                *wide.get_mut() = new;
                u64::from(new.count_ones())
            });
            self.budget.check().map(|()| words.sum::<u64>())
        });
        sizes.sum()
    }

    /// Marks in `next` what follows from one chunk of the layer or, backward, of the unseen ranks.
    fn scan(&self, chunk: usize, is_backward: bool) -> Result<(), Stop> {
        let is_shared = !is_backward && rayon::current_num_threads() > 1;
        let (mut ranks, mut found) = (Vec::new(), Vec::new());
        let mut flush = |ranks: &mut Vec<u64>| {
            if is_backward {
                ranks.retain(|&rank| rank < self.size);
                self.space.follow(ranks, &self.seen, &mut found);
            } else {
                self.space.successors(ranks, &mut found);
            }
            self.next.insert_all(&mut found, is_shared);
            ranks.clear();
            found.clear();
            self.check(self.seen_size)
        };
        let (source, flip) = if is_backward { (&self.seen, !0) } else { (&self.wide, 0) };
        let words = source.0.iter().enumerate().skip(chunk * CHUNK_WORDS).take(CHUNK_WORDS);
        for (index, word) in words {
            ranks.extend(ranks_in(index, word.load(Relaxed) ^ flip));
            if ranks.len() >= 4 * BATCH {
                flush(&mut ranks)?;
            }
        }
        flush(&mut ranks)
    }

    fn check(&self, done: u64) -> Result<(), Stop> {
        let total = self.space.has_predecessors().then_some(self.size);
        self.budget.report(self.task, done, total);
        self.budget.check()
    }
}
