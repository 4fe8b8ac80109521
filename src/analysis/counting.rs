//! Counts the optimal solutions without listing them.

use std::fmt;

use num_bigint::BigUint;

use super::edges::filled;
use super::space::Space;
use crate::engine::Id;
use crate::limits::Stop;
use crate::run::Meter;

/// A number of solutions, of any size. It displays as its digits, or as `infinitely many`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolutionCount(Option<BigUint>);

impl SolutionCount {
    /// Whether a solution can go round a cycle of moves that cost nothing, as often as it likes.
    pub fn is_infinite(&self) -> bool {
        self.0.is_none()
    }

    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.as_ref()?.try_into().ok()
    }
}

impl From<u64> for SolutionCount {
    fn from(count: u64) -> Self {
        Self(Some(count.into()))
    }
}

impl fmt::Display for SolutionCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(count) => count.fmt(f),
            None => f.pad("infinitely many"),
        }
    }
}

/// Counts the solutions that cost `least`, by passing each state's count on along the links that
/// waste nothing, once all of its own has arrived.
pub(super) fn count_optimal(
    space: &Space,
    to_goal: &[u128],
    least: u128,
    meter: &mut Meter<'_>,
) -> Result<SolutionCount, Stop> {
    let onward = |id: Id| {
        let links = space.edges.from(id).filter(move |_| !space.is_goal[id as usize]);
        links.filter_map(move |(to, cost)| {
            let rest = to_goal[id as usize].checked_sub(cost.into());
            (rest == Some(to_goal[to as usize])).then_some(to as usize)
        })
    };
    let starts = || (0..space.starts as usize).filter(|&id| to_goal[id] == least);

    // A start awaits one count more, its own, so that it is visited once like any other state.
    let mut awaited = filled(space.len(), 0_u32, meter.budget)?;
    let mut stack: Vec<usize> = starts().collect();
    stack.iter().for_each(|&id| awaited[id] = 1);
    let mut unfinished = 0_usize;
    while let Some(id) = stack.pop() {
        meter.expand()?;
        unfinished += 1;
        for to in onward(id as Id) {
            awaited[to] += 1;
            stack.extend((awaited[to] == 1).then_some(to));
        }
    }

    let mut ways = foldhash::HashMap::<usize, BigUint>::default();
    let mut ready = std::collections::VecDeque::new();
    let mut pass_on = |count: &BigUint, to: usize| {
        *ways.entry(to).or_default() += count;
        awaited[to] -= 1;
        if awaited[to] == 0 { ways.remove_entry(&to) } else { None }
    };
    ready.extend(starts().filter_map(|id| pass_on(&BigUint::from(1_u8), id)));
    let mut total = BigUint::default();
    while let Some((id, count)) = ready.pop_front() {
        meter.expand()?;
        unfinished -= 1;
        ready.extend(onward(id as Id).filter_map(|to| pass_on(&count, to)));
        if space.is_goal[id] {
            total += count;
        }
    }
    // A state that still waits lies on a cycle, or after one.
    Ok(SolutionCount((unfinished == 0).then_some(total)))
}
