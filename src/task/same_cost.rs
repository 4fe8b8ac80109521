//! Proves that all solutions cost the same, so that the first to be found is optimal.
//!
//! It looks for a potential: a sum over the variables that the goal fixes, and that each operator
//! changes in proportion to its cost. The pegs on a board are one, and so are the cells to fill.

use std::collections::{BTreeMap, BTreeSet};

use super::effort::{Effort, Work};
use super::model::{Change, Goal, LinearSum, Operator, Task};
use super::values::{Val, Values, Var};
use crate::puzzle::Cost;

/// The cost of every solution, if they all have one.
pub(super) fn cost_of_every_solution(task: &Task, effort: &mut Effort) -> Work<Option<Cost>> {
    let Some(goal) = task.goals.first().filter(|_| !task.has_inexact_costs) else {
        return Ok(None);
    };
    let term = |variable: Var, number: &dyn Fn(Val) -> i64| {
        (variable, (0..task.sizes[variable] as Val).map(number).collect::<Vec<_>>())
    };
    let conditions = goal.conditions.0.iter();
    let unmet =
        conditions.clone().map(|(it, set)| term(*it, &|value| (!set.contains(value)).into()));
    let mut candidates: Vec<LinearSum> = vec![unmet.collect()];
    candidates.extend(goal.totals.iter().map(|(sum, _)| sum.clone()));
    candidates.extend(conditions.map(|(variable, _)| vec![term(*variable, &i64::from)]));
    for group in &task.groups {
        candidates.push(group.iter().map(|&cell| term(cell, &i64::from)).collect());
        // A value that is counted down is there at the start.
        let starts = Values::of(task.sizes[group[0]], group.iter().map(|&cell| task.start[cell]));
        for value in starts.iter() {
            effort.spend(group.len() * task.sizes[group[0]] / 4)?;
            candidates.push(group.iter().map(|&it| term(it, &|it| (it == value).into())).collect());
        }
    }
    for sum in &candidates {
        if let Some(cost) = cost_by(task, sum, effort)? {
            return Ok(Some(cost));
        }
    }
    Ok(None)
}

fn cost_by(task: &Task, sum: &LinearSum, effort: &mut Effort) -> Work<Option<Cost>> {
    effort.spend(task.sizes.len() / 4 + task.goals.len() * sum.len() * 4)?;
    let mut totals = task.goals.iter().map(|goal| total_in(task, goal, sum));
    let Some(Some(total)) = totals.next().filter(|first| totals.all(|other| other == *first))
    else {
        return Ok(None);
    };
    let mut terms = vec![None; task.sizes.len()];
    sum.iter().for_each(|(variable, table)| terms[*variable] = Some(&table[..]));
    // The change and the cost of some operator that has either.
    let mut rate = None;
    for operator in &task.operators {
        effort.spend(16 * operator.effects.len())?;
        let Some(change) = change_by(task, operator, &terms) else { return Ok(None) };
        let cost = i128::from(operator.cost);
        if (change, cost) != (0, 0) {
            let (unit_change, unit_cost) = *rate.get_or_insert((change, cost));
            if change == 0 || change * unit_cost != unit_change * cost {
                return Ok(None);
            }
        }
    }
    let at_start = sum.iter().map(|(it, table)| i128::from(table[usize::from(task.start[*it])]));
    let needed = total - at_start.sum::<i128>();
    Ok(rate.and_then(|(change, cost)| (needed * cost / change).try_into().ok()))
}

/// The value of `sum` in every state that satisfies `goal`, if that is always the same.
fn total_in(task: &Task, goal: &Goal, sum: &LinearSum) -> Option<i128> {
    // The goal may fix a sum that differs from this one only in terms that it fixes too.
    let nothing = (LinearSum::new(), 0);
    std::iter::once(&nothing).chain(&goal.totals).find_map(|(stated, total)| {
        let entry = |sum: &LinearSum, variable: Var, value: Val| {
            let term = sum.iter().find(|term| term.0 == variable);
            term.map_or(0, |term| i128::from(term.1[usize::from(value)]))
        };
        let variables = BTreeSet::from_iter(sum.iter().chain(stated).map(|term| term.0));
        variables.into_iter().try_fold(*total, |total, variable| {
            let difference = |value| entry(sum, variable, value) - entry(stated, variable, value);
            Some(total + task.allowed(&goal.conditions, variable).constant(difference)?)
        })
    })
}

/// What `operator` adds to the sum of `terms`, if that is always the same.
fn change_by(task: &Task, operator: &Operator, terms: &[Option<&[i64]>]) -> Option<i128> {
    let mut fixed = 0;
    // For each variable, what each of its values before the move adds.
    let mut by_value = BTreeMap::<Var, Vec<i128>>::new();
    let mut add = |variable: Var, amount: &dyn Fn(usize) -> i128| {
        let amounts = by_value.entry(variable).or_insert_with(|| vec![0; task.sizes[variable]]);
        amounts.iter_mut().enumerate().for_each(|(value, sum)| *sum += amount(value));
    };
    for effect in &operator.effects {
        let Some(table) = terms[effect.variable] else { continue };
        let number = |value: Val| i128::from(table[usize::from(value)]);
        add(effect.variable, &|value| -i128::from(table[value]));
        match &effect.change {
            Change::Set(value) => fixed += number(*value),
            Change::Map(source, map) => add(*source, &|value| number(map[value])),
            Change::Any => fixed += task.domains[effect.variable].constant(number)?,
        }
    }
    by_value.iter().try_fold(fixed, |sum, (variable, amounts)| {
        let allowed = task.allowed(&operator.conditions, *variable);
        Some(sum + allowed.constant(|value| amounts[usize::from(value)])?)
    })
}
