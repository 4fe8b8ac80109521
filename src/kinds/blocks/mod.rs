//! Sliding blocks: Rush Hour and Klotski.

mod board;
mod config;
mod describe;
mod layout;

use board::Notation;
pub(crate) use config::{Klotski, RushHour};
use layout::{Layout, Motion};

use super::bits::Bits;
use crate::{Cost, Facts, Puzzle};

/// A state is the set of occupied placements, as indices into the layout. The hero's is the least.
struct Blocks<const WORDS: usize> {
    layout: Layout,
    notation: &'static Notation,
}

/// Moves a piece from one placement to another.
#[derive(Clone, Copy)]
struct Move {
    from: u16,
    to: u16,
}

impl<const WORDS: usize> Blocks<WORDS> {
    #[inline]
    fn squares(&self, placement: usize) -> u64 {
        self.layout.placements[placement].squares
    }

    #[inline]
    fn occupied(&self, state: &Bits<WORDS>) -> u64 {
        state.iter().fold(0, |occupied, placement| occupied | self.squares(placement))
    }

    /// The blocking heuristic: a lower bound on the hero's own moves to `goal`, plus one for each
    /// piece on a square that the hero needs.
    fn moves_needed(&self, state: &Bits<WORDS>, goal: usize) -> usize {
        let mut placements = state.iter();
        let Some(hero) = placements.next().filter(|&hero| hero != goal) else { return 0 };
        let [from, to] = [hero, goal].map(|placement| self.squares(placement));
        let (hero_moves, needed_squares) = match self.layout.motion {
            Motion::Lane => (
                1,
                (hero..=goal)
                    .fold(0, |needed_squares, placement| needed_squares | self.squares(placement)),
            ),
            Motion::Path => (1, to),
            Motion::Step => {
                let corners =
                    [from, to].map(|squares| self.layout.grid.coordinates(squares).next());
                let [(row, column), (last_row, last_column)] =
                    corners.map(Option::unwrap_or_default);
                (row.abs_diff(last_row) + column.abs_diff(last_column), to)
            }
        };
        hero_moves
            + placements.filter(|&placement| self.squares(placement) & needed_squares != 0).count()
    }
}

impl<const WORDS: usize> Puzzle for Blocks<WORDS> {
    type State = Bits<WORDS>;
    type Move = Move;

    fn starts(&self) -> impl IntoIterator<Item = Bits<WORDS>> {
        [Bits::of(self.layout.start.iter().map(|&(placement, _)| placement))]
    }

    #[inline]
    fn moves(&self, state: &Bits<WORDS>, mut emit: impl FnMut(Move, Bits<WORDS>)) {
        let occupied = self.occupied(state);
        for from in state.iter() {
            self.layout.destinations(from, occupied & !self.squares(from), |to| {
                emit(Move { from: from as u16, to: to as u16 }, state.toggled(from).toggled(to));
            });
        }
    }

    #[inline]
    fn is_goal(&self, state: &Bits<WORDS>) -> bool {
        self.layout.goals.iter().any(|&goal| state.contains(goal))
    }

    fn heuristic(&self, state: &Bits<WORDS>) -> Cost {
        let needed = self.layout.goals.iter().map(|&goal| self.moves_needed(state, goal));
        needed.min().unwrap_or(0) as Cost
    }

    fn facts(&self) -> Facts {
        Facts::new().unit_costs(true)
    }

    fn proof_of_no_solution(&self) -> Option<String> {
        let Layout { grid, start, goals, .. } = &self.layout;
        let (hero, name) = start[0];
        if goals.contains(&hero) {
            return None;
        }
        // The usual cause is a gap written with a character that stands for a piece.
        let taken =
            start.iter().fold(grid.walls, |taken, &(placement, _)| taken | self.squares(placement));
        if taken.count_ones() as usize == grid.width * grid.height {
            return Some("the board has no free square (`.`), so nothing can move".to_owned());
        }
        let mut is_reachable = false;
        self.layout
            .flood_fill(hero, 0, |_, _, placement| is_reachable |= goals.contains(&placement));
        (!is_reachable)
            .then(|| format!("walls keep {name} from its goal, even with no other piece"))
    }
}
