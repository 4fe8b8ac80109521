//! A set of ranks as a bit array that threads share.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::hints::prefetch;
use crate::limits::{Budget, Stop};

/// How many ranks ahead of its insertion a word is prefetched.
const LOOKAHEAD: usize = 24;

pub(in crate::engine) struct Bits(pub(super) Vec<AtomicU64>);

impl Bits {
    /// An empty set for the ranks below `size`.
    pub(super) fn new(size: u64, budget: &Budget) -> Result<Self, Stop> {
        budget.zeroed(size.div_ceil(64)).map(Self)
    }

    #[inline(always)]
    pub fn contains(&self, rank: u64) -> bool {
        self.0[(rank / 64) as usize].load(Relaxed) >> (rank % 64) & 1 == 1
    }

    /// Adds `rank`, and tells whether it is new. No other thread may be writing to its word.
    #[inline(always)]
    pub(super) fn insert(&self, rank: u64) -> bool {
        let (word, bit) = (&self.0[(rank / 64) as usize], 1 << (rank % 64));
        let before = word.load(Relaxed);
        word.store(before | bit, Relaxed);
        before & bit == 0
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, rank: u64) {
        prefetch(&self.0, (rank / 64) as usize);
    }

    /// Adds `ranks`, which it overwrites as scratch space. `is_shared` says that other threads may
    /// be writing to the same words.
    pub(super) fn insert_all(&self, ranks: &mut [u64], is_shared: bool) {
        ranks.iter().take(LOOKAHEAD).for_each(|&rank| self.prefetch(rank));
        let mut missing = 0;
        for index in 0..ranks.len() {
            if let Some(&ahead) = ranks.get(index + LOOKAHEAD) {
                self.prefetch(ahead);
            }
            let rank = ranks[index];
            if is_shared {
                // An atomic write is slow and most bits are set already, so the ranks that are
                // missing are first moved to the front, without a branch.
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

/// The ranks of the set bits in `word`, which is at `index` in its array.
#[inline(always)]
pub(super) fn ranks_in(index: usize, mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(index as u64 * 64 + u64::from(bit))
    })
}
