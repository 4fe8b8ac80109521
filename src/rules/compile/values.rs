//! Compiles expressions for their values.

use super::assembler::Label;
use super::lists::Rounds;
use super::operand::{Bounds, Operand};
use super::{Compiled, Compiler, Halt, survive};
use crate::rules::model::{Node, Source};
use crate::rules::operator::Operator;
use crate::rules::run::machine::Op;

impl Compiler<'_> {
    pub fn value(&mut self, node: &Node) -> Compiled<Operand> {
        self.fuel.spend(1)?;
        let free = self.asm.free;
        let result = match node {
            Node::Constant(value) => self.constant(value),
            Node::Variable(index) => Ok(match self.known_variable(*index) {
                Some(&mut Some(value)) => Operand::constant(value),
                _ => self.variables[*index].clone(),
            }),
            Node::Local(index) => Ok(self.locals[*index].clone()),
            Node::List(items) => self.literal(items),
            Node::Repeat(item, count) => self.repeat(item, *count),
            Node::Len(list) => self.value(list).and_then(|list| self.len(&list)),
            Node::Index(parts, _) => self.both(parts).and_then(|[a, b]| self.index(&a, &b)),
            Node::Position(set, name) => self.value(name).and_then(|it| self.position(set, &it)),
            Node::Chain(first, rest) => self.chain(first, rest),
            Node::Extreme(operator, list) => self.extreme(*operator, list),
            Node::Sum(fold) => self.sum(&fold.0, &fold.1),
            Node::Not(operand) => self.not(operand),
            Node::If(parts) => self.choose(
                &|this, otherwise| this.branch(&parts[0], false, otherwise),
                [&|this| this.value(&parts[1]), &|this| this.value(&parts[2])],
            ),
            Node::Same(..) | Node::Junction(..) | Node::Quantifier(..) => self.choose(
                &|this, otherwise| this.branch(node, false, otherwise),
                [&|_| Ok(Operand::constant(true)), &|_| Ok(Operand::constant(false))],
            ),
        };
        result.inspect(|result| self.free_from(free, result))
    }

    pub fn both(&mut self, [a, b]: &[Node; 2]) -> Compiled<[Operand; 2]> {
        Ok([self.value(a)?, self.value(b)?])
    }

    /// Frees the slots from `free` on, but for those that `kept` needs.
    fn free_from(&mut self, free: usize, kept: &Operand) {
        if kept.bounds.items.is_none() {
            self.asm.free = free.max(usize::from(kept.term.word) + 1);
        }
    }

    fn not(&mut self, operand: &Node) -> Compiled<Operand> {
        let operand = self.value(operand)?;
        self.binary(Operator::Subtract, &Operand::constant(1), &operand, self.asm.free)
    }

    fn chain(&mut self, first: &Node, rest: &[(Operator, Node)]) -> Compiled<Operand> {
        let free = self.asm.free;
        let mut result = self.value(first)?;
        for (operator, operand) in rest {
            let operand = self.value(operand)?;
            result = self.binary(*operator, &result, &operand, free)?;
        }
        Ok(result)
    }

    /// The slots from `free` on hold only the operands, and are used again.
    pub fn binary(
        &mut self,
        operator: Operator,
        a: &Operand,
        b: &Operand,
        free: usize,
    ) -> Compiled<Operand> {
        self.asm.free = free;
        if let (Some(a), Some(b)) = (a.known(), b.known()) {
            return operator.apply(a, b).map(Operand::constant).map_or_else(|| self.fault(), Ok);
        }
        let (bounds, may_fail) = Bounds::of(operator, &a.bounds, &b.bounds);
        if !may_fail && bounds.low == bounds.high {
            return Ok(Operand::constant(bounds.low));
        }
        if !may_fail && let Some(term) = Operand::folded(operator, a, b) {
            let result = Operand { term, bounds };
            self.free_from(free, &result);
            return Ok(result);
        }
        let to = self.slot()?;
        self.emit(match (operator, b.negated()) {
            (Operator::Add, _) => Op::Add { a: a.term, b: b.term, to },
            (Operator::Subtract, Some(b)) => Op::Add { a: a.term, b, to },
            _ => Op::Compute { operator, a: a.term, b: b.term, to },
        })?;
        Ok(Operand::held(to, bounds))
    }

    fn sum(&mut self, source: &Source, body: &Node) -> Compiled<Operand> {
        let rounds = self.rounds(source)?;
        self.reduce(Operator::Add, &rounds, &Operand::constant(0), &|this, item| {
            this.locals.push(item);
            let value = this.value(body);
            this.locals.pop();
            value
        })
    }

    fn extreme(&mut self, operator: Operator, list: &Node) -> Compiled<Operand> {
        let list = self.value(list)?;
        let first = self.index(&list, &Operand::constant(0))?;
        let rounds = Rounds { start: Operand::constant(1), ..self.items(&list)? };
        self.reduce(operator, &rounds, &first, &|_, item| Ok(item))
    }

    /// Combines `neutral`, which may also be combined again without effect, with each round's value.
    fn reduce(
        &mut self,
        operator: Operator,
        rounds: &Rounds,
        neutral: &Operand,
        body: &dyn Fn(&mut Self, Operand) -> Compiled<Operand>,
    ) -> Compiled<Operand> {
        let (free, mut result) = (self.asm.free, neutral.clone());
        for round in self.candidates(rounds)? {
            let value = self.choose(
                &|this, skip| this.admit(rounds, round, skip),
                [&|this| this.item(rounds, round).and_then(|item| body(this, item)), &|_| {
                    Ok(neutral.clone())
                }],
            )?;
            result = self.binary(operator, &result, &value, free)?;
        }
        Ok(result)
    }

    /// The value of the first arm, or of the second if `condition` jumps to its label.
    fn choose(
        &mut self,
        condition: &dyn Fn(&mut Self, Label) -> Compiled<()>,
        arms: [Arm<'_, Self>; 2],
    ) -> Compiled<Operand> {
        let otherwise = self.asm.label();
        condition(self, otherwise)?;
        if !(self.asm.is_reachable && self.asm.is_used(otherwise)) {
            let arm = arms[usize::from(!self.asm.is_reachable)];
            self.asm.place(otherwise);
            return if self.asm.is_reachable { arm(self) } else { Err(Halt::Fault) };
        }
        let (to, end) = (self.slot()?, self.asm.label());
        let mut bounds: Option<Bounds> = None;
        for (arm, after) in arms.into_iter().zip([otherwise, end]) {
            if let Some(value) = survive(arm(self))? {
                self.emit(Op::Copy { a: value.term, to })?;
                self.asm.jump(end);
                bounds = Some(bounds.as_ref().unwrap_or(&value.bounds).hull(&value.bounds));
            }
            self.asm.place(after);
        }
        bounds.map(|bounds| Operand::held(to, bounds)).ok_or(Halt::Fault)
    }
}

type Arm<'a, C> = &'a dyn Fn(&mut C) -> Compiled<Operand>;
