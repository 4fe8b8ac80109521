//! Plays the moves of a model by walking its trees, and says where a fault lies.

use super::model::{Model, Node, Rule};
use super::value::Value;
use super::walk::Walk;

/// Hears of each move: the walk in the state before it with its `each` bound, and the next state.
type Found<'a> = dyn FnMut(&mut Walk<'_>, Vec<Value>) + 'a;

impl Model {
    /// Finds the moves that `rule` offers in `state`, up to the first fault.
    pub fn play(&self, rule: &Rule, state: &[Value], found: &mut Found<'_>) -> Result<(), String> {
        self.play_from(rule, &mut Walk::new(&self.vocabulary, state.to_vec()), found)
    }

    fn play_from(&self, rule: &Rule, walk: &mut Walk, found: &mut Found) -> Result<(), String> {
        if let Some(source) = rule.each.get(walk.locals.len()) {
            let mut items = walk.choices(source).map_err(|why| self.blame(rule, walk, &why))?;
            return items.try_for_each(|it| walk.with(it, |it| self.play_from(rule, it, found)));
        }
        if let Some(next) = self.attempt(rule, walk).map_err(|why| self.blame(rule, walk, &why))? {
            found(walk, next);
        }
        Ok(())
    }

    /// The state after the move that is chosen, if it is offered.
    fn attempt(&self, rule: &Rule, walk: &mut Walk) -> Result<Option<Vec<Value>>, String> {
        if !walk.holds(&rule.when)? {
            return Ok(None);
        }
        let before = walk.state.clone();
        let performed = walk.perform(&rule.then);
        let next = std::mem::replace(&mut walk.state, before);
        performed?;
        if next == walk.state {
            return Ok(None);
        }
        let Some(always) = &self.always else { return Ok(Some(next)) };
        Ok((self.evaluate("always", always, &next)? != 0).then_some(next))
    }

    /// The cost of the move that is chosen.
    pub fn cost(&self, rule: &Rule, walk: &mut Walk) -> Result<u64, String> {
        let cost = walk.scalar(&rule.cost).map_err(|why| format!("{why}, in its cost"));
        let negative = |cost| format!("its cost is {cost}, and a cost cannot be negative");
        let cost = cost.and_then(|cost| u64::try_from(cost).map_err(|_| negative(cost)));
        cost.map_err(|why| self.blame(rule, walk, &why))
    }

    /// The value of the goal, the heuristic or `always`, whichever `field` names.
    pub fn evaluate(&self, field: &str, node: &Node, state: &[Value]) -> Result<i64, String> {
        let value = Walk::new(&self.vocabulary, state.to_vec()).scalar(node);
        let place = || format!("`{field}` fails in the state `{}`", self.vocabulary.show(state));
        value.map_err(|why| format!("{}: {why}", place()))
    }

    fn blame(&self, rule: &Rule, walk: &mut Walk, why: &str) -> String {
        let state = self.vocabulary.show(&walk.state);
        format!("the move `{}` fails in the state `{state}`: {why}", walk.name(rule))
    }
}
