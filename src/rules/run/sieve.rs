//! Finds the moves that a state may allow, 64 at a time, without trying each.
//!
//! Most moves open by asking that some variables have certain values. For every four bits of the
//! state that are asked about, a table gives the moves that each of their 16 values leaves.

use std::collections::BTreeMap;

use super::machine::Pattern;

pub const MOVES_IN_A_SIEVE: usize = 64;

pub struct Sieve {
    all: u64,
    nibbles: Vec<Nibble>,
}

struct Nibble {
    word: u16,
    shift: u8,
    leaves: [u64; 16],
}

impl Sieve {
    /// From the patterns that each of 1 to 64 moves requires.
    pub fn new(moves: &[Vec<Pattern>]) -> Self {
        let mut tables = BTreeMap::new();
        for (index, patterns) in moves.iter().enumerate() {
            for &Pattern { word, mask, bits } in patterns {
                for shift in (0..64).step_by(4).filter(|shift| mask >> shift & 15 != 0) {
                    let leaves = tables.entry((word, shift)).or_insert([u64::MAX; 16]);
                    for (value, left) in (0..).zip(leaves) {
                        let differs = value & mask >> shift != bits >> shift & 15;
                        *left &= !(u64::from(differs) << index);
                    }
                }
            }
        }
        let nibbles =
            tables.into_iter().map(|((word, shift), leaves)| Nibble { word, shift, leaves });
        Self { all: u64::MAX >> (MOVES_IN_A_SIEVE - moves.len()), nibbles: nibbles.collect() }
    }

    /// A bit for each move whose patterns all match.
    #[inline(always)]
    pub fn sift<const WORDS: usize>(&self, state: &[u64; WORDS]) -> u64 {
        self.nibbles.iter().fold(self.all, |left, Nibble { word, shift, leaves }| {
            left & leaves[(state[usize::from(*word) % WORDS] >> shift & 15) as usize]
        })
    }
}
