//! Permutations packed into one integer, and their numbering.

use std::hash::Hash;

use num_traits::{PrimInt, WrappingAdd, WrappingMul};

/// A row of small numbers, the first in the lowest bits: 16 of 4 bits, or 25 of 5.
pub(super) trait Packed:
    PrimInt + WrappingAdd + WrappingMul + Hash + From<u8> + Send + Sync + 'static
{
    const ITEM_BITS: usize;

    fn low_bits(self) -> u64;
    /// Keeps the sign, so that a wrapping sum can subtract.
    fn widen(value: i64) -> Self;

    #[inline(always)]
    fn item(self, index: usize) -> usize {
        (self >> (index * Self::ITEM_BITS)).low_bits() as usize & ((1 << Self::ITEM_BITS) - 1)
    }

    /// A row of zeros with `item` at `index`.
    #[inline(always)]
    fn single(index: usize, item: usize) -> Self {
        Self::widen(item as i64) << (index * Self::ITEM_BITS)
    }

    fn pack(items: impl IntoIterator<Item = usize>) -> Self {
        items
            .into_iter()
            .enumerate()
            .fold(Self::zero(), |row, (i, item)| row | Self::single(i, item))
    }
}

impl Packed for u64 {
    const ITEM_BITS: usize = 4;

    #[inline(always)]
    fn low_bits(self) -> u64 {
        self
    }

    #[inline(always)]
    fn widen(value: i64) -> Self {
        value as Self
    }
}

impl Packed for u128 {
    const ITEM_BITS: usize = 5;

    #[inline(always)]
    fn low_bits(self) -> u64 {
        self as u64
    }

    #[inline(always)]
    fn widen(value: i64) -> Self {
        value as Self
    }
}

/// The numbers 0 to 15, one to a nibble.
const ASCENDING: u64 = 0xfedc_ba98_7654_3210;

/// Numbers the permutations of `0..length`, packed in nibbles, by their Lehmer code. The last item
/// is the most significant, so rearranging the first few moves to a number close by, and swapping
/// the first two changes only the lowest bit.
#[derive(Clone, Copy)]
pub(super) struct Numbering {
    length: usize,
    mask: u64,
    /// 2^127 / length!
    reciprocal: u128,
}

const FACTORIALS: [u64; 17] = {
    let mut table = [1; 17];
    let mut n = 1;
    while n < table.len() {
        table[n] = table[n - 1] * n as u64;
        n += 1;
    }
    table
};

/// For each item, a 1 in the nibble of every larger one.
const LARGER: [u64; 16] = {
    let mut table = [0; 16];
    let mut item = 0;
    while item < table.len() {
        table[item] = 0x1111_1111_1111_1110 << (4 * item);
        item += 1;
    }
    table
};

impl Numbering {
    /// `length` is from 1 to 16.
    pub fn new(length: usize) -> Self {
        Self {
            length,
            mask: u64::MAX >> (64 - 4 * length),
            reciprocal: (1 << 127) / u128::from(FACTORIALS[length]),
        }
    }

    #[inline]
    pub fn size(&self) -> u64 {
        FACTORIALS[self.length]
    }

    /// Nibbles beyond the length are ignored.
    #[inline(always)]
    pub fn rank(&self, row: u64) -> u64 {
        // Zeros add nothing to a rank, so the loops can have fixed lengths and be unrolled.
        let row = row & self.mask;
        // Nibble n counts the items so far that are below n.
        let mut smaller = LARGER[row.item(0)];
        let mut term = |index: usize| {
            let digit = smaller.item(row.item(index)) as u64;
            smaller = smaller.wrapping_add(LARGER[row.item(index)]);
            digit * FACTORIALS[index]
        };
        let mut rank = (1..11).map(&mut term).sum();
        if self.length > 11 {
            rank += term(11);
        }
        if self.length > 12 {
            rank += (12..16).map(term).sum::<u64>();
        }
        rank
    }

    /// The permutation of this rank, and whether its Lehmer digits have an odd sum.
    #[inline(always)]
    pub fn unrank(&self, rank: u64) -> (u64, bool) {
        // As a fraction of the size, the rank gives up its digits to multiplication alone.
        let mut fraction = ((u128::from(2 * rank + 1) * self.reciprocal) >> 64) as u64;
        let (mut unused, mut row, mut digits) = (ASCENDING, 0, 0);
        for radix in (1..=self.length as u64).rev() {
            let product = u128::from(fraction) * u128::from(radix);
            let digit = (product >> 64) as usize;
            fraction = product as u64;
            digits += digit;
            row = row << 4 | unused.item(digit) as u64;
            let below = (1 << (4 * digit)) - 1;
            unused = unused & below | unused >> 4 & !below;
        }
        (row, digits % 2 == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unranking_gives_a_permutation_of_that_rank() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 1..=16 {
            let numbering = Numbering::new(length);
            let size = numbering.size();
            for rank in (0..200).map(|_| random.u64(..size)).chain([0, size - 1]) {
                let (row, _) = numbering.unrank(rank);
                let mut items: Vec<_> = (0..length).map(|index| row.item(index)).collect();
                items.sort_unstable();
                assert!(items.into_iter().eq(0..length));
                assert_eq!(numbering.rank(row), rank);
            }
        }
    }
}
