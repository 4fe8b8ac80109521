//! A graph as a file gives it, and the checks on it.

use std::fmt;
use std::mem::replace;

use foldhash::HashMap;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Graph, Link, Node};
use crate::{AnyPuzzle, Cost, Facts, Invalid, Kind};

const MAX_EDGES: usize = 10_000_000;

#[derive(Deserialize)]
#[serde(rename = "Graph", deny_unknown_fields)]
pub(crate) struct Config {
    edges: Vec<Edge>,
    start: String,
    goals: Vec<String>,
    #[serde(default)]
    directed: bool,
    #[serde(default, deserialize_with = "entries")]
    heuristic: Vec<(String, Cost)>,
}

/// From, to, and the cost, whose absence is reported with a better message than serde's.
#[derive(Deserialize)]
#[serde(expecting = "an edge in round brackets, such as (\"A\", \"B\", 3)")]
struct Edge(String, String, #[serde(default)] Option<Cost>);

/// Reads a map as a list, since a map would let the last of two equal keys win in silence.
fn entries<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, Cost)>, D::Error> {
    struct Entries;

    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, Cost)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("estimates, as in {\"A\": 2}")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    deserializer.deserialize_map(Entries)
}

/// The nodes in the order that the edges first name them.
#[derive(Default)]
struct Nodes<'a> {
    list: Vec<Node>,
    indices: HashMap<&'a str, u32>,
}

impl<'a> Nodes<'a> {
    fn find_or_add(&mut self, name: &'a str) -> u32 {
        *self.indices.entry(name).or_insert_with(|| {
            self.list.push(Node { name: name.to_owned(), ..Node::default() });
            self.list.len() as u32 - 1
        })
    }

    fn find(&self, name: &str) -> Result<u32, Invalid> {
        self.indices.get(name).copied().ok_or_else(|| {
            let error = Invalid::new(format!("no edge has a node named {name:?}"))
                .hint("a node exists once an edge names it");
            // Any name of one letter is a near miss of any other.
            let names = self.list.iter().map(|node| node.name.as_str());
            let is_long = name.chars().nth(1).is_some();
            error.suggest(name, names.filter(|other| is_long || other.eq_ignore_ascii_case(name)))
        })
    }

    fn connect(&mut self, from: &'a str, to: &'a str, cost: Cost, directed: bool) {
        let (from, to) = (self.find_or_add(from), self.find_or_add(to));
        self.list[from as usize].leaving.push(Link { other: to, cost });
        let (end, back) = (&mut self.list[to as usize], Link { other: from, cost });
        if directed {
            end.entering.push(back);
        } else if from != to {
            end.leaving.push(back);
        }
    }
}

impl Kind for Config {
    const NAME: &'static str = "Graph";

    #[inline]
    fn build(self) -> Result<AnyPuzzle, Invalid> {
        self.into_graph().map(AnyPuzzle::new)
    }
}

impl Config {
    fn into_graph(self) -> Result<Graph, Invalid> {
        if !(1..=MAX_EDGES).contains(&self.edges.len()) {
            let error = Invalid::new(format!("the graph has {} edges", self.edges.len()));
            let hint = format!("give 1 to {MAX_EDGES}, each as (\"A\", \"B\", cost)");
            return Err(error.field("edges").hint(hint));
        }
        let mut nodes = Nodes::default();
        for (item, Edge(from, to, cost)) in self.edges.iter().enumerate() {
            let cost = cost.ok_or_else(|| {
                let error = Invalid::new("this edge has no cost").field("edges").item(item);
                error.hint(format!("add one, as in ({from:?}, {to:?}, 1)"))
            })?;
            nodes.connect(from, to, cost, self.directed);
        }
        let start = nodes.find(&self.start).map_err(|error| error.field("start"))?;
        let goals = self.mark_goals(&mut nodes)?;
        self.set_estimates(&mut nodes)?;

        let facts = Facts::new().unit_costs(self.edges.iter().all(|edge| edge.2 == Some(1)));
        let mut graph = Graph { nodes: nodes.list, start, goals, directed: self.directed, facts };
        graph.facts = facts.heuristic_may_overestimate(graph.overestimates());
        Ok(graph)
    }

    /// Returns each goal once.
    fn mark_goals(&self, nodes: &mut Nodes<'_>) -> Result<Vec<u32>, Invalid> {
        if self.goals.is_empty() {
            let error = Invalid::new("there must be at least one goal");
            return Err(error.field("goals").hint("name a node, as in [\"B\"]"));
        }
        let mut goals = Vec::new();
        for (item, name) in self.goals.iter().enumerate() {
            let index = nodes.find(name).map_err(|error| error.field("goals").item(item))?;
            if !replace(&mut nodes.list[index as usize].is_goal, true) {
                goals.push(index);
            }
        }
        Ok(goals)
    }

    fn set_estimates(&self, nodes: &mut Nodes<'_>) -> Result<(), Invalid> {
        let mut is_given = vec![false; nodes.list.len()];
        for (name, estimate) in &self.heuristic {
            let place = |error: Invalid| error.field("heuristic").field(name);
            let index = nodes.find(name).map_err(place)? as usize;
            if replace(&mut is_given[index], true) {
                let error = Invalid::new(format!("the estimate for {name:?} is given twice"));
                return Err(place(error).hint("remove one of them"));
            }
            nodes.list[index].estimate = *estimate;
        }
        Ok(())
    }
}
