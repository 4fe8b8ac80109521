//! The precomputed placements of a board: every position that each shape of piece can occupy.

use super::board::{Board, DIRECTIONS, Grid, Piece};

/// What one move may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Motion {
    /// Slides a piece any distance along its own row or column.
    Lane,
    /// Takes a piece along any path.
    Path,
    /// Slides a piece by one square.
    Step,
}

/// A state is the set of occupied placements. Pieces of one shape share their placements, so states
/// that only swap such pieces are equal (a symmetry reduction).
pub(super) struct Layout {
    pub grid: Grid,
    pub motion: Motion,
    /// Shape by shape, the hero's first, and each shape's in reading order.
    pub placements: Vec<Placement>,
    /// The placements occupied at the start, in ascending order, with the letters of their pieces.
    pub start: Vec<(usize, char)>,
    /// The hero's placements that solve the puzzle.
    pub goals: Vec<usize>,
}

pub(super) struct Placement {
    pub squares: u64,
    /// The placement one square away in each of the `DIRECTIONS`.
    pub neighbours: [Option<u16>; 4],
}

impl Layout {
    pub fn new(board: &Board, motion: Motion) -> Self {
        let grid = board.grid;
        let mut layout =
            Self { grid, motion, placements: Vec::new(), start: Vec::new(), goals: Vec::new() };
        layout.add_shape(&board.pieces[0]);
        let heroes = layout.placements.len();
        layout.goals = (0..heroes).filter(|&placement| layout.is_exit(placement)).collect();
        for (index, piece) in board.pieces.iter().enumerate() {
            // Nothing is interchangeable with the hero.
            let first = if index == 0 { 0 } else { heroes };
            let placement =
                layout.find(piece.squares, first).unwrap_or_else(|| layout.add_shape(piece));
            layout.start.push((placement, piece.name));
        }
        layout.start.sort_unstable();
        layout
    }

    fn find(&self, squares: u64, first: usize) -> Option<usize> {
        (first..self.placements.len())
            .find(|&placement| self.placements[placement].squares == squares)
    }

    /// Adds every placement of a new shape, and returns the one that `piece` occupies.
    fn add_shape(&mut self, piece: &Piece) -> usize {
        let (grid, first) = (self.grid, self.placements.len());
        let in_a_row = grid.bounding_box(piece.squares).0.len() == 1;
        let shifts = |is_free: bool, length: usize| {
            let most = if is_free || self.motion != Motion::Lane { length as isize } else { 0 };
            -most..=most
        };
        let all: Vec<u64> = shifts(!in_a_row, grid.height)
            .flat_map(|down| shifts(in_a_row, grid.width).map(move |right| (down, right)))
            .filter_map(|(down, right)| grid.shifted(piece.squares, down, right))
            .filter(|squares| squares & grid.walls == 0)
            .collect();
        // The shifts come in reading order, so `all` is sorted and can be binary searched.
        let index = |squares: u64| Some((first + all.binary_search(&squares).ok()?) as u16);
        self.placements.extend(all.iter().map(|&squares| Placement {
            squares,
            neighbours:
                DIRECTIONS.map(|(_, down, right)| index(grid.shifted(squares, down, right)?)),
        }));
        first + all.partition_point(|&squares| squares < piece.squares)
    }

    /// Whether a placement of the hero is a goal: at the right edge for a car, and otherwise at the
    /// bottom middle, or on either side of it if the hero cannot be centred.
    fn is_exit(&self, placement: usize) -> bool {
        let (rows, columns) = self.grid.bounding_box(self.placements[placement].squares);
        let (left, right) = (columns.start, self.grid.width - columns.end);
        match self.motion {
            Motion::Lane => right == 0,
            _ => rows.end == self.grid.height && left.abs_diff(right) <= 1,
        }
    }

    /// The placement one square from `from` in `direction`, unless it overlaps `blocked`.
    #[inline]
    pub fn step(&self, from: usize, direction: usize, blocked: u64) -> Option<usize> {
        let to = usize::from(self.placements[from].neighbours[direction]?);
        (self.placements[to].squares & blocked == 0).then_some(to)
    }

    /// Calls `emit` with each placement that one move can take a piece to from `from`.
    #[inline]
    pub fn destinations(&self, from: usize, blocked: u64, mut emit: impl FnMut(usize)) {
        if self.motion == Motion::Path {
            return self.flood_fill(from, blocked, |_, _, to| emit(to));
        }
        for direction in 0..DIRECTIONS.len() {
            let mut placement = from;
            while let Some(to) = self.step(placement, direction, blocked) {
                emit(to);
                placement = to;
                if self.motion == Motion::Step {
                    break;
                }
            }
        }
    }

    /// Breadth-first search over the placements that a piece can slide to from `from`. Calls
    /// `visit(parent, direction, placement)` for each, the nearest first.
    #[inline]
    pub fn flood_fill(
        &self,
        from: usize,
        blocked: u64,
        mut visit: impl FnMut(usize, usize, usize),
    ) {
        // A shape has at most 64 placements, numbered consecutively, so they differ modulo 64 and
        // one word can be the visited set.
        let bit = |placement: usize| 1_u64 << (placement % 64);
        let (mut seen, mut queue, mut head, mut tail) = (bit(from), [from as u16; 64], 0, 1);
        while head < tail {
            let placement = usize::from(queue[head]);
            head += 1;
            for direction in 0..DIRECTIONS.len() {
                if let Some(to) = self.step(placement, direction, blocked)
                    && seen & bit(to) == 0
                {
                    seen |= bit(to);
                    queue[tail] = to as u16;
                    tail += 1;
                    visit(placement, direction, to);
                }
            }
        }
    }
}
