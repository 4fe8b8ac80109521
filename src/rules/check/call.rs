//! The built-in functions.

use super::expression::{Checked, join};
use super::scope::Checker;
use crate::Invalid;
use crate::rules::model::{Node, Source};
use crate::rules::operator::Operator;
use crate::rules::syntax::{Binder, Expr, Word, error_at};
use crate::rules::value::Type;

/// Each with a use of it.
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

fn misuse(Word { text, span }: &Word) -> Invalid {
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
fn fold_types(function: &Word) -> Result<(Type, Type), Invalid> {
    match function.text {
        "any" | "all" => Ok((Type::Bool, Type::Bool)),
        "count" => Ok((Type::Bool, Type::Number)),
        "sum" => Ok((Type::Number, Type::Number)),
        _ => Err(misuse(function)),
    }
}

fn fold_node(function: &Word, source: Source, body: Node) -> Node {
    match function.text {
        "any" | "all" => Node::Quantifier(function.text == "any", (source, body).into()),
        _ => Node::Sum((source, body).into()),
    }
}

impl Checker {
    pub fn call(&mut self, function: &Word, arguments: &[Expr]) -> Checked {
        let extreme = if function.text == "min" { Operator::Min } else { Operator::Max };
        let node = match (function.text, arguments) {
            ("abs", [a]) => Node::binary(Operator::Distance, self.number(a)?, Node::scalar(0)),
            ("len", [list]) => Node::Len(self.list(list, "a list")?.0.into()),
            ("min" | "max", [list]) => {
                Node::Extreme(extreme, self.items(list, &Type::Number)?.into())
            }
            ("min" | "max", [first, rest @ ..]) => {
                let first = self.number(first)?;
                let rest = rest.iter().map(|next| Ok((extreme, self.number(next)?)));
                Node::Chain(first.into(), rest.collect::<Result<_, Invalid>>()?)
            }
            (_, [list]) => {
                let (item, result) = fold_types(function)?;
                let source = Source::Items(self.items(list, &item)?);
                return Ok((fold_node(function, source, self.next_local()), result));
            }
            _ => return Err(misuse(function)),
        };
        Ok((node, Type::Number))
    }

    fn items(&mut self, expr: &Expr, wanted: &Type) -> Result<Node, Invalid> {
        let (node, list) = self.list(expr, "a list")?;
        let wanted = Type::list(wanted.clone(), list.longest, None);
        join(&wanted, &Type::List(list), &expr.span).map(|_| node)
    }

    pub fn fold(&mut self, function: &Word, binders: &[Binder], body: &Expr) -> Checked {
        let (item, result) = fold_types(function)?;
        let outer = self.locals.len();
        let sources = self.bind_all(binders)?;
        let body = self.typed(body, &item)?;
        self.locals.truncate(outer);
        Ok((sources.into_iter().rfold(body, |body, it| fold_node(function, it, body)), result))
    }
}
