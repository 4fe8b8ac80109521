//! Tests the simple preconditions of 64 moves at once, by bit-parallel table look-ups.
//!
//! Most moves begin by requiring that some variables have certain values. For each nibble of the
//! state that any of them tests, a table maps its 16 values to the bit set of the moves that accept
//! that value. The intersection of those sets is the moves worth running.

use std::collections::BTreeMap;

use super::machine::BitPattern;

pub const MOVES_PER_FILTER: usize = 64;

pub struct MoveFilter {
    all: u64,
    nibbles: Vec<NibbleTable>,
}

struct NibbleTable {
    word: u16,
    shift: u8,
    accepted_by: [u64; 16],
}

impl MoveFilter {
    /// Builds the filter for 1 to 64 moves, from the patterns that each requires.
    pub fn new(moves: &[Vec<BitPattern>]) -> Self {
        let mut tables = BTreeMap::new();
        for (index, patterns) in moves.iter().enumerate() {
            for &BitPattern { word, mask, bits } in patterns {
                for shift in (0..64).step_by(4).filter(|shift| mask >> shift & 15 != 0) {
                    let accepted_by = tables.entry((word, shift)).or_insert([u64::MAX; 16]);
                    for (value, moves_left) in (0..).zip(accepted_by) {
                        let differs = value & mask >> shift != bits >> shift & 15;
                        *moves_left &= !(u64::from(differs) << index);
                    }
                }
            }
        }
        let nibbles = tables.into_iter().map(|((word, shift), accepted_by)| NibbleTable {
            word,
            shift,
            accepted_by,
        });
        Self { all: u64::MAX >> (MOVES_PER_FILTER - moves.len()), nibbles: nibbles.collect() }
    }

    /// A bit for each move whose patterns all match.
    #[inline(always)]
    pub fn candidates<const WORDS: usize>(&self, state: &[u64; WORDS]) -> u64 {
        self.nibbles.iter().fold(
            self.all,
            |moves_left, NibbleTable { word, shift, accepted_by }| {
                moves_left & accepted_by[(state[usize::from(*word) % WORDS] >> shift & 15) as usize]
            },
        )
    }
}
