//! A graph on ids alone: its tree, its depths and its solution.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;

use super::{Edge, Node, Route, forest};
use crate::puzzle::Cost;
use crate::run::Error;
use crate::space::{Id, ids_from_root};

/// What is known of a state while its graph is recorded.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    pub is_start: bool,
    pub is_goal: bool,
    pub met_going_backward: bool,
    pub expanded_forward: bool,
    pub expanded_backward: bool,
    pub parent: Id,
    pub depth: u32,
}

#[derive(Default)]
pub(super) struct Skeleton {
    /// An edge's action is the index of its move among the moves of its source.
    pub graph: DiGraph<Marks, Edge<usize>>,
}

impl Skeleton {
    pub fn marks(&mut self, id: Id) -> &mut Marks {
        &mut self.graph[NodeIndex::from(id)]
    }

    /// Makes the tree a shortest-path tree, by Dijkstra's algorithm, and gives its path to the
    /// nearest goal.
    pub fn grow_cheapest_tree(&mut self) -> Option<Vec<Id>> {
        let mut least = vec![u128::MAX; self.graph.node_count()];
        let mut open = BinaryHeap::new();
        for start in self.graph.node_indices().filter(|&node| self.graph[node].is_start) {
            least[start.index()] = 0;
            open.push(Reverse((0, start)));
        }
        let mut goal = None;
        while let Some(Reverse((spent, node))) = open.pop() {
            if spent > least[node.index()] {
                continue;
            }
            goal = goal.or(self.graph[node].is_goal.then_some(node.index() as Id));
            let mut moves = self.graph.neighbors(node).detach();
            while let Some((edge, next)) = moves.next(&self.graph) {
                let total = spent + u128::from(self.graph[edge].cost);
                if total < least[next.index()] {
                    least[next.index()] = total;
                    self.graph[next].parent = node.index() as Id;
                    open.push(Reverse((total, next)));
                }
            }
        }
        Some(ids_from_root(goal?, &|id| self.graph[NodeIndex::from(id)].parent))
    }

    /// Makes a search's solution a branch of its tree, and counts the depths along that tree.
    pub fn settle_search_tree(&mut self, path: &[Id]) {
        // Going from the end, a state that the path visits twice keeps its first parent.
        for (index, &id) in path.iter().enumerate().rev() {
            let marks = self.marks(id);
            (marks.parent, marks.met_going_backward) = (path[index.saturating_sub(1)], false);
        }
        let parents: Vec<Id> = self.graph.node_weights().map(|marks| marks.parent).collect();
        let is_backward = |id| self.graph[NodeIndex::from(id)].met_going_backward;
        let depths = forest::levels(&parents, is_backward);
        self.graph.node_weights_mut().zip(depths).for_each(|(marks, depth)| marks.depth = depth);
    }

    pub fn route(&self, path: &[Id]) -> Result<Route, Error> {
        let nodes: Vec<NodeIndex> = path.iter().map(|&id| id.into()).collect();
        let edges = nodes.windows(2).map(|pair| {
            // petgraph lists a node's edges from the last, and the first of equals is wanted.
            let parallel = self.graph.edges_connecting(pair[0], pair[1]);
            parallel.map(|edge| (edge.weight().cost, edge.id())).min().map(|(_, edge)| edge)
        });
        let edges: Vec<EdgeIndex> =
            edges.collect::<Option<_>>().ok_or_else(Error::unrepeatable_moves)?;
        let cost =
            edges.iter().try_fold(0, |sum: Cost, &edge| sum.checked_add(self.graph[edge].cost));
        Ok(Route { nodes, edges, cost: cost.ok_or(Error::CostOverflow)? })
    }

    /// The nodes, each with the cheapest edge between it and its parent.
    pub fn nodes(&self) -> Vec<Node<()>> {
        let node = |marks: &Marks| Node {
            state: (),
            depth: marks.depth,
            is_start: marks.is_start,
            is_goal: marks.is_goal,
            is_expanded: marks.expanded_forward || marks.expanded_backward,
            tree_edge: None,
        };
        let mut nodes: Vec<_> = self.graph.node_weights().map(node).collect();
        for edge in self.graph.edge_references().filter(|edge| edge.source() != edge.target()) {
            let (from, to) = (edge.source(), edge.target());
            for (child, parent, backward) in [(to, from, false), (from, to, true)] {
                let (marks, known) = (self.graph[child], &mut nodes[child.index()].tree_edge);
                if marks.parent as usize == parent.index()
                    && marks.met_going_backward == backward
                    && known.is_none_or(|known| edge.weight().cost < self.graph[known].cost)
                {
                    *known = Some(edge.id());
                }
            }
        }
        nodes
    }
}
