//! The strings of a file as trees, with the place of each part.
//!
//! Runs of operators and of indices are flat, so that only nesting, which is limited, makes a
//! tree deep.

mod expression;
mod statement;
mod tokens;

use std::ops::Range;

pub(super) use expression::{binders, expression};
pub(super) use statement::{declaration, statements, template};
pub(super) use tokens::parse;

use super::operator::Operator;
use crate::Invalid;

pub(super) type Span = Range<usize>;

pub(super) fn error_at(span: &Span, message: impl Into<String>) -> Invalid {
    Invalid::new(message).bytes(span.clone())
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}

pub(super) struct Expr<'a> {
    pub form: Form<'a>,
    pub span: Span,
}

pub(super) enum Form<'a> {
    Number(i64),
    Bool(bool),
    Name(&'a str),
    List(Vec<Expr<'a>>),
    /// `[item; count]`
    Repeat(Box<[Expr<'a>; 2]>),
    Set(Vec<Word<'a>>),
    Negate(Box<Expr<'a>>),
    Not(Box<Expr<'a>>),
    /// One comparison, or arithmetic that is applied from the left.
    Chain(Box<Expr<'a>>, Vec<(Operator, Expr<'a>)>),
    /// `||` if the flag is set, and otherwise `&&`.
    Junction(bool, Vec<Expr<'a>>),
    Index(Box<Expr<'a>>, Vec<Expr<'a>>),
    If(Box<[Expr<'a>; 3]>),
    Call(Word<'a>, Vec<Expr<'a>>),
    /// `any(i in 0..n: body)`
    Fold(Word<'a>, Vec<Binder<'a>>, Box<Expr<'a>>),
}

/// `name in source`
pub(super) struct Binder<'a> {
    pub name: Word<'a>,
    pub source: Source<'a>,
}

pub(super) enum Source<'a> {
    Range { start: Expr<'a>, end: Expr<'a>, is_inclusive: bool },
    Items(Expr<'a>),
}

pub(super) enum Statement<'a> {
    Let(Word<'a>, Expr<'a>),
    Assign { target: Expr<'a>, operator: Option<Operator>, value: Expr<'a> },
    If(Expr<'a>, Vec<Statement<'a>>, Vec<Statement<'a>>),
    For(Vec<Binder<'a>>, Vec<Statement<'a>>),
}

/// `name: shape = value`
pub(super) struct Declaration<'a> {
    pub name: Word<'a>,
    pub shape: Option<Shape<'a>>,
    pub value: Expr<'a>,
}

pub(super) struct Shape<'a> {
    /// `None` stands for `bool`.
    pub values: Option<Source<'a>>,
    /// From the outermost.
    pub dimensions: Vec<Expr<'a>>,
}

/// A part of a move's name.
pub(super) enum Piece<Hole> {
    Text(String),
    Hole(Hole),
}
