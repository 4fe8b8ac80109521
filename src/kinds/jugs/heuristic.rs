//! Estimates of the cost to a jug puzzle's goal.

use super::levels::{Jug, Levels};
use super::target::Target;
use super::{CostModel, Heuristic, Jugs};
use crate::Cost;

impl<S: Levels> Jugs<S> {
    /// The estimate of `state` if it is one of `start_estimates`: 0 until `prepare` has run.
    #[cold]
    pub(super) fn prepared_estimate(&self, state: &S) -> Option<Cost> {
        self.start_estimates.get(state).map(|estimate| estimate.get().copied().unwrap_or(0))
    }

    #[inline]
    pub(super) fn estimate(&self, state: &S) -> Cost {
        let estimate = match &self.heuristic {
            Heuristic::Default => self.lower_bound(&self.target, state),
            Heuristic::Zero => 0,
            Heuristic::Nearest => self.nearest(&self.target, state),
            Heuristic::Weighted(weights) => {
                let terms = self.amounts(state).zip(weights);
                terms
                    .map(|(n, &weight)| u128::from(n) * u128::from(weight))
                    .fold(0, u128::saturating_add)
            }
        };
        Cost::try_from(estimate).unwrap_or(Cost::MAX)
    }

    /// The default heuristic. The bound for each simple goal is consistent, and the minimum or
    /// maximum of consistent bounds is consistent too.
    fn lower_bound(&self, target: &Target, state: &S) -> u128 {
        match (target, self.cost) {
            (Target::All(parts), _) => {
                parts.iter().map(|part| self.lower_bound(part, state)).max().unwrap_or(0)
            }
            (Target::OneOf(parts, _), _) => {
                parts.iter().map(|part| self.lower_bound(part, state)).min().unwrap_or(0)
            }
            (_, CostModel::Moves) => self.moves_needed(target, state).into(),
            (Target::Exact(amounts), CostModel::Volume) => {
                let gaps = || self.amounts(state).zip(amounts);
                let short = gaps().map(|(level, &n)| u128::from(n.saturating_sub(level))).sum();
                u128::max(
                    short,
                    gaps().map(|(level, &n)| u128::from(level.saturating_sub(n))).sum(),
                )
            }
            (_, CostModel::Volume) => self.nearest(target, state),
            (_, CostModel::Drawn) => min_total(target).saturating_sub(self.total(state)),
            (Target::Exact(_) | Target::Total(_), CostModel::Wasted) => {
                self.total(state).saturating_sub(min_total(target))
            }
            (_, CostModel::Wasted) => 0,
        }
    }

    /// A lower bound on the number of moves to a simple goal.
    fn moves_needed(&self, target: &Target, state: &S) -> u64 {
        let for_jug = |jug: &Jug, amount: u64| match state.level(jug) {
            level if level == amount => 0,
            _ if self.may_hold_after_one_move(amount, jug, state) => 1,
            _ => 2,
        };
        match target {
            Target::Any(amount) => {
                self.jugs.iter().map(|jug| for_jug(jug, *amount)).min().unwrap_or(0)
            }
            Target::In(jug, amount) => for_jug(jug, *amount),
            // A move changes two jugs at most.
            Target::Exact(amounts) => {
                let wrong = self.amounts(state).zip(amounts).filter(|(level, n)| level != *n);
                wrong.count().div_ceil(2) as u64
            }
            _ => u64::from(!self.satisfies(target, state)),
        }
    }

    /// A necessary condition for `jug` to hold `amount` after one move. If the jug is then neither
    /// empty nor full, the move was a pour that emptied another jug into it, or filled another from
    /// it.
    fn may_hold_after_one_move(&self, amount: u64, jug: &Jug, state: &S) -> bool {
        let level = state.level(jug);
        let by_pouring = |other: &Jug| {
            let together = level + state.level(other);
            other.index != jug.index
                && (together == amount || together.checked_sub(other.capacity) == Some(amount))
        };
        amount == 0 || amount == jug.capacity || self.jugs.iter().any(by_pouring)
    }

    /// The difference between the amounts of `state` and those of the target.
    fn nearest(&self, target: &Target, state: &S) -> u128 {
        let gap = |level: u64, amount: &u64| u128::from(level.abs_diff(*amount));
        match target {
            Target::Any(amount) => self.amounts(state).map(|n| gap(n, amount)).min().unwrap_or(0),
            Target::In(jug, amount) => gap(state.level(jug), amount),
            Target::Exact(amounts) => {
                self.amounts(state).zip(amounts).map(|(a, b)| gap(a, b)).sum()
            }
            Target::Total(amount) => self.total(state).abs_diff(u128::from(*amount)),
            Target::All(parts) => parts.iter().map(|part| self.nearest(part, state)).sum(),
            Target::OneOf(parts, _) => {
                parts.iter().map(|part| self.nearest(part, state)).min().unwrap_or(0)
            }
        }
    }
}

/// The least total amount of water in a state that satisfies a simple goal. For `Exact` and `Total`
/// it is also the greatest.
#[inline]
pub(super) fn min_total(target: &Target) -> u128 {
    match target {
        Target::Any(amount) | Target::In(_, amount) | Target::Total(amount) => u128::from(*amount),
        Target::Exact(amounts) => amounts.iter().copied().map(u128::from).sum(),
        Target::All(_) | Target::OneOf(..) => 0,
    }
}
