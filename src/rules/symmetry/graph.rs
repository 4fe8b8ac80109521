//! The meaning of the rules as a labelled acyclic graph, and the proof that a permutation keeps it.
//!
//! The leaves that a symmetry may permute are the *points*: the cells, and the values that serve
//! only as names. A node's meaning depends only on its label and its children. So a permutation of
//! the points that maps the root to itself keeps the moves, their costs, `always` and the goal.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use petgraph::unionfind::UnionFind;

use super::points::{Permutation, Point, Points, mix};
use crate::rules::layout::Layout;
use crate::rules::operator::Operator;
use crate::rules::symbolic::{Effort, Halt, Meaning, Node, Term};

/// A point, or after the points an inner node, which comes after its children.
type Vertex = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Label {
    Number(i64),
    Tuple,
    Set,
    Map,
    All,
    Cases,
    Sum(i64),
    Commutative(Operator),
    Binary(Operator),
}

impl Label {
    fn is_ordered(self) -> bool {
        matches!(self, Self::Tuple | Self::Map | Self::Binary(_))
    }
}

struct Inner {
    label: Label,
    label_hash: u64,
    children: std::ops::Range<usize>,
}

pub struct RuleGraph {
    pub points: Points,
    /// The root is the last.
    inner: Vec<Inner>,
    children: Vec<Vertex>,
    /// For each label, the nodes by their children.
    vertices: HashMap<Label, HashMap<Box<[Vertex]>, Vertex>>,
}

/// Groups the terms into *sorts*: those that are copied to or compared with each other share one.
/// The sort of whatever takes part in arithmetic or logic is that of the numbers.
struct Sorts {
    sets: UnionFind<Term>,
    numbers: Term,
    is_used: Vec<bool>,
}

impl Sorts {
    fn of(meaning: &Meaning) -> Self {
        let Meaning { terms, cells, moves, goal, always } = meaning;
        let numbers = terms.len() as Term;
        let (mut sets, mut is_used) = (UnionFind::new(terms.len() + 1), vec![false; terms.len()]);
        // A constant belongs to the sort of each place where it stands.
        let mut join = |term: Term, other: Term, is_used: &mut [bool]| {
            is_used[term as usize] = true;
            if terms.as_constant(term).is_none() {
                sets.union(term, other);
            }
        };
        let conditions = moves.iter().flat_map(|it| [it.when, it.cost]).chain([*goal, *always]);
        conditions.for_each(|term| join(term, numbers, &mut is_used));
        for &(cell, value) in moves.iter().flat_map(|it| &it.effects) {
            join(value, cells[cell].term, &mut is_used);
        }
        cells.iter().for_each(|cell| is_used[cell.term as usize] = true);
        for term in (0..numbers).rev() {
            match terms.node(term) {
                _ if !is_used[term as usize] => {}
                Node::Cell(_) if terms.values(term).is_some() => {}
                Node::Map(base, _) => is_used[*base as usize] = true,
                Node::Cases(cases) => {
                    for &(condition, value) in cases.iter() {
                        join(condition, numbers, &mut is_used);
                        join(value, term, &mut is_used);
                    }
                }
                Node::Commutative(Operator::Equal, pair)
                    if pair.iter().all(|&it| terms.as_constant(it).is_none()) =>
                {
                    join(term, numbers, &mut is_used);
                    pair.iter().for_each(|&operand| join(operand, pair[0], &mut is_used));
                }
                node => {
                    let parts = node.operands().into_iter().chain([term]);
                    parts.for_each(|part| join(part, numbers, &mut is_used));
                }
            }
        }
        Self { sets, numbers, is_used }
    }

    /// The sort of a term, unless it is that of the numbers.
    fn names(&self, term: Term) -> Option<Term> {
        Some(self.sets.find(term)).filter(|&sort| sort != self.sets.find(self.numbers))
    }
}

struct Builder<'a> {
    graph: RuleGraph,
    meaning: &'a Meaning,
    sorts: Sorts,
    value_points: HashMap<(Term, i64), Point>,
    of_term: Vec<Vertex>,
}

impl Builder<'_> {
    fn node(&mut self, label: Label, mut children: Vec<Vertex>) -> Vertex {
        let graph = &mut self.graph;
        if !label.is_ordered() {
            children.sort_unstable();
        }
        let known = graph.vertices.entry(label).or_default();
        *known.entry(children.into()).or_insert_with_key(|children| {
            let first = graph.children.len();
            graph.children.extend(children);
            let label_hash = FixedState::with_seed(0).hash_one(label);
            graph.inner.push(Inner { label, label_hash, children: first..graph.children.len() });
            (graph.points.len() + graph.inner.len() - 1) as Vertex
        })
    }

    /// A value that no cell of its sort can hold is no point, and stays as it is.
    fn value(&mut self, sort: Option<Term>, value: i64) -> Vertex {
        let point = sort.and_then(|sort| self.value_points.get(&(sort, value)).copied());
        point.unwrap_or_else(|| self.node(Label::Number(value), Vec::new()))
    }

    fn operand(&mut self, sort: Option<Term>, term: Term) -> Vertex {
        match self.meaning.terms.as_constant(term) {
            Some(value) => self.value(sort, value),
            None => self.of_term[term as usize],
        }
    }

    fn pair(&mut self, first: Vertex, second: Vertex) -> Vertex {
        self.node(Label::Tuple, vec![first, second])
    }

    fn add_term(&mut self, term: Term) -> Vertex {
        let (terms, sort) = (&self.meaning.terms, self.sorts.names(term));
        let (node, mut children) = (terms.node(term), Vec::new());
        let label = match node {
            Node::Constant(value) => return self.value(None, *value),
            Node::Cell(cell) => return *cell as Vertex,
            Node::Map(base, table) => return self.add_map(*base, table, sort),
            Node::Cases(cases) => {
                for &(condition, value) in cases.iter() {
                    let (condition, value) =
                        (self.operand(None, condition), self.operand(sort, value));
                    children.push(self.pair(condition, value));
                }
                return self.node(Label::Cases, children);
            }
            Node::Sum(parts, offset) => {
                for &(part, factor) in parts.iter() {
                    let (part, factor) = (self.operand(None, part), self.value(None, factor));
                    children.push(self.pair(part, factor));
                }
                return self.node(Label::Sum(*offset), children);
            }
            Node::All(_) => Label::All,
            Node::Commutative(operator, _) => Label::Commutative(*operator),
            Node::Binary(operator, _) => Label::Binary(*operator),
        };
        children.extend(node.operands().into_iter().map(|operand| self.operand(None, operand)));
        self.node(label, children)
    }

    fn add_map(&mut self, base: Term, table: &[Option<i64>], sort: Option<Term>) -> Vertex {
        let (base_sort, mut entries) = (self.sorts.names(base), Vec::new());
        for (&value, result) in
            self.meaning.terms.values(base).unwrap_or_default().iter().zip(table)
        {
            if let Some(result) = *result {
                let (value, result) = (self.value(base_sort, value), self.value(sort, result));
                entries.push(self.pair(value, result));
            }
        }
        let children = vec![self.of_term[base as usize], self.node(Label::Set, entries)];
        self.node(Label::Map, children)
    }

    fn add_root(&mut self, layout: &Layout, effort: &mut Effort<'_>) -> Result<(), Halt> {
        let Meaning { terms, cells, moves, goal, always } = self.meaning;
        let (mut domains, mut move_vertices) = (Vec::new(), Vec::new());
        for (index, (cell, field)) in cells.iter().zip(&layout.fields).enumerate() {
            let (sort, values) = (self.sorts.names(cell.term), terms.values(cell.term));
            let values =
                values.unwrap_or_default().iter().map(|&it| self.value(sort, it)).collect();
            let mut domain = vec![index as Vertex, self.node(Label::Set, values)];
            if sort.is_none() {
                domain.extend([field.low, field.span as i64].map(|it| self.value(None, it)));
            }
            domains.push(self.node(Label::Tuple, domain));
        }
        for ground in moves {
            effort.spend(4 + 2 * ground.effects.len())?;
            let mut effects = Vec::new();
            for &(cell, value) in &ground.effects {
                let value = self.operand(self.sorts.names(cells[cell].term), value);
                effects.push(self.pair(cell as Vertex, value));
            }
            let [when, cost] = [ground.when, ground.cost].map(|term| self.operand(None, term));
            let effects = self.node(Label::Set, effects);
            move_vertices.push(self.node(Label::Tuple, vec![when, cost, effects]));
        }
        // To offer a move twice is to offer it.
        move_vertices.sort_unstable();
        move_vertices.dedup();
        let mut parts = vec![self.node(Label::Set, domains), self.node(Label::Set, move_vertices)];
        parts.extend([*goal, *always].map(|term| self.operand(None, term)));
        self.node(Label::Tuple, parts);
        Ok(())
    }
}

impl RuleGraph {
    pub fn new(meaning: &Meaning, layout: &Layout, effort: &mut Effort<'_>) -> Result<Self, Halt> {
        effort.spend(meaning.terms.len())?;
        let (sorts, mut value_points) = (Sorts::of(meaning), HashMap::default());
        let mut points = Points::new(layout);
        for (index, cell) in meaning.cells.iter().enumerate() {
            let Some(sort) = sorts.names(cell.term) else { continue };
            for &value in meaning.terms.values(cell.term).unwrap_or_default() {
                let point =
                    value_points.entry((sort, value)).or_insert_with(|| points.add(index, value));
                points.allow(index, *point);
            }
        }
        let (inner, children, vertices) = Default::default();
        let graph = Self { points, inner, children, vertices };
        let mut builder = Builder { graph, meaning, sorts, value_points, of_term: Vec::new() };
        for term in 0..meaning.terms.len() {
            let before = builder.graph.children.len();
            let vertex =
                if builder.sorts.is_used[term] { builder.add_term(term as Term) } else { 0 };
            builder.of_term.push(vertex);
            effort.spend(1 + builder.graph.children.len() - before)?;
        }
        builder.add_root(layout, effort)?;
        Ok(builder.graph)
    }

    /// The steps that one pass over the graph takes.
    pub fn pass_steps(&self) -> usize {
        self.points.len() + self.children.len() / 8
    }

    /// The proof: whether the image of every node is a node, and that of the root is the root.
    pub fn is_kept_by(&self, permutation: &Permutation) -> bool {
        if !self.points.is_permutation(permutation) {
            return false;
        }
        let (mut images, mut mapped) = (permutation.clone(), Vec::new());
        for Inner { label, children, .. } in &self.inner {
            let children = &self.children[children.clone()];
            if children.iter().all(|&child| images[child as usize] == child) {
                images.push(images.len() as Vertex);
                continue;
            }
            mapped.clear();
            mapped.extend(children.iter().map(|&child| images[child as usize]));
            if !label.is_ordered() {
                mapped.sort_unstable();
            }
            let Some(&image) = self.vertices[label].get(&mapped[..]) else { return false };
            images.push(image);
        }
        images.last() == Some(&(images.len() as Vertex - 1))
    }

    /// A round of colour refinement: mixes into each point's colour a hash of the places where it
    /// stands. Points that a symmetry exchanges keep equal colours.
    pub fn refine(&self, colours: &mut [u64]) {
        let mut below = Vec::with_capacity(colours.len() + self.inner.len());
        below.extend(colours.iter().map(|&colour| mix(colour)));
        let weight = |node: &Inner, position: usize| {
            if node.label.is_ordered() { mix(position as u64 + 1) | 1 } else { 1 }
        };
        for node in &self.inner {
            let children = self.children[node.children.clone()].iter().enumerate();
            let hashes =
                children.map(|(at, &it)| below[it as usize].wrapping_mul(weight(node, at)));
            below.push(mix(hashes.fold(node.label_hash, u64::wrapping_add)));
        }
        let mut above = vec![0_u64; below.len()];
        for (index, node) in self.inner.iter().enumerate().rev() {
            let vertex = colours.len() + index;
            let place = mix(above[vertex] ^ below[vertex]);
            for (at, &child) in self.children[node.children.clone()].iter().enumerate() {
                let total = &mut above[child as usize];
                *total = total.wrapping_add(place.wrapping_mul(weight(node, at)));
            }
        }
        colours.iter_mut().zip(above).for_each(|(colour, place)| *colour = mix(*colour ^ place));
    }
}
