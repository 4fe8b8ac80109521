//! A sliding-tile puzzle as a file gives it, and the checks on it.

use serde::Deserialize;

use super::Tiles;
use super::grid::{Grid, MAX_CELLS};
use crate::{AnyPuzzle, Invalid, Kind};

#[derive(Deserialize)]
#[serde(rename = "Tiles", deny_unknown_fields)]
pub(crate) struct Config {
    start: Vec<Vec<usize>>,
    goal: Option<Vec<Vec<usize>>>,
    #[serde(default)]
    heuristic: Heuristic,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub(super) enum Heuristic {
    #[default]
    Default,
    Misplaced,
    Manhattan,
    LinearConflict,
    Patterns,
}

impl Kind for Config {
    const NAME: &'static str = "Tiles";

    #[inline]
    fn build(self) -> Result<AnyPuzzle, Invalid> {
        let (grid, [start, goal]) = self.validate()?;
        Ok(if grid.cells() <= 16 {
            AnyPuzzle::new(Tiles::<u64>::new(grid, &start, &goal, self.heuristic))
        } else {
            AnyPuzzle::new(Tiles::<u128>::new(grid, &start, &goal, self.heuristic))
        })
    }
}

impl Config {
    /// The grid, and the tiles of the start and of the goal.
    fn validate(&self) -> Result<(Grid, [Vec<usize>; 2]), Invalid> {
        let grid = Grid { rows: self.start.len(), columns: self.start.first().map_or(0, Vec::len) };
        let start = check_board(&self.start, "start", grid)?;
        let goal = match &self.goal {
            Some(goal) => check_board(goal, "goal", grid)?,
            None => (1..grid.cells()).chain([0]).collect(),
        };
        Ok((grid, [start, goal]))
    }
}

/// The tiles of a board, row by row.
fn check_board(board: &[Vec<usize>], field: &str, grid: Grid) -> Result<Vec<usize>, Invalid> {
    let error = |message: String| Invalid::new(message).field(field);
    let (Grid { rows, columns }, cells) = (grid, grid.cells());
    if board.len() != rows {
        return Err(error(format!(
            "the goal has a height of {}, and the start of {rows}",
            board.len()
        )));
    }
    if let Some(row) = board.iter().position(|row| row.len() != columns) {
        let message = format!(
            "this row has a length of {}, and the start's first row of {columns}",
            board[row].len()
        );
        return Err(error(message).item(row).hint("make all the rows equally long"));
    }
    if !(1..=MAX_CELLS).contains(&cells) {
        let message = format!("a board must have 1 to {MAX_CELLS} cells, not {cells}");
        return Err(error(message).hint("the largest square board is 5×5"));
    }
    let tiles = board.concat();
    for (cell, tile) in tiles.iter().enumerate() {
        let message = if *tile >= cells {
            let plural = if cells == 1 { "" } else { "s" };
            format!("a board of {cells} cell{plural} has no tile {tile}")
        } else if tiles[..cell].contains(tile) {
            format!("tile {tile} appears twice")
        } else {
            continue;
        };
        let missing = (0..cells).find(|tile| !tiles.contains(tile)).unwrap_or(0);
        let hint = format!("use each of 0 (the blank) to {} once; {missing} is missing", cells - 1);
        return Err(error(message).item(cell / columns).item(cell % columns).hint(hint));
    }
    Ok(tiles)
}
