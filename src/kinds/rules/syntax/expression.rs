//! The grammar of expressions.

use super::{Binder, Expr, Form, Parser, Source, error_at};
use crate::Invalid;
use crate::kinds::rules::operator::Operator::{self, *};

/// From the loosest, after `||` and `&&`.
const PRECEDENCE: [&[Operator]; 3] =
    [&Operator::COMPARISONS, &[Add, Subtract], &[Multiply, Divide, Remainder]];

type Parsed<'a> = Result<Expr<'a>, Invalid>;

impl<'a> Parser<'a> {
    pub fn expression(&mut self) -> Parsed<'a> {
        self.nested(|this| this.joined("||", Form::Or, |it| it.joined("&&", Form::And, Self::test)))
    }

    fn joined(
        &mut self,
        symbol: &str,
        form: fn(Vec<Expr<'a>>) -> Form<'a>,
        operand: fn(&mut Self) -> Parsed<'a>,
    ) -> Parsed<'a> {
        let first = operand(self)?;
        if !self.is_at(symbol) {
            return Ok(first);
        }
        let start = first.span.start;
        let mut operands = vec![first];
        while self.eat(symbol) {
            operands.push(operand(self)?);
        }
        Ok(Expr { form: form(operands), span: self.since(start) })
    }

    fn test(&mut self) -> Parsed<'a> {
        self.chain(&PRECEDENCE)
    }

    fn chain(&mut self, levels: &[&[Operator]]) -> Parsed<'a> {
        let Some((operators, tighter)) = levels.split_first() else { return self.unary() };
        let first = self.chain(tighter)?;
        let mut rest = Vec::new();
        while let Some(&operator) = operators.iter().find(|it| self.is_at(it.symbol())) {
            let symbol = self.take();
            if operator.is_comparison() && !rest.is_empty() {
                let error = error_at(&symbol.span, "comparisons cannot be chained");
                return Err(error.hint("write `a < b && b < c`"));
            }
            rest.push((operator, self.chain(tighter)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(Expr { span: self.since(first.span.start), form: Form::Chain(first.into(), rest) })
    }

    fn unary(&mut self) -> Parsed<'a> {
        let start = self.next.span.start;
        let form = if self.eat("!") {
            Form::Not(self.nested(Self::unary)?.into())
        } else if !self.eat("-") {
            return self.indexed();
        } else if self.is_at_number() {
            self.number("-")?
        } else {
            Form::Negate(self.nested(Self::unary)?.into())
        };
        Ok(Expr { form, span: self.since(start) })
    }

    pub(super) fn indexed(&mut self) -> Parsed<'a> {
        let start = self.next.span.start;
        let list = Expr { form: self.atom()?, span: self.since(start) };
        let mut indices = Vec::new();
        while self.eat("[") {
            indices.push(self.expression()?);
            self.expect("]")?;
        }
        if indices.is_empty() {
            return Ok(list);
        }
        Ok(Expr { form: Form::Index(list.into(), indices), span: self.since(start) })
    }

    fn atom(&mut self) -> Result<Form<'a>, Invalid> {
        match self.next.text {
            "true" | "false" => Ok(Form::Bool(self.take().text == "true")),
            "(" => self.enclosed("(", ")").map(|inner| inner.form),
            "[" => self.list(),
            "{" => self.set(),
            "if" => self.conditional(),
            _ if self.is_at_number() => self.number(""),
            _ if self.is_at_name() => self.name_or_call(),
            _ => Err(self.expected("a value")),
        }
    }

    fn enclosed(&mut self, open: &str, close: &str) -> Parsed<'a> {
        self.expect(open)?;
        let inner = self.expression()?;
        self.expect(close).map(|()| inner)
    }

    fn is_at_number(&self) -> bool {
        self.next.text.starts_with(|c: char| c.is_ascii_digit())
    }

    /// The sign is read with the digits, since the least number has no positive twin.
    fn number(&mut self, sign: &str) -> Result<Form<'a>, Invalid> {
        let word = self.take();
        let digits = word.text.replace('_', "");
        format!("{sign}{digits}").parse().map(Form::Number).map_err(|_| {
            if digits.bytes().all(|digit| digit.is_ascii_digit()) {
                error_at(&word.span, format!("a number may be {} at most", i64::MAX))
            } else {
                error_at(&word.span, format!("`{}` is not a whole number", word.text))
            }
        })
    }

    fn list(&mut self) -> Result<Form<'a>, Invalid> {
        self.take();
        if self.eat("]") {
            return Ok(Form::List(Vec::new()));
        }
        let first = self.expression()?;
        if self.is_at(";") {
            return Ok(Form::Repeat([first, self.enclosed(";", "]")?].into()));
        }
        if !self.eat(",") && !self.is_at("]") {
            return Err(self.expected("`,` or `]`"));
        }
        let mut items = self.until("]", Self::expression)?;
        items.insert(0, first);
        Ok(Form::List(items))
    }

    fn set(&mut self) -> Result<Form<'a>, Invalid> {
        self.take();
        if !self.is_at_name() {
            let hint = "a set holds names, as in `{door, window}`; a list is written `[1, 2]`";
            return Err(self.expected("a name").hint(hint));
        }
        self.until("}", Self::name).map(Form::Set)
    }

    fn conditional(&mut self) -> Result<Form<'a>, Invalid> {
        self.take();
        let (condition, yes) = (self.expression()?, self.enclosed("{", "}")?);
        self.expect("else")?;
        let start = self.next.span.start;
        let no = if self.is_at("if") {
            Expr { form: self.nested(Self::conditional)?, span: self.since(start) }
        } else {
            self.enclosed("{", "}")?
        };
        Ok(Form::If([condition, yes, no].into()))
    }

    fn name_or_call(&mut self) -> Result<Form<'a>, Invalid> {
        let name = self.take();
        if !self.eat("(") {
            return Ok(Form::Name(name.text));
        }
        let mut ahead = self.clone();
        ahead.take();
        if !(self.is_at_name() && ahead.is_at("in")) {
            return Ok(Form::Call(name, self.until(")", Self::expression)?));
        }
        self.nested(|this| Ok(Form::Fold(name, this.binders()?, this.enclosed(":", ")")?.into())))
    }

    /// `i in a..b, x in list`. Each is a level of nesting for what follows.
    pub fn binders(&mut self) -> Result<Vec<Binder<'a>>, Invalid> {
        let mut binders = Vec::new();
        loop {
            let name = self.name()?;
            self.expect("in")?;
            binders.push(Binder { name, source: self.source()? });
            if !self.eat(",") || !self.is_at_name() {
                return Ok(binders);
            }
            self.descend()?;
        }
    }

    pub(super) fn source(&mut self) -> Result<Source<'a>, Invalid> {
        let start = self.expression()?;
        let is_inclusive = self.eat("..=");
        Ok(if is_inclusive || self.eat("..") {
            Source::Range { start, end: self.expression()?, is_inclusive }
        } else {
            Source::Items(start)
        })
    }
}
