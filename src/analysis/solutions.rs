//! Lists the optimal solutions lazily.
//!
//! One search gives the first, and so the least cost. A [`Lister`] finds the rest.

use std::fmt;

use super::Unfinished;
use super::listing::Lister;
use crate::puzzle::{Facts, Puzzle, Stronger};
use crate::run::{Error, Solution, check_fault};
use crate::search::{
    Algorithm, Guarantee, Options, Outcome, SearchResult, Subscribers, Verdict, direct_steps,
    search,
};
use crate::space::{Id, Numbered, StateRegistry};

/// After a first search of this many expansions, a stronger heuristic is worth preparing.
const EXPANSIONS_BEFORE_STRONGER: u64 = 1 << 18;

const OVERESTIMATES: &str =
    "its heuristic overestimates, or its solutions differ in cost though it declares otherwise";

type SolutionOf<P> = Solution<<P as Puzzle>::State, <P as Puzzle>::Move>;

/// The optimal solutions of a puzzle, each found when it is asked for; see [`optimal_solutions`].
///
/// If a limit or a fault ends the list early, its last item is an error.
pub struct OptimalSolutions<'a, P: Puzzle> {
    puzzle: &'a P,
    outcome: Outcome<P::State, P::Move>,
    numbered: Box<dyn Originals<P::State> + 'a>,
    lister: Lister,
    has_given_first: bool,
    has_ended: bool,
}

/// Searches for one optimal solution, and gives an iterator over all of them, that one first.
///
/// The limits are on the whole list. An algorithm that may miss the least cost gives way to
/// [`Algorithm::Auto`]. Where cycles of free moves make the solutions infinitely many, those that
/// repeat no state are listed.
///
/// ```
/// use puzzlespace::{Options, analysis::optimal_solutions, from_fn};
///
/// let grid = from_fn((0, 0), |&(x, y)| [("east", (x + 1, y)), ("north", (x, y + 1))], |&at| at == (2, 2));
/// let solutions: Vec<_> = optimal_solutions(&grid, &Options::new())?.collect::<Result<_, _>>()?;
/// assert_eq!(solutions.len(), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As for [`Search::run`].
pub fn optimal_solutions<'a, P: Puzzle>(
    puzzle: &'a P,
    options: &Options,
) -> Result<OptimalSolutions<'a, P>, Error> {
    Ok(OptimalSolutions::new(puzzle, options)?.1)
}

fn sure_of_least_cost(algorithm: Algorithm, facts: Facts) -> Algorithm {
    let is_sure = match algorithm.guarantee() {
        Guarantee::LeastCost => !(algorithm.is_informed() && facts.heuristic_may_overestimate),
        Guarantee::FewestMoves => facts.unit_costs,
        Guarantee::None => false,
    };
    if is_sure { algorithm } else { Algorithm::Auto }
}

impl<'a, P: Puzzle> OptimalSolutions<'a, P> {
    /// Also gives the outcome of the first search without its states.
    pub(crate) fn new(puzzle: &'a P, options: &Options) -> Result<(Outcome<(), ()>, Self), Error> {
        let mut lister = Lister::new(&options.limits);
        let options = options
            .clone()
            .any_solution(false)
            .algorithm(sure_of_least_cost(options.algorithm, puzzle.facts()));
        let mut first = search(puzzle, &options, Subscribers::NONE)?;
        if first.overestimated.is_some() && options.algorithm != Algorithm::Auto {
            let blind = search(puzzle, &options.algorithm(Algorithm::Dijkstra), Subscribers::NONE)?;
            let outcome =
                Outcome { refuted_estimate: first.outcome.refuted_estimate, ..blind.outcome };
            first = SearchResult { outcome, path: blind.path, overestimated: first.overestimated };
        }
        lister.uses_heuristic =
            first.overestimated.is_none() && !puzzle.facts().heuristic_may_overestimate;
        lister.expanded = first.outcome.stats.expanded;
        let is_hard = lister.uses_heuristic && lister.expanded >= EXPANSIONS_BEFORE_STRONGER;
        let stronger = is_hard.then(|| puzzle.stronger()).flatten();
        let numbered: Box<dyn Originals<P::State>> = match stronger {
            Some(stronger) if !stronger.facts().heuristic_may_overestimate => {
                Box::new(Numbered::new(Box::new(stronger)))
            }
            _ => Box::new(Numbered::new(puzzle)),
        };
        let (totals, outcome) = (first.outcome.clone(), first.into_outcome());
        let (has_given_first, has_ended) = (false, false);
        Ok((totals, Self { puzzle, outcome, numbered, lister, has_given_first, has_ended }))
    }

    /// How the search for the first solution ended: it says why a list is empty.
    pub fn outcome(&self) -> &Outcome<P::State, P::Move> {
        &self.outcome
    }

    /// Whether a cycle of free moves has been met on a solution, which makes them infinitely
    /// many. `false` is final only at the end of the list.
    pub fn has_met_free_cycle(&self) -> bool {
        self.lister.has_met_cycle()
    }

    fn advance(&mut self) -> Result<Option<SolutionOf<P>>, Unfinished> {
        let first = match &self.outcome.verdict {
            Verdict::Solved(first) => first,
            Verdict::Unsolvable(_) => return Ok(None),
            Verdict::Stopped(stop) => return Err((*stop).into()),
        };
        if !std::mem::replace(&mut self.has_given_first, true) {
            return Ok(Some(first.clone()));
        }
        while let Some(path) = self.lister.next(self.numbered.registry(), first.cost)? {
            let states = self.numbered.originals(&path);
            let is_first = if first.is_whole() {
                first.states().eq(&states)
            } else {
                let steps = direct_steps(self.puzzle).into_iter().flatten().flatten();
                first.start == states[0]
                    && steps.map(|step| step.state).eq(states[1..].iter().cloned())
            };
            if !is_first {
                let solution = Solution::replay(self.puzzle, states, true)?;
                if solution.cost != first.cost {
                    return Err(Error::broken(OVERESTIMATES).into());
                }
                return Ok(Some(solution));
            }
        }
        Ok(None)
    }
}

impl<P: Puzzle> Iterator for OptimalSolutions<'_, P> {
    type Item = Result<Solution<P::State, P::Move>, Unfinished>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let found = self.advance();
        let sound =
            check_fault(self.puzzle).and_then(|()| self.numbered.registry().puzzle().check_fault());
        let item = sound.map_err(Unfinished::from).and(found).transpose();
        self.has_ended = !matches!(item, Some(Ok(_)));
        item
    }
}

impl<P: Puzzle> fmt::Debug for OptimalSolutions<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OptimalSolutions").finish_non_exhaustive()
    }
}

/// The registry of a puzzle with states `S`, or of its stronger copy.
trait Originals<S> {
    fn registry(&self) -> &dyn StateRegistry;
    fn originals(&self, ids: &[Id]) -> Vec<S>;
}

impl<P: Puzzle> Originals<P::State> for Numbered<&P> {
    fn registry(&self) -> &dyn StateRegistry {
        self
    }

    fn originals(&self, ids: &[Id]) -> Vec<P::State> {
        self.states(ids)
    }
}

impl<S, P: Stronger<S>> Originals<S> for Numbered<Box<P>> {
    fn registry(&self) -> &dyn StateRegistry {
        self
    }

    fn originals(&self, ids: &[Id]) -> Vec<S> {
        ids.iter().map(|&id| self.puzzle.original(&self.state(id))).collect()
    }
}
