//! The classic two-jug puzzle, solved by arithmetic.
//!
//! A shortest solution follows one of two cycles: fill one jug whenever it is empty, pour it into
//! the other, and empty that whenever it is full. Count the water poured so far. A pour ends
//! whenever that reaches a multiple of either capacity, and one fill or one emptying comes before
//! each pour. So the length is twice the number of such multiples up to the goal.

use num_integer::Integer;

use super::levels::{Jug, Levels};
use super::target::Target;
use super::{CostModel, Jugs, Move};
use crate::Direct;

impl<S: Levels> Jugs<S> {
    /// The shorter of the two cycles, if this is the classic puzzle and it has a solution.
    pub(super) fn direct_solution(&self) -> Option<Direct<'_, S, Move>> {
        let (&[a, b], [start], &Target::Any(target)) =
            (&self.jugs[..], &self.starts[..], &self.target)
        else {
            return None;
        };
        let is_classic = self.tap && self.drain && self.forbidden.is_empty();
        if !is_classic || self.cost != CostModel::Moves || self.total(start) != 0 {
            return None;
        }
        let cycles = [(a, b), (b, a)].into_iter().filter_map(|(from, to)| {
            Some((cycle_length(from.capacity, to.capacity, target)?, from, to))
        });
        let (length, from, to) = cycles.min_by_key(|&(length, ..)| length)?;
        let mut state = start.clone();
        let steps = (0..length).map(move |_| {
            let (action, next) = next_in_cycle(state.clone(), &from, &to);
            state = next.clone();
            (action, next)
        });
        Some(Direct::new(start.clone(), length, length, steps))
    }
}

fn next_in_cycle<S: Levels>(state: S, from: &Jug, to: &Jug) -> (Move, S) {
    let (level, room) = (state.level(from), to.capacity - state.level(to));
    if level == 0 {
        (Move::Fill(from.index), state.add_to(from, from.capacity))
    } else if room == 0 {
        (Move::Empty(to.index), state.take_from(to, to.capacity))
    } else {
        let amount = level.min(room);
        (Move::Pour(from.index, to.index), state.take_from(from, amount).add_to(to, amount))
    }
}

/// The number of moves until a jug holds `target`, when pouring from the jug of capacity `from`. A
/// target equal to `to` is ignored, since the opposite cycle reaches it in one move.
fn cycle_length(from: u64, to: u64, target: u64) -> Option<u64> {
    if target == 0 || target == from {
        return Some(target.min(1));
    }
    let (from, to, target) = (i128::from(from), i128::from(to), i128::from(target));
    // `to` can hold the target just after `from` is poured empty, and `from` can just after `to` is
    // poured full. Each case is a linear congruence in the amount poured so far.
    let in_to = (target < to).then(|| least_multiple(from, target, to)).flatten();
    let in_from = (target < from).then(|| least_multiple(to, from - target, from)).flatten();
    let poured = in_to.into_iter().chain(in_from).min()?;
    u64::try_from(2 * (poured / from + poured / to)).ok()
}

/// The least multiple of `step` that is congruent to `remainder` modulo `modulus`, by the extended
/// Euclidean algorithm.
fn least_multiple(step: i128, remainder: i128, modulus: i128) -> Option<i128> {
    let euclid = step.extended_gcd(&modulus);
    let times = (remainder / euclid.gcd * euclid.x).rem_euclid(modulus / euclid.gcd);
    (remainder % euclid.gcd == 0).then_some(times * step)
}
