//! Compiles statements.

use super::conditions::pattern;
use super::lists::Rounds;
use super::operand::Operand;
use super::{Compiled, Compiler};
use crate::rules::model::{Action, Node, Source};
use crate::rules::operator::Operator;
use crate::rules::run::machine::Op;
use crate::rules::value::Domain;

/// A variable or a cell, as it is assigned to.
enum Place {
    Known(Operand),
    Item { list: Operand, index: Operand },
}

impl Compiler<'_> {
    pub fn block(&mut self, actions: &[Action]) -> Compiled<()> {
        let before = self.case.clone();
        self.scoped(|this| {
            for action in actions {
                this.fuel.spend(1)?;
                match action {
                    _ if !this.asm.is_reachable => break,
                    Action::Let(value) => {
                        let value = this.value(value).and_then(|value| this.snapshot(value))?;
                        this.locals.push(value);
                    }
                    Action::Assign { variable, target, value } => {
                        this.scoped(|this| this.assign(*variable, target, value))?;
                    }
                    Action::If(condition, yes, no) => this.branches(condition, yes, no)?,
                    Action::For(source, body) => this.scoped(|it| it.repeated(source, body))?,
                }
            }
            Ok(())
        })?;
        // The block may be skipped, so what it changed is no longer known after it.
        let variables = self.case.iter_mut().zip(before);
        variables.filter(|(now, before)| **now != *before).for_each(|(now, _)| now.1 = None);
        Ok(())
    }

    fn branches(&mut self, condition: &Node, yes: &[Action], no: &[Action]) -> Compiled<()> {
        let (end, otherwise) = (self.asm.label(), self.asm.label());
        self.branch(condition, false, otherwise)?;
        self.block(yes)?;
        if !no.is_empty() {
            self.asm.jump(end);
        }
        self.asm.place(otherwise);
        self.block(no)?;
        self.asm.place(end);
        Ok(())
    }

    fn repeated(&mut self, source: &Source, body: &[Action]) -> Compiled<()> {
        let Rounds { start, end, is_inclusive, list } = self.rounds(source)?;
        let list = list.map(|list| self.snapshot(list)).transpose()?;
        let rounds =
            Rounds { start: self.snapshot(start)?, end: self.snapshot(end)?, is_inclusive, list };
        self.unroll(&rounds, &|this, _, item| {
            this.locals.push(item);
            this.block(body)
        })
    }

    fn assign(&mut self, variable: usize, target: &Node, value: &Node) -> Compiled<()> {
        let domain = &self.model.vocabulary.variables[variable].domain;
        let place = match target {
            Node::Index(parts, _) => self.both(parts).and_then(|[a, b]| self.cell(a, b))?,
            _ => Place::Known(self.variables[variable].clone()),
        };
        let free = self.asm.free;
        let value = self.value(value)?;
        if let Some(known) = self.known_variable(variable) {
            *known = value.known();
        }
        self.put(place, value, domain, free)
    }

    fn cell(&mut self, list: Operand, index: Operand) -> Compiled<Place> {
        let holds_lists = list.bounds.items.as_ref().is_some_and(|items| items.items.is_some());
        Ok(match self.known_item(&list, &index)? {
            Some(item) => Place::Known(item),
            None if holds_lists => Place::Known(self.index(&list, &index)?),
            None => Place::Item { list, index },
        })
    }

    /// Nothing but this assignment needs the slots from `free` on.
    fn put(&mut self, place: Place, value: Operand, domain: &Domain, free: usize) -> Compiled<()> {
        if let Place::Known(array) = &place
            && array.bounds.items.is_some()
        {
            return self.snapshot(value).and_then(|list| self.put_items(array, &list, domain));
        }
        let (value, span) = (self.member(value, domain)?, domain.span());
        let cell = match place {
            Place::Known(cell) => cell.term,
            Place::Item { list, index } => {
                return self.emit(Op::Store {
                    list: list.term,
                    index: index.term,
                    value: value.term,
                    span,
                });
            }
        };
        let in_range = value.known().filter(|value| (domain.low..=domain.high).contains(value));
        if let Some(bits) = in_range.and_then(|value| pattern(cell, value)) {
            return self.emit(Op::Set(bits));
        }
        if usize::from(value.term.word) >= free && self.asm.redirect(value.term, cell.field(span)) {
            return Ok(());
        }
        self.emit(Op::Copy { a: value.term, to: cell.field(span) })
    }

    fn put_items(&mut self, array: &Operand, list: &Operand, domain: &Domain) -> Compiled<()> {
        let (rounds, len) = (self.items(list)?, self.len(array)?);
        let same_length = self.asm.label();
        self.compare(Operator::Equal, [&rounds.end, &len], true, same_length)?;
        self.emit(Op::Fault)?;
        self.asm.place(same_length);
        self.unroll(&rounds, &|this, position, item| {
            let place = this.cell(array.clone(), Operand::constant(position))?;
            this.put(place, item, domain, usize::MAX)
        })
    }

    /// A range check lets through the names that lie between those of a set, so look them up.
    fn member(&mut self, value: Operand, domain: &Domain) -> Compiled<Operand> {
        let Some(set) = domain.set.as_ref().filter(|set| set.has_gaps()) else { return Ok(value) };
        let (names, position) = (self.constant(&set.names)?, self.position(set, &value)?);
        self.index(&names, &position)
    }
}
