//! Lists the optimal solutions lazily.
//!
//! One search gives the first, and so the least cost. The rest lie among the states whose cost so
//! far plus estimate is within it, on the links that keep to each state's least cost.

use std::fmt;

use super::Unfinished;
use super::shortest::{UNREACHED, least_costs, table_bytes};
use super::source::{Link, Numbered, Source, expand};
use super::walker::Walker;
use crate::engine::Id;
use crate::limits::{Budget, Limits};
use crate::puzzle::{Cost, Facts, Puzzle, Stronger};
use crate::run::{Error, Meter, Solution, check_fault};
use crate::search::{Algorithm, Guarantee, Options, Outcome, Search, Verdict, direct_steps};

/// After a first search of this many expansions, a stronger heuristic is worth preparing.
const LONG_SEARCH: u64 = 1 << 18;

type SolutionOf<P> = Solution<<P as Puzzle>::State, <P as Puzzle>::Move>;

/// The optimal solutions of a puzzle, each found when it is asked for; see [`optimal_solutions`].
///
/// If a limit or a fault ends the list early, its last item is an error.
pub struct OptimalSolutions<'a, P: Puzzle> {
    puzzle: &'a P,
    outcome: Outcome<P::State, P::Move>,
    source: Box<dyn Originals<P::State> + 'a>,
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
    let mut lister = Lister::new(&options.limits);
    let algorithm = sure_of_least_cost(options.algorithm, puzzle.facts());
    let outcome = Search::with_options(puzzle, options).algorithm(algorithm).run()?;
    lister.expanded = outcome.stats.expanded;
    let stronger = (lister.expanded >= LONG_SEARCH).then(|| puzzle.stronger()).flatten();
    let source: Box<dyn Originals<P::State>> = match stronger {
        Some(stronger) => Box::new(Numbered::new(Box::new(stronger))),
        None => Box::new(Numbered::new(puzzle)),
    };
    let (has_given_first, has_ended) = (false, false);
    Ok(OptimalSolutions { puzzle, outcome, source, lister, has_given_first, has_ended })
}

fn sure_of_least_cost(algorithm: Algorithm, facts: Facts) -> Algorithm {
    let is_sure = match algorithm.guarantee() {
        Guarantee::LeastCost => !(algorithm.is_informed() && facts.heuristic_may_overestimate),
        Guarantee::FewestMoves => facts.unit_costs,
        Guarantee::None => false,
    };
    if is_sure { algorithm } else { Algorithm::Auto }
}

impl<P: Puzzle> OptimalSolutions<'_, P> {
    /// How the search for the first solution ended: it says why a list is empty.
    pub fn outcome(&self) -> &Outcome<P::State, P::Move> {
        &self.outcome
    }

    /// Whether a cycle of free moves has been met on a solution, which makes them infinitely
    /// many. `false` is final only at the end of the list.
    pub fn has_met_free_cycle(&self) -> bool {
        self.lister.walker.as_ref().is_some_and(|walker| walker.has_met_cycle)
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
        while let Some(path) = self.lister.next(&mut *self.source, first.cost)? {
            let states: Vec<_> = path.into_iter().map(|id| self.source.original(id)).collect();
            let is_first = if first.is_whole() {
                first.states().eq(&states)
            } else {
                let steps = direct_steps(self.puzzle).into_iter().flatten().flatten();
                first.start == states[0]
                    && steps.map(|step| step.state).eq(states[1..].iter().cloned())
            };
            if !is_first {
                let solution = Solution::replay(self.puzzle, states)?;
                if solution.cost != first.cost {
                    let why = "its heuristic overestimates, or its solutions differ in cost \
                               though it declares otherwise";
                    return Err(Error::Broken(why.to_owned()).into());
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
        let sound = check_fault(self.puzzle).and_then(|()| self.source.check_fault());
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

/// The source of a puzzle with states `S`, or of its stronger copy.
trait Originals<S>: Source {
    fn original(&self, id: Id) -> S;
}

impl<P: Puzzle> Originals<P::State> for Numbered<&P> {
    fn original(&self, id: Id) -> P::State {
        self.store.state(id).clone()
    }
}

impl<S, P: Stronger<S>> Originals<S> for Numbered<Box<P>> {
    fn original(&self, id: Id) -> S {
        self.puzzle.original(self.store.state(id))
    }
}

/// The part of the work that needs only ids.
struct Lister {
    budget: Budget,
    expanded: u64,
    /// Each promising state's least cost from a start. Where all solutions cost the same, every
    /// path is as good as another, and this is not needed.
    costs: Option<Vec<u128>>,
    walker: Option<Walker>,
}

impl Lister {
    fn new(limits: &Limits) -> Self {
        Self { budget: Budget::new(limits), expanded: 0, costs: None, walker: None }
    }

    fn next(
        &mut self,
        source: &mut dyn Source,
        least: Cost,
    ) -> Result<Option<Vec<Id>>, Unfinished> {
        self.budget.check()?;
        let mut meter = Meter::new(&self.budget, "listing solutions");
        meter.expanded = self.expanded;
        let walker = match &mut self.walker {
            Some(walker) => walker,
            unstarted => {
                let starts = source.start(&self.budget)?;
                if !source.facts().solutions_cost_the_same {
                    self.costs = Some(promising_costs(source, starts, least, &mut meter)?);
                }
                unstarted.insert(Walker::new(starts))
            }
        };
        let keeps_least_cost = |from: Id, &(to, cost): &Link| {
            let Some(costs) = &self.costs else { return true };
            costs.get(to as usize) == Some(&(costs[from as usize] + u128::from(cost)))
        };
        let mut links = Vec::new();
        let path = walker.next(|id, successors| {
            if source.is_goal(id) {
                return Ok(true);
            }
            expand(source, id, &mut links, &mut meter)?;
            successors.extend(links.iter().filter(|link| keeps_least_cost(id, link)).map(|l| l.0));
            Ok(false)
        });
        self.expanded = meter.expanded;
        path
    }
}

/// The least costs from a start of the states that may lie on a solution that costs `least`.
fn promising_costs(
    source: &mut dyn Source,
    starts: Id,
    least: Cost,
    meter: &mut Meter<'_>,
) -> Result<Vec<u128>, Unfinished> {
    let Facts { unit_costs, heuristic_may_overestimate, .. } = source.facts();
    if !heuristic_may_overestimate {
        source.prepare(meter.budget)?;
    }
    // Pruning needs each cost while the search runs, and petgraph tells them only at its end.
    let mut costs = vec![0; starts as usize];
    let promising_links = |id| {
        let mut links = Vec::new();
        if !source.is_goal(id) {
            expand(source, id, &mut links, meter)?;
        }
        if !unit_costs && table_bytes(source.len()) > table_bytes(costs.len()) {
            meter.budget.reserve(table_bytes(source.len()))?;
        }
        costs.resize(source.len(), UNREACHED);
        links.retain(|&(to, cost)| {
            let so_far = costs[id as usize] + u128::from(cost);
            let estimate = if heuristic_may_overestimate { 0 } else { source.estimate(to) };
            let rest = estimate.max((unit_costs && !source.is_goal(to)).into());
            let is_promising = so_far + u128::from(rest) <= least.into();
            if is_promising {
                costs[to as usize] = so_far.min(costs[to as usize]);
            }
            is_promising
        });
        Ok::<_, Unfinished>(links)
    };
    least_costs(0..starts, unit_costs, promising_links, |_, _| ())?;
    Ok(costs)
}
