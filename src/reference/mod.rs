//! The drivers over `pathfinding`: the textbook behaviour, and the engine's oracle.

mod cost;
mod node;
mod wrapper;

use std::cell::Cell;

use pathfinding::NodeRefs;
use pathfinding::prelude as textbook;

use crate::puzzle::{Puzzle, Reverse};
use crate::run::{Found, Monitor, Place};
use cost::Saturating;
use node::{Bare, Deep, Node, Rooted};
use wrapper::Wrapper;

/// The only start, if there is just one. Searching from it saves the root's tag in every node.
fn single_start<P: Puzzle>(puzzle: &P) -> Option<Bare<P>> {
    let mut starts = puzzle.starts().into_iter();
    starts.next().filter(|_| starts.next().is_none()).map(Bare)
}

pub(crate) fn bfs<P: Puzzle>(puzzle: &P, monitor: &mut Monitor<'_, P::State>) -> Found<P::State> {
    fn from<P: Puzzle, N: Node<P::State>>(root: N, run: Wrapper<'_, '_, P>) -> Found<P::State> {
        // `bfs` tests each successor between two look-ups in its table. Testing them all first
        // keeps that loop short, so that the look-ups overlap.
        let goal_is_near = Cell::new(true);
        let successors = |node: &N| {
            let children = run.successors(node);
            goal_is_near.set(children.iter().any(|child| run.is_goal(child)));
            children
        };
        run.verdict(textbook::bfs(&root, successors, |node| {
            goal_is_near.get() && run.is_goal(node)
        }))
    }
    let run = Wrapper::new(puzzle, monitor);
    match single_start(puzzle) {
        Some(start) => from(start, run),
        None => from(Rooted::ROOT, run),
    }
}

pub(crate) fn dfs<P: Puzzle>(puzzle: &P, monitor: &mut Monitor<'_, P::State>) -> Found<P::State> {
    fn from<P: Puzzle, N: Node<P::State>>(root: N, run: Wrapper<'_, '_, P>) -> Found<P::State> {
        run.verdict(textbook::dfs(root, |node| run.successors(node), |node| run.is_goal(node)))
    }
    let run = Wrapper::new(puzzle, monitor);
    match single_start(puzzle) {
        Some(start) => from(start, run),
        None => from(Rooted::ROOT, run),
    }
}

pub(crate) fn astar<P: Puzzle>(puzzle: &P, monitor: &mut Monitor<'_, P::State>) -> Found<P::State> {
    fn from<P: Puzzle, N: Node<P::State>>(root: N, run: Wrapper<'_, '_, P>) -> Found<P::State> {
        let found = textbook::astar(
            &root,
            |node| run.priced_successors(node, Saturating),
            |node| Saturating(run.heuristic(node)),
            |node| run.is_goal(node),
        );
        run.verdict(found.map(|(path, _)| path))
    }
    let run = Wrapper::new(puzzle, monitor);
    match single_start(puzzle) {
        Some(start) => from(start, run),
        None => from(Rooted::ROOT, run),
    }
}

pub(crate) fn dijkstra<P: Puzzle>(
    puzzle: &P,
    monitor: &mut Monitor<'_, P::State>,
) -> Found<P::State> {
    let run = Wrapper::new(puzzle, monitor);
    let found = textbook::dijkstra(
        &Rooted::ROOT,
        |node| run.priced_successors(node, Saturating),
        |node| run.is_goal(node),
    );
    run.verdict(found.map(|(path, _)| path))
}

/// A* ordered by `g_weight · g + h_weight · h`, which covers greedy and weighted search.
pub(crate) fn weighted<P: Puzzle>(
    puzzle: &P,
    monitor: &mut Monitor<'_, P::State>,
    (g_weight, h_weight): (u64, u64),
) -> Found<P::State> {
    let scaled = |cost: u64, weight: u64| Saturating(u128::from(cost) * u128::from(weight));
    let run = Wrapper::new(puzzle, monitor);
    let found = textbook::astar(
        &Rooted::ROOT,
        |node| run.priced_successors(node, |cost| scaled(cost, g_weight)),
        |node| scaled(run.heuristic(node), h_weight),
        |node| run.is_goal(node),
    );
    run.verdict(found.map(|(path, _)| path))
}

pub(crate) fn iddfs<P: Puzzle>(puzzle: &P, monitor: &mut Monitor<'_, P::State>) -> Found<P::State> {
    let run = Wrapper::new(puzzle, monitor);
    run.verdict(textbook::iddfs(Deep::ROOT, |node| run.successors(node), |node| run.is_goal(node)))
}

pub(crate) fn idastar<P: Puzzle>(
    puzzle: &P,
    monitor: &mut Monitor<'_, P::State>,
) -> Found<P::State> {
    let run = Wrapper::new(puzzle, monitor);
    let found = textbook::idastar(
        &Deep::ROOT,
        |node| run.priced_successors(node, Saturating),
        |node| Saturating(run.heuristic(node)),
        |node| run.is_goal(node),
    );
    run.verdict(found.map(|(path, _)| path))
}

pub(crate) fn bidirectional<P: Puzzle>(
    puzzle: &P,
    reverse: &impl Reverse<P::State>,
    monitor: &mut Monitor<'_, P::State>,
) -> Found<P::State> {
    // `pathfinding` would pick among several such starts in hash order.
    if let Some(start) = puzzle.starts().into_iter().find(|start| puzzle.is_goal(start)) {
        return Ok(Some(vec![start]));
    }
    let starts: Vec<Bare<P>> = puzzle.starts().into_iter().map(Bare).collect();
    let goals: Vec<_> = reverse.goals().into_iter().map(Bare).collect();
    let run = Wrapper::new(puzzle, monitor);
    let path = textbook::bfs_bidirectional(
        starts.iter().collect::<NodeRefs<'_, _>>(),
        goals.iter().collect::<NodeRefs<'_, _>>(),
        |Bare(state)| {
            run.list(state, Place::Frontier, |out| puzzle.moves(state, |_, to| out.push(Bare(to))))
        },
        |Bare(state)| {
            run.list(state, Place::Backward, |out| {
                reverse.predecessors(state, |from| out.push(Bare(from)));
            })
        },
    );
    run.verdict(path)
}
