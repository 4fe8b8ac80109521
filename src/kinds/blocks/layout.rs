//! Every place that each shape can take, worked out once.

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

/// A state is the set of places that are taken, which makes pieces of one shape interchangeable.
pub(super) struct Layout {
    pub grid: Grid,
    pub motion: Motion,
    /// Shape by shape, the hero's first, and each shape's in reading order.
    pub places: Vec<Place>,
    /// The places taken at the start, in order, with the names of their pieces.
    pub start: Vec<(usize, char)>,
    /// The hero's places that solve the puzzle.
    pub goals: Vec<usize>,
}

pub(super) struct Place {
    pub squares: u64,
    /// The place one square on in each of the `DIRECTIONS`.
    pub beside: [Option<u16>; 4],
}

impl Layout {
    pub fn new(board: &Board, motion: Motion) -> Self {
        let grid = board.grid;
        let mut layout =
            Self { grid, motion, places: Vec::new(), start: Vec::new(), goals: Vec::new() };
        layout.add_shape(&board.pieces[0]);
        let heroes = layout.places.len();
        layout.goals = (0..heroes).filter(|&place| layout.is_exit(place)).collect();
        for (index, piece) in board.pieces.iter().enumerate() {
            // Nothing is interchangeable with the hero.
            let first = if index == 0 { 0 } else { heroes };
            let place =
                layout.find(piece.squares, first).unwrap_or_else(|| layout.add_shape(piece));
            layout.start.push((place, piece.name));
        }
        layout.start.sort_unstable();
        layout
    }

    fn find(&self, squares: u64, first: usize) -> Option<usize> {
        (first..self.places.len()).find(|&place| self.places[place].squares == squares)
    }

    /// Adds the places of a new shape, and returns the one that `piece` is in.
    fn add_shape(&mut self, piece: &Piece) -> usize {
        let (grid, first) = (self.grid, self.places.len());
        let in_a_row = grid.extent(piece.squares).0.len() == 1;
        let shifts = |is_free: bool, length: usize| {
            let most = if is_free || self.motion != Motion::Lane { length as isize } else { 0 };
            -most..=most
        };
        let all: Vec<u64> = shifts(!in_a_row, grid.height)
            .flat_map(|down| shifts(in_a_row, grid.width).map(move |right| (down, right)))
            .filter_map(|(down, right)| grid.shifted(piece.squares, down, right))
            .filter(|squares| squares & grid.walls == 0)
            .collect();
        // Shifts in reading order give ascending numbers.
        let index = |squares: u64| Some((first + all.binary_search(&squares).ok()?) as u16);
        self.places.extend(all.iter().map(|&squares| Place {
            squares,
            beside: DIRECTIONS.map(|(_, down, right)| index(grid.shifted(squares, down, right)?)),
        }));
        first + all.partition_point(|&squares| squares < piece.squares)
    }

    /// The right edge for a car; otherwise the bottom middle, or either side of it.
    fn is_exit(&self, place: usize) -> bool {
        let (rows, columns) = self.grid.extent(self.places[place].squares);
        let (left, right) = (columns.start, self.grid.width - columns.end);
        match self.motion {
            Motion::Lane => right == 0,
            _ => rows.end == self.grid.height && left.abs_diff(right) <= 1,
        }
    }

    /// The place one square on from `from`, unless it meets a `blocked` square.
    #[inline]
    pub fn step(&self, from: usize, direction: usize, blocked: u64) -> Option<usize> {
        let to = usize::from(self.places[from].beside[direction]?);
        (self.places[to].squares & blocked == 0).then_some(to)
    }

    /// Calls `emit` with each place that one move can take a piece to from `from`.
    #[inline]
    pub fn destinations(&self, from: usize, blocked: u64, mut emit: impl FnMut(usize)) {
        if self.motion == Motion::Path {
            return self.flood(from, blocked, |_, _, to| emit(to));
        }
        for direction in 0..DIRECTIONS.len() {
            let mut place = from;
            while let Some(to) = self.step(place, direction, blocked) {
                emit(to);
                place = to;
                if self.motion == Motion::Step {
                    break;
                }
            }
        }
    }

    /// Calls `arrive` for each place that a path from `from` reaches, the nearest first, with the
    /// place and the direction that it is entered from.
    #[inline]
    pub fn flood(&self, from: usize, blocked: u64, mut arrive: impl FnMut(usize, usize, usize)) {
        // A shape's places are numbered in a run of at most 64, so these bits tell them apart.
        let bit = |place: usize| 1_u64 << (place % 64);
        let (mut seen, mut queue, mut head, mut tail) = (bit(from), [from as u16; 64], 0, 1);
        while head < tail {
            let place = usize::from(queue[head]);
            head += 1;
            for direction in 0..DIRECTIONS.len() {
                if let Some(to) = self.step(place, direction, blocked)
                    && seen & bit(to) == 0
                {
                    seen |= bit(to);
                    queue[tail] = to as u16;
                    tail += 1;
                    arrive(place, direction, to);
                }
            }
        }
    }
}
