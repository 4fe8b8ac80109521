//! Generates the moves of a model with the interpreter, and names the move and state of a fault.

use super::Interpreter;
use crate::rules::model::{Model, Rule, TypedExpr};
use crate::rules::value::Value;

/// Called for each move with the interpreter, which is in the state before the move and has the
/// names of `each` bound, and with the next state.
type MoveCallback<'a> = dyn FnMut(&mut Interpreter<'_>, Vec<Value>) + 'a;

impl Model {
    /// Finds the moves that `rule` offers in `state`, up to the first fault.
    pub fn for_each_move(
        &self,
        rule: &Rule,
        state: &[Value],
        found: &mut MoveCallback<'_>,
    ) -> Result<(), String> {
        self.bind_and_try(rule, &mut Interpreter::new(&self.symbols, state.to_vec()), found)
    }

    fn bind_and_try(
        &self,
        rule: &Rule,
        interpreter: &mut Interpreter,
        found: &mut MoveCallback,
    ) -> Result<(), String> {
        if let Some(source) = rule.each.get(interpreter.locals.len()) {
            let mut items = interpreter
                .iterate(source)
                .map_err(|why| self.move_error(rule, interpreter, &why))?;
            return items.try_for_each(|it| {
                interpreter.with_local(it, |it| self.bind_and_try(rule, it, found))
            });
        }
        if let Some(next) = self
            .successor(rule, interpreter)
            .map_err(|why| self.move_error(rule, interpreter, &why))?
        {
            found(interpreter, next);
        }
        Ok(())
    }

    /// The state after the move whose `each` names are bound, or `None` if it is not applicable.
    fn successor(
        &self,
        rule: &Rule,
        interpreter: &mut Interpreter,
    ) -> Result<Option<Vec<Value>>, String> {
        if !interpreter.holds(&rule.when)? {
            return Ok(None);
        }
        let before = interpreter.state.clone();
        let executed = interpreter.execute(&rule.then);
        let next = std::mem::replace(&mut interpreter.state, before);
        executed?;
        if next == interpreter.state {
            return Ok(None);
        }
        let Some(always) = &self.always else { return Ok(Some(next)) };
        Ok((self.evaluate("always", always, &next)? != 0).then_some(next))
    }

    /// The cost of the move whose `each` names are bound.
    pub fn cost(&self, rule: &Rule, interpreter: &mut Interpreter) -> Result<u64, String> {
        let cost = interpreter.scalar(&rule.cost).map_err(|why| format!("{why}, in its cost"));
        let negative = |cost| format!("its cost is {cost}, and a cost cannot be negative");
        let cost = cost.and_then(|cost| u64::try_from(cost).map_err(|_| negative(cost)));
        cost.map_err(|why| self.move_error(rule, interpreter, &why))
    }

    /// The value of the goal, the heuristic or `always`, whichever `field` names.
    pub fn evaluate(&self, field: &str, expr: &TypedExpr, state: &[Value]) -> Result<i64, String> {
        let value = Interpreter::new(&self.symbols, state.to_vec()).scalar(expr);
        let place = || format!("`{field}` fails in the state `{}`", self.symbols.show(state));
        value.map_err(|why| format!("{}: {why}", place()))
    }

    fn move_error(&self, rule: &Rule, interpreter: &mut Interpreter, why: &str) -> String {
        let state = self.symbols.show(&interpreter.state);
        format!("the move `{}` fails in the state `{state}`: {why}", interpreter.name(rule))
    }
}
