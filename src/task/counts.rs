//! Values that only move about: no operator changes how many variables of a group hold them.
//!
//! Each such value is a kind of token. Knowing the count makes the goal more exact. A token that
//! is alone of its kind gets a variable for its place, and others are followed one by one.

use std::collections::BTreeMap;

use super::abstraction::DEAD_END;
use super::effort::{Effort, Work};
use super::model::{Change, Conditions, Effect, Operator, Task};
use super::values::{Val, Values, Var};
use crate::puzzle::Cost;

/// The steps that an operator makes tokens take, as places from and to.
type Steps = Vec<(Val, Val)>;

pub(super) struct Tokens {
    /// The variables that may hold a token. A place is a position in this list.
    pub cells: Vec<Var>,
    pub value: Val,
    pub count: usize,
    /// The operators that may move a token.
    moves: Vec<(usize, Steps)>,
}

/// Finds the kinds of token, those that the fewest operators move first.
pub(super) fn find(task: &Task, effort: &mut Effort) -> Work<Vec<Tokens>> {
    let mut found: Vec<Tokens> = Vec::new();
    for group in &task.groups {
        let mut counts = BTreeMap::<Val, usize>::new();
        group.iter().for_each(|&cell| *counts.entry(task.start[cell]).or_default() += 1);
        for (value, count) in counts {
            effort.spend(task.sizes.len() + found.len())?;
            let mut cells = group.clone();
            cells.retain(|&cell| task.domains[cell].contains(value));
            let is_known = |it: &Tokens| it.value == value && cells.contains(&it.cells[0]);
            if !found.iter().any(is_known)
                && let Some(moves) = moves_of(task, &cells, value, effort)?
                && !moves.is_empty()
            {
                found.push(Tokens { cells, value, count, moves });
            }
        }
    }
    found.sort_by_key(|tokens| (tokens.moves.len(), tokens.count));
    Ok(found)
}

/// `None` if some operator may change the number of `cells` that hold `value`.
fn moves_of(
    task: &Task,
    cells: &[Var],
    value: Val,
    effort: &mut Effort,
) -> Work<Option<Vec<(usize, Steps)>>> {
    let mut places = vec![None; task.sizes.len()];
    (0..).zip(cells).for_each(|(place, &cell)| places[cell] = Some(place));
    let mut moves = Vec::new();
    for (index, operator) in task.operators.iter().enumerate() {
        effort.spend(2 + 4 * operator.effects.len())?;
        match steps_of(task, operator, &places, value) {
            None => return Ok(None),
            Some(steps) if steps.is_empty() => {}
            Some(steps) => moves.push((index, steps)),
        }
    }
    Ok(Some(moves))
}

/// Accounts for every token in the cells that the operator writes. A cell that surely holds one is
/// paired with a cell that surely gets one, and a cell that may hold one must be copied just once.
fn steps_of(task: &Task, operator: &Operator, places: &[Option<Val>], value: Val) -> Option<Steps> {
    let allowed = |variable| task.allowed(&operator.conditions, variable);
    let (mut emptied, mut filled, mut unsure, mut steps) = (vec![], vec![], vec![], vec![]);
    for Effect { variable, change } in &operator.effects {
        let Some(place) = places[*variable] else { continue };
        match allowed(*variable).constant(|it| it == value) {
            Some(true) => emptied.push(place),
            Some(false) => {}
            None => unsure.push(place),
        }
        match change {
            Change::Any => return None,
            Change::Set(new) => filled.extend((*new == value).then_some(place)),
            Change::Map(source, table) => {
                let fills = |it: Val| table[usize::from(it)] == value;
                match allowed(*source).constant(fills) {
                    Some(fills) => filled.extend(fills.then_some(place)),
                    None if allowed(*source).iter().all(|it| fills(it) == (it == value)) => {
                        steps.push((places[*source]?, place));
                    }
                    None => return None,
                }
            }
        }
    }
    steps.sort_unstable();
    unsure.sort_unstable();
    if emptied.len() != filled.len() || !steps.iter().map(|step| step.0).eq(unsure) {
        return None;
    }
    steps.extend(emptied.into_iter().zip(filled));
    steps.retain(|(from, to)| from != to);
    Some(steps)
}

impl Tokens {
    /// The places that may hold a token where `conditions` hold, and those that must.
    fn places(&self, task: &Task, conditions: &Conditions) -> [Values; 2] {
        let allowed = |place: Val| task.allowed(conditions, self.cells[usize::from(place)]);
        let may = Values::all(self.cells.len()).filter(|it| allowed(it).contains(self.value));
        let must = may.filter(|place| allowed(place).len() == 1);
        [may, must]
    }

    /// A goal that places every token leaves none for the other cells. One that asks for more
    /// tokens than there are, or has no room for them all, is dropped.
    pub fn tighten_goals(&self, task: &mut Task, effort: &mut Effort) -> Work<()> {
        for mut goal in std::mem::take(&mut task.goals) {
            effort.spend(8 * self.cells.len())?;
            let [may, must] = self.places(task, &goal.conditions);
            if must.len() == self.count || may.len() == self.count {
                for place in may.iter().filter(|&place| !must.contains(place)) {
                    let (cell, holds) = (self.cells[usize::from(place)], may.len() == self.count);
                    let allowed = task.allowed(&goal.conditions, cell);
                    goal.conditions.set(cell, allowed.filter(|it| (it == self.value) == holds));
                }
            }
            if (must.len()..=may.len()).contains(&self.count) {
                task.goals.push(goal);
            }
        }
        Ok(())
    }

    /// For each place, the least cost of bringing one token from there to where a goal allows one.
    /// The sum over all tokens is admissible, and takes from `costs` what it needs.
    pub fn distances(
        &self,
        task: &Task,
        costs: &mut [Cost],
        effort: &mut Effort,
    ) -> Work<Vec<Cost>> {
        let mut distances = vec![DEAD_END; self.cells.len()];
        for goal in &task.goals {
            effort.spend(4 * self.cells.len())?;
            self.places(task, &goal.conditions)[0].iter().for_each(|it| distances[it as usize] = 0);
        }
        // Bellman-Ford. The tokens that one operator moves share its cost equally.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (operator, steps) in &self.moves {
                effort.spend(2 * steps.len())?;
                let share = costs[*operator] / steps.len() as Cost;
                for &(from, to) in steps {
                    let through = distances[usize::from(to)].saturating_add(share);
                    has_changed |= through < distances[usize::from(from)];
                    distances[usize::from(from)] = through.min(distances[usize::from(from)]);
                }
            }
        }
        let drop = |&(from, to): &(Val, Val)| {
            distances[usize::from(from)].saturating_sub(distances[usize::from(to)])
        };
        for (operator, steps) in &self.moves {
            costs[*operator] -= steps.iter().map(drop).sum::<Cost>();
        }
        Ok(distances)
    }

    /// The place of a token that is alone of its kind.
    pub fn place_in(&self, state: &[Val]) -> Val {
        self.cells.iter().position(|&cell| state[cell] == self.value).unwrap_or(0) as Val
    }

    /// Adds the variable "where is this value?" for a token that is alone of its kind.
    fn add_variable(&self, task: &mut Task, effort: &mut Effort) -> Work<()> {
        let (variable, size) = (task.sizes.len(), self.cells.len());
        let condition = |task: &Task, conditions: &Conditions| {
            let [may, must] = self.places(task, conditions);
            let places = may.filter(|place| must.iter().all(|other| other == place));
            (places.len() < size).then_some((variable, places))
        };
        for index in 0..task.operators.len() {
            effort.spend(8 + size)?;
            let new = condition(task, &task.operators[index].conditions);
            task.operators[index].conditions.0.extend(new);
        }
        for index in 0..task.goals.len() {
            effort.spend(8 + size)?;
            let new = condition(task, &task.goals[index].conditions);
            task.goals[index].conditions.0.extend(new);
        }
        for (index, steps) in &self.moves {
            let operator = &mut task.operators[*index];
            let mut table: Box<[Val]> = (0..size as Val).collect();
            steps.iter().for_each(|&(from, to)| table[usize::from(from)] = to);
            let change = match operator.conditions.on(variable).and_then(Values::only) {
                Some(place) => Change::Set(table[usize::from(place)]),
                None => Change::Map(variable, table),
            };
            operator.effects.push(Effect { variable, change });
        }
        task.start.push(self.place_in(&task.start));
        task.sizes.push(size);
        task.domains.push(Values::all(size));
        Ok(())
    }
}

/// The task with a variable for the place of each of `unique`, in that order after its own. Cells
/// whose contents those places give away are left out of every condition and effect.
pub(super) fn with_places(task: &Task, unique: &[Tokens], effort: &mut Effort) -> Work<Task> {
    effort.spend(4 * task.ticks())?;
    let mut placed = task.clone();
    let mut unplaced_values: Vec<usize> = task.domains.iter().map(Values::len).collect();
    let mut is_implied = vec![false; task.sizes.len() + unique.len()];
    for tokens in unique {
        tokens.add_variable(&mut placed, effort)?;
        for &cell in &tokens.cells {
            unplaced_values[cell] = unplaced_values[cell].saturating_sub(1);
            is_implied[cell] = unplaced_values[cell] <= 1;
        }
    }
    let forget = |conditions: &mut Conditions| {
        conditions.0.retain(|(variable, _)| !is_implied[*variable]);
        conditions.are_satisfiable()
    };
    placed.goals.retain_mut(|goal| forget(&mut goal.conditions));
    // The operators keep their indices, so one that can never apply only loses its effects.
    for operator in &mut placed.operators {
        operator.effects.retain(|effect| !is_implied[effect.variable]);
        for effect in &mut operator.effects {
            if matches!(effect.change, Change::Map(source, _) if is_implied[source]) {
                effect.change = Change::Any;
            }
        }
        if !forget(&mut operator.conditions) {
            operator.effects.clear();
        }
    }
    Ok(placed)
}
