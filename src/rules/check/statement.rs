//! Type-checks statements.

use super::expression::{join, join_same_shape};
use super::scope::Checker;
use crate::Invalid;
use crate::rules::model::{TypedExpr, TypedStatement};
use crate::rules::operator::Operator;
use crate::rules::syntax::{Expr, Statement, error_at};
use crate::rules::value::Type;

impl Checker {
    pub fn block(&mut self, statements: &[Statement]) -> Result<Vec<TypedStatement>, Invalid> {
        let (outer, mut typed) = (self.locals.len(), Vec::new());
        for statement in statements {
            match statement {
                Statement::Let(name, value) => {
                    let (value, kind) = self.expression(value)?;
                    self.bind(name, kind)?;
                    typed.push(TypedStatement::Let(value));
                }
                Statement::Assign { target, operator, value } => {
                    typed.push(self.assignment(target, *operator, value)?);
                }
                Statement::If(condition, yes, no) => {
                    let condition = self.check_as(condition, &Type::Bool)?;
                    typed.push(TypedStatement::If(condition, self.block(yes)?, self.block(no)?));
                }
                Statement::For(binders, body) => {
                    let outside_loop = self.locals.len();
                    let sources = self.bind_all(binders)?.into_iter();
                    let body = self.block(body)?;
                    typed.extend(
                        sources.rfold(body, |body, it| vec![TypedStatement::For(it, body)]),
                    );
                    self.locals.truncate(outside_loop);
                }
            }
        }
        self.locals.truncate(outer);
        Ok(typed)
    }

    fn assignment(
        &mut self,
        place: &Expr,
        operator: Option<Operator>,
        expr: &Expr,
    ) -> Result<TypedStatement, Invalid> {
        let (target, kind) = self.expression(place)?;
        let mut root = &target;
        while let TypedExpr::Index(parts, _) = root {
            root = &parts[0];
        }
        let &TypedExpr::Variable(variable) = root else {
            let error = error_at(&place.span, "only a variable of `state` can be assigned to");
            return Err(error.hint("givens, and names bound by `let` or `in`, cannot change"));
        };
        let (mut value, found) = self.expression(expr)?;
        if let Some(operator) = operator {
            join(&Type::Number, &kind, &place.span)?;
            value = TypedExpr::binary(operator, target.clone(), value);
        }
        join_same_shape(&kind, &found, &expr.span)?;
        Ok(TypedStatement::Assign { variable, target, value })
    }
}
