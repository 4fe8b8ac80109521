//! A weighted graph with a table of estimates, as a lecturer draws it on the board.

mod config;

use pathfinding::prelude::{bfs_reach, dijkstra_reach};

pub(crate) use config::Config;

use crate::{Cost, Describe, Facts, Puzzle, Reverse};

/// A state is the index of a node.
struct Graph {
    nodes: Vec<Node>,
    start: u32,
    goals: Vec<u32>,
    directed: bool,
    facts: Facts,
}

#[derive(Default)]
struct Node {
    name: String,
    estimate: Cost,
    is_goal: bool,
    leaving: Vec<Link>,
    /// Empty in an undirected graph, where it would equal `leaving`.
    entering: Vec<Link>,
}

/// An edge, as seen from one of its ends.
#[derive(Clone, Copy)]
struct Link {
    other: u32,
    cost: Cost,
}

impl Graph {
    #[inline]
    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    #[inline]
    fn entering(&self, index: u32) -> &[Link] {
        let node = self.node(index);
        if self.directed { &node.entering } else { &node.leaving }
    }

    /// Whether some node that a search can reach has an estimate above its least cost to a goal.
    fn overestimates(&self) -> bool {
        if self.nodes.iter().all(|node| node.estimate == 0) {
            return false;
        }
        let mut is_reachable = vec![false; self.nodes.len()];
        let onward = |&index: &u32| self.node(index).leaving.iter().map(|link| link.other);
        bfs_reach(self.start, onward).for_each(|index| is_reachable[index as usize] = true);

        // `None` is a root behind all the goals. A sum of costs may not fit a `Cost`.
        let to_goals: Vec<_> = self.goals.iter().map(|&other| Link { other, cost: 0 }).collect();
        let backward = |index: &Option<u32>| {
            let links = index.map_or(&to_goals[..], |index| self.entering(index));
            links.iter().map(|link| (Some(link.other), u128::from(link.cost)))
        };
        dijkstra_reach(&None, backward).any(|reached| {
            reached.node.is_some_and(|index| {
                is_reachable[index as usize]
                    && u128::from(self.node(index).estimate) > reached.total_cost
            })
        })
    }
}

impl Puzzle for Graph {
    type State = u32;
    type Move = Link;

    fn starts(&self) -> impl IntoIterator<Item = u32> {
        [self.start]
    }

    fn moves(&self, &index: &u32, mut emit: impl FnMut(Link, u32)) {
        self.node(index).leaving.iter().for_each(|&link| emit(link, link.other));
    }

    #[inline]
    fn is_goal(&self, &index: &u32) -> bool {
        self.node(index).is_goal
    }

    #[inline]
    fn cost(&self, _: &u32, link: &Link) -> Cost {
        link.cost
    }

    #[inline]
    fn heuristic(&self, &index: &u32) -> Cost {
        self.node(index).estimate
    }

    fn facts(&self) -> Facts {
        self.facts
    }

    fn reverse(&self) -> Option<impl Reverse<u32>> {
        Some(self)
    }
}

impl Reverse<u32> for Graph {
    fn goals(&self) -> impl IntoIterator<Item = u32> {
        self.goals.iter().copied()
    }

    fn predecessors(&self, &index: &u32, emit: impl FnMut(u32)) {
        self.entering(index).iter().map(|link| link.other).for_each(emit);
    }
}

impl Describe for Graph {
    fn state_label(&self, &index: &u32) -> String {
        self.node(index).name.clone()
    }

    fn move_label(&self, &from: &u32, link: &Link) -> String {
        format!("{} -> {}", self.node(from).name, self.node(link.other).name)
    }

    fn title(&self) -> Option<String> {
        const MAX_GOALS_NAMED: usize = 4;
        let goals = if self.goals.len() <= MAX_GOALS_NAMED {
            let names = self.goals.iter().map(|&goal| self.node(goal).name.as_str());
            names.collect::<Vec<_>>().join(" or ")
        } else {
            format!("one of {} goals", self.goals.len())
        };
        Some(format!("Graph: from {} to {goals}", self.node(self.start).name))
    }
}
