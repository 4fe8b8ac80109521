//! Tests the simple preconditions of 64 moves at once, by bit-parallel table look-ups.
//!
//! Most moves begin by requiring that some variables have, or do not have, certain values. For each nibble of the
//! state that any of them tests, a table maps its 16 values to the bit set of the moves that accept
//! that value. The intersection of those sets is the moves worth running.

use super::machine::BitPattern;

pub const MOVES_PER_FILTER: usize = 64;

/// A test that a move begins with.
#[derive(Clone, Copy)]
pub struct Precondition {
    pattern: BitPattern,
    must_match: bool,
}

impl Precondition {
    /// `None` for a mismatch in several nibbles, which no one table can see.
    pub fn new(pattern: BitPattern, must_match: bool) -> Option<Self> {
        let nibbles = (0..64).step_by(4).filter(|shift| pattern.mask >> shift & 15 != 0);
        (must_match || nibbles.count() == 1).then_some(Self { pattern, must_match })
    }
}

#[derive(Default)]
pub struct MoveFilter {
    /// A bit for each move that has been added.
    all: u64,
    /// Sorted by word and shift.
    nibbles: Vec<NibbleTable>,
}

struct NibbleTable {
    word: u16,
    shift: u8,
    accepted_by: [u64; 16],
}

impl MoveFilter {
    /// Adds the next of up to 64 moves, with its preconditions.
    pub fn push(&mut self, preconditions: &[Precondition]) {
        let index = self.all.count_ones();
        self.all |= 1 << index;
        for &Precondition { pattern: BitPattern { word, mask, bits }, must_match } in preconditions
        {
            for shift in (0..64).step_by(4).filter(|shift| mask >> shift & 15 != 0) {
                for (value, moves) in (0..).zip(&mut self.table(word, shift).accepted_by) {
                    let differs = value & mask >> shift != bits >> shift & 15;
                    *moves &= !(u64::from(differs == must_match) << index);
                }
            }
        }
    }

    /// The table for a nibble. A new one accepts every value for every move.
    fn table(&mut self, word: u16, shift: u8) -> &mut NibbleTable {
        let found = self.nibbles.binary_search_by_key(&(word, shift), |it| (it.word, it.shift));
        let position = found.unwrap_or_else(|position| {
            self.nibbles.insert(position, NibbleTable { word, shift, accepted_by: [u64::MAX; 16] });
            position
        });
        &mut self.nibbles[position]
    }

    /// A bit for each move whose preconditions all hold.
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
