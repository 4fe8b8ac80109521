//! The edges between numbered states, in compressed sparse rows: 4 bytes each where all cost 1.
//!
//! petgraph's graphs take several times that, so its algorithms run on these arrays instead.

use super::{Id, Link};
use crate::limits::{Budget, Stop};
use crate::puzzle::Cost;
use crate::run::Meter;

/// The links of each state lie together, in the order of the states.
pub(crate) struct Edges {
    /// Where each state's links begin, and where the last state's end.
    bounds: Vec<usize>,
    targets: Vec<Id>,
    /// The costs in byte planes: array k holds byte k of each link's `cost ^ 1`, so that a cost of
    /// 1 is all zeros. Trailing zeros and all-zero planes are not stored.
    cost_bytes: Vec<Vec<u8>>,
}

impl Edges {
    pub fn new() -> Self {
        Self { bounds: vec![0], targets: Vec::new(), cost_bytes: Vec::new() }
    }

    /// The states whose links are known. Later states have none.
    pub fn states(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn all_cost_one(&self) -> bool {
        self.cost_bytes.is_empty()
    }

    /// Adds the links of the next state.
    pub fn push(&mut self, links: &[Link], budget: &Budget) -> Result<(), Stop> {
        for &(to, cost) in links {
            let index = self.targets.len();
            let needed = (Cost::BITS - (cost ^ 1).leading_zeros()).div_ceil(8) as usize;
            self.cost_bytes.resize(needed.max(self.cost_bytes.len()), Vec::new());
            for (bytes, byte) in self.cost_bytes[..needed].iter_mut().zip((cost ^ 1).to_le_bytes())
            {
                budget.reserve((index - bytes.len()) as u64)?;
                bytes.resize(index, 0);
                bytes.push(byte);
            }
            self.targets.push(to);
        }
        self.bounds.push(self.targets.len());
        Ok(())
    }

    pub fn from(&self, id: Id) -> impl Iterator<Item = Link> {
        let range = match self.bounds.get(id as usize..id as usize + 2) {
            Some(&[begin, end]) => begin..end,
            _ => 0..0,
        };
        range.map(|index| {
            let bytes =
                self.cost_bytes.iter().rev().map(|bytes| bytes.get(index).copied().unwrap_or(0));
            (self.targets[index], bytes.fold(0, |cost, byte| cost << 8 | Cost::from(byte)) ^ 1)
        })
    }

    /// Keeps the links of as many of the first states as have at most `max` links in all. Returns
    /// one more than the greatest id that those links lead to.
    pub fn keep_first(&mut self, max: usize) -> usize {
        self.bounds.truncate(self.bounds.partition_point(|&bound| bound <= max).min(max));
        self.bounds.shrink_to_fit();
        self.targets = self.targets[..self.bounds[self.states()]].to_vec();
        for bytes in &mut self.cost_bytes {
            *bytes = bytes[..bytes.len().min(self.targets.len())].to_vec();
        }
        self.targets.iter().max().map_or(0, |&last| last as usize + 1)
    }

    /// The transposed graph on `states` states, built by counting sort.
    pub fn reversed(&self, states: usize, meter: &mut Meter<'_>) -> Result<Self, Stop> {
        let links = self.targets.len();
        let mut bounds = filled(states + 1, 0, meter.budget)?;
        for targets in self.targets.chunks(16) {
            meter.expand()?;
            targets.iter().for_each(|&to| bounds[to as usize] += 1);
        }
        for id in 1..=states {
            bounds[id] += bounds[id - 1];
        }
        let mut targets = filled(links, 0, meter.budget)?;
        let cost_bytes = self.cost_bytes.iter().map(|_| filled(links, 0, meter.budget));
        let mut cost_bytes = cost_bytes.collect::<Result<Vec<_>, _>>()?;
        // Each state's links are filled from their end, which leaves its bound at their beginning.
        for from in (0..self.states() as Id).rev() {
            meter.expand()?;
            for (to, cost) in self.from(from) {
                bounds[to as usize] -= 1;
                let index = bounds[to as usize];
                targets[index] = from;
                for (bytes, byte) in cost_bytes.iter_mut().zip((cost ^ 1).to_le_bytes()) {
                    bytes[index] = byte;
                }
            }
        }
        Ok(Self { bounds, targets, cost_bytes })
    }
}

/// An array of `length` copies of `value`, if the budget has the room and the time for it.
pub(crate) fn filled<T: Clone>(length: usize, value: T, budget: &Budget) -> Result<Vec<T>, Stop> {
    const CHUNK: usize = 1 << 18;
    budget.reserve((length * size_of::<T>()) as u64)?;
    let mut array = Vec::new();
    array.try_reserve_exact(length).map_err(|_| budget.halt(Stop::Memory))?;
    while array.len() < length {
        budget.check()?;
        array.resize(length.min(array.len() + CHUNK), value.clone());
    }
    Ok(array)
}
