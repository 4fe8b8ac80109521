//! The types of expressions.

use std::sync::Arc;

use super::scope::Checker;
use crate::Invalid;
use crate::rules::limits::{MAX_CELLS, MAX_DIMENSIONS};
use crate::rules::model::Node;
use crate::rules::operator::Operator;
use crate::rules::syntax::{Expr, Form, Span, Word, error_at};
use crate::rules::value::{ListType, NameSet, Type, Value};

pub(super) type Checked = Result<(Node, Type), Invalid>;

pub(super) fn mismatch(span: &Span, wanted: &str, found: &Type) -> Invalid {
    error_at(span, format!("expected {wanted}, found {}", found.in_words()))
}

pub(super) fn other_keys(span: &Span) -> Invalid {
    error_at(span, "this array is indexed by other names, or by the same in another order")
        .hint("give both arrays one set from `given`, or take the items one by one")
}

fn differ_in_keys(a: &Type, b: &Type) -> bool {
    let (Type::List(a), Type::List(b)) = (a, b) else { return false };
    !a.lines_up_with(b) || differ_in_keys(&a.item, &b.item)
}

/// The type that covers `wanted` and `found`.
pub(super) fn join(wanted: &Type, found: &Type, span: &Span) -> Result<Type, Invalid> {
    wanted.join(found).ok_or_else(|| {
        if differ_in_keys(wanted, found) {
            return other_keys(span);
        }
        let error = mismatch(span, &wanted.in_words(), found);
        match (wanted, found) {
            (Type::Bool, Type::Number) => error.hint("compare it, as in `x != 0`"),
            (Type::Number, Type::Bool) => error.hint("write `if b { 1 } else { 0 }`, or `count`"),
            _ => error,
        }
    })
}

/// As [`join`], for values that are compared or assigned, whose lengths must be able to agree.
pub(super) fn alike(wanted: &Type, found: &Type, span: &Span) -> Result<Type, Invalid> {
    let joined = join(wanted, found, span)?;
    if wanted.may_match(found) {
        Ok(joined)
    } else {
        Err(mismatch(span, &wanted.in_words(), found))
    }
}

fn within_limits(kind: Type, span: &Span) -> Result<Type, Invalid> {
    if kind.depth() > MAX_DIMENSIONS {
        Err(error_at(span, format!("lists may lie {MAX_DIMENSIONS} deep at most")))
    } else if kind.cells() > MAX_CELLS {
        Err(error_at(span, format!("a list may hold {MAX_CELLS} values at most")))
    } else {
        Ok(kind)
    }
}

pub(super) fn list_of(
    item: Type,
    len: usize,
    keys: Option<Arc<NameSet>>,
    span: &Span,
) -> Result<Type, Invalid> {
    within_limits(Type::list(item, len, keys), span)
}

pub(super) fn length(value: i64, span: &Span) -> Result<usize, Invalid> {
    let negative = || error_at(span, format!("a length cannot be {value}"));
    if value < 0 { Err(negative()) } else { Ok(value.try_into().unwrap_or(usize::MAX)) }
}

impl Checker {
    pub fn typed(&mut self, expr: &Expr, wanted: &Type) -> Result<Node, Invalid> {
        let (node, found) = self.expression(expr)?;
        join(wanted, &found, &expr.span).map(|_| node)
    }

    pub fn number(&mut self, expr: &Expr) -> Result<Node, Invalid> {
        self.typed(expr, &Type::Number)
    }

    pub fn constant_number(&mut self, expr: &Expr) -> Result<i64, Invalid> {
        let (value, kind) = self.constant(expr)?;
        join(&Type::Number, &kind, &expr.span).map(|_| value.scalar())
    }

    pub fn list(&mut self, expr: &Expr, wanted: &str) -> Result<(Node, Arc<ListType>), Invalid> {
        match self.expression(expr)? {
            (node, Type::List(list)) => Ok((node, list)),
            (_, found) => Err(mismatch(&expr.span, wanted, &found)),
        }
    }

    pub fn expression(&mut self, expr: &Expr) -> Checked {
        let span = &expr.span;
        match &expr.form {
            Form::Number(number) => Ok((Node::scalar(*number), Type::Number)),
            Form::Bool(truth) => Ok((Node::scalar(*truth), Type::Bool)),
            Form::Name(name) => self.resolve(name, span),
            Form::List(items) => self.literal(items, span),
            Form::Repeat(parts) => self.repeat(parts, span),
            Form::Set(names) => self.set(names, span),
            Form::Negate(operand) => self.negate(operand),
            Form::Not(operand) => {
                self.typed(operand, &Type::Bool).map(|node| (Node::Not(node.into()), Type::Bool))
            }
            Form::Chain(first, rest) => match &rest[..] {
                [(operator, second)] if operator.is_comparison() => {
                    self.comparison(*operator, first, second)
                }
                _ => self.arithmetic(first, rest),
            },
            Form::Junction(decisive, operands) => self.junction(*decisive, operands),
            Form::Index(list, indices) => self.index(list, indices),
            Form::If(parts) => self.conditional(parts, span),
            Form::Call(function, arguments) => self.call(function, arguments),
            Form::Fold(function, binders, body) => self.fold(function, binders, body),
        }
    }

    fn literal(&mut self, items: &[Expr], span: &Span) -> Checked {
        let (mut nodes, mut kind) = (Vec::new(), Type::Nothing);
        for item in items {
            let (node, found) = self.expression(item)?;
            kind = join(&kind, &found, &item.span)?;
            nodes.push(node);
        }
        let kind = list_of(kind, items.len(), None, span)?;
        // A constant is built once, and not again for each move that uses it.
        let values = nodes.iter().map(|node| match node {
            Node::Constant(value) => Some(value.clone()),
            _ => None,
        });
        let constant = values.collect::<Option<_>>().map(Value::List).map(Node::Constant);
        Ok((constant.unwrap_or(Node::List(nodes)), kind))
    }

    fn repeat(&mut self, [item, count]: &[Expr; 2], span: &Span) -> Checked {
        let (node, kind) = self.expression(item)?;
        let count = length(self.constant_number(count)?, &count.span)?;
        Ok((Node::Repeat(node.into(), count), list_of(kind, count, None, span)?))
    }

    pub fn set(&mut self, names: &[Word], span: &Span) -> Checked {
        let mut seen = foldhash::HashSet::default();
        let members = names.iter().map(|name| match seen.insert(name.text) {
            true => self.member(name).map(Value::Scalar),
            false => Err(error_at(&name.span, format!("`{}` is in this set twice", name.text))),
        });
        let members = Value::List(members.collect::<Result<_, _>>()?);
        Ok((Node::Constant(members), list_of(Type::Name, names.len(), None, span)?))
    }

    fn negate(&mut self, operand: &Expr) -> Checked {
        Ok((Node::binary(Operator::Subtract, Node::scalar(0), self.number(operand)?), Type::Number))
    }

    fn arithmetic(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Checked {
        let (first, mut steps) = (self.number(first)?, Vec::new());
        for (operator, operand) in rest {
            steps.push((*operator, self.number(operand)?));
        }
        Ok((Node::Chain(first.into(), steps), Type::Number))
    }

    fn comparison(&mut self, operator: Operator, first: &Expr, second: &Expr) -> Checked {
        let ((a, kind), (b, found)) = (self.expression(first)?, self.expression(second)?);
        if !matches!(operator, Operator::Equal | Operator::Unequal) {
            join(&Type::Number, &kind, &first.span)?;
        }
        let node = match (alike(&kind, &found, &second.span)?.depth(), operator) {
            (depth @ 1.., Operator::Equal) => Node::Same(depth, [a, b].into()),
            (depth @ 1.., _) => Node::Not(Node::Same(depth, [a, b].into()).into()),
            (0, _) => Node::binary(operator, a, b),
        };
        Ok((node, Type::Bool))
    }

    fn junction(&mut self, decisive: bool, operands: &[Expr]) -> Checked {
        let mut nodes = Vec::new();
        for operand in operands {
            nodes.push(self.typed(operand, &Type::Bool)?);
        }
        Ok((Node::Junction(decisive, nodes), Type::Bool))
    }

    fn index(&mut self, list: &Expr, indices: &[Expr]) -> Checked {
        let (mut node, mut kind) = self.expression(list)?;
        let mut words = match list.form {
            Form::Name(name) => format!("`{name}`"),
            _ => "the list".to_owned(),
        };
        for index in indices {
            let Type::List(list) = kind else {
                let message = format!("{words} is {}, and takes no index", kind.in_words());
                return Err(error_at(&index.span, message));
            };
            let position = match &list.keys {
                Some(keys) => Node::Position(keys.clone(), self.typed(index, &Type::Name)?.into()),
                None => self.number(index)?,
            };
            node = Node::Index([node, position].into(), words.as_str().into());
            kind = list.item.clone();
            words = format!("an item of {words}");
        }
        Ok((node, kind))
    }

    fn conditional(&mut self, [condition, first, second]: &[Expr; 3], span: &Span) -> Checked {
        let condition = self.typed(condition, &Type::Bool)?;
        let ((yes, kind), (no, found)) = (self.expression(first)?, self.expression(second)?);
        let kind = within_limits(join(&kind, &found, &second.span)?, span)?;
        Ok((Node::If([condition, yes, no].into()), kind))
    }
}
