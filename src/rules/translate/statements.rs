//! Carries out statements on all the states of a case at once.

use std::rc::Rc;

use super::cases::{Abort, Step};
use super::expressions::Evaluator;
use super::symbolic::Symbolic;
use crate::rules::model::{TypedExpr, TypedStatement};
use crate::rules::value::{Domain, Value};

impl Evaluator<'_, '_> {
    pub fn execute(&mut self, statements: &[TypedStatement]) -> Step<()> {
        self.with_local(None, |this| statements.iter().try_for_each(|it| this.execute_one(it)))
    }

    fn execute_one(&mut self, statement: &TypedStatement) -> Step<()> {
        match statement {
            TypedStatement::Let(value) => self.value(value).map(|value| self.locals.push(value))?,
            TypedStatement::Assign { variable, target, value } => {
                let value = self.value(value)?;
                match self.path(target)? {
                    Some(path) => self.assign(*variable, &path, value)?,
                    None => self.forget(statement),
                }
            }
            TypedStatement::If(condition, yes, no) => match self.pin(condition)? {
                Some(holds) => self.execute(if holds != 0 { yes } else { no })?,
                None => self.forget(statement),
            },
            TypedStatement::For(source, body) => match self.iterate(source)? {
                Some(items) => items
                    .into_iter()
                    .try_for_each(|item| self.with_local(Some(item), |this| this.execute(body)))?,
                None => self.forget(statement),
            },
        }
        Ok(())
    }

    /// Leaves open every variable that `statement` may assign.
    fn forget(&mut self, statement: &TypedStatement) {
        match statement {
            TypedStatement::Let(_) => {}
            TypedStatement::Assign { variable, .. } => self.state[*variable] = Symbolic::Open,
            TypedStatement::If(_, yes, no) => yes.iter().chain(no).for_each(|it| self.forget(it)),
            TypedStatement::For(_, body) => body.iter().for_each(|it| self.forget(it)),
        }
    }

    /// The positions that lead from a variable to `target`, if they are known.
    fn path(&mut self, target: &TypedExpr) -> Step<Option<Vec<i64>>> {
        let TypedExpr::Index(parts, _) = target else { return Ok(Some(Vec::new())) };
        let Some(mut path) = self.path(&parts[0])? else { return Ok(None) };
        Ok(self.pin(&parts[1])?.map(|position| {
            path.push(position);
            path
        }))
    }

    fn assign(&mut self, index: usize, path: &[i64], value: Symbolic) -> Step<()> {
        let variable = &self.symbols.variables[index];
        let shape = path.iter().try_fold(&variable.start, |shape, &position| {
            shape.items().get(usize::try_from(position).ok()?)
        });
        let value = self.fit(value, shape.ok_or(Abort::Impossible)?, &variable.domain)?;
        let mut place = &mut self.state[index];
        for &position in path {
            let Symbolic::List(items) = place else { return Ok(()) };
            self.cases.effort.spend(1 + items.len() / 4)?;
            place = &mut Rc::make_mut(items)[position as usize];
        }
        *place = value;
        Ok(())
    }

    /// `value` as a variable holds it: lists of `shape`, and scalars of `domain` that are no sums.
    fn fit(&mut self, value: Symbolic, shape: &Value, domain: &Domain) -> Step<Symbolic> {
        self.cases.effort.spend(2)?;
        match (shape, value.len()) {
            (Value::Scalar(_), _) => self.cases.map(value, &|it| domain.contains(it).then_some(it)),
            (_, None) => Ok(Symbolic::Open),
            (Value::List(items), Some(len)) if items.len() != len => Err(Abort::Impossible),
            (Value::List(items), Some(_)) => (0..)
                .zip(items.iter())
                .map(|(index, shape)| self.fit(value.item(index)?, shape, domain))
                .collect::<Step<_>>()
                .map(Symbolic::List),
        }
    }
}
