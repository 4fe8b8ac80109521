//! IDA* on one explicit stack, with no allocation for a state and no recursion.
//!
//! It tries moves in the puzzle's order, and tests for the goal on expansion. Once a search has
//! grown large it expands a batch of states of one depth at a time, and then descends into all
//! their children. That visits the same tree, but lets the processor overlap independent states
//! and their table look-ups, and keep or drop a child without a branch.

mod path;

use std::ops::Range;

use path::{ClosestPath, Depth, HASHED_DEPTH, HashedPath, PathCost, StackNode, path_to};

use crate::limits::{Budget, Stop};
use crate::puzzle::{Cost, Puzzle};
use crate::run::{Cause, Ending, ExpansionKind, Monitor};

/// Until this many expansions, states are expanded one by one, as in the textbook.
const BATCHING_FROM: u64 = 1 << 14;
const BATCH: usize = 384;

enum Iteration<S> {
    Solved(Vec<S>),
    /// The least f that was above the bound, if any was.
    Exceeded(Option<Cost>),
}

pub(crate) fn idastar<P: Puzzle>(
    puzzle: &P,
    monitor: &mut Monitor<'_, P::State>,
) -> Ending<Vec<P::State>> {
    let mut closest = ClosestPath::new();
    Ending::from(search(puzzle, monitor, &mut closest))
        .or_closest(|| closest.into_path())
        .with_bound(monitor.meter.lower_bound)
}

#[inline(never)]
fn search<P: Puzzle>(
    puzzle: &P,
    monitor: &mut Monitor<'_, P::State>,
    closest: &mut ClosestPath<P::State>,
) -> Result<Vec<P::State>, Cause> {
    let facts = puzzle.facts();
    // No start is within a bound below its estimate, so the first iteration may only find the next.
    let mut next_bound = Some(0);
    while let Some(bound) = next_bound.take() {
        monitor.meter.lower_bound = bound;
        for (index, start) in puzzle.starts().into_iter().enumerate() {
            monitor.check_at_start(index)?;
            let iteration = match puzzle.heuristic(&start) {
                h if h > bound => Iteration::Exceeded(Some(h)),
                _ if facts.unit_costs && facts.few_cycles => {
                    deepen::<P, Depth>(puzzle, monitor, start, bound, closest)?
                }
                _ => deepen::<P, Cost>(puzzle, monitor, start, bound, closest)?,
            };
            match iteration {
                Iteration::Solved(path) => return Ok(path),
                Iteration::Exceeded(f) => next_bound = next_bound.into_iter().chain(f).min(),
            }
        }
    }
    Err(Cause::Exhausted)
}

/// Searches from `start` within `bound`.
fn deepen<P: Puzzle, G: PathCost>(
    puzzle: &P,
    monitor: &mut Monitor<'_, P::State>,
    start: P::State,
    bound: Cost,
    closest: &mut ClosestPath<P::State>,
) -> Result<Iteration<P::State>, Cause> {
    // Both arrays are longer than their live part. A child is always written, and kept or dropped
    // by moving the count, which avoids a branch that is hard to predict.
    let mut stack = vec![StackNode { state: start, parent: 0, g: G::default() }];
    let mut children = stack.clone();
    let mut hashed_path = HashedPath::new();
    // For each depth, the range of the stack that holds its untried nodes.
    let mut levels: Vec<Range<usize>> = std::iter::once(0..1).collect();
    // The least `f - (bound + 1)` gives the next bound. The subtraction wraps, so an f within the
    // bound becomes huge and is ignored without a branch.
    let mut least_excess = Cost::MAX;

    while let Some(depth) = levels.len().checked_sub(1) {
        let untried = levels[depth].clone();
        if untried.is_empty() {
            levels.pop();
            continue;
        }
        let is_single =
            monitor.meter.expanded < BATCHING_FROM || G::CHECKS_PATH && depth >= HASHED_DEPTH;
        let batch_size = if is_single { 1 } else { BATCH };
        let size = if untried.len() < 2 * batch_size { untried.len() } else { batch_size };
        let batch = untried.start..untried.start + size;
        levels[depth].start = batch.end;

        let mut count = match expand(puzzle, monitor, &stack, batch, depth, &mut children)? {
            Ok(count) => count,
            Err(goal) => return Ok(Iteration::Solved(path_to(&stack, goal))),
        };
        if G::CHECKS_PATH {
            count = hashed_path.drop_cycles(&stack, (untried.start, depth), &mut children[..count]);
        }
        let top = untried.end;
        if stack.len() < top + count {
            if u32::try_from(top + count).is_err() {
                return Err(monitor.budget().halt(Stop::States).into());
            }
            grow(&mut stack, top + count, monitor.budget())?;
        }
        let (kept, least_h) = keep_within(
            puzzle,
            (bound, depth + 1),
            &children[..count],
            &mut stack[top..],
            &mut least_excess,
        );
        if least_h < closest.estimate {
            let is_least = |child: &&StackNode<_, G>| puzzle.heuristic(&child.state) == least_h;
            closest.replace(least_h, &stack, children[..count].iter().find(is_least), depth + 1);
        }
        levels.push(top..top + kept);
    }
    Ok(Iteration::Exceeded(bound.checked_add(1).and_then(|above| above.checked_add(least_excess))))
}

/// Lists the children of `batch`, leaving out moves straight back to a parent. The inner result is
/// how many there are or, as `Err`, the index of a goal in the batch.
#[inline(never)]
fn expand<P: Puzzle, G: PathCost>(
    puzzle: &P,
    monitor: &mut Monitor<'_, P::State>,
    stack: &[StackNode<P::State, G>],
    batch: Range<usize>,
    depth: usize,
    children: &mut Vec<StackNode<P::State, G>>,
) -> Result<Result<usize, usize>, Cause> {
    let mut count = 0;
    let mut kind = ExpansionKind::Path(depth);
    for (node, index) in stack[batch.clone()].iter().zip(batch) {
        if puzzle.is_goal(&node.state) {
            return Ok(Err(index));
        }
        monitor.expand(&node.state, kind)?;
        kind = ExpansionKind::SameBatch(depth);
        let previous = &stack[node.parent as usize].state;
        let before = count;
        loop {
            // Growing the array in the closure would keep its address out of a register. If it
            // proves too short, it is grown afterwards and the moves are listed again.
            let (room, mut generated) = (&mut children[..], 0);
            puzzle.moves(&node.state, |action, state| {
                let is_onward = state != *previous;
                let (g, is_expected) = node.g.after(puzzle.cost(&node.state, &action));
                if !is_expected {
                    monitor.meter.unit_costs_broken = true;
                }
                if let Some(slot) = room.get_mut(count) {
                    *slot = StackNode { state, parent: index as u32, g };
                }
                count += usize::from(is_onward);
                generated += 1;
            });
            if count <= room.len() {
                monitor.meter.generated += generated;
                break;
            }
            grow(children, count + count / 2, monitor.budget())?;
            count = before;
        }
    }
    Ok(Ok(count))
}

#[cold]
#[inline(never)]
fn grow<T: Clone>(items: &mut Vec<T>, length: usize, budget: &Budget) -> Result<(), Stop> {
    budget.reserve(((length - items.len()) * size_of::<T>()) as u64)?;
    items.resize(length, items[0].clone());
    Ok(())
}

/// Copies the children within the bound to the front of `kept`, and returns how many they are,
/// with the least estimate of all the children.
#[inline(never)]
fn keep_within<P: Puzzle, G: PathCost>(
    puzzle: &P,
    (bound, depth): (Cost, usize),
    children: &[StackNode<P::State, G>],
    kept: &mut [StackNode<P::State, G>],
    least_excess: &mut Cost,
) -> (usize, Cost) {
    let (mut count, mut least, mut least_h) = (0, *least_excess, Cost::MAX);
    for child in children {
        let h = puzzle.heuristic(&child.state);
        let f = child.g.at_depth(depth).saturating_add(h);
        least_h = least_h.min(h);
        kept[count].clone_from(child);
        count += usize::from(f <= bound);
        least = least.min(f.wrapping_sub(bound).wrapping_sub(1));
    }
    *least_excess = least;
    (count, least_h)
}
