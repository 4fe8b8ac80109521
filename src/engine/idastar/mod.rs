//! IDA* on one explicit stack, with no allocation for a state and no recursion.
//!
//! It tries moves in the puzzle's order, and tests for the goal on expansion. Once a search has
//! grown large it expands a batch of states of one depth at a time, and then descends into all
//! their children. That visits the same tree, but lets the processor overlap independent states
//! and their table look-ups, and keep or drop a child without a branch.

mod path;

use std::ops::Range;

use path::{DEEP, DeepPath, Depth, Node, PathCost, path_to};

use crate::limits::Stop;
use crate::puzzle::{Cost, Puzzle};
use crate::run::{Found, Monitor, Place};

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
) -> Found<P::State> {
    let facts = puzzle.facts();
    let mut next_bound = puzzle.starts().into_iter().map(|start| puzzle.heuristic(&start)).min();
    while let Some(bound) = next_bound.take() {
        for start in puzzle.starts() {
            let iteration = match puzzle.heuristic(&start) {
                h if h > bound => Iteration::Exceeded(Some(h)),
                _ if facts.unit_costs && facts.few_cycles => {
                    deepen::<P, Depth>(puzzle, monitor, start, bound)?
                }
                _ => deepen::<P, Cost>(puzzle, monitor, start, bound)?,
            };
            match iteration {
                Iteration::Solved(path) => return Ok(Some(path)),
                Iteration::Exceeded(f) => next_bound = next_bound.into_iter().chain(f).min(),
            }
        }
    }
    Ok(None)
}

/// Searches from `start` within `bound`.
fn deepen<P: Puzzle, G: PathCost>(
    puzzle: &P,
    monitor: &mut Monitor<'_, P::State>,
    start: P::State,
    bound: Cost,
) -> Result<Iteration<P::State>, Stop> {
    // Both arrays keep stale nodes beyond their live part, so that a write needs no condition.
    let mut stack = vec![Node { state: start, parent: 0, g: G::default() }];
    let mut children = stack.clone();
    let mut deep_path = DeepPath::new();
    // For each depth, the part of the stack that waits.
    let mut levels: Vec<Range<usize>> = std::iter::once(0..1).collect();
    // The least `f - (bound + 1)`, wrapping, so that an f within the bound counts as huge.
    let mut least_excess = Cost::MAX;

    while let Some(depth) = levels.len().checked_sub(1) {
        let waiting = levels[depth].clone();
        if waiting.is_empty() {
            levels.pop();
            continue;
        }
        let is_single = monitor.meter.expanded < BATCHING_FROM || G::CHECKS_PATH && depth >= DEEP;
        let most = if is_single { 1 } else { BATCH };
        let size = if waiting.len() < 2 * most { waiting.len() } else { most };
        let batch = waiting.start..waiting.start + size;
        levels[depth].start = batch.end;

        let mut count = match expand(puzzle, monitor, &stack, batch, depth, &mut children)? {
            Ok(count) => count,
            Err(goal) => return Ok(Iteration::Solved(path_to(&stack, goal))),
        };
        if G::CHECKS_PATH {
            count = deep_path.drop_cycles(&stack, (waiting.start, depth), &mut children[..count]);
        }
        let top = waiting.end;
        if stack.len() < top + count {
            if u32::try_from(top + count).is_err() {
                return Err(monitor.budget().halt(Stop::States));
            }
            stack.resize(top + count, stack[0].clone());
        }
        let kept = keep_within(
            puzzle,
            (bound, depth + 1),
            &children[..count],
            &mut stack[top..],
            &mut least_excess,
        );
        levels.push(top..top + kept);
    }
    Ok(Iteration::Exceeded(bound.checked_add(1).and_then(|above| above.checked_add(least_excess))))
}

/// Lists the children of `batch`, but for steps straight back, and returns how many there are; or
/// the index of a goal in the batch.
#[inline(never)]
fn expand<P: Puzzle, G: PathCost>(
    puzzle: &P,
    monitor: &mut Monitor<'_, P::State>,
    stack: &[Node<P::State, G>],
    batch: Range<usize>,
    depth: usize,
    children: &mut Vec<Node<P::State, G>>,
) -> Result<Result<usize, usize>, Stop> {
    let mut count = 0;
    let mut place = Place::Path(depth);
    for (node, index) in stack[batch.clone()].iter().zip(batch) {
        if puzzle.is_goal(&node.state) {
            return Ok(Err(index));
        }
        monitor.expand(&node.state, place)?;
        place = Place::Beside(depth);
        let previous = &stack[node.parent as usize].state;
        let before = count;
        loop {
            // Not growing the array while it is written keeps its address in a register.
            let (room, mut generated) = (&mut children[..], 0);
            puzzle.moves(&node.state, |action, state| {
                let is_onward = state != *previous;
                let (g, is_expected) = node.g.after(puzzle.cost(&node.state, &action));
                if !is_expected {
                    monitor.unit_costs_broken = true;
                }
                if let Some(slot) = room.get_mut(count) {
                    *slot = Node { state, parent: index as u32, g };
                }
                count += usize::from(is_onward);
                generated += 1;
            });
            if count <= room.len() {
                monitor.meter.generated += generated;
                break;
            }
            grow(children, count);
            count = before;
        }
    }
    Ok(Ok(count))
}

#[cold]
#[inline(never)]
fn grow<T: Clone>(items: &mut Vec<T>, needed: usize) {
    items.resize(2 * needed, items[0].clone());
}

/// Copies the children within the bound to the front of `kept`, and returns how many they are.
#[inline(never)]
fn keep_within<P: Puzzle, G: PathCost>(
    puzzle: &P,
    (bound, depth): (Cost, usize),
    children: &[Node<P::State, G>],
    kept: &mut [Node<P::State, G>],
    least_excess: &mut Cost,
) -> usize {
    let (mut count, mut least) = (0, *least_excess);
    for child in children {
        let f = child.g.at_depth(depth).saturating_add(puzzle.heuristic(&child.state));
        kept[count].clone_from(child);
        count += usize::from(f <= bound);
        least = least.min(f.wrapping_sub(bound).wrapping_sub(1));
    }
    *least_excess = least;
    count
}
