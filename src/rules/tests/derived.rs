//! On random puzzles, whatever is derived must agree with the listed space.

use std::collections::HashMap;

use super::generate::Generator;
use super::small_puzzles::small_puzzle;
use super::{interpreted_moves, random_value};
use crate::puzzle::Stage;
use crate::rules::check::check;
use crate::rules::layout::Layout;
use crate::rules::puzzle::{Rules, State};
use crate::rules::translate::{Translation, is_followed};
use crate::rules::value::Value;
use crate::task::{Change, Effort, Operator, Val};
use crate::{Algorithm, Budget, Cost, Guarantee, Limits, Puzzle, Search, Verdict};

const PUZZLES: u64 = 2000;

/// `None` if the start breaks `always`.
fn load(text: &str) -> Option<Rules<4>> {
    let model = check(&ron::from_str(text).unwrap()).unwrap_or_else(|it| panic!("{it}\n{text}"));
    let layout = Layout::new(&model.symbols.variables).unwrap();
    Rules::new(model, layout).ok()
}

fn random_state(rules: &Rules<4>, random: &mut fastrand::Rng) -> Vec<Value> {
    let variables = rules.compiled.model.symbols.variables.iter();
    variables.map(|it| random_value(&it.start, &it.domain, random)).collect()
}

/// The state as a task sees it.
fn task_state(rules: &Rules<4>, state: &[Value]) -> Vec<Val> {
    let mut values = Vec::new();
    for (variable, value) in rules.compiled.model.symbols.variables.iter().zip(state) {
        let (low, is_followed) = (variable.domain.low, is_followed(variable.domain.span()));
        value.for_each_scalar(&mut |it| {
            values.push(if is_followed { (it - low) as Val } else { 0 })
        });
    }
    values
}

fn leads_to(operator: &Operator, from: &[Val], to: &[Val]) -> bool {
    let mut next = operator.apply(from);
    for effect in operator.effects.iter().filter(|effect| matches!(effect.change, Change::Any)) {
        next[effect.variable] = to[effect.variable];
    }
    operator.conditions.hold_in(from) && next == to
}

#[test]
fn every_move_and_goal_is_one_of_the_task() {
    let (budget, mut moves, mut goals) = (Budget::new(&Limits::new()), 0, 0);
    for seed in 0..PUZZLES {
        let text = if seed % 4 == 0 { small_puzzle(seed) } else { Generator::new(seed).puzzle() };
        let Some(rules) = load(&text) else { continue };
        let (source, random) = (rules.compiled.source(), &mut fastrand::Rng::with_seed(seed));
        let mut translation = Translation::new(source.model, &source.program.moves);
        let Ok(task) = translation.finish(source.model, &mut Effort::new(1 << 15, &budget)) else {
            continue;
        };
        for _ in 0..12 {
            let state = random_state(&rules, random);
            let from = task_state(&rules, &state);
            for (name, next, cost) in interpreted_moves(source.model, &state).0 {
                let (Ok(cost), to) = (cost, task_state(&rules, &next)) else { continue };
                let is_priced =
                    |it: &Operator| it.cost == cost || it.cost < cost && task.has_inexact_costs;
                let is_covered =
                    task.operators.iter().any(|it| leads_to(it, &from, &to) && is_priced(it));
                assert!(is_covered, "seed {seed}: {name} from {state:?}\n{text}");
                moves += 1;
            }
            if source.model.evaluate("goal", &source.model.goal, &state) == Ok(1) {
                let is_covered = task.goals.iter().any(|goal| goal.conditions.hold_in(&from));
                assert!(is_covered, "seed {seed}: the goal {state:?}\n{text}");
                goals += 1;
            }
        }
    }
    assert!(moves.min(goals) > 2 * PUZZLES, "{moves} moves and {goals} goals");
}

/// The states that `start` reaches, itself first, each with the least and the greatest cost of
/// going on to a goal. Where cycles make the greatest infinite, it is only above the least.
fn list(rules: &Rules<4>, start: State<4>) -> Vec<(State<4>, Option<(Cost, Cost)>)> {
    let (mut states, mut ids, mut edges) = (vec![start], HashMap::from([(start, 0)]), Vec::new());
    let mut from = 0;
    while let Some(&state) = states.get(from) {
        rules.moves(&state, |action, next| {
            let to = *ids.entry(next).or_insert_with(|| (states.push(next), states.len() - 1).1);
            edges.push((from, to, rules.cost(&state, &action)));
        });
        from += 1;
    }
    let mut costs: Vec<_> = states.iter().map(|it| rules.is_goal(it).then_some((0, 0))).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(from, to, cost) in edges.iter().rev() {
            let Some((least, greatest)) = costs[to] else { continue };
            let old = costs[from].unwrap_or((Cost::MAX, 0));
            let new = (old.0.min(least + cost), old.1.max(greatest + cost));
            has_changed |= new.0 < old.0 || old.0 == old.1 && new.0 != new.1;
            costs[from] = Some(new);
        }
    }
    states.into_iter().zip(costs).collect()
}

/// How often each kind of claim was checked, to show that the puzzles reach them all.
#[derive(Debug, Default)]
struct Tally {
    exact_estimates: u64,
    dead_ends: u64,
    tokens: u64,
    only_costs: u64,
    proofs: u64,
}

#[test]
fn no_stage_overestimates_or_claims_what_is_false() {
    let (budget, mut tally) = (Budget::new(&Limits::new()), Tally::default());
    for seed in 0..PUZZLES {
        let (text, random) = (small_puzzle(seed), &mut fastrand::Rng::with_seed(seed));
        let Some(rules) = load(&text) else { continue };
        let mut space = list(&rules, rules.starts().into_iter().next().unwrap());
        let (costs, is_for_reachable_states) = (space[0].1, seed % 5 != 0);
        if !is_for_reachable_states && !text.contains("5000") {
            space.extend(list(&rules, rules.pack(&random_state(&rules, random))));
        }
        // Small allowances leave the tables coarse, so that several of them share the costs.
        for allowance in [300, 600, 1200, 5000].map(|least| random.u64(least..2 * least)) {
            let (stage, source) = (Stage { allowance, ..Stage::SINGLE }, rules.compiled.source());
            let gain =
                rules.guidance.derive(source, is_for_reachable_states, &stage, &budget).unwrap();
            let context = format!("seed {seed}, allowance {allowance}\n{text}");
            for (state, costs) in &space {
                let (estimate, least) =
                    (rules.heuristic(state), costs.map_or(Cost::MAX, |it| it.0));
                assert!(estimate <= least, "{estimate} at {:?}, {context}", rules.unpack(state));
                tally.dead_ends += u64::from(estimate == Cost::MAX);
                tally.exact_estimates +=
                    u64::from(estimate == least && costs.is_some() && least > 0);
            }
            let (is_same, proof) =
                (rules.facts().solutions_cost_the_same, rules.proof_of_no_solution());
            if let Some((least, greatest)) = costs {
                assert!(gain.lower_bound <= least && proof.is_none(), "{context}");
                assert!(!is_same || (gain.lower_bound, least) == (greatest, greatest), "{context}");
                tally.only_costs += u64::from(is_same && least > 0);
            }
            tally.proofs += u64::from(proof.is_some());
            tally.tokens += u64::from(rules.guidance.aids(false).concat().contains("pieces"));
        }
    }
    let Tally { exact_estimates, dead_ends, tokens, only_costs, proofs } = tally;
    assert!(exact_estimates.min(dead_ends).min(proofs) > PUZZLES, "{tally:?}");
    assert!(tokens.min(only_costs) > PUZZLES / 100, "{tally:?}");
}

#[test]
fn searches_that_derive_find_the_least_cost() {
    for seed in PUZZLES..PUZZLES + 1000 {
        let text = small_puzzle(seed);
        let Some(rules) = load(&text) else { continue };
        let least = list(&rules, rules.starts().into_iter().next().unwrap())[0].1.map(|it| it.0);
        let algorithm = [Algorithm::Auto, Algorithm::Astar, Algorithm::Anytime][seed as usize % 3];
        let outcome = Search::new(&rules).algorithm(algorithm).run().unwrap();
        assert_eq!(outcome.solution().map(|it| it.cost), least, "seed {seed}\n{text}");
        let is_unsolvable = matches!(outcome.verdict, Verdict::Unsolvable(_));
        assert!(is_unsolvable || outcome.guarantee == Guarantee::LeastCost, "seed {seed}\n{text}");
        assert!(outcome.refuted_estimate.is_none(), "seed {seed}\n{text}");
    }
}
