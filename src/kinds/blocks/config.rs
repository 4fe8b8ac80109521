//! The two kinds of sliding-block puzzle, as files give them.

use serde::Deserialize;

use super::Blocks;
use super::board::{Board, HERO, Notation, Piece};
use super::layout::{Layout, Motion};
use crate::kinds::bits::{Bits, ones};
use crate::{AnyPuzzle, Invalid, Kind};

/// The two widths of a state, in 64-bit words. The classic boards of both kinds fit the narrow one.
const NARROW_WORDS: usize = 2;
const WIDE_WORDS: usize = 8;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RushHour {
    board: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Klotski {
    board: String,
    #[serde(default)]
    metric: Metric,
}

/// What counts as one move.
#[derive(Default, Deserialize)]
enum Metric {
    #[default]
    Piece,
    Step,
}

static RUSH_HOUR_NOTATION: Notation = Notation {
    empty: &['o', '.'],
    wall: &['x', '#'],
    is_piece: char::is_ascii_alphabetic,
    usual_width: |squares| Some(squares.isqrt()).filter(|width| width * width == squares),
    legend: "write a letter for each car, `o` or `.` for a free square, and `x` for a wall",
};

static KLOTSKI_NOTATION: Notation = Notation {
    empty: &['.'],
    wall: &['#'],
    is_piece: char::is_ascii_graphic,
    usual_width: |squares| (squares == 20).then_some(4),
    legend: "write an ASCII letter for each piece, `.` for a free square, and `#` for a wall",
};

impl Kind for RushHour {
    const NAME: &'static str = "RushHour";

    #[inline]
    fn build(self) -> Result<AnyPuzzle, Invalid> {
        let layout = self.layout().map_err(|error| error.field("board"))?;
        Ok(any_puzzle(layout, &RUSH_HOUR_NOTATION))
    }
}

impl Kind for Klotski {
    const NAME: &'static str = "Klotski";

    #[inline]
    fn build(self) -> Result<AnyPuzzle, Invalid> {
        let layout = self.layout().map_err(|error| error.field("board"))?;
        Ok(any_puzzle(layout, &KLOTSKI_NOTATION))
    }
}

/// The puzzle, with the narrowest state that has a bit for each placement of the layout.
#[inline]
fn any_puzzle(layout: Layout, notation: &'static Notation) -> AnyPuzzle {
    if layout.placements.len() <= Bits::<NARROW_WORDS>::CAPACITY {
        AnyPuzzle::new(Blocks::<NARROW_WORDS> { layout, notation })
    } else {
        AnyPuzzle::new(Blocks::<WIDE_WORDS> { layout, notation })
    }
}

impl RushHour {
    fn layout(&self) -> Result<Layout, Invalid> {
        let board = Board::parse(&self.board, &RUSH_HOUR_NOTATION)?;
        board.pieces.iter().try_for_each(|car| check_car(&board, car))?;
        checked_layout(&board, Motion::Lane)
    }
}

impl Klotski {
    fn layout(&self) -> Result<Layout, Invalid> {
        let motion = match self.metric {
            Metric::Piece => Motion::Path,
            Metric::Step => Motion::Step,
        };
        checked_layout(&Board::parse(&self.board, &KLOTSKI_NOTATION)?, motion)
    }
}

fn check_car(board: &Board, &Piece { name, squares }: &Piece) -> Result<(), Invalid> {
    let size = |squares| {
        let (rows, columns) = board.grid.bounding_box(squares);
        (rows.len(), columns.len())
    };
    let (at, message, hint) = match size(squares) {
        (1, 1) => (squares, "has only one square", "a car has two or more; a wall is a small `x`"),
        (2.., 2..) => {
            let is_bent_by =
                |&square: &usize| matches!(size(squares & (u64::MAX >> (63 - square))), (2.., 2..));
            let bend = ones(squares).find(is_bent_by).map_or(squares, |square| 1 << square);
            (bend, "is bent", "a car lies in one row or one column, and has its own letter")
        }
        (2.., _) if name == HERO => {
            (squares, "stands in a column", "it leaves to the right, so it must lie in a row")
        }
        _ => return Ok(()),
    };
    Err(board.error_at(at, format!("car `{name}` {message}")).hint(hint))
}

/// The layout of `board`, if its placements fit the widest state.
fn checked_layout(board: &Board, motion: Motion) -> Result<Layout, Invalid> {
    let layout = Layout::new(board, motion);
    let (places, max) = (layout.placements.len(), Bits::<WIDE_WORDS>::CAPACITY);
    if places > max {
        let message =
            format!("these shapes have {places} places on the board, and {max} is the limit");
        return Err(Invalid::new(message).hint("use fewer different shapes, or a smaller board"));
    }
    Ok(layout)
}
