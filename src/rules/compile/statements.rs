//! Compiles statements.

use super::conditions::pattern;
use super::lists::LoopRange;
use super::operand::Operand;
use super::{Compiled, Compiler};
use crate::rules::model::{Source, TypedExpr, TypedStatement};
use crate::rules::operator::Operator;
use crate::rules::run::machine::Op;
use crate::rules::value::Domain;

/// The target of an assignment (an lvalue): known at compile time, or indexed at run time.
enum Place {
    Known(Operand),
    Item { list: Operand, index: Operand },
}

impl Compiler<'_> {
    pub fn block(&mut self, statements: &[TypedStatement]) -> Compiled<()> {
        let before = self.case.clone();
        self.scoped(|this| {
            for statement in statements {
                this.steps.spend(1)?;
                match statement {
                    _ if !this.asm.is_reachable => break,
                    TypedStatement::Let(value) => {
                        let value = this.value(value).and_then(|value| this.snapshot(value))?;
                        this.locals.push(value);
                    }
                    TypedStatement::Assign { variable, target, value } => {
                        this.scoped(|this| this.assign(*variable, target, value))?;
                    }
                    TypedStatement::If(condition, yes, no) => {
                        this.if_statement(condition, yes, no)?
                    }
                    TypedStatement::For(source, body) => {
                        this.scoped(|it| it.for_statement(source, body))?
                    }
                }
            }
            Ok(())
        })?;
        // The block may be skipped at run time, so a variable that it assigns is not a known
        // constant after it.
        let variables = self.case.iter_mut().zip(before);
        variables.filter(|(now, before)| **now != *before).for_each(|(now, _)| now.1 = None);
        Ok(())
    }

    fn if_statement(
        &mut self,
        condition: &TypedExpr,
        yes: &[TypedStatement],
        no: &[TypedStatement],
    ) -> Compiled<()> {
        let (end, otherwise) = (self.asm.label(), self.asm.label());
        self.branch(condition, false, otherwise)?;
        self.block(yes)?;
        if !no.is_empty() {
            self.asm.jump(end);
        }
        self.asm.bind(otherwise);
        self.block(no)?;
        self.asm.bind(end);
        Ok(())
    }

    fn for_statement(&mut self, source: &Source, body: &[TypedStatement]) -> Compiled<()> {
        let LoopRange { start, end, is_inclusive, list } = self.loop_over(source)?;
        let list = list.map(|list| self.snapshot(list)).transpose()?;
        let range = LoopRange {
            start: self.snapshot(start)?,
            end: self.snapshot(end)?,
            is_inclusive,
            list,
        };
        self.unroll(&range, &|this, _, item| {
            this.locals.push(item);
            this.block(body)
        })
    }

    fn assign(&mut self, variable: usize, target: &TypedExpr, value: &TypedExpr) -> Compiled<()> {
        let domain = &self.model.symbols.variables[variable].domain;
        let place = match target {
            TypedExpr::Index(parts, _) => {
                self.value_pair(parts).and_then(|[a, b]| self.cell(a, b))?
            }
            _ => Place::Known(self.variables[variable].clone()),
        };
        let free = self.asm.next_slot;
        let value = self.value(value)?;
        if let Some(known) = self.known_variable(variable) {
            *known = value.as_constant();
        }
        self.store(place, value, domain, free)
    }

    fn cell(&mut self, list: Operand, index: Operand) -> Compiled<Place> {
        let holds_lists = list.bounds.items.as_ref().is_some_and(|items| items.items.is_some());
        Ok(match self.known_item(&list, &index)? {
            Some(item) => Place::Known(item),
            None if holds_lists => Place::Known(self.index(&list, &index)?),
            None => Place::Item { list, index },
        })
    }

    /// Emits the assignment. The slots from `free` on must hold only its own temporaries.
    fn store(
        &mut self,
        place: Place,
        value: Operand,
        domain: &Domain,
        free: usize,
    ) -> Compiled<()> {
        if let Place::Known(array) = &place
            && array.bounds.items.is_some()
        {
            return self.snapshot(value).and_then(|list| self.store_items(array, &list, domain));
        }
        let (value, span) = (self.checked_member(value, domain)?, domain.span());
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
        let in_range =
            value.as_constant().filter(|value| (domain.low..=domain.high).contains(value));
        if let Some(bits) = in_range.and_then(|value| pattern(cell, value)) {
            return self.emit(Op::Set(bits));
        }
        if usize::from(value.term.word) >= free
            && self.asm.retarget_result(value.term, cell.field(span))
        {
            return Ok(());
        }
        self.emit(Op::Copy { a: value.term, to: cell.field(span) })
    }

    fn store_items(&mut self, array: &Operand, list: &Operand, domain: &Domain) -> Compiled<()> {
        let (range, len) = (self.items(list)?, self.len(array)?);
        let same_length = self.asm.label();
        self.compare(Operator::Equal, [&range.end, &len], true, same_length)?;
        self.emit(Op::Fault)?;
        self.asm.bind(same_length);
        self.unroll(&range, &|this, position, item| {
            let place = this.cell(array.clone(), Operand::constant(position))?;
            this.store(place, item, domain, usize::MAX)
        })
    }

    /// A store checks only that a value is in range, which a name in a gap of the set would pass.
    /// So for a set with gaps, this emits a look-up that faults on a non-member.
    fn checked_member(&mut self, value: Operand, domain: &Domain) -> Compiled<Operand> {
        let Some(set) = domain.set.as_ref().filter(|set| set.has_gaps()) else { return Ok(value) };
        let (names, position) = (self.constant(&set.names)?, self.position(set, &value)?);
        self.index(&names, &position)
    }
}
