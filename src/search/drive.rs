//! The course of a run: proof, preparation, driver, replay.

use super::algorithm::Discipline;
use super::expansion::list_steps;
use super::{Algorithm, Expansion, Guarantee, Options, Outcome, Stats, Verdict, auto};
use crate::engine::{self, Probe};
use crate::limits::{Budget, Stop};
use crate::puzzle::{Puzzle, Stronger};
use crate::reference;
use crate::run::{Announce, Error, Found, Hooks, Meter, Monitor, Place, Solution, check_fault};

const EXHAUSTED: &str = "every reachable state was searched, and none is a goal";

type Observer<'a, P> = &'a mut dyn FnMut(&Expansion<'_, <P as Puzzle>::State, <P as Puzzle>::Move>);

pub(super) fn run<P: Puzzle>(
    puzzle: &P,
    options: &Options,
    observer: Option<Observer<'_, P>>,
) -> Result<Outcome<P::State, P::Move>, Error> {
    let budget = Budget::new(&options.limits);
    let is_auto = options.algorithm == Algorithm::Auto;
    let algorithm = if is_auto { auto::choose(puzzle) } else { options.algorithm };
    let overestimates = puzzle.facts().heuristic_may_overestimate;
    let mut run = Run {
        options,
        budget: &budget,
        algorithm,
        informed: algorithm.is_informed() && !(is_auto && overestimates),
        stats: Stats::default(),
    };
    let verdict = run.verdict(puzzle, observer);
    // A fault explains whatever else went wrong, so it comes first.
    check_fault(puzzle)?;
    let verdict = verdict?;
    let guarantee = match verdict {
        Verdict::Solved(_) if !(run.informed && overestimates) => options.algorithm.guarantee(),
        _ => Guarantee::None,
    };
    let stats = Stats { elapsed: budget.elapsed(), ..run.stats };
    Ok(Outcome { algorithm: run.algorithm, verdict, guarantee, stats })
}

struct Run<'a> {
    options: &'a Options,
    budget: &'a Budget,
    algorithm: Algorithm,
    /// Whether the heuristic is used.
    informed: bool,
    stats: Stats,
}

/// How one call of a driver ended.
enum Attempt<S> {
    Ended(Found<S>),
    /// It was ended in favour of a stronger heuristic.
    TooLong,
}

impl Run<'_> {
    fn verdict<P: Puzzle>(
        &mut self,
        puzzle: &P,
        observer: Option<Observer<'_, P>>,
    ) -> Result<Verdict<P::State, P::Move>, Error> {
        // `direct` never searches, so a proof is its only way to say "unsolvable".
        let is_direct = self.algorithm == Algorithm::Direct;
        if (self.options.use_proof || is_direct)
            && let Some(proof) = puzzle.proof_of_no_solution()
        {
            return Ok(Verdict::Unsolvable(proof));
        }
        if is_direct {
            let direct = puzzle.direct().ok_or_else(no_direct_solution)?;
            return Solution::from_direct(puzzle, direct).map(Verdict::Solved);
        }
        // `auto` may have found the heuristic weak only because it was not yet prepared.
        let trusts_heuristic = !puzzle.facts().heuristic_may_overestimate;
        if self.options.algorithm == Algorithm::Auto
            && trusts_heuristic
            && self.algorithm == Algorithm::FastBfs
        {
            if let Err(stop) = puzzle.prepare(self.budget) {
                return Ok(Verdict::Stopped(stop));
            }
            self.algorithm = auto::choose(puzzle);
            self.informed = self.algorithm.is_informed();
        }
        Ok(match self.search(puzzle, observer)? {
            Ok(Some(path)) => Verdict::Solved(Solution::replay(puzzle, path)?),
            Ok(None) => Verdict::Unsolvable(EXHAUSTED.to_owned()),
            Err(stop) => Verdict::Stopped(stop),
        })
    }

    /// Searches the puzzle; under `auto`, only briefly before turning to its stronger copy.
    fn search<P: Puzzle>(
        &mut self,
        puzzle: &P,
        mut observer: Option<Observer<'_, P>>,
    ) -> Result<Found<P::State>, Error> {
        let (algorithm, is_observed) = (self.algorithm, observer.is_some());
        let mut steps = Vec::new();
        let mut announce = |state: &P::State, place: Place, restarts: bool| {
            if let Some(observer) = &mut observer {
                list_steps(puzzle, state, place, &mut steps);
                observer(&Expansion { state, steps: &steps, algorithm, place, restarts });
            }
        };

        let may_switch = self.options.algorithm == Algorithm::Auto && self.informed;
        let stronger = may_switch.then(|| puzzle.stronger()).flatten();
        let stronger = stronger.filter(|stronger| !stronger.facts().heuristic_may_overestimate);
        let limits = &self.options.limits;
        let is_too_long = |expanded| {
            stronger.as_ref().is_some_and(|stronger| auto::is_time_for(stronger, expanded, limits))
        };
        let mut observe = |state: &P::State, place| announce(state, place, false);
        let observe = is_observed.then_some(&mut observe as _);
        let first =
            self.attempt(puzzle, observe, &is_too_long, |run, monitor| run.drive(puzzle, monitor))?;
        let (Attempt::TooLong, Some(stronger)) = (&first, stronger) else {
            return Ok(first.found());
        };

        let mut restarts = true;
        let mut observe = |state: &_, place| {
            announce(&stronger.original(state), place, std::mem::take(&mut restarts));
        };
        let observe = is_observed.then_some(&mut observe as _);
        let second = self.attempt(&stronger, observe, &|_| false, |run, monitor| {
            Ok(run.drive_informed_engine(&stronger, monitor))
        });
        check_fault(&stronger)?;
        let originals = |path: Vec<_>| path.iter().map(|state| stronger.original(state)).collect();
        Ok(second?.found().map(|path| path.map(originals)))
    }

    /// Calls `driver` with a monitor that gives up on a fault, when `is_too_long` says so, or when
    /// the probe has shown a deepening search to be hopeless.
    fn attempt<P: Puzzle>(
        &mut self,
        puzzle: &P,
        observer: Option<Announce<'_, P::State>>,
        is_too_long: &dyn Fn(u64) -> bool,
        driver: impl FnOnce(&Self, &mut Monitor<'_, P::State>) -> Result<Found<P::State>, Error>,
    ) -> Result<Attempt<P::State>, Error> {
        if self.informed
            && let Err(stop) = puzzle.prepare(self.budget)
        {
            return Ok(Attempt::Ended(Err(stop)));
        }
        let budget = self.budget;
        let mut probe = (self.algorithm.discipline() == Discipline::Deepening).then(Probe::new);
        let mut given_up = None;
        let mut gives_up = |expanded: u64| {
            if probe.as_mut().is_some_and(|probe| probe.proves_no_goal(puzzle, expanded, budget)) {
                given_up = Some(Attempt::Ended(Ok(None)));
            } else if is_too_long(expanded) {
                given_up = Some(Attempt::TooLong);
            }
            given_up.is_some() || puzzle.fault().is_some()
        };
        let mut meter = Meter::new(budget, "searching");
        (meter.expanded, meter.generated) = (self.stats.expanded, self.stats.generated);
        let observer = observer.map(|observer| observer as _);
        let mut monitor = Monitor::new(meter, Hooks { observer, gives_up: &mut gives_up });
        let found = driver(self, &mut monitor)?;
        self.stats.expanded = monitor.meter.expanded;
        self.stats.generated = monitor.meter.generated;
        if monitor.unit_costs_broken {
            return Err(Error::unit_costs_broken());
        }
        Ok(given_up.unwrap_or(Attempt::Ended(found)))
    }

    fn drive<P: Puzzle>(
        &self,
        puzzle: &P,
        monitor: &mut Monitor<'_, P::State>,
    ) -> Result<Found<P::State>, Error> {
        Ok(match self.algorithm {
            Algorithm::Bfs => reference::bfs(puzzle, monitor),
            Algorithm::Dfs => reference::dfs(puzzle, monitor),
            Algorithm::Astar => reference::astar(puzzle, monitor),
            Algorithm::Dijkstra => reference::dijkstra(puzzle, monitor),
            Algorithm::Iddfs => reference::iddfs(puzzle, monitor),
            Algorithm::Idastar => reference::idastar(puzzle, monitor),
            Algorithm::Greedy => reference::weighted(puzzle, monitor, (0, 1)),
            Algorithm::WeightedAstar => {
                reference::weighted(puzzle, monitor, self.options.weights()?)
            }
            Algorithm::Bidirectional => {
                reference::bidirectional(puzzle, &puzzle.reverse().ok_or_else(no_reverse)?, monitor)
            }
            Algorithm::FastBfs => engine::bfs(puzzle, monitor),
            Algorithm::FastAstar | Algorithm::FastIdastar => {
                self.drive_informed_engine(puzzle, monitor)
            }
            Algorithm::Auto | Algorithm::Direct => unreachable!("settled before any driver runs"),
        })
    }

    fn drive_informed_engine<P: Puzzle>(
        &self,
        puzzle: &P,
        monitor: &mut Monitor<'_, P::State>,
    ) -> Found<P::State> {
        if self.algorithm == Algorithm::FastIdastar {
            engine::idastar(puzzle, monitor)
        } else {
            engine::astar(puzzle, monitor, self.informed)
        }
    }
}

impl<S> Attempt<S> {
    fn found(self) -> Found<S> {
        match self {
            Self::Ended(found) => found,
            Self::TooLong => Err(Stop::Expanded),
        }
    }
}

fn no_direct_solution() -> Error {
    let why = "direct needs a method of the puzzle's own that solves it without a search, and this \
               puzzle has none in this size and with these rules";
    Error::Unsupported(why.to_owned())
}

fn no_reverse() -> Error {
    let why = "bidirectional searches backwards from the goal states, and this puzzle cannot list \
               its goal states and the states that lead to a state";
    Error::Unsupported(why.to_owned())
}
