//! N queens: place one in each row, so that none attacks another.

use serde::Deserialize;

use super::bits::ones;
use super::check::within;
use super::square::Square;
use crate::{AnyPuzzle, Cell, Cost, Describe, Drawing, Facts, Invalid, Kind, Puzzle};

const MAX_SIZE: usize = 32;

#[derive(Deserialize)]
#[serde(rename = "Queens", deny_unknown_fields)]
pub(crate) struct Config {
    size: u64,
}

impl Kind for Config {
    const NAME: &'static str = "Queens";

    #[inline]
    fn build(self) -> Result<AnyPuzzle, Invalid> {
        Ok(match within("size", self.size, 1..=MAX_SIZE)? {
            size @ ..=16 => AnyPuzzle::new(Queens::<16> { size }),
            size => AnyPuzzle::new(Queens::<MAX_SIZE> { size }),
        })
    }
}

/// A state holds the file of the queen in each row from the top, and then `NO_QUEEN`.
struct Queens<const ROWS: usize> {
    size: usize,
}

const NO_QUEEN: u8 = u8::MAX;

#[inline]
fn files(state: &[u8]) -> impl Iterator<Item = usize> {
    state.iter().take_while(|&&file| file != NO_QUEEN).map(|&file| usize::from(file))
}

impl<const ROWS: usize> Queens<ROWS> {
    fn squares(&self, state: &[u8; ROWS]) -> impl Iterator<Item = Square> {
        files(state).zip((0..self.size).rev()).map(|(file, rank)| Square::new(file, rank))
    }
}

impl<const ROWS: usize> Puzzle for Queens<ROWS> {
    type State = [u8; ROWS];
    type Move = Square;

    fn starts(&self) -> impl IntoIterator<Item = [u8; ROWS]> {
        [[NO_QUEEN; ROWS]]
    }

    #[inline]
    fn moves(&self, state: &[u8; ROWS], mut emit: impl FnMut(Square, [u8; ROWS])) {
        let (mut row, mut down, mut left, mut right) = (0, 0_u64, 0, 0);
        for queen in files(state).map(|file| 1 << file) {
            (row, down, left, right) =
                (row + 1, down | queen, (left | queen) >> 1, (right | queen) << 1);
        }
        // On a full board every file is attacked, so `row` stays in range.
        let free = !(down | left | right) & ((1 << self.size) - 1);
        // Beginning at the edge, a depth-first search would need millions of states on large boards.
        let left_third = (1 << (self.size / 3)) - 1;
        for file in ones(free & !left_third).chain(ones(free & left_third)) {
            let mut next = *state;
            next[row] = file as u8;
            emit(Square::new(file, self.size - 1 - row), next);
        }
    }

    fn is_goal(&self, state: &[u8; ROWS]) -> bool {
        state[self.size - 1] != NO_QUEEN
    }

    fn heuristic(&self, state: &[u8; ROWS]) -> Cost {
        (self.size - files(state).count()) as Cost
    }

    fn facts(&self) -> Facts {
        Facts::new().unit_costs(true).solutions_cost_the_same(true)
    }
}

impl<const ROWS: usize> Describe for Queens<ROWS> {
    fn state_label(&self, state: &[u8; ROWS]) -> String {
        let names: Vec<_> = self.squares(state).map(|square| square.to_string()).collect();
        if names.is_empty() { "empty".to_owned() } else { names.join(" ") }
    }

    fn move_label(&self, _: &[u8; ROWS], square: &Square) -> String {
        format!("queen on {square}")
    }

    fn title(&self) -> Option<String> {
        Some(format!("Queens on a board of {0}x{0}: one in each row, none attacked", self.size))
    }

    fn drawing(&self, state: &[u8; ROWS]) -> Option<Drawing> {
        let queens: Vec<_> = self.squares(state).collect();
        Some(Square::draw_board(self.size, |square| match square {
            _ if queens.last() == Some(&square) => Cell::hero("Q"),
            _ if queens.contains(&square) => Cell::piece("Q"),
            _ => Cell::empty(),
        }))
    }
}
