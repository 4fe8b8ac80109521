//! Analyses a task once, and then builds tables in several ways and keeps those that pay.

use std::sync::Arc;

use super::abstraction::DEAD_END;
use super::counts::{self, Tokens};
use super::effort::{Effort, Work};
use super::estimate::{Collection, Estimator};
use super::model::Task;
use super::refine::{self, Refiner};
use super::values::{Val, Var};
use super::{partition, reachable, same_cost, samples};
use crate::puzzle::Cost;

/// A collection is worth its look-up if it closes this share of the gap between the estimate at the
/// start and the lower bound that the search has proved.
const MIN_GAIN: f64 = 0.02;
/// New collections are worth searching afresh for if they close this share of it.
const MIN_GAIN_FOR_CHANGE: f64 = 0.04;
const MAX_COLLECTIONS: usize = 4;
/// The strategy that did best last time gets this many times the work of each other one.
const FAVOURITE_WEIGHT: u64 = 6;
/// Tables pay if at least one in this many samples is a dead end, however low their estimates.
const DEAD_END_RARITY: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    /// Disjoint groups of goal variables.
    Groups,
    /// The distances of tokens, and then patterns that are refined value by value.
    Values,
    /// Patterns that are refined variable by variable.
    Variables,
}

const STRATEGIES: [Strategy; 3] = [Strategy::Groups, Strategy::Values, Strategy::Variables];

/// Why a task has no solution.
pub(crate) enum Proof {
    /// No state that the operators can reach satisfies a goal.
    NoGoal,
    /// These variables cannot be brought to a goal.
    Stuck(Vec<Var>),
}

pub(crate) struct Analysis {
    /// The task in the puzzle's own variables, and the same with the places of `unique` added.
    task: Task,
    placed: Task,
    unique: Vec<Tokens>,
    /// The kinds that have several tokens.
    repeated: Vec<Tokens>,
    /// States of `placed`, the start first.
    samples: Vec<Vec<Val>>,
    obstruction: Vec<Vec<u32>>,
    favourite: Option<Strategy>,
    rounds: u64,
    /// The best tables so far.
    pub estimator: Estimator,
    /// What every solution costs, if they all cost the same.
    pub only_cost: Option<Cost>,
}

impl Analysis {
    /// With `is_for_reachable_states`, estimates hold only for states that the start can reach,
    /// and may be much higher. Without it they hold for any state.
    pub fn new(task: &Task, is_for_reachable_states: bool, effort: &mut Effort) -> Work<Self> {
        effort.spend(4 * task.ticks())?;
        let (mut task, mut tokens) = (task.clone(), Vec::new());
        if is_for_reachable_states {
            reachable::prune(&mut task, effort)?;
            tokens = counts::find(&task, effort)?;
            if tokens.is_empty() {
                reachable::add_implied_conditions(&mut task, effort)?;
                tokens = counts::find(&task, effort)?;
            }
            tokens.iter().try_for_each(|tokens| tokens.tighten_goals(&mut task, effort))?;
        }
        let only_cost = same_cost::cost_of_every_solution(&task, effort)?;
        let (unique, repeated): (Vec<_>, _) = tokens.into_iter().partition(|it| it.count == 1);
        let placed = counts::with_places(&task, &unique, effort)?;
        let mut samples = samples::sample(&task, effort)?;
        for sample in &mut samples {
            unique.iter().for_each(|tokens| sample.push(tokens.place_in(sample)));
        }
        let obstruction = refine::obstruction(&placed, effort)?;
        let (favourite, rounds, estimator) = Default::default();
        Ok(Self {
            task,
            placed,
            unique,
            repeated,
            samples,
            obstruction,
            favourite,
            rounds,
            estimator,
            only_cost,
        })
    }

    /// Builds new tables, and tells whether the estimator has become better by them. `known` gives
    /// the estimate that the search has in any case.
    pub fn improve(
        &mut self,
        known: &dyn Fn(&[Val]) -> Cost,
        lower_bound: Cost,
        effort: &mut Effort,
    ) -> Work<bool> {
        self.rounds += 1;
        let favourite = self.favourite;
        let weight = |it| if favourite == Some(it) { FAVOURITE_WEIGHT } else { 1 };
        // The favourite comes last, and so gets whatever the others leave.
        let mut strategies = STRATEGIES;
        strategies.sort_by_key(|&strategy| weight(strategy));
        let mut candidates = self.estimator.collections.clone();
        let (old, mut coverages) = (candidates.len(), Vec::new());
        for (index, &strategy) in strategies.iter().enumerate() {
            let weights: u64 = strategies[index..].iter().map(|&it| weight(it)).sum();
            let ticks = effort.left() / weights * weight(strategy);
            let built = effort.within(ticks, |effort| self.build(strategy, effort))?;
            let empty = || (Collection::new(Vec::new(), Vec::new(), &[], &[]), 1.0);
            let (collection, coverage) = built.unwrap_or_else(empty);
            candidates.push(Arc::new(collection));
            coverages.push(coverage);
        }

        let estimates =
            |it: &dyn Fn(&[Val]) -> Cost| self.samples.iter().map(|state| it(state)).collect();
        let rows: Vec<Vec<Cost>> =
            candidates.iter().map(|it| estimates(&|state| it.estimate_of(state))).collect();
        let scores = Scores::new(estimates(known), rows);
        // A strategy that covered only part of the goal is judged by what the whole would give.
        let promise = |index: usize| scores.alone(old + index) / coverages[index];
        let best_new = (0..strategies.len()).max_by(|&a, &b| promise(a).total_cmp(&promise(b)));
        self.favourite = best_new.map(|index| strategies[index]);

        let incumbents = Vec::from_iter(0..old);
        let at_start = scores.greatest(&incumbents, 0);
        let gap = lower_bound.saturating_sub(at_start).max(at_start / 8) as f64;
        let chosen = scores.choose(MIN_GAIN * gap);
        let is_better = scores.of(&chosen) > scores.of(&incumbents) + MIN_GAIN_FOR_CHANGE * gap;
        if is_better {
            self.estimator.collections = chosen.iter().map(|&it| candidates[it].clone()).collect();
        }
        Ok(is_better)
    }

    /// A collection, and the share of the goal that it covers where that is known.
    fn build(&self, strategy: Strategy, effort: &mut Effort) -> Work<(Collection, f64)> {
        let costs = |task: &Task| task.operators.iter().map(|it| it.cost).collect::<Vec<_>>();
        let (mut costs, mut token_distances) = (costs(&self.placed), Vec::new());
        if strategy == Strategy::Values {
            token_distances = self.token_distances(&mut costs, effort)?;
        }
        let refiner = Refiner {
            task: &self.placed,
            samples: &self.samples,
            obstruction: &self.obstruction,
            takes_whole_variables: strategy == Strategy::Variables,
        };
        let (tables, coverage) = match strategy {
            Strategy::Groups => partition::by_groups(&self.placed, costs, effort)?,
            _ => (partition::by_refinement(&refiner, costs, self.rounds, effort)?, 1.0),
        };
        Ok((Collection::new(token_distances, tables, &self.task.sizes, &self.unique), coverage))
    }

    fn token_distances(
        &self,
        costs: &mut [Cost],
        effort: &mut Effort,
    ) -> Work<Vec<(Var, Vec<Cost>)>> {
        let mut by_value: Vec<Vec<Cost>> = self.task.sizes.iter().map(|&it| vec![0; it]).collect();
        for tokens in &self.repeated {
            for (&cell, distance) in
                tokens.cells.iter().zip(tokens.distances(&self.task, costs, effort)?)
            {
                let sum = &mut by_value[cell][usize::from(tokens.value)];
                *sum = sum.saturating_add(distance);
            }
        }
        Ok(by_value
            .into_iter()
            .enumerate()
            .filter(|(_, all)| all.iter().any(|&it| it > 0))
            .collect())
    }

    pub fn estimate_at_start(&self) -> Cost {
        self.estimator.estimate(&|variable| self.task.start[variable].into())
    }

    /// The median estimate of the samples that are no dead ends, or that of the start if greater.
    pub fn typical_estimate(&self) -> Cost {
        let estimates = self.samples.iter().map(|it| self.estimator.estimate(&|at| it[at].into()));
        let mut estimates: Vec<Cost> = estimates.filter(|&it| it != DEAD_END).collect();
        estimates.sort_unstable();
        self.estimate_at_start().max(estimates.get(estimates.len() / 2).copied().unwrap_or(0))
    }

    /// Whether the tables show many typical states to be dead ends.
    pub fn finds_dead_ends(&self) -> bool {
        let is_dead = |it: &&Vec<Val>| self.estimator.estimate(&|at| it[at].into()) == DEAD_END;
        self.samples.iter().filter(is_dead).count() * DEAD_END_RARITY >= self.samples.len()
    }

    pub fn proof_of_no_solution(&self) -> Option<Proof> {
        if self.placed.goals.is_empty() {
            return Some(Proof::NoGoal);
        }
        let culprits =
            self.estimator.collections.iter().find_map(|it| it.culprits(&self.placed.start))?;
        let own = |variable: Var| match variable.checked_sub(self.task.sizes.len()) {
            Some(index) => self.unique[index].cells.clone(),
            None => vec![variable],
        };
        Some(Proof::Stuck(culprits.into_iter().flat_map(own).collect()))
    }
}

/// The estimates of some candidates at each sample.
struct Scores {
    known: Vec<Cost>,
    rows: Vec<Vec<Cost>>,
    /// What a dead end counts as.
    ceiling: Cost,
}

impl Scores {
    fn new(known: Vec<Cost>, rows: Vec<Vec<Cost>>) -> Self {
        let finite = rows.iter().flatten().chain(&known).filter(|&&it| it != DEAD_END);
        Self { ceiling: finite.max().unwrap_or(&0).saturating_mul(2).max(1), known, rows }
    }

    fn greatest(&self, chosen: &[usize], sample: usize) -> Cost {
        chosen.iter().map(|&it| self.rows[it][sample]).fold(self.known[sample], Cost::max)
    }

    /// The mean of the greatest estimate of `chosen` and what is known.
    fn of(&self, chosen: &[usize]) -> f64 {
        self.mean(&|sample| self.greatest(chosen, sample))
    }

    fn alone(&self, candidate: usize) -> f64 {
        self.mean(&|sample| self.rows[candidate][sample])
    }

    /// The start, whose estimate is a lower bound, counts for a third.
    fn mean(&self, estimate: &dyn Fn(usize) -> Cost) -> f64 {
        let at = |sample| estimate(sample).min(self.ceiling) as f64;
        (at(0) + 2.0 * (0..self.known.len()).map(at).sum::<f64>() / self.known.len() as f64) / 3.0
    }

    /// Adds the candidate that raises the score most, for as long as it gains over `min_gain`.
    fn choose(&self, min_gain: f64) -> Vec<usize> {
        let mut chosen = Vec::new();
        while chosen.len() < MAX_COLLECTIONS {
            let with = |candidate: usize| self.of(&[&chosen[..], &[candidate]].concat());
            match (0..self.rows.len()).max_by(|&a, &b| with(a).total_cmp(&with(b))) {
                Some(best) if with(best) > self.of(&chosen) + min_gain => chosen.push(best),
                _ => break,
            }
        }
        chosen
    }
}
