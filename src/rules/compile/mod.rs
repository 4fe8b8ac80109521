//! Compiles a model: expands each `each`, unrolls loops, and works out all that it can beforehand.
//!
//! Every value carries its bounds, which settle comparisons and say how far to unroll a loop
//! whose ends depend on the state. Code that may have a fault is never dropped or overtaken.

mod actions;
mod assembler;
mod cases;
mod conditions;
mod lists;
mod moves;
mod operand;
mod values;

use assembler::Assembler;
use foldhash::HashMap;
use moves::Case;
use operand::Operand;

use super::layout::{Field, Layout};
use super::limits::{Fuel, MAX_SLOTS, MAX_STEPS, OutOfFuel};
use super::model::{Model, Node};
use super::run::machine::{Op, REJECT, Term};
use super::run::program::{Code, Formula, Program};
use super::run::sieve::{MOVES_IN_A_SIEVE, Sieve};
use super::value::Value;
use crate::Invalid;

/// `words` is the width of a state, which may be more than the layout needs.
/// `by_cases` allows the optimisation of that name, which leaves the plainer code unused.
pub(super) fn compile(
    model: &Model,
    layout: &Layout,
    words: usize,
    by_cases: bool,
) -> Result<Program, Invalid> {
    let mut compiler = Compiler {
        model,
        words,
        asm: Assembler::new(words),
        frame_size: words,
        table: Vec::new(),
        constants: HashMap::default(),
        variables: Vec::new(),
        case: Case::new(),
        locals: Vec::new(),
        fuel: Fuel::new(MAX_STEPS),
    };
    let place = |field| move |halt: Halt| halt.invalid().field(field);
    compiler.lay_out(layout).map_err(place("state"))?;
    let moves = compiler.moves(&[Case::new()])?;
    let goal = compiler.condition(&model.goal).map_err(place("goal"))?;
    let always = compiler.condition(model.always.as_ref().unwrap_or(&Node::scalar(true)));
    let always = always.map_err(place("always"))?;
    let heuristic = compiler.formula(model.heuristic.as_ref().unwrap_or(&Node::scalar(0)));
    let heuristic = heuristic.map_err(place("heuristic"))?;
    let moves = by_cases.then(|| compiler.by_cases(&moves)).flatten().unwrap_or(moves);
    Ok(Program {
        table: compiler.table.iter().map(|item| item.term).collect(),
        frame_size: compiler.frame_size,
        sieves: moves.patterns.chunks(MOVES_IN_A_SIEVE).map(Sieve::new).collect(),
        moves: moves.code,
        origins: moves.origins,
        goal,
        always,
        heuristic,
    })
}

/// Why a piece of code was not compiled to its end.
enum Halt {
    /// It is certain to have a fault, so it has no value and what follows is never reached.
    Fault,
    Refused(String),
}

type Compiled<T> = Result<T, Halt>;

impl Halt {
    fn invalid(self) -> Invalid {
        match self {
            Self::Refused(why) => Invalid::new(why),
            Self::Fault => Invalid::new("this always fails"),
        }
    }
}

impl From<OutOfFuel> for Halt {
    fn from(spent: OutOfFuel) -> Self {
        Self::Refused(spent.into())
    }
}

/// Carries on after a certain fault, since other ways may lead past it.
fn survive<T>(result: Compiled<T>) -> Compiled<Option<T>> {
    match result {
        Err(Halt::Fault) => Ok(None),
        other => other.map(Some),
    }
}

struct Compiler<'a> {
    model: &'a Model,
    words: usize,
    asm: Assembler,
    frame_size: usize,
    /// The items of every list.
    table: Vec<Operand>,
    /// The model's lists that are in the table, by their addresses.
    constants: HashMap<*const Value, Operand>,
    variables: Vec<Operand>,
    case: Case,
    locals: Vec<Operand>,
    fuel: Fuel,
}

impl Compiler<'_> {
    fn condition(&mut self, node: &Node) -> Compiled<Code> {
        self.branch(node, false, REJECT)?;
        Ok(self.take_code().finish())
    }

    fn formula(&mut self, node: &Node) -> Compiled<Formula> {
        let result = survive(self.value(node))?.map_or(Term::constant(0), |result| result.term);
        Ok(Formula { code: self.take_code().finish(), result })
    }

    fn take_code(&mut self) -> Assembler {
        std::mem::replace(&mut self.asm, Assembler::new(self.words))
    }

    fn emit(&mut self, op: Op) -> Compiled<()> {
        self.fuel.keep(1)?;
        self.asm.push(op);
        Ok(())
    }

    fn fault<T>(&mut self) -> Compiled<T> {
        self.emit(Op::Fault)?;
        Err(Halt::Fault)
    }

    /// A free slot of the frame, which takes any value.
    fn slot(&mut self) -> Compiled<Field> {
        let word = self.asm.free as u16;
        self.asm.free += 1;
        self.frame_size = self.frame_size.max(self.asm.free);
        if self.frame_size > MAX_SLOTS {
            return Err(Halt::Refused(format!("this holds over {MAX_SLOTS} values at one time")));
        }
        Ok(Field { word, shift: 0, mask: u64::MAX, low: 0, span: u64::MAX })
    }

    /// Does work that leaves no value behind, and frees the slots that it took.
    fn scoped(&mut self, work: impl FnOnce(&mut Self) -> Compiled<()>) -> Compiled<()> {
        let (free, locals) = (self.asm.free, self.locals.len());
        if self.asm.is_reachable {
            survive(work(self))?;
        }
        self.asm.free = free;
        self.locals.truncate(locals);
        Ok(())
    }
}
