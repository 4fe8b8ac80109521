//! Compiled rules as a puzzle, with states of `WORDS` words.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::compile::compile;
use super::interpreter::Interpreter;
use super::layout::Layout;
use super::model::{Model, Rule, TypedExpr};
use super::run::program::Program;
use super::value::{Type, Value};
use crate::{Cell, Cost, Describe, Drawing, Facts, Invalid, Puzzle, Ranking};

/// No machine has the memory for a bit array over more ranks.
const MAX_RANKS: u64 = 1 << 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Hash for State<WORDS> {
    /// Hashes word by word, which is faster than an array's `Hash`: that adds the length, and
    /// hashes the words as a slice of bytes.
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

pub(super) struct Rules<const WORDS: usize> {
    pub model: Model,
    layout: Layout,
    program: Program,
    unit_costs: bool,
    pub fault: OnceLock<String>,
}

impl<const WORDS: usize> Rules<WORDS> {
    pub fn new(model: Model, layout: Layout) -> Result<Self, Invalid> {
        let program = compile(&model, &layout, WORDS, true)?;
        Self::with_program(model, layout, program)
    }

    pub fn with_program(model: Model, layout: Layout, program: Program) -> Result<Self, Invalid> {
        if let Some(always) = &model.always {
            let start = model.symbols.start();
            let holds = model.evaluate("always", always, &start);
            if holds.map_err(|why| Invalid::new(why).field("always"))? == 0 {
                let start = model.symbols.show(&start);
                return Err(
                    Invalid::new(format!("the start, `{start}`, breaks this")).field("always")
                );
            }
        }
        let unit_costs = program.origins.iter().all(|origin| origin.cost.is_unit());
        Ok(Self { model, layout, program, unit_costs, fault: OnceLock::new() })
    }

    pub fn pack(&self, values: &[Value]) -> State<WORDS> {
        let mut words = [0; WORDS];
        self.layout.pack(values, &mut words);
        State(words)
    }

    pub fn unpack(&self, state: &State<WORDS>) -> Vec<Value> {
        self.layout.unpack(&self.model.symbols.variables, &state.0)
    }

    /// The rule that a move was expanded from, and an interpreter in `state` with the names of its
    /// `each` bound.
    fn interpreter_for_move(
        &self,
        state: &State<WORDS>,
        index: u32,
    ) -> (&Rule, Result<Interpreter<'_>, String>) {
        let origin = &self.program.origins[index as usize];
        let rule = &self.model.rules[origin.rule];
        let mut interpreter = Interpreter::new(&self.model.symbols, self.unpack(state));
        (rule, interpreter.bind_choices(rule, &origin.choices).map(|()| interpreter))
    }

    /// Records a fault, unless there is one already. `explain` reproduces it in the interpreter, to
    /// get its message.
    #[cold]
    fn record_fault(&self, explain: &dyn Fn() -> Option<String>) {
        self.fault.get_or_init(|| explain().unwrap_or_else(|| "a rule fails".to_owned()));
    }

    #[cold]
    fn record_move_fault(&self, state: State<WORDS>, index: u32) {
        let rule = &self.model.rules[self.program.origins[index as usize].rule];
        self.record_fault(&|| {
            self.model.for_each_move(rule, &self.unpack(&state), &mut |_, _| {}).err()
        });
    }

    #[cold]
    fn record_field_fault(&self, field: &str, expr: Option<&TypedExpr>, state: State<WORDS>) {
        self.record_fault(&|| self.model.evaluate(field, expr?, &self.unpack(&state)).err());
    }

    fn varying_cost(&self, from: &State<WORDS>, index: u32) -> Cost {
        let cost = self.program.evaluate(&self.program.origins[index as usize].cost, &from.0);
        cost.and_then(|cost| cost.try_into().ok()).unwrap_or_else(|| {
            self.record_fault(&|| {
                let (rule, interpreter) = self.interpreter_for_move(from, index);
                interpreter
                    .and_then(|mut interpreter| self.model.cost(rule, &mut interpreter))
                    .err()
            });
            0
        })
    }
}

impl<const WORDS: usize> Puzzle for Rules<WORDS> {
    type State = State<WORDS>;
    /// The move's index among all those that the rules expand to.
    type Move = u32;

    fn starts(&self) -> impl IntoIterator<Item = State<WORDS>> {
        [self.pack(&self.model.symbols.start())]
    }

    #[inline]
    fn moves(&self, state: &State<WORDS>, mut emit: impl FnMut(u32, State<WORDS>)) {
        if let Err(index) = self.program.moves(&state.0, |index, next| emit(index, State(next))) {
            self.record_move_fault(*state, index);
        }
    }

    #[inline(always)]
    fn is_goal(&self, state: &State<WORDS>) -> bool {
        self.program.is_goal(&state.0).unwrap_or_else(|| {
            self.record_field_fault("goal", Some(&self.model.goal), *state);
            false
        })
    }

    #[inline(always)]
    fn cost(&self, from: &State<WORDS>, &index: &u32) -> Cost {
        if self.unit_costs { 1 } else { self.varying_cost(from, index) }
    }

    #[inline]
    fn heuristic(&self, state: &State<WORDS>) -> Cost {
        let estimate = self.program.evaluate(&self.program.heuristic, &state.0);
        estimate.map(|estimate| estimate.max(0) as Cost).unwrap_or_else(|| {
            self.record_field_fault("heuristic", self.model.heuristic.as_ref(), *state);
            0
        })
    }

    fn facts(&self) -> Facts {
        let may_overestimate = self.model.heuristic.is_some() && !self.model.is_admissible;
        Facts::new().unit_costs(self.unit_costs).heuristic_may_overestimate(may_overestimate)
    }

    fn ranking(&self) -> Option<impl Ranking<State<WORDS>>> {
        let mut sizes = self.layout.fields.iter().map(|field| field.span.checked_add(1));
        let size = sizes.try_fold(1_u64, |all, size| all.checked_mul(size?))?;
        (size <= MAX_RANKS).then_some(MixedRadix { layout: &self.layout, size })
    }

    fn fault(&self) -> Option<String> {
        self.fault.get().cloned()
    }
}

/// Ranks a state as a mixed-radix number, with each field as a digit.
struct MixedRadix<'a> {
    layout: &'a Layout,
    size: u64,
}

impl<const WORDS: usize> Ranking<State<WORDS>> for MixedRadix<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn rank(&self, state: &State<WORDS>) -> u64 {
        let fields = self.layout.fields.iter();
        fields.rfold(0, |rank, field| rank * (field.span + 1) + field.stored(&state.0))
    }

    fn unrank(&self, mut rank: u64) -> State<WORDS> {
        let mut words = [0; WORDS];
        for field in &self.layout.fields {
            field.store(&mut words, rank % (field.span + 1));
            rank /= field.span + 1;
        }
        State(words)
    }
}

impl<const WORDS: usize> Describe for Rules<WORDS> {
    fn state_label(&self, state: &State<WORDS>) -> String {
        self.model.symbols.show(&self.unpack(state))
    }

    fn move_label(&self, from: &State<WORDS>, &index: &u32) -> String {
        let (rule, interpreter) = self.interpreter_for_move(from, index);
        interpreter.map_or_else(|why| why, |mut interpreter| interpreter.name(rule))
    }

    /// A state that consists of one two-dimensional array is drawn as a board.
    fn drawing(&self, state: &State<WORDS>) -> Option<Drawing> {
        let symbols = &self.model.symbols;
        let [board] = &symbols.variables[..] else { return None };
        let rows = (board.kind.depth() == 2).then(|| self.unpack(state))?.pop()?;
        let cells = rows.items().iter().flat_map(Value::items).map(|cell| {
            match (&board.domain.kind, cell.scalar()) {
                (Type::Bool, 0) => Cell::empty(),
                (Type::Bool, _) => Cell::piece("*"),
                (kind @ Type::Number, 0) => Cell::marked(kind.show(cell, &symbols.names)),
                (kind, _) => Cell::piece(kind.show(cell, &symbols.names)),
            }
        });
        Some(Drawing::board(rows.items().first()?.items().len(), cells))
    }

    fn conceivable_states(&self) -> Option<u128> {
        self.model.symbols.variables.iter().try_fold(1_u128, |all, variable| {
            let members = variable.domain.set.as_ref().map(|set| set.names.items().len() as u128);
            let values = members.unwrap_or(u128::from(variable.domain.span()) + 1);
            all.checked_mul(values.checked_pow(variable.kind.cells() as u32)?)
        })
    }
}
