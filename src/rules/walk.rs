//! Evaluates a model by walking its trees: slow, plain, and the definition of the language.
//!
//! It works out constants and the names of moves. Compiled code only notices a fault, and this
//! then goes over the same ground to put it into words.

use std::sync::Arc;

use super::limits::{Fuel, MAX_STEPS};
use super::model::{Action, Node, Rule, Source, Vocabulary};
use super::operator::Operator;
use super::syntax::Piece;
use super::value::{Type, Value};

/// Names are worked out for every edge of a graph, so each gets little time.
const STEPS_FOR_A_NAME: u64 = 100_000;

pub(super) struct Walk<'a> {
    vocabulary: &'a Vocabulary,
    pub state: Vec<Value>,
    pub locals: Vec<Value>,
    pub fuel: Fuel,
}

impl<'a> Walk<'a> {
    pub fn new(vocabulary: &'a Vocabulary, state: Vec<Value>) -> Self {
        Self { vocabulary, state, locals: Vec::new(), fuel: Fuel::new(2 * MAX_STEPS) }
    }

    pub fn scalar(&mut self, node: &Node) -> Result<i64, String> {
        Ok(self.value(node)?.scalar())
    }

    pub fn holds(&mut self, node: &Node) -> Result<bool, String> {
        Ok(self.scalar(node)? != 0)
    }

    pub fn value(&mut self, node: &Node) -> Result<Value, String> {
        self.fuel.spend(1)?;
        match node {
            Node::Constant(value) => Ok(value.clone()),
            Node::Variable(index) => Ok(self.state[*index].clone()),
            Node::Local(index) => Ok(self.locals[*index].clone()),
            Node::List(items) => {
                self.fuel.keep(items.len())?;
                items.iter().map(|item| self.value(item)).collect::<Result<_, _>>().map(Value::List)
            }
            Node::Repeat(item, count) => {
                self.fuel.keep(*count)?;
                Ok(Value::List(std::iter::repeat_n(self.value(item)?, *count).collect()))
            }
            Node::Index(parts, words) => {
                let list = self.value(&parts[0])?;
                Ok(list.items()[self.position(&list, &parts[1], words)?].clone())
            }
            Node::If(parts) => {
                let arm = if self.holds(&parts[0])? { 1 } else { 2 };
                self.value(&parts[arm])
            }
            _ => self.compute(node).map(Value::Scalar),
        }
    }

    fn compute(&mut self, node: &Node) -> Result<i64, String> {
        match node {
            Node::Len(list) => Ok(self.value(list)?.items().len() as i64),
            Node::Chain(first, rest) => {
                let first = self.scalar(first)?;
                rest.iter().try_fold(first, |a, (operator, b)| apply(*operator, a, self.scalar(b)?))
            }
            Node::Extreme(operator, list) => self.extreme(*operator, list),
            Node::Sum(fold) => self.choices(&fold.0)?.try_fold(0, |sum, item| {
                apply(Operator::Add, sum, self.with(item, |this| this.scalar(&fold.1))?)
            }),
            Node::Not(operand) => Ok(1 - self.scalar(operand)?),
            Node::Same(_, lists) => {
                let (a, b) = (self.value(&lists[0])?, self.value(&lists[1])?);
                self.same(&a, &b).map(i64::from)
            }
            Node::Junction(decisive, operands) => {
                decide(*decisive, operands.iter().map(|operand| self.holds(operand)))
            }
            Node::Quantifier(decisive, fold) => {
                let items = self.choices(&fold.0)?;
                decide(*decisive, items.map(|item| self.with(item, |this| this.holds(&fold.1))))
            }
            _ => self.scalar(node),
        }
    }

    fn extreme(&mut self, operator: Operator, list: &Node) -> Result<i64, String> {
        let list = self.value(list)?;
        self.fuel.spend(list.items().len() as u64)?;
        let mut items = list.items().iter().map(Value::scalar);
        let empty = || format!("an empty list has no `{}`", operator.symbol());
        items.next().ok_or_else(empty).and_then(|a| items.try_fold(a, |a, b| apply(operator, a, b)))
    }

    fn same(&mut self, a: &Value, b: &Value) -> Result<bool, String> {
        self.fuel.spend(1)?;
        let mut is_same = a.scalar() == b.scalar() && a.items().len() == b.items().len();
        for (a, b) in a.items().iter().zip(b.items()) {
            is_same = is_same && self.same(a, b)?;
            if !is_same {
                break;
            }
        }
        Ok(is_same)
    }

    fn position(&mut self, list: &Value, index: &Node, words: &str) -> Result<usize, String> {
        let names = &self.vocabulary.names;
        if let Node::Position(keys, name) = index {
            let name = self.value(name)?;
            return keys.position(name.scalar()).map(|position| position as usize).ok_or_else(
                || {
                    let (name, keys) = (Type::Name.show(&name, names), keys.show(names));
                    format!("{words} has no item {name}: its indices are {keys}")
                },
            );
        }
        let (index, len) = (self.scalar(index)?, list.items().len());
        let position = usize::try_from(index).ok().filter(|&position| position < len);
        position.ok_or_else(|| format!("{words} has no item {index}: its indices are 0..{len}"))
    }

    pub fn choices(&mut self, source: &Source) -> Result<Box<dyn Iterator<Item = Value>>, String> {
        Ok(match source {
            Source::Range { start, end, is_inclusive } => {
                let (start, end) = (self.scalar(start)?, self.scalar(end)?);
                Box::new(self.fuel.rounds(start, end, *is_inclusive)?.map(Value::Scalar))
            }
            Source::Items(list) => {
                let list = self.value(list)?;
                let positions = self.fuel.rounds(0, list.items().len() as i64, false)?;
                Box::new(positions.map(move |position| list.items()[position as usize].clone()))
            }
        })
    }

    pub fn with<T>(&mut self, local: Value, work: impl FnOnce(&mut Self) -> T) -> T {
        self.locals.push(local);
        let result = work(self);
        self.locals.pop();
        result
    }

    pub fn perform(&mut self, actions: &[Action]) -> Result<(), String> {
        let outer = self.locals.len();
        let result = actions.iter().try_for_each(|action| match action {
            Action::Let(value) => self.value(value).map(|value| self.locals.push(value)),
            Action::Assign { variable, target, value } => self.assign(*variable, target, value),
            Action::If(condition, yes, no) => {
                self.holds(condition).and_then(|holds| self.perform(if holds { yes } else { no }))
            }
            Action::For(source, body) => {
                self.choices(source)?.try_for_each(|item| self.with(item, |it| it.perform(body)))
            }
        });
        self.locals.truncate(outer);
        result
    }

    fn assign(&mut self, index: usize, target: &Node, value: &Node) -> Result<(), String> {
        let Vocabulary { names, variables } = self.vocabulary;
        let variable = &variables[index];
        let mut words = variable.name.clone();
        let value = self.value(value).map_err(|why| format!("{why}, in assigning to `{words}`"))?;
        let path = self.path(target)?;
        let (mut place, mut kind) = (&mut self.state[index], &variable.kind);
        for position in path {
            let (Value::List(items), Type::List(list)) = (place, kind) else { return Ok(()) };
            let key = list.keys.as_ref().map(|keys| &keys.names.items()[position]);
            let key = key.map_or(position.to_string(), |key| Type::Name.show(key, names));
            words += &format!("[{key}]");
            kind = &list.item;
            place = &mut Arc::make_mut(items)[position];
        }
        fits(&value, place, &|scalar| variable.domain.admit(scalar, names))
            .map_err(|why| format!("`{words}` cannot take {why}"))?;
        *place = value;
        Ok(())
    }

    /// The positions that lead from a variable to `target`.
    fn path(&mut self, target: &Node) -> Result<Vec<usize>, String> {
        let Node::Index(parts, words) = target else { return Ok(Vec::new()) };
        let (mut path, list) = (self.path(&parts[0])?, self.value(&parts[0])?);
        path.push(self.position(&list, &parts[1], words)?);
        Ok(path)
    }

    /// Binds the names of `each`: for a range by its value, and for a list by its position.
    pub fn choose(&mut self, rule: &Rule, choices: &[i64]) -> Result<(), String> {
        for (source, &choice) in rule.each.iter().zip(choices) {
            let item = match source {
                Source::Range { .. } => Some(Value::Scalar(choice)),
                Source::Items(list) => self.value(list)?.items().get(choice as usize).cloned(),
            };
            self.locals.push(item.ok_or("this state has no such move")?);
        }
        Ok(())
    }

    /// The name of the move that is chosen. A part that cannot be worked out shows as `?`.
    pub fn name(&mut self, rule: &Rule) -> String {
        let is_chosen = self.locals.len() == rule.each.len();
        self.fuel = Fuel::new(if is_chosen { STEPS_FOR_A_NAME } else { 0 });
        let pieces = rule.name.iter().map(|piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Hole((node, kind)) => {
                match (self.fuel.spend(kind.cells() as u64), self.value(node)) {
                    (Ok(()), Ok(value)) => kind.show(&value, &self.vocabulary.names),
                    _ => "?".to_owned(),
                }
            }
        });
        pieces.collect()
    }
}

fn apply(operator: Operator, a: i64, b: i64) -> Result<i64, String> {
    operator.apply(a, b).ok_or_else(|| match operator {
        Operator::Distance => format!("`abs({a})` overflows"),
        _ if b == 0 => format!("`{a} {} 0` is a division by zero", operator.symbol()),
        _ => format!("`{a} {} {b}` overflows", operator.symbol()),
    })
}

/// `decisive` if an operand is, and otherwise its opposite.
fn decide(
    decisive: bool,
    mut operands: impl Iterator<Item = Result<bool, String>>,
) -> Result<i64, String> {
    operands.find(|operand| *operand != Ok(!decisive)).unwrap_or(Ok(!decisive)).map(i64::from)
}

/// Whether `value` has the shape of `old`, and scalars that are admitted.
fn fits(
    value: &Value,
    old: &Value,
    admit: &impl Fn(i64) -> Result<(), String>,
) -> Result<(), String> {
    let Value::List(items) = value else { return admit(value.scalar()) };
    if items.len() != old.items().len() {
        return Err(format!("a list of {} in place of {}", items.len(), old.items().len()));
    }
    items.iter().zip(old.items()).try_for_each(|(item, old)| fits(item, old, admit))
}
