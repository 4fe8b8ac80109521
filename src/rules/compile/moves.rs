//! Grounding: expands each rule into one move for each choice of its `each`.

use super::assembler::Assembler;
use super::operand::Operand;
use super::{Abort, Compiled, Compiler, recover_from_fault};
use crate::Invalid;
use crate::rules::limits::MAX_MOVES;
use crate::rules::operator::Operator;
use crate::rules::run::machine::{Code, Formula, REJECT};
use crate::rules::run::moves::MoveTable;

/// The variables that the code is specialized on, each with its value if that is still known.
pub(super) type Case = Vec<(usize, Option<i64>)>;

/// The moves so far, and how far the expansion has got.
#[derive(Default)]
struct Grounding {
    table: MoveTable,
    /// The rule that is being expanded, and what has been chosen of its `each`.
    rule: usize,
    choices: Vec<i64>,
    /// The field of the rule that an error points at, if the puzzle proves too large.
    field: &'static str,
}

impl Compiler<'_> {
    /// The moves of every rule, for each of the cases.
    pub fn moves(&mut self, cases: &[Case]) -> Result<MoveTable, Invalid> {
        let mut moves = Grounding::default();
        for case in cases {
            for rule in 0..self.model.rules.len() {
                moves.rule = rule;
                let expanded = self.assume(case).and_then(|()| self.expand(&mut moves));
                expanded.map_err(|it| it.invalid().field("moves").item(rule).field(moves.field))?;
                self.take_code();
            }
        }
        Ok(moves.table)
    }

    fn assume(&mut self, case: &Case) -> Compiled<()> {
        self.case.clone_from(case);
        for (index, value) in case.iter().filter_map(|&(index, value)| Some((index, value?))) {
            let variable = self.variables[index].clone();
            self.compare(Operator::Equal, [&variable, &Operand::constant(value)], false, REJECT)?;
        }
        Ok(())
    }

    /// Expands the next name of `each`, recursively. If its range depends on the state, the code
    /// that computes the range becomes a prefix of every move that is expanded from it.
    fn expand(&mut self, moves: &mut Grounding) -> Compiled<()> {
        let Some(source) = self.model.rules[moves.rule].each.get(moves.choices.len()) else {
            return self.compile_move(moves);
        };
        moves.field = "each";
        let before = self.asm.len();
        let range = recover_from_fault(self.loop_over(source))?;
        let prefix = self.clone_code()?;
        if prefix.len() > before {
            // A fault in computing the range must be reported even if the range is empty, so add a
            // move that only runs the prefix and rejects.
            self.asm.jump(REJECT);
            moves.add(self.take_code(), Formula::unit())?;
        }
        let Some(range) = range else { return Ok(()) };
        for iteration in self.possible_iterations(&range)? {
            moves.field = "each";
            self.steps.spend_on_storage(prefix.size())?;
            self.asm.clone_from(&prefix);
            self.skip_unless_in_range(&range, iteration, REJECT)?;
            let item = self.item(&range, iteration).and_then(|item| self.snapshot(item))?;
            self.locals.push(item);
            moves.choices.push(iteration);
            self.expand(moves)?;
            moves.choices.pop();
            self.locals.pop();
        }
        Ok(())
    }

    fn clone_code(&mut self) -> Compiled<Assembler> {
        self.steps.spend_on_storage(self.asm.size())?;
        Ok(self.asm.clone())
    }

    fn compile_move(&mut self, moves: &mut Grounding) -> Compiled<()> {
        let (rule, prefix) = (&self.model.rules[moves.rule], self.clone_code()?);
        moves.field = "when";
        self.branch(&rule.when, false, REJECT)?;
        if self.asm.always_rejects() {
            return Ok(());
        }
        moves.field = "then";
        let before = self.case.clone();
        self.block(&rule.then)?;
        self.case = before;
        moves.field = "cost";
        let prefix_len = prefix.len();
        let code = std::mem::replace(&mut self.asm, prefix);
        let mut cost = self.formula(&rule.cost)?;
        if cost.code.len() == prefix_len && cost.result.mask == 0 {
            cost.code = Code::default();
        }
        moves.field = "each";
        moves.add(code, cost)
    }
}

impl Grounding {
    fn add(&mut self, code: Assembler, cost: Formula) -> Compiled<()> {
        if self.table.len() == MAX_MOVES {
            return Err(Abort::Refused(format!("a puzzle may have {MAX_MOVES} moves at most")));
        }
        let (preconditions, code) = code.finish_with_preconditions();
        self.table.push(self.rule, &self.choices, &preconditions, &code, cost);
        Ok(())
    }
}
