//! Searching an erased puzzle.

use super::{AnyPuzzle, Erasable};
use crate::puzzle::{Describe, Drawing, Facts};
use crate::run::{Error, Solution, Step};
use crate::search::{self, Footprint, Options, Outcome, Search, Stats, Verdict, direct_steps};

/// A state as a report shows it.
pub(crate) struct ShownState {
    pub label: String,
    pub drawing: Option<Drawing>,
}

pub(crate) type ShownStep = Step<ShownState, String>;
type ShownSteps<'a> = Box<dyn Iterator<Item = Result<ShownStep, Error>> + 'a>;

/// An outcome whose solution is put into words only as far as it is read.
pub(crate) struct Answer<'a> {
    /// Its solution has a length and a cost, and no steps.
    pub outcome: Outcome<(), ()>,
    path: Option<Box<dyn Path + Send + 'a>>,
}

impl Answer<'_> {
    /// The start of the solution, if there is one.
    pub fn start(&self, with_drawing: bool) -> Option<ShownState> {
        self.path.as_ref().map(|path| path.start(with_drawing))
    }

    /// Every step of the solution, also of one that is too long to hold.
    pub fn steps(&self, with_drawings: bool) -> impl Iterator<Item = Result<ShownStep, Error>> {
        self.path.iter().flat_map(move |path| path.steps(with_drawings))
    }
}

trait Path {
    fn held(&self) -> usize;
    fn start(&self, with_drawing: bool) -> ShownState;
    fn steps(&self, with_drawings: bool) -> ShownSteps<'_>;
}

struct TypedPath<'a, P: Describe> {
    puzzle: &'a P,
    solution: Solution<P::State, P::Move>,
}

impl<P: Describe> TypedPath<'_, P> {
    fn show(&self, state: &P::State, with_drawing: bool) -> ShownState {
        let drawing = with_drawing.then(|| self.puzzle.drawing(state)).flatten();
        ShownState { label: self.puzzle.state_label(state), drawing }
    }
}

impl<P: Describe> Path for TypedPath<'_, P> {
    fn held(&self) -> usize {
        self.solution.steps.len()
    }

    fn start(&self, with_drawing: bool) -> ShownState {
        self.show(&self.solution.start, with_drawing)
    }

    fn steps(&self, with_drawings: bool) -> ShownSteps<'_> {
        let held = &self.solution.steps;
        let rest = (!self.solution.is_whole()).then(|| direct_steps(self.puzzle)).flatten();
        let steps = held.iter().cloned().map(Ok).chain(rest.into_iter().flatten().skip(held.len()));
        let mut from = self.solution.start.clone();
        Box::new(steps.map(move |step| {
            let Step { action, state, cost } = step?;
            let action = self.puzzle.move_label(&from, &action);
            from = state;
            Ok(Step { action, state: self.show(&from, with_drawings), cost })
        }))
    }
}

pub(super) trait Solve {
    fn title(&self) -> Option<String>;
    fn facts(&self) -> Facts;
    fn answer(&self, options: &Options) -> Result<Answer<'_>, Error>;
    fn footprint(&self, options: &Options, stats: &Stats) -> Result<Option<Footprint>, Error>;
}

impl<P: Erasable> Solve for P {
    fn title(&self) -> Option<String> {
        Describe::title(self)
    }

    fn facts(&self) -> Facts {
        crate::Puzzle::facts(self)
    }

    fn answer(&self, options: &Options) -> Result<Answer<'_>, Error> {
        let mut path = None;
        let outcome = map_solution(Search::with_options(self, options).run()?, |solution| {
            let (length, cost) = (solution.length, solution.cost);
            path = Some(Box::new(TypedPath { puzzle: self, solution }) as _);
            Ok(Solution { start: (), steps: Vec::new(), length, cost })
        })?;
        Ok(Answer { outcome, path })
    }

    fn footprint(&self, options: &Options, stats: &Stats) -> Result<Option<Footprint>, Error> {
        search::footprint(self, options, stats)
    }
}

fn map_solution<S, M, T, N>(
    outcome: Outcome<S, M>,
    convert: impl FnOnce(Solution<S, M>) -> Result<Solution<T, N>, Error>,
) -> Result<Outcome<T, N>, Error> {
    let Outcome { algorithm, verdict, guarantee, stats } = outcome;
    let verdict = match verdict {
        Verdict::Solved(solution) => Verdict::Solved(convert(solution)?),
        Verdict::Unsolvable(reason) => Verdict::Unsolvable(reason),
        Verdict::Stopped(stop) => Verdict::Stopped(stop),
    };
    Ok(Outcome { algorithm, verdict, guarantee, stats })
}

impl AnyPuzzle {
    /// See [`Describe::title`].
    pub fn title(&self) -> Option<String> {
        self.0.title()
    }

    /// Searches as [`Search::run`] does, and gives the states and moves as their labels.
    ///
    /// # Errors
    /// As for [`Search::run`].
    pub fn solve(&self, options: &Options) -> Result<Outcome<String, String>, Error> {
        let answer = self.answer(options)?;
        map_solution(answer.outcome.clone(), |Solution { length, cost, .. }| {
            let start = answer.start(false).map(|start| start.label).unwrap_or_default();
            let held = answer.path.as_ref().map_or(0, |path| path.held());
            let steps = answer.steps(false).take(held).map(|step| {
                step.map(|Step { action, state, cost }| Step { action, state: state.label, cost })
            });
            Ok(Solution { start, steps: steps.collect::<Result<_, _>>()?, length, cost })
        })
    }

    /// How much of the space the search that gave `stats` touched; see [`Search::footprint`].
    ///
    /// # Errors
    /// As for [`Search::run`].
    pub fn footprint(&self, options: &Options, stats: &Stats) -> Result<Option<Footprint>, Error> {
        self.0.footprint(options, stats)
    }

    pub(crate) fn answer(&self, options: &Options) -> Result<Answer<'_>, Error> {
        self.0.answer(options)
    }

    pub(crate) fn facts(&self) -> Facts {
        self.0.facts()
    }
}
