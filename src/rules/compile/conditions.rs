//! Compiles conditions to jumps.

use super::assembler::Label;
use super::operand::{Operand, true_on};
use super::{Compiled, Compiler};
use crate::rules::model::Node;
use crate::rules::operator::Operator;
use crate::rules::run::machine::{EQUAL, Op, Pattern, Term};

impl Compiler<'_> {
    /// Jumps to `target` if the condition's value is `on`, and otherwise goes on.
    pub fn branch(&mut self, node: &Node, on: bool, target: Label) -> Compiled<()> {
        self.fuel.spend(1)?;
        self.scoped(|this| match node {
            Node::Not(operand) => this.branch(operand, !on, target),
            Node::Junction(decisive, operands) => {
                this.decide(*decisive == on, target, &|this, exit| {
                    operands.iter().try_for_each(|operand| this.branch(operand, *decisive, exit))
                })
            }
            Node::Quantifier(decisive, fold) => {
                this.decide(*decisive == on, target, &|this, exit| {
                    let rounds = this.rounds(&fold.0)?;
                    this.unroll(&rounds, &|this, _, item| {
                        this.locals.push(item);
                        this.branch(&fold.1, *decisive, exit)
                    })
                })
            }
            Node::Same(depth, lists) => this.decide(!on, target, &|this, exit| {
                let [a, b] = this.both(lists)?;
                this.same(*depth, &a, &b, exit)
            }),
            _ => this.test(node, on, target),
        })
    }

    fn test(&mut self, node: &Node, on: bool, target: Label) -> Compiled<()> {
        if let Node::Chain(a, rest) = node
            && let [(operator, b)] = &rest[..]
            && operator.is_comparison()
        {
            let (a, b) = (self.value(a)?, self.value(b)?);
            return self.compare(*operator, [&a, &b], on, target);
        }
        let value = self.value(node)?;
        self.compare(Operator::Equal, [&value, &Operand::constant(true)], on, target)
    }

    /// Jumps to `target` if `tests` take their early exit or, without `on_exit`, if they do not.
    fn decide(
        &mut self,
        on_exit: bool,
        target: Label,
        tests: &dyn Fn(&mut Self, Label) -> Compiled<()>,
    ) -> Compiled<()> {
        if on_exit {
            return tests(self, target);
        }
        let exit = self.asm.label();
        self.scoped(|this| tests(this, exit))?;
        self.asm.jump(target);
        self.asm.place(exit);
        Ok(())
    }

    /// Jumps to `differ` unless two values with lists this deep are equal.
    fn same(&mut self, depth: usize, a: &Operand, b: &Operand, differ: Label) -> Compiled<()> {
        if depth == 0 {
            return self.compare(Operator::Equal, [a, b], false, differ);
        }
        let (rounds, len) = (self.items(a)?, self.len(b)?);
        self.compare(Operator::Equal, [&rounds.end, &len], false, differ)?;
        self.unroll(&rounds, &|this, position, item| {
            let other = this.index(b, &Operand::constant(position))?;
            this.same(depth - 1, &item, &other, differ)
        })
    }

    pub fn compare(
        &mut self,
        comparison: Operator,
        [a, b]: [&Operand; 2],
        on: bool,
        target: Label,
    ) -> Compiled<()> {
        let possible = a.bounds.orderings(&b.bounds);
        let taken = possible & if on { true_on(comparison) } else { !true_on(comparison) };
        if taken == 0 {
            return Ok(());
        }
        if taken == possible {
            self.asm.jump(target);
            return Ok(());
        }
        let pattern = match (a.known(), b.known()) {
            (_, Some(value)) => pattern(a.term, value),
            (Some(value), _) => pattern(b.term, value),
            _ => None,
        };
        self.emit(match pattern.filter(|_| taken == EQUAL || possible & !taken == EQUAL) {
            // Tests that jump on a mismatch are the ones that merge, and one bit can be either kind.
            Some(pattern) if taken == EQUAL && pattern.mask.is_power_of_two() => {
                let pattern = Pattern { bits: pattern.bits ^ pattern.mask, ..pattern };
                Op::Test { on_match: false, target, pattern }
            }
            Some(pattern) => Op::Test { on_match: taken == EQUAL, target, pattern },
            None => Op::Branch { on: taken, target, a: a.term, b: b.term },
        })
    }
}

/// The bits for which `term` has this value.
pub(super) fn pattern(term: Term, value: i64) -> Option<Pattern> {
    let Term { word, shift, scale, mask, offset } = term;
    let stored = value.wrapping_sub(offset).wrapping_mul(scale.into()) as u64;
    let is_exact = matches!(scale, 1 | -1) && stored <= mask;
    is_exact.then_some(Pattern { word, mask: mask << shift, bits: stored << shift })
}
