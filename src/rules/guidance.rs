//! The heuristic, facts and proof that one run has derived from the task of its rules.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use super::layout::{Field, Layout};
use super::limits::MAX_WORDS;
use super::model::Model;
use super::run::program::Program;
use super::translate::{self, Translation};
use crate::limits::{Budget, Stop};
use crate::puzzle::{Cost, Gain, Stage};
use crate::task::{Analysis, Effort, Estimator, Halt, Proof, Val, Work};

/// Tables are worth searching afresh for if their typical estimate is this share of the search's
/// own lower bound.
const USEFUL_SHARE: f64 = 0.5;
/// From this share on, they are worth more work than the search itself.
const STRONG_SHARE: f64 = 0.7;
/// With unit costs, `auto` leaves out an estimate that is no higher than this at the start.
const WEAK_ESTIMATE: Cost = 2;

/// The parts of compiled rules.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub model: &'a Model,
    pub layout: &'a Layout,
    pub program: &'a Program,
}

/// A search reads it while a stage changes it, so every part can be changed through `&self`.
#[derive(Default)]
pub(super) struct Guidance {
    progress: Mutex<Progress>,
    /// Whether the estimator is in use. Reading this is cheaper than taking its lock.
    has_estimator: AtomicBool,
    estimator: RwLock<Estimator>,
    /// Whether the file's heuristic, which may overestimate, is left out.
    replaces_heuristic: AtomicBool,
    solutions_cost_the_same: AtomicBool,
}

#[derive(Default)]
struct Progress {
    translation: Option<Translation>,
    analysis: Option<Analysis>,
    /// What `analysis` was made with; see [`Analysis::new`].
    is_for_reachable_states: bool,
    /// Whether `analysis` has better tables than those in use, and what the latter say at the start.
    has_unused_tables: bool,
    estimate_at_start: Cost,
    /// What every solution costs, if they all cost the same.
    only_cost: Option<Cost>,
    proof: Option<String>,
}

impl Guidance {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn reset(&self) {
        *self.progress() = Progress::default();
        self.use_estimator(None, false);
        self.solutions_cost_the_same.store(false, Relaxed);
    }

    fn use_estimator(&self, estimator: Option<Estimator>, replaces_heuristic: bool) {
        self.has_estimator.store(estimator.is_some(), Relaxed);
        self.replaces_heuristic.store(replaces_heuristic, Relaxed);
        *self.estimator.write().unwrap_or_else(PoisonError::into_inner) =
            estimator.unwrap_or_default();
    }

    #[inline(always)]
    pub fn has_estimator(&self) -> bool {
        self.has_estimator.load(Relaxed)
    }

    #[inline(always)]
    pub fn replaces_heuristic(&self) -> bool {
        self.replaces_heuristic.load(Relaxed)
    }

    pub fn solutions_cost_the_same(&self) -> bool {
        self.solutions_cost_the_same.load(Relaxed)
    }

    pub fn has_begun(&self) -> bool {
        self.progress().translation.is_some()
    }

    pub fn proof_of_no_solution(&self) -> Option<String> {
        self.progress().proof.clone()
    }

    #[inline(never)]
    pub fn estimate(&self, fields: &[Field], words: &[u64]) -> Cost {
        let estimator = self.estimator.read().unwrap_or_else(PoisonError::into_inner);
        estimator.estimate(&|variable| fields[variable].stored(words) as usize)
    }

    /// Runs a stage. `is_for_reachable_states` must be false if the search may meet states that
    /// the start cannot reach, as it does when it keeps one state for each class of a symmetry.
    pub fn derive(
        &self,
        rules: Source<'_>,
        is_for_reachable_states: bool,
        stage: &Stage,
        budget: &Budget,
    ) -> Result<Gain, Stop> {
        let progress = &mut *self.progress();
        if std::mem::replace(&mut progress.is_for_reachable_states, is_for_reachable_states)
            != is_for_reachable_states
        {
            (progress.analysis, progress.has_unused_tables) = (None, false);
            self.use_estimator(None, self.replaces_heuristic());
        }
        match self.advance(progress, rules, stage, &mut Effort::new(stage.allowance, budget)) {
            Ok(gain) => Ok(gain),
            Err(Halt::Spent) => Ok(Gain::default()),
            Err(Halt::Stopped(stop)) => Err(stop),
        }
    }

    fn advance(
        &self,
        progress: &mut Progress,
        rules: Source<'_>,
        stage: &Stage,
        effort: &mut Effort<'_>,
    ) -> Work<Gain> {
        let Source { model, program, .. } = rules;
        if progress.proof.is_some() || stage.is_optimal && self.solutions_cost_the_same() {
            return Ok(Gain::default());
        }
        let translation =
            progress.translation.get_or_insert_with(|| Translation::new(model, &program.moves));
        let analysis = match &mut progress.analysis {
            Some(analysis) => analysis,
            none => {
                let task = translation.finish(model, effort)?;
                none.insert(Analysis::new(task, progress.is_for_reachable_states, effort)?)
            }
        };
        let mut gain = Gain { lower_bound: analysis.only_cost.unwrap_or(0), ..Gain::default() };
        if analysis.only_cost.is_some() {
            progress.only_cost = analysis.only_cost;
            gain.restarts = !self.solutions_cost_the_same.swap(true, Relaxed);
        }
        // Depth-first search, which `auto` then turns to, needs no tables.
        let wants_tables = analysis.only_cost.is_none() || !stage.is_optimal;
        if wants_tables && analysis.proof_of_no_solution().is_none() {
            let replaces = stage.is_optimal && model.heuristic.is_some() && !model.is_admissible;
            let known = |state: &[Val]| if replaces { 0 } else { own_estimate(rules, state) };
            progress.has_unused_tables |= analysis.improve(&known, stage.lower_bound, effort)?;
            let at_start = analysis.estimate_at_start();
            let share = analysis.typical_estimate() as f64 / stage.lower_bound.max(1) as f64;
            gain.pays = share >= STRONG_SHARE;
            let is_left_out = at_start <= WEAK_ESTIMATE && program.moves.has_unit_costs();
            let is_worth_a_restart =
                share >= USEFUL_SHARE || !self.has_estimator() && analysis.finds_dead_ends();
            if progress.has_unused_tables
                && (!stage.is_optimal || is_worth_a_restart && !is_left_out)
            {
                self.use_estimator(Some(analysis.estimator.clone()), replaces);
                (gain.restarts, progress.has_unused_tables) = (true, false);
                progress.estimate_at_start = at_start;
            }
            if at_start != Cost::MAX {
                gain.lower_bound = gain.lower_bound.max(at_start);
            }
        }
        progress.proof = analysis.proof_of_no_solution().map(|proof| explain(rules, &proof));
        gain.restarts |= progress.proof.is_some();
        Ok(gain)
    }

    pub fn aids(&self, unit_costs: bool) -> Vec<String> {
        let progress = self.progress();
        if progress.proof.is_some() {
            return Vec::new();
        }
        let amount = |cost: Cost| match (unit_costs, cost) {
            (true, 1) => "1 move".to_owned(),
            (true, _) => format!("{cost} moves"),
            (false, _) => format!("a cost of {cost}"),
        };
        let mut aids = Vec::new();
        aids.extend(progress.only_cost.map(|it| format!("that every solution has {}", amount(it))));
        if self.has_estimator() {
            let estimator = self.estimator.read().unwrap_or_else(PoisonError::into_inner);
            let tables = match estimator.tables() {
                0 => None,
                1 => Some("1 pattern table".to_owned()),
                tables => Some(format!("{tables} pattern tables")),
            };
            let tokens = estimator.follows_tokens().then(|| "the distances of pieces".into());
            let sources: Vec<String> = tables.into_iter().chain(tokens).collect();
            let at_start = amount(progress.estimate_at_start);
            aids.extend(
                (!sources.is_empty())
                    .then(|| format!("{} ({at_start} at least)", sources.join(" and "))),
            );
        }
        aids
    }
}

/// What the file's heuristic says in a state of the task, or 0 if it has a fault there.
fn own_estimate(Source { model, layout, program }: Source<'_>, state: &[Val]) -> Cost {
    if model.heuristic.is_none() {
        return 0;
    }
    let mut words = [0; MAX_WORDS];
    layout.pack(&model.symbols.start(), &mut words);
    let followed = layout.fields.iter().zip(state).filter(|it| translate::is_followed(it.0.span));
    followed.for_each(|(field, &value)| field.store(&mut words, value.into()));
    program.evaluate(&program.heuristic, &words[..layout.words]).map_or(0, |it| it.max(0) as Cost)
}

fn explain(rules: Source<'_>, proof: &Proof) -> String {
    let variables = if let Proof::Stuck(variables) = proof { &variables[..] } else { &[] };
    let names = translate::names(&rules.model.symbols, variables);
    let mut names: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
    let Some(last) = names.pop() else {
        return "the goal asks for values that no moves can give".to_owned();
    };
    let all =
        if names.is_empty() { last } else { format!("{} and {last} together", names.join(", ")) };
    format!("no moves can bring {all} to what the goal asks for")
}
