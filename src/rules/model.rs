//! A puzzle whose names are resolved and whose types are checked.

use std::sync::Arc;

use super::operator::Operator;
use super::syntax::Piece;
use super::value::{Domain, NameSet, Type, Value};

pub(super) struct Model {
    pub vocabulary: Vocabulary,
    pub rules: Vec<Rule>,
    pub goal: Node,
    pub always: Option<Node>,
    pub heuristic: Option<Node>,
    pub is_admissible: bool,
}

/// What the numbers in a tree stand for.
#[derive(Default)]
pub(super) struct Vocabulary {
    /// The members of every set.
    pub names: Vec<String>,
    pub variables: Vec<Variable>,
}

impl Vocabulary {
    pub fn start(&self) -> Vec<Value> {
        self.variables.iter().map(|variable| variable.start.clone()).collect()
    }

    /// Such as `monkey=door on_box=false`.
    pub fn show(&self, state: &[Value]) -> String {
        let variables = self.variables.iter().zip(state).map(|(variable, value)| {
            format!("{}={}", variable.name, variable.kind.show(value, &self.names))
        });
        variables.collect::<Vec<_>>().join(" ")
    }
}

pub(super) struct Variable {
    pub name: String,
    pub kind: Type,
    pub domain: Domain,
    pub start: Value,
}

/// An entry of `moves`, which stands for a move for each choice from `each`.
pub(super) struct Rule {
    pub name: Vec<Piece<(Node, Type)>>,
    pub each: Vec<Source>,
    pub when: Node,
    pub then: Vec<Action>,
    pub cost: Node,
}

#[derive(Clone)]
pub(super) enum Node {
    Constant(Value),
    Variable(usize),
    /// A name bound by `each`, `let`, `for` or a fold, counted from the outermost.
    Local(usize),
    List(Vec<Node>),
    Repeat(Box<Node>, usize),
    Len(Box<Node>),
    /// A list and a position, with words for the list.
    Index(Box<[Node; 2]>, Arc<str>),
    /// Where a name lies in a set. It only ever stands as a position in `Index`.
    Position(Arc<NameSet>, Box<Node>),
    Chain(Box<Node>, Vec<(Operator, Node)>),
    /// The least or greatest item of a list.
    Extreme(Operator, Box<Node>),
    Sum(Box<(Source, Node)>),
    If(Box<[Node; 3]>),
    Not(Box<Node>),
    /// Whether two lists of this depth are equal.
    Same(usize, Box<[Node; 2]>),
    /// `||` if the flag is set, and otherwise `&&`: the first operand that equals the flag decides.
    Junction(bool, Vec<Node>),
    /// `any` if the flag is set, and otherwise `all`.
    Quantifier(bool, Box<(Source, Node)>),
}

impl Node {
    pub fn scalar(value: impl Into<i64>) -> Self {
        Self::Constant(Value::Scalar(value.into()))
    }

    pub fn binary(operator: Operator, a: Self, b: Self) -> Self {
        Self::Chain(a.into(), vec![(operator, b)])
    }
}

/// What a bound name runs over.
#[derive(Clone)]
pub(super) enum Source {
    Range { start: Node, end: Node, is_inclusive: bool },
    Items(Node),
}

pub(super) enum Action {
    Let(Node),
    /// `target` is the variable, under any number of `Index`.
    Assign {
        variable: usize,
        target: Node,
        value: Node,
    },
    If(Node, Vec<Action>, Vec<Action>),
    For(Source, Vec<Action>),
}
