//! Solutions, and the replay that checks each of them against the puzzle's own moves.

use super::Error;
use crate::puzzle::{Cost, Direct, Puzzle};

/// A direct solution is held whole up to this length.
const LONGEST_HELD: u64 = 1 << 20;
/// The steps that are held of a longer one.
const FIRST_STEPS: u64 = 1000;

/// A move, with the state that it leads to and its cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step<S, M> {
    /// The move.
    pub action: M,
    /// The state after it.
    pub state: S,
    /// What the move costs.
    pub cost: Cost,
}

/// A way from a start to a goal, checked against the puzzle's moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution<S, M> {
    /// The state that it begins in.
    pub start: S,
    /// Its steps. Of a direct solution longer than 2^20 moves these are the first 1,000, and
    /// [`direct_steps`](crate::direct_steps) streams them all.
    pub steps: Vec<Step<S, M>>,
    /// The moves in the whole solution.
    pub length: u64,
    /// The cost of the whole solution.
    pub cost: Cost,
}

impl<S, M> Solution<S, M> {
    /// Whether [`steps`](Self::steps) holds every step.
    pub fn is_whole(&self) -> bool {
        self.steps.len() as u64 == self.length
    }

    /// The moves that are held, in order.
    pub fn moves(&self) -> impl Iterator<Item = &M> {
        self.steps.iter().map(|step| &step.action)
    }

    /// The start, and then the state after each step that is held.
    pub fn states(&self) -> impl Iterator<Item = &S> {
        std::iter::once(&self.start).chain(self.steps.iter().map(|step| &step.state))
    }
}

impl<S: Clone + Eq, M> Solution<S, M> {
    /// Recovers the moves between the states of `path`, and adds up their cost.
    pub(crate) fn replay<P>(puzzle: &P, path: Vec<S>) -> Result<Self, Error>
    where
        P: Puzzle<State = S, Move = M>,
    {
        let mut states = path.into_iter();
        let start = states.next().ok_or_else(|| broken("a solution has no states"))?;
        check_start(puzzle, &start)?;
        let mut steps: Vec<Step<S, M>> = Vec::with_capacity(states.len());
        let mut cost: Cost = 0;
        for next in states {
            let from = steps.last().map_or(&start, |step| &step.state);
            let step = cheapest_step(puzzle, from, next)?;
            cost = cost.checked_add(step.cost).ok_or(Error::CostOverflow)?;
            steps.push(step);
        }
        if !puzzle.is_goal(steps.last().map_or(&start, |step| &step.state)) {
            return Err(broken("a solution does not end in a goal"));
        }
        let length = steps.len() as u64;
        if puzzle.facts().unit_costs && steps.iter().any(|step| step.cost != 1) {
            return Err(Error::unit_costs_broken());
        }
        Ok(Self { start, steps, length, cost })
    }

    /// Checks and holds a direct solution, or its first steps if it is too long.
    pub(crate) fn from_direct<P>(puzzle: &P, direct: Direct<'_, S, M>) -> Result<Self, Error>
    where
        P: Puzzle<State = S, Move = M>,
    {
        let (start, length, cost) = (direct.start.clone(), direct.length, direct.cost);
        check_start(puzzle, &start)?;
        let held = if length <= LONGEST_HELD { usize::MAX } else { FIRST_STEPS as usize };
        let steps = checked_steps(puzzle, direct).take(held).collect::<Result<_, _>>()?;
        Ok(Self { start, steps, length, cost })
    }
}

/// The steps of a direct solution, each checked as it is taken, and the totals at the end.
pub(crate) fn checked_steps<'a, P: Puzzle>(
    puzzle: &'a P,
    direct: Direct<'a, P::State, P::Move>,
) -> impl Iterator<Item = Result<Step<P::State, P::Move>, Error>> + 'a {
    let Direct { start, length, cost, mut steps } = direct;
    let mut current = Some(start);
    let (mut taken, mut spent) = (0, 0_u128);
    std::iter::from_fn(move || {
        let from = current.take()?;
        let Some((_, next)) = steps.next().filter(|_| taken < length) else {
            let is_right = taken == length && spent == u128::from(cost) && puzzle.is_goal(&from);
            let why = "its direct solution does not reach a goal at the stated length and cost";
            return (!is_right).then(|| Err(broken(why)));
        };
        Some(cheapest_step(puzzle, &from, next).inspect(|step| {
            taken += 1;
            spent += u128::from(step.cost);
            current = Some(step.state.clone());
        }))
    })
}

/// The cheapest move from `from` to `to`, and the first of them if several tie.
pub(crate) fn cheapest_step<P: Puzzle>(
    puzzle: &P,
    from: &P::State,
    to: P::State,
) -> Result<Step<P::State, P::Move>, Error> {
    let mut best: Option<(P::Move, Cost)> = None;
    puzzle.moves(from, |action, next| {
        if next == to {
            let cost = puzzle.cost(from, &action);
            if best.as_ref().is_none_or(|&(_, least)| cost < least) {
                best = Some((action, cost));
            }
        }
    });
    let (action, cost) =
        best.ok_or_else(|| broken("a step of the solution is not among its `moves`"))?;
    Ok(Step { action, state: to, cost })
}

fn check_start<P: Puzzle>(puzzle: &P, state: &P::State) -> Result<(), Error> {
    if puzzle.starts().into_iter().any(|start| start == *state) {
        Ok(())
    } else {
        Err(broken("a solution does not begin in a start"))
    }
}

fn broken(why: &str) -> Error {
    Error::Broken(why.to_owned())
}
