//! A puzzle seen through ids, so that all else here is compiled once for every puzzle.

use std::ops::Deref;

use super::Unfinished;
use crate::engine::{Id, Store};
use crate::limits::{Budget, Stop};
use crate::puzzle::{Cost, Describe, Facts, Puzzle};
use crate::run::{Error, Meter, cheapest_step, check_fault};

const EXPANSIONS_BETWEEN_FAULT_CHECKS: u64 = 256;

/// Where a move leads, and what it costs.
pub(super) type Link = (Id, Cost);

/// Numbers a puzzle's states from 0, in the order in which they are met.
pub(super) trait Source {
    /// The states met so far.
    fn len(&self) -> usize;
    /// Meets the starts, and tells how many different ones there are.
    fn start(&mut self, budget: &Budget) -> Result<Id, Stop>;
    /// Appends a link for each move.
    fn list(&mut self, id: Id, links: &mut Vec<Link>, budget: &Budget) -> Result<(), Stop>;
    fn is_goal(&self, id: Id) -> bool;
    fn prepare(&self, budget: &Budget) -> Result<(), Stop>;
    fn estimate(&self, id: Id) -> Cost;
    fn facts(&self) -> Facts;
    fn check_fault(&self) -> Result<(), Error>;
}

/// A source that has words for its states.
pub(super) trait Described: Source {
    fn label(&self, id: Id) -> String;
    /// The cheapest move between two states.
    fn move_label(&self, from: Id, to: Id) -> Result<String, Error>;
    fn measures(&self, id: Id) -> Vec<u64>;
}

/// Replaces `links` with one for each state that `id` leads to: the cheapest, in the order of ids.
pub(super) fn expand(
    source: &mut dyn Source,
    id: Id,
    links: &mut Vec<Link>,
    meter: &mut Meter<'_>,
) -> Result<(), Unfinished> {
    meter.expand()?;
    if meter.expanded.is_multiple_of(EXPANSIONS_BETWEEN_FAULT_CHECKS) {
        source.check_fault()?;
    }
    links.clear();
    source.list(id, links, meter.budget)?;
    meter.generated += links.len() as u64;
    if links.iter().any(|&(_, cost)| cost != 1) && source.facts().unit_costs {
        source.check_fault()?;
        return Err(Error::unit_costs_broken().into());
    }
    links.sort_unstable();
    links.dedup_by_key(|&mut (to, _)| to);
    Ok(())
}

type State<R> = <<R as Deref>::Target as Puzzle>::State;

/// The source of a puzzle that `R` borrows or owns.
pub(super) struct Numbered<R: Deref<Target: Puzzle + Sized>> {
    pub puzzle: R,
    pub store: Store<State<R>>,
    children: Vec<(State<R>, Cost)>,
}

impl<P: Puzzle, R: Deref<Target = P>> Numbered<R> {
    pub fn new(puzzle: R) -> Self {
        Self { puzzle, store: Store::new(), children: Vec::new() }
    }
}

impl<P: Puzzle, R: Deref<Target = P>> Source for Numbered<R> {
    fn len(&self) -> usize {
        self.store.len()
    }

    fn start(&mut self, budget: &Budget) -> Result<Id, Stop> {
        for start in self.puzzle.starts() {
            if self.store.intern(start, (), budget)?.0 % 1024 == 1023 {
                budget.check()?;
            }
        }
        Ok(self.store.len() as Id)
    }

    fn list(&mut self, id: Id, links: &mut Vec<Link>, budget: &Budget) -> Result<(), Stop> {
        let state = self.store.state(id);
        self.puzzle.moves(state, |action, next| {
            self.children.push((next, self.puzzle.cost(state, &action)));
        });
        for (child, cost) in self.children.drain(..) {
            links.push((self.store.intern(child, (), budget)?.0, cost));
        }
        Ok(())
    }

    fn is_goal(&self, id: Id) -> bool {
        self.puzzle.is_goal(self.store.state(id))
    }

    fn prepare(&self, budget: &Budget) -> Result<(), Stop> {
        self.puzzle.prepare(budget)
    }

    fn estimate(&self, id: Id) -> Cost {
        self.puzzle.heuristic(self.store.state(id))
    }

    fn facts(&self) -> Facts {
        self.puzzle.facts()
    }

    fn check_fault(&self) -> Result<(), Error> {
        check_fault(&*self.puzzle)
    }
}

impl<P: Describe> Described for Numbered<&P> {
    fn label(&self, id: Id) -> String {
        self.puzzle.state_label(self.store.state(id))
    }

    fn move_label(&self, from: Id, to: Id) -> Result<String, Error> {
        let from = self.store.state(from);
        let step = cheapest_step(self.puzzle, from, self.store.state(to).clone())?;
        Ok(self.puzzle.move_label(from, &step.action))
    }

    fn measures(&self, id: Id) -> Vec<u64> {
        self.puzzle.measures(self.store.state(id))
    }
}
