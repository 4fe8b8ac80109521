//! What each name means at a point of the text.

use std::collections::BTreeMap;

use crate::Invalid;
use crate::rules::limits::{Fuel, MAX_LOCALS, MAX_STEPS};
use crate::rules::model::{Node, Source, Vocabulary};
use crate::rules::syntax::{self, Binder, Expr, Span, Word, error_at};
use crate::rules::value::{Type, Value};
use crate::rules::walk::Walk;

pub(super) enum Global {
    Given(Value, Type),
    Variable(usize),
    /// A member of a set.
    Name(i64),
}

pub(super) struct Checker {
    pub vocabulary: Vocabulary,
    globals: BTreeMap<String, Global>,
    pub locals: Vec<(String, Type)>,
    /// Inside a constant: how many locals were bound outside it, which it may not use.
    outer_locals: Option<usize>,
    pub fuel: Fuel,
}

impl Checker {
    pub fn new() -> Self {
        Self {
            vocabulary: Vocabulary::default(),
            globals: BTreeMap::new(),
            locals: Vec::new(),
            outer_locals: None,
            fuel: Fuel::new(MAX_STEPS),
        }
    }

    pub fn define(&mut self, name: &Word, meaning: Global) -> Result<(), Invalid> {
        let taken_by = match self.globals.insert(name.text.to_owned(), meaning) {
            None => return Ok(()),
            Some(Global::Given(..)) => "a given",
            Some(Global::Variable(_)) => "a variable",
            Some(Global::Name(_)) => "a member of a set",
        };
        Err(error_at(&name.span, format!("`{}` is already {taken_by}", name.text)))
    }

    /// The number of a set's member, which is introduced here if it is new.
    pub fn member(&mut self, name: &Word) -> Result<i64, Invalid> {
        let hint = "a set holds plain names; a list of values is written `[a, b]`";
        if self.locals.iter().any(|(local, _)| local == name.text) {
            return Err(
                error_at(&name.span, format!("`{}` is already bound", name.text)).hint(hint)
            );
        }
        if let Some(Global::Name(number)) = self.globals.get(name.text) {
            return Ok(*number);
        }
        let number = self.vocabulary.names.len() as i64;
        self.define(name, Global::Name(number)).map_err(|error| error.hint(hint))?;
        self.vocabulary.names.push(name.text.to_owned());
        Ok(number)
    }

    pub fn resolve(&self, name: &str, span: &Span) -> Result<(Node, Type), Invalid> {
        let varies = || error_at(span, format!("a constant is needed here, and `{name}` varies"));
        if let Some(index) = self.locals.iter().rposition(|(local, _)| local == name) {
            let inner = index.checked_sub(self.outer_locals.unwrap_or(0)).ok_or_else(varies)?;
            return Ok((Node::Local(inner), self.locals[index].1.clone()));
        }
        match self.globals.get(name) {
            Some(Global::Given(value, kind)) => Ok((Node::Constant(value.clone()), kind.clone())),
            Some(Global::Name(number)) => Ok((Node::scalar(*number), Type::Name)),
            Some(Global::Variable(_)) if self.outer_locals.is_some() => Err(varies()),
            Some(&Global::Variable(index)) => {
                Ok((Node::Variable(index), self.vocabulary.variables[index].kind.clone()))
            }
            None => {
                let known = self.locals.iter().map(|(local, _)| local).chain(self.globals.keys());
                let known = known.map(String::as_str).chain(["true", "false"]);
                Err(error_at(span, format!("unknown name `{name}`")).suggest(name, known))
            }
        }
    }

    pub fn bind(&mut self, name: &Word, kind: Type) -> Result<(), Invalid> {
        if self.locals.len() == MAX_LOCALS {
            let message = format!("{MAX_LOCALS} names at most may be bound at one time");
            return Err(error_at(&name.span, message));
        }
        self.locals.push((name.text.to_owned(), kind));
        Ok(())
    }

    /// Binds each name in turn. The caller takes them out of `locals` again.
    pub fn bind_all(&mut self, binders: &[Binder]) -> Result<Vec<Source>, Invalid> {
        let sources = binders.iter().map(|Binder { name, source }| {
            let (source, kind) = match source {
                syntax::Source::Range { start, end, is_inclusive } => {
                    let (start, end) = (self.number(start)?, self.number(end)?);
                    (Source::Range { start, end, is_inclusive: *is_inclusive }, Type::Number)
                }
                syntax::Source::Items(expr) => {
                    let (list, kind) = self.list(expr, "a range, a list or a set")?;
                    (Source::Items(list), kind.item.clone())
                }
            };
            self.bind(name, kind).map(|()| source)
        });
        sources.collect()
    }

    /// The value that a `Local` has if it is the next to be bound.
    pub fn next_local(&self) -> Node {
        Node::Local(self.locals.len() - self.outer_locals.unwrap_or(0))
    }

    pub fn constant(&mut self, expr: &Expr) -> Result<(Value, Type), Invalid> {
        let outer = self.outer_locals.replace(self.locals.len());
        let (node, kind) = self.expression(expr)?;
        self.outer_locals = outer;
        let mut walk = Walk::new(&self.vocabulary, Vec::new());
        std::mem::swap(&mut walk.fuel, &mut self.fuel);
        let value = walk.value(&node).map_err(|why| error_at(&expr.span, why))?;
        self.fuel = walk.fuel;
        Ok((value, kind))
    }
}
