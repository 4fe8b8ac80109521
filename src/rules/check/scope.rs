//! Scopes and name resolution.

use std::collections::BTreeMap;

use crate::Invalid;
use crate::rules::interpreter::Interpreter;
use crate::rules::limits::{MAX_LOCALS, MAX_STEPS, StepBudget};
use crate::rules::model::{Source, SymbolTable, TypedExpr};
use crate::rules::syntax::{self, Binder, Expr, Span, Token, error_at};
use crate::rules::value::{Type, Value};

pub(super) enum Global {
    Given(Value, Type),
    Variable(usize),
    /// A member of a set.
    Name(i64),
}

pub(super) struct Checker {
    pub symbols: SymbolTable,
    globals: BTreeMap<String, Global>,
    pub locals: Vec<(String, Type)>,
    /// While a constant expression is checked: the number of locals bound outside it, which it may
    /// not use.
    outer_locals: Option<usize>,
    pub steps: StepBudget,
}

impl Checker {
    pub fn new() -> Self {
        Self {
            symbols: SymbolTable::default(),
            globals: BTreeMap::new(),
            locals: Vec::new(),
            outer_locals: None,
            steps: StepBudget::new(MAX_STEPS),
        }
    }

    pub fn define(&mut self, name: &Token, meaning: Global) -> Result<(), Invalid> {
        let taken_by = match self.globals.insert(name.text.to_owned(), meaning) {
            None => return Ok(()),
            Some(Global::Given(..)) => "a given",
            Some(Global::Variable(_)) => "a variable",
            Some(Global::Name(_)) => "a member of a set",
        };
        Err(error_at(&name.span, format!("`{}` is already {taken_by}", name.text)))
    }

    /// The symbol-table index of a set's member, which is defined here if it is new.
    pub fn member(&mut self, name: &Token) -> Result<i64, Invalid> {
        let hint = "a set holds plain names; a list of values is written `[a, b]`";
        if self.locals.iter().any(|(local, _)| local == name.text) {
            return Err(
                error_at(&name.span, format!("`{}` is already bound", name.text)).hint(hint)
            );
        }
        if let Some(Global::Name(number)) = self.globals.get(name.text) {
            return Ok(*number);
        }
        let number = self.symbols.names.len() as i64;
        self.define(name, Global::Name(number)).map_err(|error| error.hint(hint))?;
        self.symbols.names.push(name.text.to_owned());
        Ok(number)
    }

    pub fn resolve(&self, name: &str, span: &Span) -> Result<(TypedExpr, Type), Invalid> {
        let varies = || error_at(span, format!("a constant is needed here, and `{name}` varies"));
        if let Some(index) = self.locals.iter().rposition(|(local, _)| local == name) {
            let inner = index.checked_sub(self.outer_locals.unwrap_or(0)).ok_or_else(varies)?;
            return Ok((TypedExpr::Local(inner), self.locals[index].1.clone()));
        }
        match self.globals.get(name) {
            Some(Global::Given(value, kind)) => {
                Ok((TypedExpr::Constant(value.clone()), kind.clone()))
            }
            Some(Global::Name(number)) => Ok((TypedExpr::scalar(*number), Type::Name)),
            Some(Global::Variable(_)) if self.outer_locals.is_some() => Err(varies()),
            Some(&Global::Variable(index)) => {
                Ok((TypedExpr::Variable(index), self.symbols.variables[index].kind.clone()))
            }
            None => {
                let known = self.locals.iter().map(|(local, _)| local).chain(self.globals.keys());
                let known = known.map(String::as_str).chain(["true", "false"]);
                Err(error_at(span, format!("unknown name `{name}`")).suggest(name, known))
            }
        }
    }

    pub fn bind(&mut self, name: &Token, kind: Type) -> Result<(), Invalid> {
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

    /// A reference to the local that will be bound next.
    pub fn next_local(&self) -> TypedExpr {
        TypedExpr::Local(self.locals.len() - self.outer_locals.unwrap_or(0))
    }

    /// Type-checks and evaluates a constant expression.
    pub fn constant(&mut self, expr: &Expr) -> Result<(Value, Type), Invalid> {
        let outer = self.outer_locals.replace(self.locals.len());
        let (typed, kind) = self.expression(expr)?;
        self.outer_locals = outer;
        let mut interpreter = Interpreter::new(&self.symbols, Vec::new());
        std::mem::swap(&mut interpreter.steps, &mut self.steps);
        let value = interpreter.value(&typed).map_err(|why| error_at(&expr.span, why))?;
        self.steps = interpreter.steps;
        Ok((value, kind))
    }
}
