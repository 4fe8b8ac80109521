//! A chess knight: reach a square, or tour the whole board.

mod reach;
mod tour;

use serde::Deserialize;

use reach::Reach;
use tour::Tour;

use super::check::within;
use super::square::Square;
use crate::{AnyPuzzle, Invalid, Kind};

const GREATEST_SIZE: usize = 1000;
const GREATEST_TOUR: usize = 32;

/// Files and ranks gained, clockwise from the top.
const JUMPS: [(i32, i32); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

#[derive(Deserialize)]
#[serde(rename = "Knight", deny_unknown_fields)]
pub(crate) struct Config {
    size: u64,
    from: String,
    goal: Goal,
}

#[derive(Deserialize)]
enum Goal {
    Reach(String),
    Tour,
}

impl Kind for Config {
    const NAME: &'static str = "Knight";

    fn build(self) -> Result<AnyPuzzle, Invalid> {
        let greatest = if matches!(self.goal, Goal::Tour) { GREATEST_TOUR } else { GREATEST_SIZE };
        let size = within("size", self.size, 1..=greatest)?;
        let from = Square::parse(&self.from).map_err(|error| error.field("from"))?;
        if !from.is_on_board(size) {
            let hint = format!("its squares run from a1 to {}", Square::new(size - 1, size - 1));
            return Err(Invalid::new("this square is not on the board").field("from").hint(hint));
        }
        Ok(match self.goal {
            Goal::Reach(name) => {
                let to = Square::parse(&name).map_err(|error| error.field("goal").item(0))?;
                AnyPuzzle::new(Reach { size, from, to, to_name: name.trim().to_ascii_lowercase() })
            }
            Goal::Tour if size <= 8 => AnyPuzzle::new(Tour::<1>::new(size, from)),
            Goal::Tour => AnyPuzzle::new(Tour::<{ GREATEST_TOUR.pow(2) / 64 }>::new(size, from)),
        })
    }
}

/// The squares that a knight on `from` attacks.
fn jumps(from: Square, size: usize) -> impl Iterator<Item = Square> {
    let squares = JUMPS.iter().map(move |&(files, ranks)| Square {
        file: from.file.wrapping_add_signed(files),
        rank: from.rank.wrapping_add_signed(ranks),
    });
    squares.filter(move |to| to.is_on_board(size))
}
