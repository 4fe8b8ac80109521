//! What a picture shows, and in which colours.

use foldhash::HashMap;
use petgraph::graph::{EdgeIndex, NodeIndex};

use super::escape::shorten;
use super::face::Face;
use crate::graph::diagram::MOST_DRAWINGS;
use crate::graph::{Diagram, View, forest};
use crate::space::Id;

pub(super) const INK: &str = "#334155";
pub(super) const GREY: &str = "#64748b";
pub(super) const BLUE: &str = "#1d4ed8";
const LONGEST_MOVE: usize = 40;
const MOST_COSTED_OTHERS: usize = 20;

pub(super) struct Scene<'a> {
    pub diagram: &'a Diagram,
    pub view: View,
    pub spots: Vec<Spot>,
    /// The faintest come first, to be drawn beneath the others.
    pub links: Vec<Link>,
    pub parents: Vec<Id>,
    pub levels: Vec<u32>,
    pub shows_costs: bool,
    /// Whether the links outside the tree are labelled too, with their costs alone.
    pub labels_other_links: bool,
    shows_drawings: bool,
}

/// A state. Links, parents and levels name it by its index among the spots.
pub(super) struct Spot {
    pub node: NodeIndex,
    pub on_solution: bool,
    pub is_goal: bool,
    /// Generated, but never expanded.
    pub is_waiting: bool,
    pub fill: &'static str,
}

/// A move, or a move and the one that undoes it.
pub(super) struct Link {
    pub from: Id,
    pub to: Id,
    pub role: Role,
    pub edge: EdgeIndex,
    pub undo: Option<EdgeIndex>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Other,
    Tree,
    /// This step of the solution, from 1.
    Step(u32),
}

impl Spot {
    /// The colour and the width of its outline.
    pub fn pen(&self) -> (&'static str, f64) {
        if self.on_solution { (BLUE, 2.0) } else { (GREY, 1.0) }
    }

    pub fn ink(&self) -> &'static str {
        if self.is_waiting { "#475569" } else { "#0f172a" }
    }
}

impl Role {
    /// The colour and the width of its line.
    pub fn pen(self) -> (&'static str, f64) {
        match self {
            Self::Other => (GREY, 1.0),
            Self::Tree => ("#475569", 1.0),
            Self::Step(_) => (BLUE, 2.4),
        }
    }

    pub fn ink(self) -> &'static str {
        match self {
            Self::Other => GREY,
            Self::Tree => INK,
            Self::Step(_) => BLUE,
        }
    }
}

impl<'a> Scene<'a> {
    pub fn new(diagram: &'a Diagram, view: View) -> Self {
        let graph = &diagram.graph;
        let nodes = diagram.nodes_in(view);
        let mut places = vec![0; graph.node_count()];
        (0..).zip(&nodes).for_each(|(place, node)| places[node.index()] = place);
        let ends = |edge| {
            let (from, to) = diagram.ends(edge);
            (places[from.index()], places[to.index()])
        };

        let mut roles = vec![Role::Other; graph.edge_count()];
        let mut parents: Vec<Id> = (0..nodes.len() as Id).collect();
        for (place, &node) in (0..).zip(&nodes) {
            if let Some(edge) = graph[node].tree_edge {
                let (from, to) = ends(edge);
                parents[place as usize] = if to == place { from } else { to };
                roles[edge.index()] = Role::Tree;
            }
        }
        for (step, edge) in (1..).zip(diagram.solution_edges()) {
            roles[edge.index()] = Role::Step(step);
        }
        let link = |edge: EdgeIndex| {
            let (from, to) = ends(edge);
            Link { from, to, role: roles[edge.index()], edge, undo: None }
        };
        let links = merge_pairs(diagram, diagram.edges_in(view).into_iter().map(link).collect());

        // A whole space hangs from its tree of cheapest ways, which depths need not follow.
        let levels = match diagram.ending.algorithm {
            None => forest::levels(&parents, |_| false),
            Some(_) => nodes.iter().map(|&node| graph[node].depth).collect(),
        };
        let mut on_solution = vec![false; graph.node_count()];
        let route = diagram.ending.solution.iter().flat_map(|route| &route.nodes);
        route.for_each(|node| on_solution[node.index()] = true);
        let spots = nodes.iter().map(|&node| spot(diagram, node, on_solution[node.index()]));
        let shows_costs = graph.edge_weights().any(|edge| edge.cost != 1);
        let others = links.partition_point(|link| link.role == Role::Other);
        Self {
            diagram,
            view,
            spots: spots.collect(),
            links,
            parents,
            levels,
            shows_costs,
            labels_other_links: shows_costs && others <= MOST_COSTED_OTHERS,
            shows_drawings: nodes.len() <= MOST_DRAWINGS,
        }
    }

    pub fn state(&self, spot: &Spot) -> &str {
        &self.diagram.graph[spot.node].state
    }

    pub fn face(&self, spot: &Spot) -> Face {
        let drawing = self.diagram.drawings.get(&spot.node).filter(|_| self.shows_drawings);
        Face::new(self.state(spot), drawing)
    }

    /// The words beside a link.
    pub fn label(&self, link: &Link) -> String {
        match link.role {
            Role::Step(step) => format!("{step}. {}", self.words(link.edge)),
            Role::Tree => self.words(link.edge),
            Role::Other => format!("({})", self.diagram.graph[link.edge].cost),
        }
    }

    /// The words that appear when the pointer rests on a link.
    pub fn tooltip(&self, link: &Link) -> String {
        let undo = link.undo.map(|undo| format!("; back: {}", self.words(undo)));
        self.words(link.edge) + &undo.unwrap_or_default()
    }

    fn words(&self, edge: EdgeIndex) -> String {
        let edge = &self.diagram.graph[edge];
        let action = shorten(&edge.action, LONGEST_MOVE).replace(" -> ", "→").replace('\n', " ");
        if self.shows_costs { format!("{action} ({})", edge.cost) } else { action }
    }

    pub fn has_other_links(&self) -> bool {
        self.links.first().is_some_and(|link| link.role == Role::Other)
    }

    /// How strongly the links outside the tree are drawn: the more of them, the fainter.
    pub fn faintness(&self) -> f64 {
        let others = self.links.partition_point(|link| link.role == Role::Other);
        (3.5 / (others as f64).sqrt()).clamp(0.07, 0.36)
    }
}

fn spot(diagram: &Diagram, index: NodeIndex, on_solution: bool) -> Spot {
    let node = &diagram.graph[index];
    let is_waiting = !node.is_expanded && !on_solution;
    let fill = match () {
        () if node.is_start => "#fde68a",
        () if node.is_goal => "#bbf7d0",
        () if on_solution => "#dbeafe",
        () if is_waiting => "#f8fafc",
        () => "#ffffff",
    };
    Spot { node: index, on_solution, is_goal: node.is_goal, is_waiting, fill }
}

/// Lets each link take in one plain link that leads back at the same cost.
fn merge_pairs(diagram: &Diagram, mut links: Vec<Link>) -> Vec<Link> {
    links.sort_by_key(|link| std::cmp::Reverse(link.role));
    let mut merged: Vec<Link> = Vec::new();
    let mut unpaired: HashMap<_, usize> = HashMap::default();
    for link in links {
        let cost = diagram.graph[link.edge].cost;
        let may_merge = link.role == Role::Other && link.from != link.to;
        match may_merge.then(|| unpaired.remove(&(link.to, link.from, cost))).flatten() {
            Some(partner) => merged[partner].undo = Some(link.edge),
            None => {
                unpaired.entry((link.from, link.to, cost)).or_insert(merged.len());
                merged.push(link);
            }
        }
    }
    merged.sort_by_key(|link| link.role);
    merged
}
