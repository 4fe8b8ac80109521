//! IDA* on one explicit stack, with no allocation for a state and no recursion.
//!
//! It tries moves in the puzzle's order, and tests for the goal on expansion.

use crate::limits::Stop;
use crate::puzzle::{Cost, Puzzle};
use crate::run::{Found, Monitor, Place};

/// A state within the bound that waits for its turn.
struct Pending<S> {
    state: S,
    g: Cost,
    depth: usize,
}

enum Iteration<S> {
    Solved(Vec<S>),
    /// The least f that was above the bound, if any was.
    Exceeded(Option<Cost>),
}

pub(crate) fn idastar<P: Puzzle>(
    puzzle: &P,
    monitor: &mut Monitor<'_, P::State>,
) -> Found<P::State> {
    let facts = puzzle.facts();
    let mut next_bound = puzzle.starts().into_iter().map(|start| puzzle.heuristic(&start)).min();
    while let Some(bound) = next_bound.take() {
        for start in puzzle.starts() {
            let h = puzzle.heuristic(&start);
            let iteration = if h > bound {
                Iteration::Exceeded(Some(h))
            } else if facts.unit_costs && facts.few_cycles {
                // Every move costs, so the bound ends any cycle that this lets through.
                deepen::<P, false>(puzzle, monitor, start, bound)?
            } else {
                deepen::<P, true>(puzzle, monitor, start, bound)?
            };
            match iteration {
                Iteration::Solved(path) => return Ok(Some(path)),
                Iteration::Exceeded(f) => next_bound = next_bound.into_iter().chain(f).min(),
            }
        }
    }
    Ok(None)
}

/// Searches from `start` within `bound`. It never steps straight back, and with `WHOLE_PATH` never
/// to any state on its path.
fn deepen<P: Puzzle, const WHOLE_PATH: bool>(
    puzzle: &P,
    monitor: &mut Monitor<'_, P::State>,
    start: P::State,
    bound: Cost,
) -> Result<Iteration<P::State>, Stop> {
    // How far above `bound + 1` the least f above the bound lies.
    let mut least_excess = Cost::MAX;
    let mut exceeded = false;
    let mut path: Vec<P::State> = Vec::new();
    let mut stack = vec![Pending { state: start, g: 0, depth: 0 }];
    while let Some(Pending { state, g, depth }) = stack.pop() {
        path.truncate(depth);
        if puzzle.is_goal(&state) {
            path.push(state);
            return Ok(Iteration::Solved(path));
        }
        monitor.expand(&state, Place::Path(depth))?;
        let parent = path.last().unwrap_or(&state);
        let first_child = stack.len();
        let mut generated = 0;
        puzzle.moves(&state, |action, child| {
            generated += 1;
            if child == *parent || WHOLE_PATH && (child == state || path.contains(&child)) {
                return;
            }
            let g = g.saturating_add(puzzle.cost(&state, &action));
            let f = g.saturating_add(puzzle.heuristic(&child));
            if f <= bound {
                stack.push(Pending { state: child, g, depth: depth + 1 });
            } else {
                exceeded = true;
                least_excess = least_excess.min(f - bound - 1);
            }
        });
        monitor.meter.generated += generated;
        stack[first_child..].reverse();
        path.push(state);
    }
    Ok(Iteration::Exceeded(exceeded.then(|| bound + 1 + least_excess)))
}
