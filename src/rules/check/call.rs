//! The built-in functions.

use super::expression::{Checked, join};
use super::scope::Checker;
use crate::Invalid;
use crate::rules::model::{Source, TypedExpr};
use crate::rules::operator::Operator;
use crate::rules::syntax::{Binder, Expr, Token, error_at};
use crate::rules::value::Type;

/// Each function's name, and its usage for error messages.
const FUNCTIONS: [(&str, &str); 8] = [
    ("min", "`min(a, b)` or `min(list)`"),
    ("max", "`max(a, b)` or `max(list)`"),
    ("abs", "`abs(a)`"),
    ("len", "`len(list)`"),
    ("any", "`any(i in 0..n: condition)` or `any(list)`"),
    ("all", "`all(i in 0..n: condition)` or `all(list)`"),
    ("sum", "`sum(i in 0..n: number)` or `sum(list)`"),
    ("count", "`count(i in 0..n: condition)` or `count(list)`"),
];

fn call_error(Token { text, span }: &Token) -> Invalid {
    match FUNCTIONS.iter().find(|(name, _)| name == text) {
        Some((_, usage)) => error_at(span, format!("`{text}` does not take these arguments"))
            .hint(format!("write {usage}")),
        None if *text == "not" => error_at(span, "unknown function `not`").hint("write `!`"),
        None => {
            let names = FUNCTIONS.map(|(name, _)| name);
            let error = error_at(span, format!("unknown function `{text}`"));
            error.hint(format!("there are {}", names.join(", "))).suggest(text, names)
        }
    }
}

/// The types of a fold's body and of its result.
fn fold_types(function: &Token) -> Result<(Type, Type), Invalid> {
    match function.text {
        "any" | "all" => Ok((Type::Bool, Type::Bool)),
        "count" => Ok((Type::Bool, Type::Number)),
        "sum" => Ok((Type::Number, Type::Number)),
        _ => Err(call_error(function)),
    }
}

fn fold_expr(function: &Token, source: Source, body: TypedExpr) -> TypedExpr {
    match function.text {
        "any" | "all" => TypedExpr::Quantifier(function.text == "any", (source, body).into()),
        _ => TypedExpr::Sum((source, body).into()),
    }
}

impl Checker {
    pub fn call(&mut self, function: &Token, arguments: &[Expr]) -> Checked {
        let extremum = if function.text == "min" { Operator::Min } else { Operator::Max };
        let typed = match (function.text, arguments) {
            ("abs", [a]) => {
                TypedExpr::binary(Operator::Distance, self.number(a)?, TypedExpr::scalar(0))
            }
            ("len", [list]) => TypedExpr::Len(self.list(list, "a list")?.0.into()),
            ("min" | "max", [list]) => {
                TypedExpr::Extremum(extremum, self.items(list, &Type::Number)?.into())
            }
            ("min" | "max", [first, rest @ ..]) => {
                let first = self.number(first)?;
                let rest = rest.iter().map(|next| Ok((extremum, self.number(next)?)));
                TypedExpr::Chain(first.into(), rest.collect::<Result<_, Invalid>>()?)
            }
            (_, [list]) => {
                let (item, result) = fold_types(function)?;
                let source = Source::Items(self.items(list, &item)?);
                return Ok((fold_expr(function, source, self.next_local()), result));
            }
            _ => return Err(call_error(function)),
        };
        Ok((typed, Type::Number))
    }

    fn items(&mut self, expr: &Expr, wanted: &Type) -> Result<TypedExpr, Invalid> {
        let (typed, list) = self.list(expr, "a list")?;
        let wanted = Type::list(wanted.clone(), list.longest, None);
        join(&wanted, &Type::List(list), &expr.span).map(|_| typed)
    }

    pub fn fold(&mut self, function: &Token, binders: &[Binder], body: &Expr) -> Checked {
        let (item, result) = fold_types(function)?;
        let outer = self.locals.len();
        let sources = self.bind_all(binders)?;
        let body = self.check_as(body, &item)?;
        self.locals.truncate(outer);
        Ok((sources.into_iter().rfold(body, |body, it| fold_expr(function, it, body)), result))
    }
}
