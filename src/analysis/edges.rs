//! The links between numbered states, in 4 bytes each where all cost 1.
//!
//! petgraph's graphs take several times that, and its algorithms cannot be stopped by a limit.

use super::source::Link;
use crate::engine::Id;
use crate::limits::{Budget, Stop};
use crate::puzzle::Cost;
use crate::run::Meter;

/// The links of each state lie together, in the order of the states.
pub(super) struct Edges {
    /// Where each state's links begin, and where the last state's end.
    bounds: Vec<usize>,
    targets: Vec<Id>,
    /// The halves of the costs. Each ends with its last entry that a cost of 1 would not have.
    low: Vec<u32>,
    high: Vec<u32>,
}

impl Edges {
    pub fn new() -> Self {
        Self { bounds: vec![0], targets: Vec::new(), low: Vec::new(), high: Vec::new() }
    }

    /// The states whose links are known. Later states have none.
    pub fn states(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn all_cost_one(&self) -> bool {
        self.low.is_empty() && self.high.is_empty()
    }

    /// Adds the links of the next state.
    pub fn push(&mut self, links: &[Link], budget: &Budget) -> Result<(), Stop> {
        for &(to, cost) in links {
            let index = self.targets.len();
            for (halves, half, usual) in
                [(&mut self.low, cost as u32, 1), (&mut self.high, (cost >> 32) as u32, 0)]
            {
                if half != usual {
                    budget.reserve(4 * (index - halves.len()) as u64)?;
                    halves.resize(index, usual);
                    halves.push(half);
                }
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
            let low = self.low.get(index).copied().unwrap_or(1);
            let high = self.high.get(index).copied().unwrap_or(0);
            (self.targets[index], Cost::from(high) << 32 | Cost::from(low))
        })
    }

    /// Keeps the first states that have `most` links between them, and tells how many states
    /// those links reach.
    pub fn keep_first(&mut self, most: usize) -> usize {
        self.bounds.truncate(self.bounds.partition_point(|&bound| bound <= most).min(most));
        self.bounds.shrink_to_fit();
        for array in [&mut self.targets, &mut self.low, &mut self.high] {
            array.truncate(self.bounds[self.bounds.len() - 1]);
            array.shrink_to_fit();
        }
        self.targets.iter().max().map_or(0, |&last| last as usize + 1)
    }

    /// The same links between `states` states, turned round.
    pub fn reversed(&self, states: usize, meter: &mut Meter<'_>) -> Result<Self, Stop> {
        let links = self.targets.len();
        let halves = |like: &[u32]| if like.is_empty() { 0 } else { links };
        let mut bounds = filled(states + 1, 0, meter.budget)?;
        for targets in self.targets.chunks(16) {
            meter.expand()?;
            targets.iter().for_each(|&to| bounds[to as usize] += 1);
        }
        for id in 1..=states {
            bounds[id] += bounds[id - 1];
        }
        let mut targets = filled(links, 0, meter.budget)?;
        let mut low = filled(halves(&self.low), 1, meter.budget)?;
        let mut high = filled(halves(&self.high), 0, meter.budget)?;
        // Each state's links are filled from their end, which leaves its bound at their beginning.
        for from in (0..self.states() as Id).rev() {
            meter.expand()?;
            for (to, cost) in self.from(from) {
                bounds[to as usize] -= 1;
                let index = bounds[to as usize];
                targets[index] = from;
                low.get_mut(index).into_iter().for_each(|half| *half = cost as u32);
                high.get_mut(index).into_iter().for_each(|half| *half = (cost >> 32) as u32);
            }
        }
        Ok(Self { bounds, targets, low, high })
    }
}

/// An array of `length` copies of `value`, if the budget has the room and the time for it.
pub(super) fn filled<T: Clone>(length: usize, value: T, budget: &Budget) -> Result<Vec<T>, Stop> {
    const AT_A_TIME: usize = 1 << 18;
    budget.reserve((length * size_of::<T>()) as u64)?;
    let mut array = Vec::new();
    array.try_reserve_exact(length).map_err(|_| budget.halt(Stop::Memory))?;
    while array.len() < length {
        budget.check()?;
        array.resize(length.min(array.len() + AT_A_TIME), value.clone());
    }
    Ok(array)
}
