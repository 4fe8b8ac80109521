//! The types of statements.

use super::expression::{alike, join};
use super::scope::Checker;
use crate::Invalid;
use crate::rules::model::{Action, Node};
use crate::rules::operator::Operator;
use crate::rules::syntax::{Expr, Statement, error_at};
use crate::rules::value::Type;

impl Checker {
    pub fn block(&mut self, statements: &[Statement]) -> Result<Vec<Action>, Invalid> {
        let (outer, mut actions) = (self.locals.len(), Vec::new());
        for statement in statements {
            match statement {
                Statement::Let(name, value) => {
                    let (value, kind) = self.expression(value)?;
                    self.bind(name, kind)?;
                    actions.push(Action::Let(value));
                }
                Statement::Assign { target, operator, value } => {
                    actions.push(self.assignment(target, *operator, value)?);
                }
                Statement::If(condition, yes, no) => {
                    let condition = self.typed(condition, &Type::Bool)?;
                    actions.push(Action::If(condition, self.block(yes)?, self.block(no)?));
                }
                Statement::For(binders, body) => {
                    let outside_loop = self.locals.len();
                    let sources = self.bind_all(binders)?.into_iter();
                    let body = self.block(body)?;
                    actions.extend(sources.rfold(body, |body, it| vec![Action::For(it, body)]));
                    self.locals.truncate(outside_loop);
                }
            }
        }
        self.locals.truncate(outer);
        Ok(actions)
    }

    fn assignment(
        &mut self,
        place: &Expr,
        operator: Option<Operator>,
        expr: &Expr,
    ) -> Result<Action, Invalid> {
        let (target, kind) = self.expression(place)?;
        let mut root = &target;
        while let Node::Index(parts, _) = root {
            root = &parts[0];
        }
        let &Node::Variable(variable) = root else {
            let error = error_at(&place.span, "only a variable of `state` can be assigned to");
            return Err(error.hint("givens, and names bound by `let` or `in`, cannot change"));
        };
        let (mut value, found) = self.expression(expr)?;
        if let Some(operator) = operator {
            join(&Type::Number, &kind, &place.span)?;
            value = Node::binary(operator, target.clone(), value);
        }
        alike(&kind, &found, &expr.span)?;
        Ok(Action::Assign { variable, target, value })
    }
}
