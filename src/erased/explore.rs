//! A puzzle seen through ids that several searches share, for the explorer.

use super::{AnyPuzzle, Erasable};
use crate::analysis::{Unfinished, distances};
use crate::engine::{Id, Store};
use crate::graph::Brake;
use crate::limits::{Budget, Limits, Stop};
use crate::puzzle::{Cost, Describe, Drawing};
use crate::run::{Error, Solution, Step, check_fault};
use crate::search::{Options, Outcome, Search, Tracker, Verdict};

/// Numbers a puzzle's states from 0, in the order in which they are met.
pub(crate) trait Atlas {
    /// The states met so far.
    fn len(&self) -> usize;
    /// Forgets every state, and meets the starts, or `most` and one more of them.
    fn start(&mut self, most: usize, budget: &Budget) -> Result<(), Stop>;
    fn moves(&mut self, id: Id, budget: &Budget) -> Result<Vec<Step<Id, String>>, Stop>;
    fn is_goal(&self, id: Id) -> bool;
    fn label(&self, id: Id) -> String;
    fn drawing(&self, id: Id) -> Option<Drawing>;
    fn grid_position(&self, id: Id) -> Option<(u64, u64)>;
    /// The heuristic of every state.
    fn estimates(&self, budget: &Budget) -> Result<Vec<Cost>, Stop>;
    /// The least cost to a goal of every state, or `None` for a dead end.
    fn distances(&self, limits: &Limits) -> Result<Vec<Option<u128>>, Unfinished>;
    /// Searches. A solution keeps at most `most_steps` of its steps.
    fn watch(
        &mut self,
        options: &Options,
        watcher: &mut dyn Watcher,
        most_steps: usize,
    ) -> Result<Outcome<Id, ()>, Error>;
    fn check_fault(&self) -> Result<(), Error>;
}

/// Follows a search.
pub(crate) trait Watcher {
    /// Asked before each expansion. After a `false` the search ends as stopped, and is not shown.
    fn has_room(&mut self) -> bool;
    /// Called before the search, and after each expansion.
    fn see(&mut self, moment: &Moment);
}

/// What one expansion did.
#[derive(Default)]
pub(crate) struct Moment {
    pub expanded: Option<Id>,
    pub is_backward: bool,
    pub generated: usize,
    /// The states that left the frontier, and those that then entered it.
    pub left: Vec<Id>,
    pub entered: Vec<Id>,
    /// The search's way to each state that was touched.
    pub ways: Vec<(Id, KnownWay)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct KnownWay {
    pub parent: Id,
    pub g: Cost,
    pub depth: u32,
}

struct TypedAtlas<'a, P: Describe> {
    puzzle: &'a P,
    store: Store<P::State>,
}

impl<P: Describe> TypedAtlas<'_, P> {
    fn id(&mut self, state: &P::State, budget: &Budget) -> Result<Id, Stop> {
        Ok(self.store.intern(state.clone(), (), budget)?.0)
    }

    fn states(&self) -> impl Iterator<Item = &P::State> {
        (0..self.store.len() as Id).map(|id| self.store.state(id))
    }

    /// The tracker's last step, with its own ids turned into the atlas's by `ids`.
    fn moment(
        &mut self,
        tracker: &Tracker<P::State>,
        expanded: Option<Id>,
        ids: &mut Vec<Id>,
        budget: &Budget,
    ) -> Result<Moment, Stop> {
        for own in ids.len()..tracker.len() {
            ids.push(self.id(tracker.state(own as Id), budget)?);
        }
        let shared = |own: &Id| ids[*own as usize];
        let touched = expanded.iter().chain(&tracker.targets).chain(&tracker.entered);
        let way = |own: &Id| {
            let way = tracker.way(*own);
            (shared(own), KnownWay { parent: shared(&way.parent), g: way.g, depth: way.depth })
        };
        Ok(Moment {
            expanded: expanded.as_ref().map(shared),
            is_backward: false,
            generated: tracker.targets.len(),
            left: tracker.left.iter().map(shared).collect(),
            entered: tracker.entered.iter().map(shared).collect(),
            ways: touched.map(way).collect(),
        })
    }

    fn route(
        &mut self,
        solution: &Solution<P::State, P::Move>,
        most_steps: usize,
        budget: &Budget,
    ) -> Result<Solution<Id, ()>, Stop> {
        let start = self.id(&solution.start, budget)?;
        let steps = solution.steps.iter().take(most_steps).map(|step| {
            Ok(Step { action: (), state: self.id(&step.state, budget)?, cost: step.cost })
        });
        let steps = steps.collect::<Result<_, Stop>>()?;
        Ok(Solution { start, steps, length: solution.length, cost: solution.cost })
    }
}

impl<P: Describe> Atlas for TypedAtlas<'_, P> {
    fn len(&self) -> usize {
        self.store.len()
    }

    fn start(&mut self, most: usize, budget: &Budget) -> Result<(), Stop> {
        self.store = Store::new();
        for start in self.puzzle.starts() {
            if self.id(&start, budget)? as usize == most {
                break;
            }
        }
        Ok(())
    }

    fn moves(&mut self, id: Id, budget: &Budget) -> Result<Vec<Step<Id, String>>, Stop> {
        let (puzzle, from, mut steps) = (self.puzzle, self.store.state(id).clone(), Vec::new());
        puzzle.moves(&from, |action, next| {
            let (cost, action) = (puzzle.cost(&from, &action), puzzle.move_label(&from, &action));
            steps.push(self.id(&next, budget).map(|state| Step { action, state, cost }));
        });
        steps.into_iter().collect()
    }

    fn is_goal(&self, id: Id) -> bool {
        self.puzzle.is_goal(self.store.state(id))
    }

    fn label(&self, id: Id) -> String {
        self.puzzle.state_label(self.store.state(id))
    }

    fn drawing(&self, id: Id) -> Option<Drawing> {
        self.puzzle.drawing(self.store.state(id))
    }

    fn grid_position(&self, id: Id) -> Option<(u64, u64)> {
        self.puzzle.grid_position(self.store.state(id))
    }

    fn estimates(&self, budget: &Budget) -> Result<Vec<Cost>, Stop> {
        self.puzzle.prepare(budget)?;
        self.states().map(|state| budget.check().map(|()| self.puzzle.heuristic(state))).collect()
    }

    fn distances(&self, limits: &Limits) -> Result<Vec<Option<u128>>, Unfinished> {
        let distances = distances(self.puzzle, limits)?;
        Ok(self.states().map(|state| distances.to_goal(state)).collect())
    }

    fn watch(
        &mut self,
        options: &Options,
        watcher: &mut dyn Watcher,
        most_steps: usize,
    ) -> Result<Outcome<Id, ()>, Error> {
        let (puzzle, budget, mut ids) = (self.puzzle, Budget::new(&options.limits), Vec::new());
        let no_room = |stop| Error::Unsupported(format!("the starts cannot be held: {stop}"));
        let mut tracker = Tracker::new(puzzle, &budget).map_err(no_room)?;
        watcher.see(&self.moment(&tracker, None, &mut ids, &budget).map_err(no_room)?);

        let (mut options, mut watching) = (options.clone(), Ok(()));
        let brake = Brake::fit(&mut options.limits);
        let search = Search::with_options(puzzle, &options).observe(|expansion| {
            watching = watching.and_then(|()| {
                watcher.has_room().then_some(()).ok_or(Stop::States)?;
                let id = tracker.record(expansion, &budget)?;
                let moment = self.moment(&tracker, Some(id), &mut ids, &budget)?;
                watcher.see(&Moment { is_backward: expansion.is_backward(), ..moment });
                Ok(())
            });
            brake.pull_if(watching.is_err());
        });
        let Outcome { algorithm, verdict, guarantee, stats } = search.run()?;
        let verdict = match (watching, verdict) {
            (Err(stop), _) | (_, Verdict::Stopped(stop)) => Verdict::Stopped(stop),
            (_, Verdict::Unsolvable(reason)) => Verdict::Unsolvable(reason),
            (_, Verdict::Solved(solution)) => self
                .route(&solution, most_steps, &budget)
                .map_or_else(Verdict::Stopped, Verdict::Solved),
        };
        Ok(Outcome { algorithm, verdict, guarantee, stats })
    }

    fn check_fault(&self) -> Result<(), Error> {
        check_fault(self.puzzle)
    }
}

pub(super) trait Explore {
    fn atlas(&self) -> Box<dyn Atlas + '_>;
}

impl<P: Erasable> Explore for P {
    fn atlas(&self) -> Box<dyn Atlas + '_> {
        Box::new(TypedAtlas { puzzle: self, store: Store::new() })
    }
}

impl AnyPuzzle {
    pub(crate) fn atlas(&self) -> Box<dyn Atlas + '_> {
        self.0.atlas()
    }
}
