//! Where the disks are.

use std::hash::Hash;

/// The most disks that a state of one `u64` holds.
pub(super) const DISKS_IN_A_WORD: usize = 21;

/// The peg of each disk, in three planes: bit `d` of plane `k` is bit `k` of the peg of disk `d`.
/// The disks of a peg then come out in three operations, however many there are.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Towers(pub [u64; 3]);

impl Towers {
    /// The disks on `peg`, as bits. Disks that the puzzle does not have seem to be on peg 0.
    #[inline]
    pub fn on(self, peg: usize) -> u64 {
        let agrees = |k: usize| if peg >> k & 1 == 1 { self.0[k] } else { !self.0[k] };
        agrees(0) & agrees(1) & agrees(2)
    }

    /// With `disks`, which are on the peg `from`, on the peg `to`.
    #[inline]
    pub fn moved(self, disks: u64, from: usize, to: usize) -> Self {
        Self(std::array::from_fn(|k| self.0[k] ^ (disks * ((from ^ to) >> k & 1) as u64)))
    }
}

/// Towers as a search stores them.
pub(super) trait Packed: Copy + Eq + Hash {
    fn pack(towers: Towers) -> Self;
    fn unpack(self) -> Towers;
}

impl Packed for u64 {
    #[inline]
    fn pack(Towers([low, middle, high]): Towers) -> Self {
        low | middle << DISKS_IN_A_WORD | high << (2 * DISKS_IN_A_WORD)
    }

    #[inline]
    fn unpack(self) -> Towers {
        Towers([0, 1, 2].map(|k| self >> (k * DISKS_IN_A_WORD) & ((1 << DISKS_IN_A_WORD) - 1)))
    }
}

impl Packed for Towers {
    #[inline]
    fn pack(towers: Towers) -> Self {
        towers
    }

    #[inline]
    fn unpack(self) -> Towers {
        self
    }
}
