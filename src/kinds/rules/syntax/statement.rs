//! The grammar of statements, declarations and the names of moves.

use super::{Declaration, Expr, Parser, Piece, Shape, Statement, error_at};
use crate::Invalid;
use crate::kinds::rules::operator::Operator;

impl<'a> Parser<'a> {
    pub fn statements(&mut self) -> Result<Vec<Statement<'a>>, Invalid> {
        let is_over = |this: &Self| this.is_at("") || this.is_at("}");
        let mut statements = Vec::new();
        while !is_over(self) {
            let statement = self.statement()?;
            let is_block = matches!(statement, Statement::If(..) | Statement::For(..));
            if !(self.eat(";") || is_block || is_over(self)) {
                return Err(self.expected("`;`"));
            }
            statements.push(statement);
        }
        Ok(statements)
    }

    fn block(&mut self) -> Result<Vec<Statement<'a>>, Invalid> {
        self.expect("{")?;
        let statements = self.statements()?;
        self.expect("}").map(|()| statements)
    }

    fn statement(&mut self) -> Result<Statement<'a>, Invalid> {
        if self.eat("let") {
            self.binding()
        } else if self.eat("if") {
            self.nested(Self::branches)
        } else if self.eat("for") {
            self.nested(|this| Ok(Statement::For(this.binders()?, this.block()?)))
        } else if self.is_at_name() {
            self.assignment()
        } else {
            Err(self.expected("a statement"))
        }
    }

    fn binding(&mut self) -> Result<Statement<'a>, Invalid> {
        let name = self.name()?;
        if name.text == "mut" && self.is_at_name() {
            let error = error_at(&name.span, "a `let` cannot change");
            return Err(error.hint("use `sum` or `count`, or a second `let` of the same name"));
        }
        self.expect("=")?;
        Ok(Statement::Let(name, self.expression()?))
    }

    fn branches(&mut self) -> Result<Statement<'a>, Invalid> {
        let (condition, yes) = (self.expression()?, self.block()?);
        let no = match self.eat("else") {
            true if self.is_at("if") => vec![self.statement()?],
            true => self.block()?,
            false => Vec::new(),
        };
        Ok(Statement::If(condition, yes, no))
    }

    fn assignment(&mut self) -> Result<Statement<'a>, Invalid> {
        let target = self.indexed()?;
        let operator = match self.next.text {
            "=" => None,
            "+=" => Some(Operator::Add),
            "-=" => Some(Operator::Subtract),
            "*=" => Some(Operator::Multiply),
            "/=" => Some(Operator::Divide),
            "%=" => Some(Operator::Remainder),
            _ => return Err(self.expected("an assignment such as `=` or `+=`")),
        };
        self.take();
        Ok(Statement::Assign { target, operator, value: self.expression()? })
    }

    pub fn declaration(&mut self) -> Result<Declaration<'a>, Invalid> {
        let name = self.name()?;
        let shape = self.eat(":").then(|| self.shape()).transpose()?;
        if !self.eat("=") {
            return Err(self.expected("`=` and a value"));
        }
        Ok(Declaration { name, shape, value: self.expression()? })
    }

    fn shape(&mut self) -> Result<Shape<'a>, Invalid> {
        if !self.eat("[") {
            let values = (!self.eat("bool")).then(|| self.source()).transpose()?;
            return Ok(Shape { values, dimensions: Vec::new() });
        }
        let mut shape = self.nested(Self::shape)?;
        self.expect(";").map_err(|error| error.hint("an array is `[values; length]`"))?;
        shape.dimensions.insert(0, self.expression()?);
        self.expect("]").map(|()| shape)
    }
}

/// A move's name: text with `{expression}` in it, and `{{` and `}}` for braces.
pub fn template(text: &str) -> Result<Vec<Piece<Expr<'_>>>, Invalid> {
    let (mut pieces, mut at) = (Vec::new(), 0);
    while let Some(brace) = text[at..].find(['{', '}']).map(|offset| at + offset) {
        let is_doubled = text[brace..].starts_with("{{") || text[brace..].starts_with("}}");
        pieces.push(Piece::Text(text[at..brace + usize::from(is_doubled)].to_owned()));
        if is_doubled {
            at = brace + 2;
        } else if text[brace..].starts_with('}') {
            let error = error_at(&(brace..brace + 1), "this brace closes nothing");
            return Err(error.hint("`}}` stands for a brace"));
        } else {
            let mut parser = Parser::new(text, brace + 1);
            pieces.push(Piece::Hole(parser.expression()?));
            if !parser.is_at("}") {
                return Err(parser.expected("`}`"));
            }
            at = parser.next.span.end;
        }
    }
    pieces.push(Piece::Text(text[at..].to_owned()));
    Ok(pieces)
}
