//! A graph as a file gives it, and the checks on it.

use std::fmt;
use std::mem::replace;

use foldhash::HashMap;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Graph, HalfEdge, Vertex};
use crate::{AnyPuzzle, Cost, Facts, Invalid, Kind};

const MAX_EDGES: usize = 10_000_000;

#[derive(Deserialize)]
#[serde(rename = "Graph", deny_unknown_fields)]
pub(crate) struct Config {
    edges: Vec<EdgeConfig>,
    start: String,
    goals: Vec<String>,
    #[serde(default)]
    directed: bool,
    #[serde(default, deserialize_with = "entries")]
    heuristic: Vec<(String, Cost)>,
}

/// An edge as `(from, to, cost)`. The cost is optional here only so that a missing one gets a
/// better message than serde would give.
#[derive(Deserialize)]
#[serde(rename = "Edge", expecting = "an edge in round brackets, such as (\"A\", \"B\", 3)")]
struct EdgeConfig(String, String, #[serde(default)] Option<Cost>);

/// Deserializes a map into a list of its entries. A `HashMap` would silently keep the last of two
/// equal keys, which must be an error.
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

/// The vertices, in the order in which the edges first name them, with an index by name.
#[derive(Default)]
struct VertexTable<'a> {
    list: Vec<Vertex>,
    indices: HashMap<&'a str, u32>,
}

impl<'a> VertexTable<'a> {
    fn find_or_add(&mut self, name: &'a str) -> u32 {
        *self.indices.entry(name).or_insert_with(|| {
            self.list.push(Vertex { name: name.to_owned(), ..Vertex::default() });
            self.list.len() as u32 - 1
        })
    }

    fn find(&self, name: &str) -> Result<u32, Invalid> {
        self.indices.get(name).copied().ok_or_else(|| {
            let error = Invalid::new(format!("no edge has a node named {name:?}"))
                .hint("a node exists once an edge names it");
            // Every one-letter name is one edit away from every other, so for those only a
            // difference in case is suggested.
            let names = self.list.iter().map(|vertex| vertex.name.as_str());
            let is_long = name.chars().nth(1).is_some();
            error.suggest(name, names.filter(|other| is_long || other.eq_ignore_ascii_case(name)))
        })
    }

    fn connect(&mut self, from: &'a str, to: &'a str, cost: Cost, directed: bool) {
        let (from, to) = (self.find_or_add(from), self.find_or_add(to));
        self.list[from as usize].outgoing.push(HalfEdge { other: to, cost });
        let (end, back) = (&mut self.list[to as usize], HalfEdge { other: from, cost });
        if directed {
            end.incoming.push(back);
        } else if from != to {
            end.outgoing.push(back);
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
        let mut vertices = VertexTable::default();
        for (item, EdgeConfig(from, to, cost)) in self.edges.iter().enumerate() {
            let cost = cost.ok_or_else(|| {
                let error = Invalid::new("this edge has no cost").field("edges").item(item);
                error.hint(format!("add one, as in ({from:?}, {to:?}, 1)"))
            })?;
            vertices.connect(from, to, cost, self.directed);
        }
        let start = vertices.find(&self.start).map_err(|error| error.field("start"))?;
        let goals = self.mark_goals(&mut vertices)?;
        self.set_estimates(&mut vertices)?;

        let facts = Facts::new().unit_costs(self.edges.iter().all(|edge| edge.2 == Some(1)));
        let mut graph =
            Graph { vertices: vertices.list, start, goals, directed: self.directed, facts };
        graph.facts = facts.heuristic_may_overestimate(graph.overestimates());
        Ok(graph)
    }

    /// Sets `is_goal` on the goal vertices, and returns their indices without duplicates.
    fn mark_goals(&self, vertices: &mut VertexTable<'_>) -> Result<Vec<u32>, Invalid> {
        if self.goals.is_empty() {
            let error = Invalid::new("there must be at least one goal");
            return Err(error.field("goals").hint("name a node, as in [\"B\"]"));
        }
        let mut goals = Vec::new();
        for (item, name) in self.goals.iter().enumerate() {
            let index = vertices.find(name).map_err(|error| error.field("goals").item(item))?;
            if !replace(&mut vertices.list[index as usize].is_goal, true) {
                goals.push(index);
            }
        }
        Ok(goals)
    }

    fn set_estimates(&self, vertices: &mut VertexTable<'_>) -> Result<(), Invalid> {
        let mut is_given = vec![false; vertices.list.len()];
        for (name, estimate) in &self.heuristic {
            let place = |error: Invalid| error.field("heuristic").field(name);
            let index = vertices.find(name).map_err(place)? as usize;
            if replace(&mut is_given[index], true) {
                let error = Invalid::new(format!("the estimate for {name:?} is given twice"));
                return Err(place(error).hint("remove one of them"));
            }
            vertices.list[index].estimate = *estimate;
        }
        Ok(())
    }
}
