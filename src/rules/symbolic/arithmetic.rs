//! The normal forms of sums, comparisons and the other operators.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::term::{MAX_VALUES, Node, Table, Term, Terms};
use crate::rules::operator::Operator;

/// The values of a product or a quotient are listed if its operands have this many pairs at most.
const MAX_PAIRS: usize = 4096;

impl Terms {
    pub fn apply(&mut self, operator: Operator, a: Term, b: Term) -> Term {
        match (operator, self.as_constant(a), self.as_constant(b)) {
            (_, Some(a), Some(b)) => {
                operator.apply(a, b).map_or(Self::UNDEFINED, |value| self.constant(value))
            }
            (Operator::Add, ..) => self.sum(&[(a, 1), (b, 1)]),
            (Operator::Subtract, ..) => self.sum(&[(a, 1), (b, -1)]),
            (Operator::Multiply, Some(factor), _) => self.sum(&[(b, factor)]),
            (Operator::Multiply, _, Some(factor)) => self.sum(&[(a, factor)]),
            (Operator::Distance, ..) => {
                let signed = [1, -1].map(|sign| self.sum(&[(a, sign), (b, -sign)]));
                self.apply(Operator::Max, signed[0], signed[1])
            }
            _ => self.as_table(operator, a, b).unwrap_or_else(|| self.combine(operator, a, b)),
        }
    }

    /// The result as one table, if the operands depend on one base alone.
    fn as_table(&mut self, operator: Operator, a: Term, b: Term) -> Option<Term> {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(a), _) => self.map(b, &|b| operator.apply(a, b)),
            (_, Some(b)) => self.map(a, &|a| operator.apply(a, b)),
            _ if self.base(a) == self.base(b) => {
                let ((base, a), (_, b)) = (self.tabulate(a)?, self.tabulate(b)?);
                let table = a.into_iter().zip(b).map(|(a, b)| operator.apply(a?, b?));
                Some(self.function_of(base, table.collect()))
            }
            _ => None,
        }
    }

    fn combine(&mut self, operator: Operator, a: Term, b: Term) -> Term {
        let pair = || Rc::from([a.min(b), a.max(b)]);
        let node = match operator {
            Operator::Unequal => return self.negation_of(Operator::Equal, a, b),
            Operator::AtLeast => return self.negation_of(Operator::Less, a, b),
            Operator::AtMost => return self.negation_of(Operator::Less, b, a),
            Operator::Greater => return self.combine(Operator::Less, b, a),
            Operator::Min | Operator::Max => return self.extremum(operator, &[a, b]),
            Operator::Equal if a == b => return Self::TRUE,
            Operator::Equal | Operator::Multiply => Node::Commutative(operator, pair()),
            _ => Node::Binary(operator, [a, b]),
        };
        self.intern(node, |terms| {
            if operator.is_comparison() {
                return Some(vec![0, 1]);
            }
            let (a, b) = (terms.values(a)?, terms.values(b)?);
            let results =
                a.iter().flat_map(|&a| b.iter().filter_map(move |&b| operator.apply(a, b)));
            (a.len() * b.len() <= MAX_PAIRS).then(|| results.collect())
        })
    }

    fn negation_of(&mut self, operator: Operator, a: Term, b: Term) -> Term {
        let opposite = self.combine(operator, a, b);
        self.not(opposite)
    }

    /// The least or the greatest of `items`.
    pub fn extremum(&mut self, operator: Operator, items: &[Term]) -> Term {
        let flattened = items.iter().flat_map(|&item| match self.node(item) {
            Node::Commutative(inner, operands) if *inner == operator => operands.to_vec(),
            _ => vec![item],
        });
        let mut operands: Vec<Term> = flattened.collect();
        self.work += operands.len();
        let constants = operands.iter().filter_map(|&it| self.as_constant(it));
        let bound = if operator == Operator::Min { constants.min() } else { constants.max() };
        operands.retain(|&it| self.as_constant(it).is_none_or(|value| Some(value) == bound));
        operands.sort_unstable();
        operands.dedup();
        match operands[..] {
            [] => Self::UNDEFINED,
            [only] => only,
            _ => self.intern(Node::Commutative(operator, operands[..].into()), |terms| {
                terms.union(operands.iter().copied())
            }),
        }
    }

    /// The sum of these terms, each times its factor.
    pub fn sum(&mut self, parts: &[(Term, i64)]) -> Term {
        self.checked_sum(parts).unwrap_or_else(|| {
            self.has_overflowed = true;
            Self::UNDEFINED
        })
    }

    /// Small parts with one base become one table, whose least entry is 0.
    fn checked_sum(&mut self, parts: &[(Term, i64)]) -> Option<Term> {
        let (mut pending, mut offset) = (parts.to_vec(), 0_i64);
        let (mut small, mut large) = (BTreeMap::<Term, Table>::new(), BTreeMap::<Term, i64>::new());
        while let Some((part, factor)) = pending.pop() {
            self.work += 1;
            if let Some(value) = self.as_constant(part) {
                offset = offset.checked_add(value.checked_mul(factor)?)?;
            } else if let Node::Sum(inner, constant) = self.node(part) {
                offset = offset.checked_add(constant.checked_mul(factor)?)?;
                for &(part, inner_factor) in inner.iter() {
                    pending.push((part, inner_factor.checked_mul(factor)?));
                }
            } else if let Some((base, table)) = self.tabulate(part) {
                let totals = small.entry(base).or_insert_with(|| vec![Some(0); table.len()]);
                for (total, entry) in totals.iter_mut().zip(table) {
                    *total = match total.zip(entry) {
                        Some((total, entry)) => {
                            Some(total.checked_add(entry.checked_mul(factor)?)?)
                        }
                        None => None,
                    };
                }
            } else {
                let total = large.entry(part).or_default();
                *total = total.checked_add(factor)?;
            }
        }
        let mut parts: Vec<_> = large.into_iter().filter(|&(_, factor)| factor != 0).collect();
        for (base, mut table) in small {
            let Some(&least) = table.iter().flatten().min() else { return Some(Self::UNDEFINED) };
            offset = offset.checked_add(least)?;
            for entry in table.iter_mut().flatten() {
                *entry = entry.checked_sub(least)?;
            }
            parts.extend(Some((self.function_of(base, table), 1)).filter(|it| it.0 != Self::FALSE));
        }
        parts.sort_unstable();
        Some(match parts[..] {
            [] => self.constant(offset),
            [(only, 1)] if offset == 0 => only,
            [(only, 1)] if self.values(only).is_some() => {
                self.map(only, &|value| value.checked_add(offset))?
            }
            _ => self.sum_node(parts.into(), offset),
        })
    }

    pub(super) fn sum_node(&mut self, parts: Rc<[(Term, i64)]>, offset: i64) -> Term {
        self.intern(Node::Sum(parts.clone(), offset), |terms| {
            let mut greatest = parts.iter().map(|&(part, _)| terms.values(part)?.last());
            let span = greatest.try_fold(0_i64, |span, it| span.checked_add(*it?))?;
            let last = offset.checked_add(span).filter(|_| span < MAX_VALUES as i64)?;
            Some((offset..=last).collect())
        })
    }
}
