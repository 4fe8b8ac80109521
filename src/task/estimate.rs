//! The finished tables, and how a state is looked up in them.

use std::sync::Arc;

use super::abstraction::{Abstraction, DEAD_END};
use super::counts::Tokens;
use super::effort::{Effort, Work};
use super::pattern::Pattern;
use super::values::{Val, Var};
use crate::puzzle::Cost;

/// The indices into this many tables are added up side by side, in vector registers.
const LANES: usize = 8;
const DEAD_ENTRY: u16 = u16::MAX;

/// A pattern database. A state that its abstraction never reached has the entry 0.
pub(super) struct Table {
    pub pattern: Pattern,
    entries: Vec<u16>,
    /// The cost that an entry of 1 stands for.
    unit: Cost,
}

impl Table {
    /// `None` if every distance is 0.
    pub fn new(abstraction: Abstraction, effort: &mut Effort) -> Work<Option<Self>> {
        let Abstraction { pattern, indices, distances, .. } = abstraction;
        if distances.iter().all(|&distance| distance == 0) {
            return Ok(None);
        }
        let longest = distances.iter().filter(|&&distance| distance != DEAD_END).max();
        let unit = longest.unwrap_or(&0) / Cost::from(DEAD_ENTRY) + 1;
        let mut entries = effort.filled(0, pattern.size())?;
        for (index, distance) in indices.into_iter().zip(distances) {
            effort.spend(1)?;
            let entry = if distance == DEAD_END { DEAD_ENTRY } else { (distance / unit) as u16 };
            entries[index as usize] = entry;
        }
        Ok(Some(Self { pattern, entries, unit }))
    }

    #[inline]
    fn distance(&self, index: usize) -> Cost {
        match self.entries.get(index) {
            Some(&DEAD_ENTRY) => DEAD_END,
            entry => entry.map_or(0, |&entry| Cost::from(entry) * self.unit),
        }
    }
}

/// Up to `LANES` tables. An index is a sum of one share for the value of each of the puzzle's own
/// variables, even if the pattern holds a token's place: that adds a share where the token lies.
struct Block {
    tables: Vec<Table>,
    /// Each variable that has shares, with where those begin.
    variables: Vec<(Var, usize)>,
    shares: Vec<[u32; LANES]>,
}

impl Block {
    fn new(tables: Vec<Table>, sizes: &[usize], unique: &[Tokens]) -> Self {
        let (mut variables, mut shares) = (Vec::new(), Vec::new());
        let mut offsets = vec![None; sizes.len()];
        let mut add = |variable: Var, value: usize, lane: usize, share: usize| {
            let offset = *offsets[variable].get_or_insert_with(|| {
                variables.push((variable, shares.len()));
                shares.resize(shares.len() + sizes[variable], [0; LANES]);
                shares.len() - sizes[variable]
            });
            shares[offset + value][lane] += share as u32;
        };
        for (lane, Table { pattern, .. }) in tables.iter().enumerate() {
            for (part, stride) in pattern.parts.iter().zip(pattern.strides()) {
                let tokens = part.variable.checked_sub(sizes.len()).map(|index| &unique[index]);
                for (value, &class) in part.class_of.iter().enumerate() {
                    let (variable, value) = tokens
                        .map_or((part.variable, value), |it| (it.cells[value], it.value.into()));
                    add(variable, value, lane, usize::from(class) * stride);
                }
            }
        }
        Self { tables, variables, shares }
    }

    #[inline]
    fn indices(&self, value_of: &impl Fn(Var) -> usize) -> [u32; LANES] {
        self.variables.iter().fold([0; LANES], |sums, &(variable, offset)| {
            let shares = &self.shares[offset + value_of(variable)];
            std::array::from_fn(|lane| sums[lane].wrapping_add(shares[lane]))
        })
    }
}

/// Estimates that have shared the operators' costs out among them, and so may be added.
pub(super) struct Collection {
    /// For some variables, what each value adds for a token that lies there.
    token_distances: Vec<(Var, Vec<Cost>)>,
    blocks: Vec<Block>,
}

impl Collection {
    /// `sizes` are those of the puzzle's own variables. The places of `unique` come after them.
    pub fn new(
        token_distances: Vec<(Var, Vec<Cost>)>,
        mut tables: Vec<Table>,
        sizes: &[usize],
        unique: &[Tokens],
    ) -> Self {
        let mut blocks = Vec::new();
        while !tables.is_empty() {
            let rest = tables.split_off(tables.len().min(LANES));
            blocks.push(Block::new(std::mem::replace(&mut tables, rest), sizes, unique));
        }
        Self { token_distances, blocks }
    }

    #[inline]
    pub fn estimate(&self, value_of: &impl Fn(Var) -> usize) -> Cost {
        let mut sum: Cost = 0;
        for (variable, distances) in &self.token_distances {
            sum = sum.saturating_add(distances[value_of(*variable)]);
        }
        for block in &self.blocks {
            for (table, index) in block.tables.iter().zip(block.indices(value_of)) {
                sum = sum.saturating_add(table.distance(index as usize));
            }
        }
        sum
    }

    pub fn estimate_of(&self, state: &[Val]) -> Cost {
        self.estimate(&|variable| state[variable].into())
    }

    /// The variables that show `state` to be a dead end, if some do. It must hold the places too.
    pub fn culprits(&self, state: &[Val]) -> Option<Vec<Var>> {
        let mut tokens = self.token_distances.iter();
        let stuck = tokens.find(|(it, distances)| distances[usize::from(state[*it])] == DEAD_END);
        let mut tables = self.blocks.iter().flat_map(|block| &block.tables);
        let table = tables.find(|table| table.distance(table.pattern.index(state)) == DEAD_END);
        let variables = table.map(|it| it.pattern.parts.iter().map(|part| part.variable).collect());
        stuck.map(|(variable, _)| vec![*variable]).or(variables)
    }
}

/// An admissible heuristic: the greatest estimate of a few collections.
#[derive(Clone, Default)]
pub(crate) struct Estimator {
    pub(super) collections: Vec<Arc<Collection>>,
}

impl Estimator {
    /// The estimate of the state that has these values; [`Cost::MAX`] for a dead end.
    #[inline]
    pub fn estimate(&self, value_of: &impl Fn(Var) -> usize) -> Cost {
        self.collections.iter().map(|it| it.estimate(value_of)).max().unwrap_or(0)
    }

    pub fn tables(&self) -> usize {
        self.collections.iter().flat_map(|it| &it.blocks).map(|block| block.tables.len()).sum()
    }

    pub fn follows_tokens(&self) -> bool {
        self.collections.iter().any(|collection| !collection.token_distances.is_empty())
    }
}
