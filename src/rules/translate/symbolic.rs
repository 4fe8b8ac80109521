//! Values that depend on the state before a move, and arithmetic on them.
//!
//! A value for which an operation has a fault is left out of the case, since no move is made there.
//! So nothing may be worked out unless the real evaluation is sure to work it out too.

use std::rc::Rc;
use std::sync::Arc;

use super::cases::{Abort, Cases, Step};
use crate::rules::operator::Operator;
use crate::rules::value::Value;
use crate::task::Var;

/// A function of one variable, as a table. Only the entries that the case allows mean anything.
pub(super) type Term = (Var, Rc<[i64]>);

#[derive(Clone)]
pub(super) enum Symbolic {
    Known(i64),
    Term(Term),
    /// Two or more terms, of different variables.
    Sum(Rc<[Term]>),
    Constants(Arc<[Value]>),
    List(Rc<[Symbolic]>),
    /// Any value, of any shape.
    Open,
}

impl Symbolic {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Scalar(scalar) => Self::Known(*scalar),
            Value::List(items) => Self::Constants(Arc::clone(items)),
        }
    }

    /// The length of a list, if that is known.
    pub fn len(&self) -> Option<usize> {
        match self {
            Self::Constants(items) => Some(items.len()),
            Self::List(items) => Some(items.len()),
            _ => None,
        }
    }

    pub fn item(&self, index: i64) -> Step<Self> {
        let index = usize::try_from(index).map_err(|_| Abort::Impossible)?;
        let item = match self {
            Self::Constants(items) => items.get(index).map(Self::of),
            Self::List(items) => items.get(index).cloned(),
            _ => Some(Self::Open),
        };
        item.ok_or(Abort::Impossible)
    }

    fn terms(&self) -> &[Term] {
        match self {
            Self::Term(term) => std::slice::from_ref(term),
            Self::Sum(terms) => terms,
            _ => &[],
        }
    }
}

impl Cases<'_, '_> {
    fn constant(&self, (variable, table): &Term) -> Option<i64> {
        self.allowed(*variable).constant(|value| table[usize::from(value)])
    }

    /// The same value, without the terms that are constant in this case.
    pub fn simplify(&mut self, value: Symbolic) -> Step<Symbolic> {
        match &value {
            Symbolic::Term(term) => Ok(self.constant(term).map_or(value, Symbolic::Known)),
            Symbolic::Sum(_) => self.add(&value, &Symbolic::Known(0), 1),
            _ => Ok(value),
        }
    }

    /// The term whose entries `entry` gives, or `None` if it fails for a value of this case.
    fn tabulate(
        &mut self,
        (variable, table): &Term,
        entry: &dyn Fn(usize, i64) -> Option<i64>,
    ) -> Step<Option<Term>> {
        self.effort.spend(3 + table.len() / 4)?;
        let mut entries = vec![0; table.len()];
        for value in self.allowed(*variable).iter().map(usize::from) {
            let Some(result) = entry(value, table[value]) else { return Ok(None) };
            entries[value] = result;
        }
        Ok(Some((*variable, entries.into())))
    }

    /// Like [`tabulate`](Self::tabulate), but `None` from `entry` stands for a fault.
    fn map_term(
        &mut self,
        term: &Term,
        entry: &dyn Fn(usize, i64) -> Option<i64>,
    ) -> Step<Symbolic> {
        let mut mapped = self.tabulate(term, entry)?;
        if mapped.is_none() {
            self.narrow(term.0, |value| entry(value.into(), term.1[usize::from(value)]).is_some())?;
            mapped = self.tabulate(term, entry)?;
        }
        self.simplify(mapped.map_or(Symbolic::Open, Symbolic::Term))
    }

    /// Applies `function`, for which `None` stands for a fault.
    pub fn map(
        &mut self,
        value: Symbolic,
        function: &dyn Fn(i64) -> Option<i64>,
    ) -> Step<Symbolic> {
        match self.simplify(value)? {
            Symbolic::Known(known) => function(known).map(Symbolic::Known).ok_or(Abort::Impossible),
            Symbolic::Term(term) => self.map_term(&term, &|_, entry| function(entry)),
            Symbolic::Sum(terms) if self.split_smallest(terms.iter())? => {
                self.map(Symbolic::Sum(terms), function)
            }
            _ => Ok(Symbolic::Open),
        }
    }

    /// The number that a scalar is, with a case for each; `None` if that takes too many splits.
    pub fn pin(&mut self, value: Symbolic) -> Step<Option<i64>> {
        let value = if let Symbolic::Sum(_) = value { self.map(value, &Some)? } else { value };
        match value {
            Symbolic::Known(known) => Ok(Some(known)),
            Symbolic::Term((variable, table)) => self.split(variable, &table),
            _ => Ok(None),
        }
    }

    /// `a + factor * b`, without splitting. It is open if some part of it overflows.
    pub fn add(&mut self, a: &Symbolic, b: &Symbolic, factor: i64) -> Step<Symbolic> {
        let (mut terms, mut constant) = (Vec::<Term>::new(), 0_i128);
        for (operand, factor, is_first) in [(a, 1, true), (b, factor, false)] {
            self.effort.spend(2 + operand.terms().len())?;
            match operand {
                Symbolic::Known(known) => constant += i128::from(*known) * i128::from(factor),
                Symbolic::Open => return Ok(Symbolic::Open),
                _ => {}
            }
            for term in operand.terms() {
                let twin = terms.iter().position(|it| !is_first && it.0 == term.0);
                let twin = twin.map(|index| terms.remove(index).1);
                let entry = |value: usize, entry: i64| {
                    entry.checked_mul(factor)?.checked_add(twin.as_ref().map_or(0, |it| it[value]))
                };
                let is_same = factor == 1 && twin.is_none();
                let term = if is_same { Some(term.clone()) } else { self.tabulate(term, &entry)? };
                let Some(term) = term else { return Ok(Symbolic::Open) };
                terms.push(term);
            }
        }
        terms.retain(|term| self.constant(term).map(|it| constant += i128::from(it)).is_none());
        let Ok(constant) = i64::try_from(constant) else { return Ok(Symbolic::Open) };
        let Some(last) = terms.pop() else { return Ok(Symbolic::Known(constant)) };
        let last = match constant {
            0 => Some(last),
            _ => self.tabulate(&last, &|_, entry| entry.checked_add(constant))?,
        };
        Ok(match last {
            None => Symbolic::Open,
            Some(last) if terms.is_empty() => Symbolic::Term(last),
            Some(last) => Symbolic::Sum(terms.into_iter().chain([last]).collect()),
        })
    }

    pub fn apply(&mut self, operator: Operator, a: Symbolic, b: Symbolic) -> Step<Symbolic> {
        use Symbolic::{Known, Open, Sum, Term};
        let (a, b) = (self.simplify(a)?, self.simplify(b)?);
        match (operator, &a, &b) {
            (_, Open, _) | (_, _, Open) => Ok(Open),
            (_, Known(_) | Term(_), &Known(b)) => self.map(a, &|a| operator.apply(a, b)),
            (_, &Known(a), Term(_)) => self.map(b, &|b| operator.apply(a, b)),
            (_, Term(a), Term(b)) if a.0 == b.0 => {
                self.map_term(a, &|value, a| operator.apply(a, b.1[value]))
            }
            (Operator::Add, ..) => self.add(&a, &b, 1),
            (Operator::Subtract, ..) => self.add(&a, &b, -1),
            (Operator::Multiply, sum @ Sum(_), &Known(factor))
            | (Operator::Multiply, &Known(factor), sum @ Sum(_)) => {
                self.add(&Known(0), sum, factor)
            }
            _ => {
                if operator.is_comparison()
                    && let Some(holds) = self.decide(operator, &a, &b)
                {
                    return Ok(Known(holds.into()));
                }
                if self.split_smallest(a.terms().iter().chain(b.terms()))? {
                    self.apply(operator, a, b)
                } else {
                    Ok(Open)
                }
            }
        }
    }

    /// Makes the term with the fewest values constant, if a split is left.
    fn split_smallest<'t>(&mut self, terms: impl Iterator<Item = &'t Term>) -> Step<bool> {
        let smallest = terms.min_by_key(|term| self.allowed(term.0).len());
        smallest.map_or(Ok(false), |(variable, table)| Ok(self.split(*variable, table)?.is_some()))
    }

    /// The least and the greatest entry of a term.
    pub fn term_range(&self, (variable, table): &Term) -> (i128, i128) {
        let entries = self.allowed(*variable).iter().map(|it| i128::from(table[usize::from(it)]));
        entries.fold((i128::MAX, i128::MIN), |(low, high), it| (low.min(it), high.max(it)))
    }

    /// The least and the greatest that a scalar can be. It must not be open.
    pub fn range(&self, value: &Symbolic) -> (i128, i128) {
        let known = if let Symbolic::Known(known) = value { i128::from(*known) } else { 0 };
        let ranges = value.terms().iter().map(|term| self.term_range(term));
        ranges.fold((known, known), |sum, range| (sum.0 + range.0, sum.1 + range.1))
    }

    /// The result of a comparison, if the ranges of its operands settle it.
    fn decide(&self, comparison: Operator, a: &Symbolic, b: &Symbolic) -> Option<bool> {
        let (a, b) = (self.range(a), self.range(b));
        let mut signs = (a.0 - b.1).signum() as i64..=(a.1 - b.0).signum() as i64;
        let first = comparison.apply(signs.next()?, 0)?;
        signs.all(|sign| comparison.apply(sign, 0) == Some(first)).then_some(first != 0)
    }
}
