//! Compiles the moves again for each value of the small variables that they lean on.
//!
//! With `blank` known, `board[blank - 1]` and `blank % 4 > 0` are worked out beforehand, and the
//! sieve picks the case. A state is in one case only, so its moves keep their order.

use std::cmp::Reverse;

use super::Compiler;
use super::moves::{Case, Moves};
use crate::rules::limits::Fuel;
use crate::rules::run::machine::{Op, Term};

/// Beyond this, sifting the cases costs more than it saves.
const MAX_MOVES_IN_ALL_CASES: u64 = 1024;
/// Such as a row and a column.
const MAX_VARIABLES: usize = 2;
const MAX_STEPS: u64 = 1_000_000;

impl Compiler<'_> {
    /// Quicker moves that do the same, where these look up items by the state. If it gives up, it
    /// leaves the compiler unfit for more.
    pub fn by_cases(&mut self, moves: &Moves) -> Option<Moves> {
        let ops = || moves.code.iter().flatten();
        let most_cases = MAX_MOVES_IN_ALL_CASES.checked_div(moves.code.len() as u64)?;
        ops().find(|op| matches!(op, Op::Load { .. } | Op::Store { .. }))?;
        let mut reads = foldhash::HashMap::<_, usize>::default();
        let place = |term: &Term| (term.word, term.shift, term.mask);
        ops().flat_map(Op::reads).for_each(|term| *reads.entry(place(term)).or_default() += 1);

        let variables = self.variables.iter().enumerate().filter(|(_, it)| it.known().is_none());
        let mut variables: Vec<_> = variables
            .filter_map(|(index, it)| Some((reads.get(&place(&it.term))?, index)))
            .collect();
        variables.sort_by_key(|&(reads, _)| Reverse(reads));
        let mut cases = vec![Case::new()];
        for (_, index) in variables {
            let domain = &self.model.vocabulary.variables[index].domain;
            if cases[0].len() < MAX_VARIABLES && domain.span() < most_cases / cases.len() as u64 {
                let with = |case: &Case, value| [&case[..], &[(index, Some(value))]].concat();
                let split = |case| (domain.low..=domain.high).map(move |value| with(case, value));
                cases = cases.iter().flat_map(split).collect();
            }
        }
        self.fuel = Fuel::new(MAX_STEPS);
        (cases.len() > 1).then(|| self.moves(&cases).ok())?
    }

    pub fn known_variable(&mut self, index: usize) -> Option<&mut Option<i64>> {
        self.case.iter_mut().find(|(variable, _)| *variable == index).map(|(_, value)| value)
    }
}
