//! Expands each rule into its moves.

use super::assembler::Assembler;
use super::operand::Operand;
use super::{Compiled, Compiler, Halt, survive};
use crate::Invalid;
use crate::rules::limits::MAX_MOVES;
use crate::rules::operator::Operator;
use crate::rules::run::machine::{Pattern, REJECT};
use crate::rules::run::program::{Code, Formula, Origin};

/// Variables, each with its value at this point of the code if that is known.
pub(super) type Case = Vec<(usize, Option<i64>)>;

#[derive(Default)]
pub(super) struct Moves {
    pub patterns: Vec<Vec<Pattern>>,
    pub code: Vec<Code>,
    pub origins: Vec<Origin>,
    /// The rule that is being expanded, and what has been chosen of its `each`.
    rule: usize,
    choices: Vec<i64>,
    /// The field of the rule to blame if the puzzle proves too large.
    field: &'static str,
}

impl Compiler<'_> {
    /// The moves of every rule, for each of the cases.
    pub fn moves(&mut self, cases: &[Case]) -> Result<Moves, Invalid> {
        let mut moves = Moves::default();
        for case in cases {
            for rule in 0..self.model.rules.len() {
                moves.rule = rule;
                let expanded = self.assume(case).and_then(|()| self.expand(&mut moves));
                expanded.map_err(|it| it.invalid().field("moves").item(rule).field(moves.field))?;
                self.take_code();
            }
        }
        Ok(moves)
    }

    fn assume(&mut self, case: &Case) -> Compiled<()> {
        self.case.clone_from(case);
        for (index, value) in case.iter().filter_map(|&(index, value)| Some((index, value?))) {
            let variable = self.variables[index].clone();
            self.compare(Operator::Equal, [&variable, &Operand::constant(value)], false, REJECT)?;
        }
        Ok(())
    }

    /// Where `each` depends on the state, the code so far opens every move that follows from it.
    fn expand(&mut self, moves: &mut Moves) -> Compiled<()> {
        let Some(source) = self.model.rules[moves.rule].each.get(moves.choices.len()) else {
            return self.chosen(moves);
        };
        moves.field = "each";
        let before = self.asm.len();
        let rounds = survive(self.rounds(source))?;
        let opening = self.fork()?;
        if opening.len() > before {
            // A fault in finding the rounds counts even if there prove to be none.
            self.asm.jump(REJECT);
            moves.add(self.take_code(), Formula::unit())?;
        }
        let Some(rounds) = rounds else { return Ok(()) };
        for round in self.candidates(&rounds)? {
            moves.field = "each";
            self.fuel.keep(opening.size())?;
            self.asm.clone_from(&opening);
            self.admit(&rounds, round, REJECT)?;
            let item = self.item(&rounds, round).and_then(|item| self.snapshot(item))?;
            self.locals.push(item);
            moves.choices.push(round);
            self.expand(moves)?;
            moves.choices.pop();
            self.locals.pop();
        }
        Ok(())
    }

    fn fork(&mut self) -> Compiled<Assembler> {
        self.fuel.keep(self.asm.size())?;
        Ok(self.asm.clone())
    }

    fn chosen(&mut self, moves: &mut Moves) -> Compiled<()> {
        let (rule, opening) = (&self.model.rules[moves.rule], self.fork()?);
        moves.field = "when";
        self.branch(&rule.when, false, REJECT)?;
        if self.asm.only_rejects() {
            return Ok(());
        }
        moves.field = "then";
        let before = self.case.clone();
        self.block(&rule.then)?;
        self.case = before;
        moves.field = "cost";
        let opening_len = opening.len();
        let code = std::mem::replace(&mut self.asm, opening);
        let mut cost = self.formula(&rule.cost)?;
        if cost.code.len() == opening_len && cost.result.mask == 0 {
            cost.code = Code::default();
        }
        moves.field = "each";
        moves.add(code, cost)
    }
}

impl Moves {
    fn add(&mut self, code: Assembler, cost: Formula) -> Compiled<()> {
        if self.code.len() == MAX_MOVES {
            return Err(Halt::Refused(format!("a puzzle may have {MAX_MOVES} moves at most")));
        }
        let (patterns, code) = code.finish_sifted();
        self.patterns.push(patterns);
        self.code.push(code);
        self.origins.push(Origin { rule: self.rule, choices: self.choices[..].into(), cost });
        Ok(())
    }
}
