//! A compiled puzzle: move generation, the goal test and formulas. `None` stands for a fault.

use super::filter::MOVES_PER_FILTER;
use super::machine::{self, Code, Formula, Op, REJECT, Term};
use super::moves::MoveTable;
use crate::rules::limits::MAX_SLOTS;

/// Nearly every puzzle fits a frame of this size, which is quick to clear.
const SMALL_FRAME: usize = 32;

pub struct Program {
    /// The items of every list.
    pub table: Vec<Term>,
    pub frame_size: usize,
    pub moves: MoveTable,
    pub goal: Code,
    pub always: Code,
    pub heuristic: Formula,
}

/// Declares a frame on the stack, so that nothing is allocated and threads share nothing.
macro_rules! frame {
    ($frame:ident, $size:expr) => {
        let (mut small, mut large);
        let $frame: &mut [u64] = if $size <= SMALL_FRAME {
            small = [0; SMALL_FRAME];
            &mut small
        } else {
            large = [0; MAX_SLOTS];
            &mut large
        };
    };
}

impl Program {
    /// Calls `emit` with each move and the state after it. An error is the move that has a fault.
    #[inline(always)]
    pub fn moves<const WORDS: usize>(
        &self,
        state: &[u64; WORDS],
        mut emit: impl FnMut(u32, [u64; WORDS]),
    ) -> Result<(), u32> {
        frame!(frame, self.frame_size);
        for (first, filter) in (0..).step_by(MOVES_PER_FILTER).zip(&self.moves.filters) {
            let mut candidates = filter.candidates(state);
            while candidates != 0 {
                let index = first + candidates.trailing_zeros();
                candidates &= candidates - 1;
                frame[..WORDS].copy_from_slice(state);
                let code = self.moves.code(index);
                if !machine::run(code, 0, &self.table, frame).ok_or(index)? {
                    continue;
                }
                let next = std::array::from_fn(|word| frame[word]);
                if next != *state
                    && (self.always.is_empty() || self.run(&self.always, 0, frame).ok_or(index)?)
                {
                    emit(index, next);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn is_goal(&self, state: &[u64]) -> Option<bool> {
        // Most goals are settled by testing bits, which needs no frame.
        let mut next = 0;
        while let Some(op) = self.goal.get(next) {
            let Op::Test { on_match, target, pattern } = op else {
                return self
                    .run_in_new_frame(&self.goal, next, &Term::constant(1), state)
                    .map(|it| it == 1);
            };
            next = if pattern.matches(state) == *on_match { *target as usize } else { next + 1 };
        }
        Some(next != REJECT as usize)
    }

    #[inline(always)]
    pub fn evaluate(&self, Formula { code, result }: &Formula, state: &[u64]) -> Option<i64> {
        if code.is_empty() {
            Some(result.read(state))
        } else {
            self.run_in_new_frame(code, 0, result, state)
        }
    }

    /// The value of `result` after running `code` from `next`, or 0 if that rejects.
    #[inline]
    fn run_in_new_frame(
        &self,
        code: &[Op],
        next: usize,
        result: &Term,
        state: &[u64],
    ) -> Option<i64> {
        frame!(frame, self.frame_size);
        frame[..state.len()].copy_from_slice(state);
        Some(if self.run(code, next, frame)? { result.read(frame) } else { 0 })
    }

    #[inline(never)]
    fn run(&self, code: &[Op], next: usize, frame: &mut [u64]) -> Option<bool> {
        machine::run(code, next, &self.table, frame)
    }
}
