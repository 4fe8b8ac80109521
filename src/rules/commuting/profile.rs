//! What a move needs of each cell and does to it.

use std::ops::{BitAnd, BitOr};

use foldhash::{HashMap, HashSet};

use crate::rules::layout::{Field, Layout};
use crate::rules::symbolic::{Effort, GroundMove, Halt, Meaning, Node, Term};

/// A cell with more stored values than this is not tabulated.
const MAX_STORED: u64 = 64;

/// Stored values of a cell, as a bit set.
#[derive(Clone, Copy)]
pub struct ValueSet(u64);

impl ValueSet {
    pub fn contains(self, stored: u64) -> bool {
        self.0 >> stored & 1 == 1
    }
}

/// A bit set of cells. A state has 1,024 at most, since each takes a bit.
#[derive(Clone, Copy, Default)]
pub struct CellSet([u64; 16]);

impl CellSet {
    pub fn insert(&mut self, cell: usize) {
        self.0[cell / 64] |= 1 << (cell % 64);
    }

    pub fn contains(&self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; 16]
    }
}

impl BitAnd for CellSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for CellSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

/// For each stored value of a cell, the one after a move; `None` where that cell forbids the move.
pub type Transition = Vec<Option<u8>>;

#[derive(Default)]
pub struct Profile {
    /// The cells that the move tests or changes without regard to any other, in order, each with
    /// an index into `Profiler::transitions`.
    pub simple: Vec<(usize, usize)>,
    /// The cells that it may change, as a list and as a set.
    pub written: Vec<usize>,
    pub writes: CellSet,
    /// The cells that it reads or writes in any other way.
    pub entangled: CellSet,
    /// The cells of both kinds.
    pub involved: CellSet,
}

impl Profile {
    pub fn transition(&self, cell: usize) -> Option<usize> {
        let found = self.simple.binary_search_by_key(&cell, |&(cell, _)| cell);
        found.ok().map(|position| self.simple[position].1)
    }
}

pub struct Profiler<'a> {
    pub meaning: &'a Meaning,
    pub fields: &'a [Field],
    pub transitions: Vec<Transition>,
    indices: HashMap<Transition, usize>,
}

impl<'a> Profiler<'a> {
    pub fn new(meaning: &'a Meaning, layout: &'a Layout) -> Self {
        let (transitions, indices) = Default::default();
        Self { meaning, fields: &layout.fields, transitions, indices }
    }

    pub fn is_tabulated(&self, cell: usize) -> bool {
        self.fields[cell].span < MAX_STORED
    }

    /// The cell that a condition tests and the values that pass, if it is that simple.
    pub fn test(&self, condition: Term) -> Option<(usize, ValueSet)> {
        let cell = self.only_cell(condition)?;
        let passing = (0..=self.fields[cell].span)
            .filter(|&stored| self.value(condition, cell, stored).unwrap_or(0) != 0);
        Some((cell, ValueSet(passing.map(|stored| 1 << stored).sum())))
    }

    /// The tabulated cell that `term` is, or is a table of.
    fn only_cell(&self, term: Term) -> Option<usize> {
        match *self.meaning.terms.node(term) {
            Node::Cell(cell) => self.is_tabulated(cell).then_some(cell),
            Node::Map(base, _) => self.only_cell(base),
            _ => None,
        }
    }

    fn value(&self, term: Term, cell: usize, stored: u64) -> Option<i64> {
        self.meaning.terms.value(term, &|_| self.fields[cell].low + stored as i64)
    }

    /// The cells that `term` reads, and the number of its subterms.
    pub fn support(&self, term: Term) -> (Vec<usize>, usize) {
        let (mut cells, mut seen, mut pending) = (Vec::new(), HashSet::default(), vec![term]);
        while let Some(term) = pending.pop() {
            match self.meaning.terms.node(term) {
                _ if !seen.insert(term) => {}
                Node::Cell(cell) => cells.push(*cell),
                node => pending.extend(node.operands()),
            }
        }
        (cells, seen.len())
    }

    pub fn profile(
        &mut self,
        ground: &GroundMove,
        effort: &mut Effort<'_>,
    ) -> Result<Profile, Halt> {
        let (mut profile, mut complex) = (Profile::default(), vec![ground.cost]);
        let mut simple = std::collections::BTreeMap::<usize, Transition>::new();
        let unchanged = |cell: usize| (0..=self.fields[cell].span as u8).map(Some).collect();
        for &(cell, new) in &ground.effects {
            profile.writes.insert(cell);
            profile.written.push(cell);
            let is_constant = self.meaning.terms.as_constant(new).is_some();
            if self.only_cell(new) == Some(cell) || is_constant && self.is_tabulated(cell) {
                let Field { low, span, .. } = self.fields[cell];
                let after =
                    |stored| self.value(new, cell, stored)?.checked_sub(low)?.try_into().ok();
                let after = |stored| after(stored).filter(|&it: &u8| u64::from(it) <= span);
                simple.insert(cell, (0..=span).map(after).collect());
            } else {
                complex.extend([new, self.meaning.cells[cell].term]);
            }
        }
        for condition in self.meaning.terms.conjuncts(ground.when) {
            let Some((cell, passing)) = self.test(condition) else {
                complex.push(condition);
                continue;
            };
            let entries = (0..).zip(simple.entry(cell).or_insert_with(|| unchanged(cell)));
            entries.filter(|it| !passing.contains(it.0)).for_each(|(_, after)| *after = None);
        }
        for term in complex {
            let (cells, size) = self.support(term);
            effort.spend(2 * size)?;
            cells.into_iter().for_each(|cell| profile.entangled.insert(cell));
        }
        profile.involved = profile.entangled;
        for (cell, transition) in simple {
            effort.spend(2 + transition.len() / 2)?;
            let index = *self.indices.entry(transition).or_insert_with_key(|transition| {
                self.transitions.push(transition.clone());
                self.transitions.len() - 1
            });
            profile.involved.insert(cell);
            profile.simple.push((cell, index));
        }
        Ok(profile)
    }
}
