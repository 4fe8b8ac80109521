//! Compiles lists, and what runs over a list or a range.

use std::rc::Rc;

use super::assembler::Label;
use super::operand::{Bounds, Operand};
use super::{Compiled, Compiler, Halt};
use crate::rules::layout::{Field, Layout};
use crate::rules::model::{Node, Source};
use crate::rules::operator::Operator;
use crate::rules::run::machine::{LENGTH_SHIFT, Op, Term, entry};
use crate::rules::value::{NameSet, Value};

/// The rounds of a loop: the values of a range, or the positions in a list.
pub(super) struct Rounds {
    pub start: Operand,
    pub end: Operand,
    pub is_inclusive: bool,
    pub list: Option<Operand>,
}

impl Compiler<'_> {
    pub fn lay_out(&mut self, layout: &Layout) -> Compiled<()> {
        let mut fields = &layout.fields[..];
        for variable in &self.model.vocabulary.variables {
            let bounds = Bounds::new(variable.domain.low, variable.domain.high);
            let operand = self.cells(&variable.start, &bounds, &mut fields)?;
            self.variables.push(operand);
        }
        Ok(())
    }

    fn cells(
        &mut self,
        shape: &Value,
        bounds: &Bounds,
        fields: &mut &[Field],
    ) -> Compiled<Operand> {
        let Value::List(items) = shape else {
            let term = Term::of(fields[0]);
            *fields = &fields[1..];
            return Ok(Operand { term, bounds: bounds.clone() });
        };
        self.list(items.iter(), |this, item| this.cells(item, bounds, fields))
    }

    pub fn constant(&mut self, value: &Value) -> Compiled<Operand> {
        let Value::List(items) = value else { return Ok(Operand::constant(value.scalar())) };
        if let Some(list) = self.constants.get(&items.as_ptr()) {
            return Ok(list.clone());
        }
        let list = self.list(items.iter(), Self::constant)?;
        self.constants.insert(items.as_ptr(), list.clone());
        Ok(list)
    }

    pub fn literal(&mut self, items: &[Node]) -> Compiled<Operand> {
        self.list(items.iter(), Self::value)
    }

    pub fn repeat(&mut self, item: &Node, count: usize) -> Compiled<Operand> {
        let item = self.value(item)?;
        self.list(0..count, |_, _| Ok(item.clone()))
    }

    fn list<T>(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
        mut compile: impl FnMut(&mut Self, T) -> Compiled<Operand>,
    ) -> Compiled<Operand> {
        self.fuel.keep(items.len())?;
        let items = items.map(|item| compile(self, item)).collect::<Compiled<Vec<_>>>()?;
        let mut list =
            Operand::constant((items.len() as i64) << LENGTH_SHIFT | self.table.len() as i64);
        let bounds = items.iter().map(|item| item.bounds.clone());
        list.bounds.items = bounds.reduce(|a, b| a.hull(&b)).map(Rc::new);
        list.bounds.follows_state = items.iter().any(|item| self.follows_state(item));
        self.table.extend(items);
        Ok(list)
    }

    pub fn len(&mut self, list: &Operand) -> Compiled<Operand> {
        let unit = Operand::constant(1_i64 << LENGTH_SHIFT);
        self.binary(Operator::Divide, list, &unit, self.asm.free)
    }

    /// The item, if it is known beforehand which it is.
    pub fn known_item(&mut self, list: &Operand, index: &Operand) -> Compiled<Option<Operand>> {
        let Some((list, index)) = list.known().zip(index.known()) else { return Ok(None) };
        entry(list, index)
            .map(|at| Ok(self.table[at].clone()))
            .unwrap_or_else(|| self.fault())
            .map(Some)
    }

    pub fn index(&mut self, list: &Operand, index: &Operand) -> Compiled<Operand> {
        if let Some(item) = self.known_item(list, index)? {
            return Ok(item);
        }
        let Some(bounds) = &list.bounds.items else { return self.fault() };
        let to = self.slot()?;
        self.emit(Op::Load { list: list.term, index: index.term, to })?;
        Ok(Operand::held(to, Bounds::clone(bounds)))
    }

    /// Where `name` lies in `set`. For another name it is a fault, or -1, which no list has.
    pub fn position(&mut self, set: &NameSet, name: &Operand) -> Compiled<Operand> {
        let offset =
            self.binary(Operator::Subtract, name, &Operand::constant(set.low), self.asm.free)?;
        let positions = self.constant(&set.positions)?;
        self.index(&positions, &offset)
    }

    fn follows_state(&self, Operand { term, bounds }: &Operand) -> bool {
        bounds.follows_state || term.mask != 0 && usize::from(term.word) < self.words
    }

    /// The value as it is now, which later assignments leave alone.
    pub fn snapshot(&mut self, value: Operand) -> Compiled<Operand> {
        if !self.follows_state(&value) {
            return Ok(value);
        }
        if !value.bounds.follows_state {
            let to = self.slot()?;
            self.emit(Op::Copy { a: value.term, to })?;
            return Ok(Operand::held(to, value.bounds));
        }
        let why = "the items and the length of a list that is kept cannot both depend on the state";
        let len = self.len(&value)?.known().ok_or_else(|| Halt::Refused(why.to_owned()))?;
        self.list(0..len as u32, |this, position| {
            let item = this.index(&value, &Operand::constant(position))?;
            this.snapshot(item)
        })
    }

    pub fn rounds(&mut self, source: &Source) -> Compiled<Rounds> {
        match source {
            Source::Range { start, end, is_inclusive } => {
                let (start, end) = (self.value(start)?, self.value(end)?);
                Ok(Rounds { start, end, is_inclusive: *is_inclusive, list: None })
            }
            Source::Items(list) => self.value(list).and_then(|list| self.items(&list)),
        }
    }

    pub fn items(&mut self, list: &Operand) -> Compiled<Rounds> {
        let (start, end) = (Operand::constant(0), self.len(list)?);
        Ok(Rounds { start, end, is_inclusive: false, list: Some(list.clone()) })
    }

    /// Every round that there may be.
    pub fn candidates(&mut self, rounds: &Rounds) -> Compiled<impl Iterator<Item = i64> + use<>> {
        Ok(self.fuel.rounds(
            rounds.start.bounds.low,
            rounds.end.bounds.high,
            rounds.is_inclusive,
        )?)
    }

    /// Jumps to `skip` unless `round` is one of the rounds.
    pub fn admit(&mut self, rounds: &Rounds, round: i64, skip: Label) -> Compiled<()> {
        let before = if rounds.is_inclusive { Operator::AtMost } else { Operator::Less };
        let round = Operand::constant(round);
        self.compare(Operator::AtLeast, [&round, &rounds.start], false, skip)?;
        self.compare(before, [&round, &rounds.end], false, skip)
    }

    pub fn item(&mut self, rounds: &Rounds, round: i64) -> Compiled<Operand> {
        let round = Operand::constant(round);
        rounds.list.as_ref().map(|list| self.index(list, &round)).unwrap_or(Ok(round))
    }

    /// Compiles `body` for each round that can be reached, with the round and its item.
    pub fn unroll(
        &mut self,
        rounds: &Rounds,
        body: &dyn Fn(&mut Self, i64, Operand) -> Compiled<()>,
    ) -> Compiled<()> {
        for round in self.candidates(rounds)? {
            if !self.asm.is_reachable {
                break;
            }
            let skip = self.asm.label();
            self.admit(rounds, round, skip)?;
            self.scoped(|this| this.item(rounds, round).and_then(|item| body(this, round, item)))?;
            self.asm.place(skip);
        }
        Ok(())
    }
}
