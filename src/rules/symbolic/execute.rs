//! Grounds the rules, and runs each move on a state of terms.

use std::rc::Rc;

use super::effort::{Effort, Halt};
use super::evaluate::{Evaluator, Symbolic};
use super::term::{MAX_VALUES, Node, Term, Terms};
use crate::rules::model::{Model, Rule, Source, TypedExpr, TypedStatement};
use crate::rules::operator::Operator;
use crate::rules::value::{Domain, Value};

/// The rules as terms over the state before a move.
pub struct Meaning {
    pub terms: Terms,
    /// In the order of the layout's fields.
    pub cells: Vec<Cell>,
    pub moves: Vec<GroundMove>,
    pub goal: Term,
    pub always: Term,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub term: Term,
    pub variable: usize,
}

pub struct GroundMove {
    /// The rule, and what each name of its `each` chose, as the compiled moves have them.
    pub rule: usize,
    pub choices: Vec<i64>,
    pub when: Term,
    /// The cells that may change, in order, with their new values.
    pub effects: Vec<(usize, Term)>,
    pub cost: Term,
}

impl Meaning {
    pub fn of(model: &Model, effort: &mut Effort<'_>) -> Result<Self, Halt> {
        Self::with_rules(model, &model.rules, effort)
    }

    /// With only the moves of `rules`.
    pub fn with_rules(
        model: &Model,
        rules: &[Rule],
        effort: &mut Effort<'_>,
    ) -> Result<Self, Halt> {
        let (state, locals, assumed) = Default::default();
        let evaluator = Evaluator { terms: Terms::new(), effort, state, locals, assumed };
        let mut grounder =
            Grounder { evaluator, cells: Vec::new(), moves: Vec::new(), origin: (0, Vec::new()) };
        for (index, variable) in model.symbols.variables.iter().enumerate() {
            let value = grounder.declare(index, &variable.start, &variable.domain);
            grounder.evaluator.state.push(value);
        }
        for (index, rule) in rules.iter().enumerate() {
            grounder.origin.0 = index;
            grounder.ground(rule, &mut Vec::new())?;
        }
        let Grounder { mut evaluator, cells, moves, .. } = grounder;
        let mut condition = |expr| evaluator.scalar(expr).map(|it| evaluator.terms.all(&[it]));
        let goal = condition(&model.goal)?;
        let always = model.always.as_ref().map_or(Ok(Terms::TRUE), condition)?;
        evaluator.spend(0)?;
        Ok(Self { terms: evaluator.terms, cells, moves, goal, always })
    }
}

struct Grounder<'a, 'b> {
    evaluator: Evaluator<'a, 'b>,
    cells: Vec<Cell>,
    moves: Vec<GroundMove>,
    /// The rule that is being grounded, and the choices so far.
    origin: (usize, Vec<i64>),
}

impl Grounder<'_, '_> {
    fn declare(&mut self, variable: usize, shape: &Value, domain: &Domain) -> Symbolic {
        if let Value::List(items) = shape {
            let items = items.iter().map(|item| self.declare(variable, item, domain)).collect();
            return self.evaluator.list(items);
        }
        let term =
            self.evaluator.terms.intern(Node::Cell(self.cells.len()), |_| match &domain.set {
                Some(set) => Some(set.names.items().iter().map(Value::scalar).collect()),
                None => (domain.span() < MAX_VALUES as u64)
                    .then(|| (domain.low..=domain.high).collect()),
            });
        self.cells.push(Cell { term, variable });
        Symbolic::Scalar(term)
    }

    /// Binds the next name of `each`. The choices so far are there to be made where `guards` hold.
    fn ground(&mut self, rule: &Rule, guards: &mut Vec<Term>) -> Result<(), Halt> {
        let Some(source) = rule.each.get(self.evaluator.locals.len()) else {
            return self.add_move(rule, guards);
        };
        let items = self.evaluator.iterate(source)?;
        let mut parts = items.iter().flat_map(|(is_in, item)| [*is_in, item.term()]);
        if let Some(cell) = parts.find_map(|part| self.cell_behind(part)) {
            return self.ground_for_each_value(cell, rule, guards);
        }
        for (position, (is_in, item)) in (0..).zip(items) {
            let value = self.evaluator.terms.as_constant(item.term());
            let is_range = matches!(source, Source::Range { .. });
            self.origin.1.push(value.filter(|_| is_range).unwrap_or(position));
            self.evaluator.locals.push(item);
            guards.push(is_in);
            self.ground(rule, guards)?;
            guards.pop();
            self.evaluator.locals.pop();
            self.origin.1.pop();
        }
        Ok(())
    }

    /// The cell of which `term` is a function, if the state still has it as unknown.
    fn cell_behind(&self, term: Term) -> Option<usize> {
        let terms = &self.evaluator.terms;
        let Node::Map(base, _) = terms.node(term) else { return None };
        let Node::Cell(cell) = terms.node(*base) else { return None };
        (flatten(&self.evaluator.state)[*cell] == *base).then_some(*cell)
    }

    /// With `to in roads[at]`, a move is a road and not a position in the lists, whose order means
    /// nothing.
    fn ground_for_each_value(
        &mut self,
        cell: usize,
        rule: &Rule,
        guards: &mut Vec<Term>,
    ) -> Result<(), Halt> {
        let (Cell { term, variable }, terms) = (self.cells[cell], &self.evaluator.terms);
        let unknown = self.evaluator.state[variable].clone();
        for value in Vec::from(terms.values(term).unwrap_or_default()) {
            self.evaluator.spend(self.cells.len())?;
            let value = self.evaluator.terms.constant(value);
            self.evaluator.state[variable] = replaced(&unknown, term, value);
            guards.push(self.evaluator.terms.apply(Operator::Equal, term, value));
            self.ground(rule, guards)?;
            guards.pop();
        }
        self.evaluator.state[variable] = unknown;
        Ok(())
    }

    fn add_move(&mut self, rule: &Rule, guards: &[Term]) -> Result<(), Halt> {
        let evaluator = &mut self.evaluator;
        let is_chosen = evaluator.terms.all(guards);
        let when = evaluator.assuming(is_chosen, |it| it.scalar(&rule.when))?;
        let when = evaluator.terms.all(&[is_chosen, when]);
        if when == Terms::FALSE {
            return Ok(());
        }
        evaluator.spend(self.cells.len() / 8)?;
        let before = evaluator.state.clone();
        let cost = evaluator.assuming(when, |it| it.scalar(&rule.cost))?;
        evaluator.assuming(when, |it| it.execute(&rule.then))?;
        let after = flatten(&std::mem::replace(&mut evaluator.state, before));
        let changes = after.into_iter().zip(flatten(&evaluator.state)).enumerate();
        let effects: Vec<_> = changes
            .filter(|(_, (new, old))| new != old)
            .map(|(cell, (new, _))| (cell, new))
            .collect();
        if !effects.is_empty() {
            let (rule, choices) = self.origin.clone();
            self.moves.push(GroundMove { rule, choices, when, effects, cost });
        }
        Ok(())
    }
}

/// The term in each cell.
fn flatten(state: &[Symbolic]) -> Vec<Term> {
    fn collect(values: &[Symbolic], terms: &mut Vec<Term>) {
        for value in values {
            match value {
                Symbolic::List(items, _) => collect(items, terms),
                _ => terms.push(value.term()),
            }
        }
    }
    let mut terms = Vec::new();
    collect(state, &mut terms);
    terms
}

fn replaced(value: &Symbolic, old: Term, new: Term) -> Symbolic {
    match value {
        Symbolic::List(items, length) => {
            Symbolic::List(items.iter().map(|item| replaced(item, old, new)).collect(), *length)
        }
        _ => Symbolic::Scalar(if value.term() == old { new } else { value.term() }),
    }
}

impl Evaluator<'_, '_> {
    fn execute(&mut self, statements: &[TypedStatement]) -> Result<(), Halt> {
        let outer = self.locals.len();
        for statement in statements {
            match statement {
                TypedStatement::Let(value) => self.value(value).map(|it| self.locals.push(it))?,
                TypedStatement::Assign { variable, target, value } => {
                    let (value, path) = (self.value(value)?, self.path(target)?);
                    let old = self.state[*variable].clone();
                    self.state[*variable] = self.assigned(&old, &path, Terms::TRUE, &value)?;
                }
                TypedStatement::If(condition, yes, no) => {
                    self.scalar(condition).and_then(|condition| self.branch(condition, yes, no))?;
                }
                TypedStatement::For(source, body) => {
                    for (is_in, item) in self.iterate(source)? {
                        self.locals.push(item);
                        self.branch(is_in, body, &[])?;
                        self.locals.pop();
                    }
                }
            }
        }
        self.locals.truncate(outer);
        Ok(())
    }

    /// Runs both arms, and merges the states that they leave.
    fn branch(
        &mut self,
        condition: Term,
        yes: &[TypedStatement],
        no: &[TypedStatement],
    ) -> Result<(), Halt> {
        if let Some(holds) = self.terms.as_constant(condition) {
            return self.execute(if holds == 0 { no } else { yes });
        }
        let (before, otherwise) = (self.state.clone(), self.terms.not(condition));
        self.assuming(condition, |this| this.execute(yes))?;
        let after_yes = std::mem::replace(&mut self.state, before);
        self.assuming(otherwise, |this| this.execute(no))?;
        for (index, value) in after_yes.iter().enumerate() {
            self.state[index] = self.assigned(&self.state[index].clone(), &[], condition, value)?;
        }
        Ok(())
    }

    /// The indices that lead from a variable to `target`.
    fn path(&mut self, target: &TypedExpr) -> Result<Vec<Term>, Halt> {
        let TypedExpr::Index(parts, _) = target else { return Ok(Vec::new()) };
        let mut path = self.path(&parts[0])?;
        path.push(self.scalar(&parts[1])?);
        Ok(path)
    }

    /// `old`, with `value` at the end of `path` where `condition` holds.
    fn assigned(
        &mut self,
        old: &Symbolic,
        path: &[Term],
        condition: Term,
        value: &Symbolic,
    ) -> Result<Symbolic, Halt> {
        let Symbolic::List(items, length) = old else {
            return Ok(Symbolic::Scalar(match condition {
                Terms::TRUE => value.term(),
                _ => self.terms.if_else(condition, value.term(), old.term()),
            }));
        };
        if path.is_empty() && matches!(value, Symbolic::List(new, _) if Rc::ptr_eq(new, items)) {
            return Ok(old.clone());
        }
        self.spend(1 + items.len() / 4)?;
        let mut items = items.to_vec();
        if let [index, rest @ ..] = path {
            for (is_here, position) in self.positions(*index, items.len())? {
                let condition = self.terms.all(&[condition, is_here]);
                items[position] = self.assigned(&items[position], rest, condition, value)?;
            }
        } else {
            for (position, item) in items.iter_mut().enumerate() {
                let value = self.item(value, position);
                *item = self.assigned(item, &[], condition, &value)?;
            }
        }
        Ok(Symbolic::List(items.into(), *length))
    }
}
