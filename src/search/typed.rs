//! The part of a run that knows the puzzle's types. It is compiled for each puzzle, so it only
//! calls the drivers and holds their paths; [`run`](super::run) makes every decision.

use std::cell::RefCell;

use super::problem::{Callbacks, Driver, ExpansionInfo, KeptPath, Problem, Workspace};
use super::run::{self, Subject};
use super::{Options, SearchResult};
use crate::limits::Stop;
use crate::puzzle::{Cost, Puzzle, Stronger};
use crate::run::{Ending, Error, Meter, Monitor, Properties, Solution};
use crate::space::{Duplicates, Id, Numbered, StateRegistry};
use crate::{engine, reference};

/// Called before each expansion. An error stops the run.
pub(crate) type StateObserver<'a, S> = &'a dyn Fn(&S, ExpansionInfo) -> Result<(), Stop>;

type States<P> = Vec<<P as Puzzle>::State>;
/// Runs a driver, with or without the heuristic, if it is compiled for this puzzle.
type Drivers<P> =
    fn(&P, Driver, bool, &mut Monitor<'_, <P as Puzzle>::State>) -> Option<Ending<States<P>>>;

#[inline(never)]
pub(crate) fn search<P: Puzzle>(
    puzzle: &P,
    options: &Options,
    observer: Option<StateObserver<'_, P::State>>,
) -> Result<SearchResult<P::State, P::Move>, Error> {
    let paths = RefCell::new(Vec::new());
    let keep = |solution| keep(&mut paths.borrow_mut(), solution);
    let replay = |path| keep(Solution::replay(puzzle, path));
    let direct = || puzzle.direct().map(|direct| keep(Solution::from_direct(puzzle, direct)));
    let plain = Typed { puzzle, drivers: all_drivers, observer, replay: &replay };
    let subject = Subject { plain: &plain, stronger: None, direct: &direct };
    let conclusion = match run::may_use_stronger(options).then(|| puzzle.stronger()).flatten() {
        Some(stronger) => run_with_stronger(subject, options, &stronger, observer, &replay),
        None => run::run(subject, options),
    }?;
    let mut paths = paths.into_inner();
    let overestimated = conclusion.overestimated.map(|(index, position)| match position {
        0 => paths[index].start.clone(),
        _ => paths[index].steps[position - 1].state.clone(),
    });
    let path = conclusion.path.map(|index| paths.swap_remove(index));
    Ok(SearchResult { outcome: conclusion.outcome, path, overestimated })
}

#[inline(never)]
fn keep<S, M>(
    paths: &mut Vec<Solution<S, M>>,
    solution: Result<Solution<S, M>, Error>,
) -> Result<KeptPath, Error> {
    let solution = solution?;
    let Solution { length, cost, .. } = solution;
    let step_costs = solution.steps.iter().map(|step| step.cost).collect();
    paths.push(solution);
    Ok(KeptPath { index: paths.len() - 1, length, cost, step_costs, estimates: Vec::new() })
}

fn run_with_stronger<S, Q: Stronger<S>>(
    subject: Subject<'_>,
    options: &Options,
    stronger: &Q,
    observer: Option<StateObserver<'_, S>>,
    replay: &dyn Fn(Vec<S>) -> Result<KeptPath, Error>,
) -> Result<run::Conclusion, Error> {
    let observe = |state: &Q::State, info| {
        observer.map_or(Ok(()), |observer| observer(&stronger.original(state), info))
    };
    let typed = Typed {
        puzzle: stronger,
        drivers: informed_engines,
        observer: observer.is_some().then_some(&observe as _),
        replay: &|path| replay(path.iter().map(|state| stronger.original(state)).collect()),
    };
    run::run(Subject { stronger: Some(&typed), ..subject }, options)
}

fn all_drivers<P: Puzzle>(
    puzzle: &P,
    driver: Driver,
    is_informed: bool,
    monitor: &mut Monitor<'_, P::State>,
) -> Option<Ending<States<P>>> {
    match driver {
        Driver::Reference(search) => {
            let mut starts = puzzle.starts().into_iter();
            let only_start = starts.next().filter(|_| starts.next().is_none())?;
            Some(reference::search_states(search, puzzle, only_start, monitor))
        }
        Driver::FastBfs => Some(engine::bfs(puzzle, monitor)),
        _ => informed_engines(puzzle, driver, is_informed, monitor),
    }
}

/// The only drivers that `auto` runs on a stronger copy.
fn informed_engines<P: Puzzle>(
    puzzle: &P,
    driver: Driver,
    is_informed: bool,
    monitor: &mut Monitor<'_, P::State>,
) -> Option<Ending<States<P>>> {
    match driver {
        Driver::FastAstar => Some(engine::astar(puzzle, monitor, is_informed)),
        Driver::FastIdastar => Some(engine::idastar(puzzle, monitor)),
        _ => None,
    }
}

struct Typed<'a, P: Puzzle> {
    puzzle: &'a P,
    drivers: Drivers<P>,
    observer: Option<StateObserver<'a, P::State>>,
    replay: &'a dyn Fn(States<P>) -> Result<KeptPath, Error>,
}

impl<P: Puzzle> Typed<'_, P> {
    #[inline(never)]
    fn keep(&self, path: States<P>, is_informed: bool) -> Result<KeptPath, Error> {
        let estimated = if is_informed { &path[..] } else { &[] };
        let estimates: Vec<Cost> = estimated.iter().map(|it| self.puzzle.heuristic(it)).collect();
        (self.replay)(path).map(|path| KeptPath { estimates, ..path })
    }
}

impl<P: Puzzle> Problem for Typed<'_, P> {
    fn puzzle(&self) -> &dyn Properties {
        self.puzzle
    }

    fn drive(
        &self,
        driver: Driver,
        meter: &mut Meter<'_>,
        Callbacks { checkpoint, describe, is_informed }: Callbacks<'_>,
    ) -> Option<Ending<Result<KeptPath, Error>>> {
        let observe = |state: &P::State, kind| {
            self.observer.map_or(Ok(()), |observer| observer(state, describe(kind)))
        };
        let observer = self.observer.is_some().then_some(&observe as _);
        let mut monitor = Monitor::new(meter.clone(), checkpoint, observer);
        let ending = (self.drivers)(self.puzzle, driver, is_informed, &mut monitor)?;
        meter.continue_from(&monitor.meter);
        Some(ending.map(|path| self.keep(path, is_informed)))
    }

    fn workspace(&self, duplicates: Duplicates) -> Box<dyn Workspace + '_> {
        let registry = Numbered::with_duplicates(self.puzzle, duplicates);
        Box::new(TypedWorkspace { typed: self, registry })
    }
}

struct TypedWorkspace<'a, P: Puzzle> {
    typed: &'a Typed<'a, P>,
    registry: Numbered<&'a P>,
}

impl<P: Puzzle> Workspace for TypedWorkspace<'_, P> {
    fn registry(&self) -> &dyn StateRegistry {
        &self.registry
    }

    fn is_observed(&self) -> bool {
        self.typed.observer.is_some()
    }

    fn observe(&self, id: Id, info: ExpansionInfo) -> Result<(), Stop> {
        self.typed.observer.map_or(Ok(()), |observer| observer(&self.registry.state(id), info))
    }

    fn keep(&self, path: &[Id], is_informed: bool) -> Result<KeptPath, Error> {
        self.typed.keep(self.registry.states(path), is_informed)
    }
}
