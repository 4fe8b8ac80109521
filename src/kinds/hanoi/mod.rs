//! The towers of Hanoi: move a tower from the first peg to the last, never a disk onto a smaller.

mod direct;
mod heuristic;
mod ranking;
mod towers;

use std::marker::PhantomData;
use std::sync::OnceLock;

use serde::Deserialize;

use ranking::RankTables;
use towers::{PackedTowers, Towers};

use super::bits::ones;
use super::check::within;
use crate::{
    AnyPuzzle, Cost, Describe, Direct, Drawing, Facts, Invalid, Kind, Puzzle, Ranking, Reverse,
};

/// With 64 disks, the solution on three pegs would cost `Cost::MAX`.
const MAX_DISKS: usize = 63;
const MAX_PEGS: usize = 6;

#[derive(Deserialize)]
#[serde(rename = "Hanoi", deny_unknown_fields)]
pub(crate) struct Config {
    disks: u64,
    pegs: Option<u64>,
}

impl Kind for Config {
    const NAME: &'static str = "Hanoi";

    #[inline]
    fn build(self) -> Result<AnyPuzzle, Invalid> {
        let disks = within("disks", self.disks, 1..=MAX_DISKS)?;
        let pegs = within("pegs", self.pegs.unwrap_or(3), 3..=MAX_PEGS)?;
        Ok(match disks {
            ..=towers::MAX_DISKS_IN_U64 => AnyPuzzle::new(Hanoi::<u64>::new(disks, pegs)),
            _ => AnyPuzzle::new(Hanoi::<Towers>::new(disks, pegs)),
        })
    }
}

struct Hanoi<S> {
    disks: usize,
    pegs: usize,
    rank_tables: RankTables,
    /// Built when the heuristic first needs it.
    distances: OnceLock<heuristic::DistanceTable>,
    state: PhantomData<S>,
}

/// Takes the top disk of one peg to another.
#[derive(Clone, Copy)]
struct Move {
    from: u8,
    to: u8,
}

impl<S: PackedTowers> Hanoi<S> {
    fn new(disks: usize, pegs: usize) -> Self {
        let rank_tables = RankTables::new(pegs);
        Self { disks, pegs, rank_tables, distances: OnceLock::new(), state: PhantomData }
    }

    /// The disks on `peg` as a bit set, with the smallest disk in the lowest bit.
    #[inline]
    fn disks_on(&self, towers: Towers, peg: usize) -> u64 {
        towers.on(peg) & self.all_disks()
    }

    #[inline]
    fn all_disks(&self) -> u64 {
        (1 << self.disks) - 1
    }

    #[inline]
    fn goal(&self) -> S {
        S::pack(Towers::default().moved(self.all_disks(), 0, self.pegs - 1))
    }

    /// The towers with the piles on the spare pegs in falling order of their largest disks.
    #[inline(never)]
    fn with_spare_pegs_sorted(&self, towers: Towers) -> Towers {
        let mut piles: [u64; MAX_PEGS] = std::array::from_fn(|peg| self.disks_on(towers, peg));
        piles[1..self.pegs - 1].sort_unstable_by(|a, b| b.cmp(a));
        (1..self.pegs).fold(Towers::default(), |towers, peg| towers.moved(piles[peg], 0, peg))
    }

    /// The sizes on each peg, from the bottom.
    fn stacks(&self, state: &S) -> impl Iterator<Item = Vec<u32>> {
        (0..self.pegs).map(|peg| {
            let from_largest = ones(self.disks_on(state.unpack(), peg).reverse_bits());
            from_largest.map(|bit| 64 - bit as u32).collect()
        })
    }
}

fn name(peg: u8) -> char {
    char::from(b'A' + peg)
}

impl<S: PackedTowers> Puzzle for Hanoi<S> {
    type State = S;
    type Move = Move;

    fn starts(&self) -> impl IntoIterator<Item = S> {
        [S::pack(Towers::default())]
    }

    #[inline]
    fn moves(&self, state: &S, mut emit: impl FnMut(Move, S)) {
        let towers = state.unpack();
        let tops: [u64; MAX_PEGS] = std::array::from_fn(|peg| {
            let disks = self.disks_on(towers, peg);
            disks & disks.wrapping_neg()
        });
        let tops = &tops[..self.pegs];
        for (from, &disk) in tops.iter().enumerate() {
            for (to, &below) in tops.iter().enumerate() {
                // An empty peg's top is 0, which wraps to the maximum and so is larger than any
                // disk.
                if disk.wrapping_sub(1) < below.wrapping_sub(1) {
                    let action = Move { from: from as u8, to: to as u8 };
                    emit(action, S::pack(towers.moved(disk, from, to)));
                }
            }
        }
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        *state == self.goal()
    }

    fn heuristic(&self, state: &S) -> Cost {
        self.estimate(state.unpack())
    }

    fn facts(&self) -> Facts {
        Facts::new().unit_costs(true)
    }

    fn direct(&self) -> Option<Direct<'_, S, Move>> {
        self.frame_stewart()
    }

    fn reverse(&self) -> Option<impl Reverse<S>> {
        Some(self)
    }

    fn canonical(&self, state: &S) -> Option<S> {
        (self.pegs > 3).then(|| S::pack(self.with_spare_pegs_sorted(state.unpack())))
    }

    fn ranking(&self) -> Option<impl Ranking<S>> {
        (self.pegs as u64).checked_pow(self.disks as u32).map(|_| self)
    }
}

impl<S: PackedTowers> Reverse<S> for Hanoi<S> {
    fn goals(&self) -> impl IntoIterator<Item = S> {
        [self.goal()]
    }

    fn predecessors(&self, state: &S, mut emit: impl FnMut(S)) {
        self.moves(state, |_, before| emit(before));
    }
}

impl<S: PackedTowers> Ranking<S> for Hanoi<S> {
    fn size(&self) -> u64 {
        (self.pegs as u64).pow(self.disks as u32)
    }

    #[inline]
    fn rank(&self, state: &S) -> u64 {
        self.rank_tables.rank(state.unpack(), self.disks)
    }

    #[inline]
    fn unrank(&self, rank: u64) -> S {
        S::pack(self.rank_tables.unrank(rank))
    }
}

impl<S: PackedTowers> Describe for Hanoi<S> {
    fn state_label(&self, state: &S) -> String {
        let stacks = self.stacks(state).map(|stack| format!("{stack:?}").replace(',', ""));
        stacks.collect::<Vec<_>>().join(" ")
    }

    fn move_label(&self, from: &S, action: &Move) -> String {
        let disk = self.disks_on(from.unpack(), action.from.into()).trailing_zeros() + 1;
        format!("disk {disk} {} -> {}", name(action.from), name(action.to))
    }

    fn title(&self) -> Option<String> {
        let (disks, pegs, last) = (self.disks, self.pegs, name(self.pegs as u8 - 1));
        Some(format!("Hanoi on {pegs} pegs: move a tower of {disks} from A to {last}"))
    }

    fn drawing(&self, state: &S) -> Option<Drawing> {
        Some(Drawing::stacks(self.stacks(state)))
    }
}
