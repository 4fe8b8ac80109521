//! Terms in a normal form, each stored once (hash consing), and their logical operations.
//!
//! No rule of the normal form prefers one cell to another, so rules that treat two cells alike give
//! terms that do.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use crate::rules::operator::Operator;

/// A term with at most this many values is *small*: they are listed, and its functions tabulated.
pub(super) const MAX_VALUES: usize = 256;

/// The index of a node, which is above those of its operands.
pub type Term = u32;

/// A result for each value of a small term, or `None` where working it out would be a fault.
pub(super) type Table = Vec<Option<i64>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(i64),
    /// A variable or an item of one, by its index among the fields of the layout.
    Cell(usize),
    /// A function of a small term, its *base*, which is never a `Map` itself.
    Map(Term, Rc<[Option<i64>]>),
    /// A conjunction. Negation is a `Map`.
    All(Rc<[Term]>),
    /// Conditions that exclude each other, each with the value where it holds.
    Cases(Rc<[(Term, Term)]>),
    /// Terms with their factors, and a constant.
    Sum(Rc<[(Term, i64)]>, i64),
    /// An operator whose operands may come in any order.
    Commutative(Operator, Rc<[Term]>),
    Binary(Operator, [Term; 2]),
}

impl Node {
    pub fn operands(&self) -> Vec<Term> {
        match self {
            Self::Constant(_) | Self::Cell(_) => Vec::new(),
            Self::Map(base, _) => vec![*base],
            Self::All(operands) | Self::Commutative(_, operands) => operands.to_vec(),
            Self::Cases(cases) => cases.iter().flat_map(|&(when, value)| [when, value]).collect(),
            Self::Sum(parts, _) => parts.iter().map(|&(part, _)| part).collect(),
            Self::Binary(_, operands) => operands.to_vec(),
        }
    }
}

pub struct Terms {
    nodes: Vec<Node>,
    /// For a small term, a sorted list that includes every value that it can have.
    values: Vec<Option<Rc<[i64]>>>,
    ids: HashMap<Node, Term>,
    /// The steps of work since the caller last took them.
    pub work: usize,
    /// Whether rearranging a sum has overflowed, after which the terms mean nothing.
    pub has_overflowed: bool,
}

impl Terms {
    pub const FALSE: Term = 0;
    pub const TRUE: Term = 1;
    /// The result of an expression that always has a fault.
    pub const UNDEFINED: Term = 2;

    pub(super) fn new() -> Self {
        let (nodes, values, ids) = Default::default();
        let mut terms = Self { nodes, values, ids, work: 0, has_overflowed: false };
        terms.constant(0);
        terms.constant(1);
        terms.intern(Node::Cases(Rc::default()), |_| Some(Vec::new()));
        terms
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, term: Term) -> &Node {
        &self.nodes[term as usize]
    }

    pub fn values(&self, term: Term) -> Option<&[i64]> {
        self.values[term as usize].as_deref()
    }

    pub fn as_constant(&self, term: Term) -> Option<i64> {
        if let Node::Constant(value) = self.node(term) { Some(*value) } else { None }
    }

    /// The value of `term` in the state whose cells `cell` gives, or `None` for a fault. This takes
    /// no advantage of shared subterms, so it is for small terms.
    pub fn value(&self, term: Term, cell: &dyn Fn(usize) -> i64) -> Option<i64> {
        let value = |term| self.value(term, cell);
        let holds = |term| value(term).unwrap_or(0) != 0;
        match self.node(term) {
            Node::Constant(value) => Some(*value),
            Node::Cell(index) => Some(cell(*index)),
            Node::Map(base, table) => {
                table[self.values(*base)?.binary_search(&value(*base)?).ok()?]
            }
            Node::All(operands) => Some(operands.iter().all(|&it| holds(it)).into()),
            Node::Cases(cases) => value(cases.iter().find(|it| holds(it.0))?.1),
            Node::Sum(parts, offset) => {
                let mut products = parts
                    .iter()
                    .map(|&(part, factor)| Some(i128::from(value(part)?) * i128::from(factor)));
                products
                    .try_fold(i128::from(*offset), |sum, it| sum.checked_add(it?))?
                    .try_into()
                    .ok()
            }
            Node::Commutative(operator, operands) => operands[1..]
                .iter()
                .try_fold(value(operands[0])?, |a, &b| operator.apply(a, value(b)?)),
            Node::Binary(operator, [a, b]) => operator.apply(value(*a)?, value(*b)?),
        }
    }

    pub(super) fn intern(
        &mut self,
        node: Node,
        values: impl FnOnce(&Self) -> Option<Vec<i64>>,
    ) -> Term {
        self.work += 1;
        if let Some(&term) = self.ids.get(&node) {
            return term;
        }
        let values = values(self).map(|mut values| {
            self.work += 4 + values.len() / 4;
            values.sort_unstable();
            values.dedup();
            values
        });
        let term = self.nodes.len() as Term;
        self.values.push(values.filter(|values| values.len() <= MAX_VALUES).map(Rc::from));
        self.nodes.push(node.clone());
        self.ids.insert(node, term);
        term
    }

    pub fn constant(&mut self, value: i64) -> Term {
        self.intern(Node::Constant(value), |_| Some(vec![value]))
    }

    /// The term of which `term` is a tabulated function: itself, if there is no other.
    pub(super) fn base(&mut self, term: Term) -> Term {
        match self.node(term) {
            Node::Map(base, _) => *base,
            Node::Sum(parts, offset) if *offset != 0 && self.values(term).is_some() => {
                self.sum_node(parts.clone(), 0)
            }
            _ => term,
        }
    }

    /// A small term as a function of its base.
    pub(super) fn tabulate(&mut self, term: Term) -> Option<(Term, Table)> {
        let table: Table = match self.node(term) {
            Node::Map(_, table) => table.to_vec(),
            // The values of a sum are a whole range, so an offset keeps their positions.
            _ => self.values(term)?.iter().copied().map(Some).collect(),
        };
        self.work += 1 + table.len() / 8;
        Some((self.base(term), table))
    }

    pub(super) fn function_of(&mut self, base: Term, table: Table) -> Term {
        let mut results = table.iter().flatten();
        let Some(&first) = results.next() else { return Self::UNDEFINED };
        if results.all(|&result| result == first) {
            return self.constant(first);
        }
        let values = self.values(base).unwrap_or_default();
        // `x == 1` stays apart from an `x` of 0 or 1, since those may be names for two colours.
        let may_be_names =
            values == [0, 1] && matches!(self.node(base), Node::Cell(_) | Node::Cases(_));
        if !may_be_names && table.iter().zip(values).all(|(result, &it)| *result == Some(it)) {
            return base;
        }
        let table: Rc<[_]> = table.into();
        self.intern(Node::Map(base, table.clone()), |_| {
            Some(table.iter().flatten().copied().collect())
        })
    }

    /// `function` of `term`, if that is small.
    pub(super) fn map(
        &mut self,
        term: Term,
        function: &dyn Fn(i64) -> Option<i64>,
    ) -> Option<Term> {
        let (base, mut table) = self.tabulate(term)?;
        table.iter_mut().for_each(|entry| *entry = entry.and_then(function));
        Some(self.function_of(base, table))
    }

    /// Whether `condition` has the truth value `wanted`.
    fn test(&mut self, condition: Term, wanted: bool) -> Term {
        if let Some(value) = self.as_constant(condition) {
            return if (value != 0) == wanted { Self::TRUE } else { Self::FALSE };
        }
        let test = self.map(condition, &|value| Some(((value != 0) == wanted).into()));
        test.expect("a condition has few values")
    }

    pub fn not(&mut self, condition: Term) -> Term {
        self.test(condition, false)
    }

    /// The operands of a conjunction, of which any other condition is the only one.
    pub fn conjuncts(&self, condition: Term) -> Vec<Term> {
        match self.node(condition) {
            Node::All(operands) => operands.to_vec(),
            _ if condition == Self::TRUE => Vec::new(),
            _ => vec![condition],
        }
    }

    pub fn all(&mut self, conditions: &[Term]) -> Term {
        let mut conjuncts: Vec<Term> =
            conditions.iter().flat_map(|&it| self.conjuncts(it)).collect();
        conjuncts = conjuncts.into_iter().flat_map(|it| self.split_extreme_sum(it)).collect();
        self.close_equalities(&mut conjuncts);
        let mut by_base = BTreeMap::<Term, Table>::new();
        for conjunct in conjuncts {
            let (base, table) = self.tabulate(conjunct).expect("a condition has few values");
            let merged = by_base.entry(base).or_insert_with(|| vec![Some(1); table.len()]);
            for (merged, entry) in merged.iter_mut().zip(table) {
                *merged = if entry.unwrap_or(0) == 0 { Some(0) } else { *merged };
            }
        }
        let mut operands = Vec::new();
        for (base, table) in by_base {
            match self.function_of(base, table) {
                Self::FALSE | Self::UNDEFINED => return Self::FALSE,
                Self::TRUE => {}
                operand => operands.push(operand),
            }
        }
        operands.sort_unstable();
        match operands[..] {
            [] => Self::TRUE,
            [only] => only,
            _ => self.intern(Node::All(operands.into()), |_| Some(vec![0, 1])),
        }
    }

    /// Turns "none of these" or "all of these", written as a count, into a test of each.
    fn split_extreme_sum(&mut self, condition: Term) -> Vec<Term> {
        let Node::Map(base, table) = self.node(condition) else { return vec![condition] };
        let Node::Sum(parts, _) = self.node(*base).clone() else { return vec![condition] };
        let passing: Vec<usize> = (0..table.len()).filter(|&sum| table[sum] == Some(1)).collect();
        if passing != [0] && passing != [table.len() - 1] {
            return vec![condition];
        }
        let tests = parts.iter().flat_map(|&(part, _)| {
            let greatest = self.values(part).and_then(<[_]>::last).copied().unwrap_or(0);
            let wanted = self.constant(if passing == [0] { 0 } else { greatest });
            let test = self.apply(Operator::Equal, part, wanted);
            self.conjuncts(test)
        });
        tests.collect()
    }

    /// Adds the equalities of cells that follow from others, so that "all equal the first" singles
    /// out no cell.
    fn close_equalities(&mut self, conjuncts: &mut Vec<Term>) {
        let mut classes: Vec<Vec<Term>> = Vec::new();
        for &conjunct in conjuncts.iter() {
            if let Node::Commutative(Operator::Equal, pair) = self.node(conjunct)
                && pair.iter().all(|&it| matches!(self.node(it), Node::Cell(_)))
            {
                let is_joined = |class: &mut Vec<Term>| pair.iter().any(|it| class.contains(it));
                let mut joined: Vec<Term> = classes.extract_if(.., is_joined).flatten().collect();
                joined.extend(pair.iter());
                joined.sort_unstable();
                joined.dedup();
                classes.push(joined);
                self.work += classes.len();
            }
        }
        for class in classes.iter().filter(|class| class.len() > 2) {
            for (index, &a) in class.iter().enumerate() {
                conjuncts.extend(class[..index].iter().map(|&b| self.apply(Operator::Equal, a, b)));
            }
        }
    }

    pub fn any(&mut self, conditions: &[Term]) -> Term {
        let negated: Vec<Term> = conditions.iter().map(|&it| self.not(it)).collect();
        let none = self.all(&negated);
        self.not(none)
    }

    /// The value of the case whose condition holds. No two conditions may hold at once.
    pub fn cases(&mut self, cases: &[(Term, Term)]) -> Term {
        let mut kept = Vec::new();
        for &(condition, value) in cases.iter().filter(|&&(_, value)| value != Self::UNDEFINED) {
            match self.test(condition, true) {
                Self::TRUE => return value,
                Self::FALSE | Self::UNDEFINED => {}
                condition => kept.push((condition, value)),
            }
        }
        let Some(&(_, first)) = kept.first() else { return Self::UNDEFINED };
        if kept.iter().all(|&(_, value)| value == first) {
            return first;
        }
        self.cases_as_table(&kept).unwrap_or_else(|| {
            kept.sort_unstable();
            self.intern(Node::Cases(kept[..].into()), |terms| {
                terms.union(kept.iter().map(|it| it.1))
            })
        })
    }

    /// The cases as one table, if they all depend on one base alone.
    fn cases_as_table(&mut self, cases: &[(Term, Term)]) -> Option<Term> {
        let base = self.base(cases[0].0);
        let mut parts = cases.iter().flat_map(|&(condition, value)| [condition, value]);
        if !parts.all(|part| self.as_constant(part).is_some() || self.base(part) == base) {
            return None;
        }
        let mut merged = vec![None; self.values(base)?.len()];
        for &(condition, value) in cases {
            let (holds, results) = (self.tabulate(condition)?.1, self.tabulate(value)?.1);
            for position in (0..merged.len()).filter(|&position| holds[position] == Some(1)) {
                merged[position] = self.as_constant(value).or_else(|| results[position]);
            }
        }
        Some(self.function_of(base, merged))
    }

    /// The values of all these terms, if each is small.
    pub(super) fn union(&self, terms: impl Iterator<Item = Term>) -> Option<Vec<i64>> {
        Some(terms.map(|term| self.values(term)).collect::<Option<Vec<_>>>()?.concat())
    }

    pub(super) fn if_else(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        if yes == no {
            return yes;
        }
        // `if c { n += 1 }` becomes `n += c`, so that a loop which counts has no order. Each arm may
        // be undefined where it is not taken, so a constant difference alone proves nothing.
        if self.values(yes).is_none() || self.base(yes) == self.base(no) {
            let difference = self.sum(&[(yes, 1), (no, -1)]);
            if let Some(step) = self.as_constant(difference)
                && self.sum(&[(no, 1), (difference, 1)]) == yes
            {
                return self.sum(&[(no, 1), (condition, step)]);
            }
        }
        let otherwise = self.not(condition);
        self.cases(&[(condition, yes), (otherwise, no)])
    }
}
