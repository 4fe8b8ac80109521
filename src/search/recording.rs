//! Follows a search on ids. Footprints, traces, graphs and the explorer all listen through this.

use std::cell::RefCell;

use super::problem::ExpansionInfo;
use super::{Algorithm, Options, SearchResult, Subscribers, typed};
use crate::limits::{Budget, Stop};
use crate::puzzle::Puzzle;
use crate::run::{Error, ExpansionKind, Solution, Step};
use crate::space::{Id, Link, Numbered, SearchSpace, StateRegistry};

/// A registry whose puzzle can be searched.
pub(crate) trait Searchable: StateRegistry {
    /// Searches, and numbers each state that is expanded or lies on the first `max_steps` steps of
    /// the outcome's path.
    fn search(
        &self,
        options: &Options,
        observer: &dyn Fn(Id, ExpansionInfo) -> Result<(), Stop>,
        max_steps: usize,
        budget: &Budget,
    ) -> Result<SearchResult<Id, ()>, Error>;
}

impl<P: Puzzle> Searchable for Numbered<&P> {
    fn search(
        &self,
        options: &Options,
        observer: &dyn Fn(Id, ExpansionInfo) -> Result<(), Stop>,
        max_steps: usize,
        budget: &Budget,
    ) -> Result<SearchResult<Id, ()>, Error> {
        let observer = |state: &P::State, info| observer(self.id(state, budget)?, info);
        let SearchResult { outcome, path, overestimated } = typed::search(
            self.puzzle,
            options,
            Subscribers { observer: Some(&observer), on_solution: None },
        )?;
        let number_path = |path: &Solution<P::State, P::Move>| {
            let (start, mut steps) = (self.id(&path.start, budget)?, Vec::new());
            for Step { state, cost, .. } in path.steps.iter().take(max_steps) {
                steps.push(Step { action: (), state: self.id(state, budget)?, cost: *cost });
            }
            Ok(Solution { start, steps, length: path.length, cost: path.cost })
        };
        let overestimated = overestimated.and_then(|state| self.id(&state, budget).ok());
        Ok(match path.as_ref().map(number_path).transpose() {
            Ok(path) => SearchResult { outcome, path, overestimated },
            Err(stop) => SearchResult { outcome: outcome.stopped(stop), path: None, overestimated },
        })
    }
}

/// One expansion.
pub(crate) struct SearchEvent<'a> {
    pub id: Id,
    /// A link for each move. Going backward, a link from each predecessor, by its cheapest move.
    pub links: &'a [Link],
    pub is_backward: bool,
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only traces name it"))]
    pub algorithm: Algorithm,
}

/// Is told of each expansion. An error from either method stops the search.
pub(crate) trait Listener {
    /// Called before the successors are numbered.
    fn before_expansion(&mut self) -> Result<(), Stop> {
        Ok(())
    }

    /// Called once `space` has taken the expansion in.
    fn expanded(&mut self, event: &SearchEvent<'_>, space: &SearchSpace) -> Result<(), Stop>;
}

/// Runs a search, and keeps its tree and frontier in `space`. `budget` limits the recording.
///
/// A picture shows one search at a time. So `auto` runs no beams beside its optimal search here,
/// and gives way to `anytime` if any solution will do.
pub(crate) fn record(
    puzzle: &dyn Searchable,
    options: &Options,
    recording: (&mut SearchSpace, &mut dyn Listener),
    max_steps: usize,
    budget: &Budget,
) -> Result<SearchResult<Id, ()>, Error> {
    let mut options =
        Options { has_side_search: false, on_classes: puzzle.is_on_classes(), ..options.clone() };
    if options.algorithm == Algorithm::Auto && options.any_solution && !puzzle.puzzle().has_direct()
    {
        options.algorithm = Algorithm::Anytime;
    }
    record_unchanged(puzzle, &options, recording, max_steps, budget)
}

/// Like [`record`], for the very run that `options` give. The states of a side search are
/// numbered, but neither `space` nor the listener hears of them.
pub(super) fn record_unchanged(
    puzzle: &dyn Searchable,
    options: &Options,
    (space, listener): (&mut SearchSpace, &mut dyn Listener),
    max_steps: usize,
    budget: &Budget,
) -> Result<SearchResult<Id, ()>, Error> {
    let recorder = RefCell::new((space, listener, Vec::new()));
    let observer = |id, ExpansionInfo { algorithm, kind, restarts, is_side_search }| {
        let (space, listener, links) = &mut *recorder.borrow_mut();
        if restarts && !is_side_search {
            space.restart();
        }
        match (kind, is_side_search) {
            (ExpansionKind::Dropped, true) => return Ok(()),
            (ExpansionKind::Dropped, false) => {
                space.drop_from_frontier(id);
                return Ok(());
            }
            (_, true) => return puzzle.successors(id, links, budget),
            (_, false) => {}
        }
        listener.before_expansion()?;
        let is_backward = kind == ExpansionKind::Backward;
        if is_backward {
            list_backward(puzzle, id, links, budget)?;
        } else {
            puzzle.successors(id, links, budget)?;
        }
        space.record(id, links, kind, algorithm.discipline());
        listener.expanded(&SearchEvent { id, links, is_backward, algorithm }, space)
    };
    puzzle.search(options, &observer, max_steps, budget)
}

fn list_backward(
    registry: &dyn StateRegistry,
    id: Id,
    links: &mut Vec<Link>,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut predecessors = Vec::new();
    registry.predecessors(id, &mut predecessors, budget)?;
    let link = |before: Id| Some((before, registry.cheapest_move(before, id).ok()?.1));
    *links = predecessors.into_iter().filter_map(link).collect();
    Ok(())
}
