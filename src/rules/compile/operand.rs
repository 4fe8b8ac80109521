//! A value as the compiler sees it: how to read it at run time, and the interval that it lies in.

use std::rc::Rc;

use crate::rules::layout::Field;
use crate::rules::operator::Operator;
use crate::rules::run::machine::{EQUAL, GREATER, LESS, Orderings, Term};

#[derive(Clone)]
pub(super) struct Bounds {
    pub low: i64,
    pub high: i64,
    /// For a list that may have items: bounds that hold for all of them.
    pub items: Option<Rc<Bounds>>,
    /// Whether this is a list whose items are read from the state, so that an assignment changes
    /// them.
    pub aliases_state: bool,
}

impl Bounds {
    pub fn new(low: i64, high: i64) -> Self {
        Self { low, high, items: None, aliases_state: false }
    }

    pub fn union(&self, other: &Self) -> Self {
        let items = match (&self.items, &other.items) {
            (Some(a), Some(b)) => Some(Rc::new(a.union(b))),
            (a, b) => a.as_ref().or(b.as_ref()).cloned(),
        };
        let aliases_state = self.aliases_state || other.aliases_state;
        Self { low: self.low.min(other.low), high: self.high.max(other.high), items, aliases_state }
    }

    /// The possible results of comparing a value within these bounds with one within `other`.
    pub fn orderings(&self, other: &Self) -> Orderings {
        let overlap = self.low <= other.high && other.low <= self.high;
        let cases =
            [(self.low < other.high, LESS), (overlap, EQUAL), (self.high > other.low, GREATER)];
        cases.iter().filter(|(may, _)| *may).map(|(_, ordering)| ordering).sum()
    }

    /// Interval arithmetic: the bounds of an operation's result, and whether it may fault.
    pub fn of(operator: Operator, a: &Self, b: &Self) -> (Self, bool) {
        let [a_low, a_high, b_low, b_high] = [a.low, a.high, b.low, b.high].map(i128::from);
        // Each operation that uses this is monotonic in both operands.
        let corners = |apply: fn(i128, i128) -> i128| {
            let pairs = [(a_low, b_low), (a_low, b_high), (a_high, b_low), (a_high, b_high)];
            let results = pairs.iter().map(|&(a, b)| apply(a, b));
            results.fold((i128::MAX, i128::MIN), |(low, high), it| (low.min(it), high.max(it)))
        };
        let b_may_be = |value| (b_low..=b_high).contains(&value);
        let (low, high) = match operator {
            Operator::Add => corners(|a, b| a + b),
            Operator::Subtract => corners(|a, b| a - b),
            Operator::Multiply => corners(|a, b| a * b),
            Operator::Min => corners(i128::min),
            Operator::Max => corners(i128::max),
            Operator::Divide if b_may_be(0) => (a_low.min(-a_high), a_high.max(-a_low)),
            Operator::Divide => corners(|a, b| a / b),
            Operator::Remainder => {
                let most = (b_high.max(-b_low) - 1).max(0);
                (a_low.clamp(-most, 0), a_high.clamp(0, most))
            }
            Operator::Distance => {
                let (low, high) = corners(|a, b| a - b);
                (low.max(-high).max(0), high.max(-low))
            }
            _ => {
                let (possible, true_on) = (a.orderings(b), true_on(operator));
                ((possible & !true_on == 0).into(), (possible & true_on != 0).into())
            }
        };
        let narrow = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let bounds = Self::new(narrow(low), narrow(high));
        let overflows = (low, high) != (bounds.low.into(), bounds.high.into());
        let divides = matches!(operator, Operator::Divide | Operator::Remainder);
        (bounds, overflows || divides && (b_may_be(0) || b_may_be(-1) && a.low == i64::MIN))
    }
}

/// The orderings for which a comparison is true.
pub(super) fn true_on(comparison: Operator) -> Orderings {
    let cases = [(-1, LESS), (0, EQUAL), (1, GREATER)];
    cases.iter().filter(|(a, _)| comparison.apply(*a, 0) == Some(1)).map(|(_, it)| it).sum()
}

#[derive(Clone)]
pub(super) struct Operand {
    pub term: Term,
    pub bounds: Bounds,
}

impl Operand {
    pub fn constant(value: impl Into<i64>) -> Self {
        let value = value.into();
        Self { term: Term::constant(value), bounds: Bounds::new(value, value) }
    }

    /// The value in `field`, or a constant if the bounds allow only one value.
    pub fn in_field(field: Field, bounds: Bounds) -> Self {
        let is_known = bounds.low == bounds.high;
        Self { term: if is_known { Term::constant(bounds.low) } else { Term::of(field) }, bounds }
    }

    pub fn as_constant(&self) -> Option<i64> {
        (self.bounds.low == self.bounds.high).then_some(self.bounds.low)
    }

    /// Folds an operation into an affine `Term`, where one can express it. It must not overflow.
    pub fn folded(operator: Operator, a: &Self, b: &Self) -> Option<Term> {
        let (term, scale, offset) = match (operator, a.as_constant(), b.as_constant()) {
            (Operator::Add, _, Some(b)) => (a.term, 1, b),
            (Operator::Add, Some(a), _) => (b.term, 1, a),
            (Operator::Subtract, _, Some(b)) => (a.term, 1, b.wrapping_neg()),
            (Operator::Subtract, Some(a), _) => (b.term, -1, a),
            (Operator::Multiply, _, Some(b)) => (a.term, b, 0),
            (Operator::Multiply, Some(a), _) => (b.term, a, 0),
            (Operator::Min, ..) if a.bounds.high <= b.bounds.low => (a.term, 1, 0),
            (Operator::Min, ..) if b.bounds.high <= a.bounds.low => (b.term, 1, 0),
            (Operator::Max, ..) if a.bounds.low >= b.bounds.high => (a.term, 1, 0),
            (Operator::Max, ..) if b.bounds.low >= a.bounds.high => (b.term, 1, 0),
            _ => return None,
        };
        Some(Term {
            scale: i64::from(term.scale).checked_mul(scale)?.try_into().ok()?,
            offset: term.offset.wrapping_mul(scale).wrapping_add(offset),
            ..term
        })
    }

    /// `-self`, unless that may overflow.
    pub fn negated(&self) -> Option<Term> {
        let term = Self::folded(Operator::Subtract, &Self::constant(0), self)?;
        (self.bounds.low > i64::MIN).then_some(term)
    }
}
