//! Cuts a string into tokens, and gives the grammar one of them to look at.

use winnow::Parser as _;
use winnow::combinator::{alt, eof, preceded, repeat};
use winnow::error::EmptyError;
use winnow::token::{any, one_of, take_till, take_while};

use super::{Span, Word, error_at};
use crate::Invalid;
use crate::kinds::rules::limits::MOST_NESTING;

const KEYWORDS: [&str; 8] = ["bool", "else", "false", "for", "if", "in", "let", "true"];

/// Reads all of `text` by one rule of the grammar.
pub fn parse<'a, T>(
    text: &'a str,
    rule: impl FnOnce(&mut Parser<'a>) -> Result<T, Invalid>,
) -> Result<T, Invalid> {
    let mut parser = Parser::new(text, 0);
    let tree = rule(&mut parser)?;
    if parser.is_at("") { Ok(tree) } else { Err(parser.expected("an operator or the end")) }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Any character is a token, so that the grammar can say what it wanted instead. The end is `""`.
fn token<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let comment = ("//", take_till(0.., '\n')).take();
    let blank = repeat::<_, _, (), _, _>(0.., alt((take_while(1.., char::is_whitespace), comment)));
    let with_equals = (one_of(['=', '!', '<', '>', '+', '-', '*', '/', '%']), '=').take();
    let symbol = alt(("..=", "..", "&&", "||", with_equals, any.take()));
    preceded(blank, alt((take_while(1.., is_in_word), symbol, eof))).parse_next(input)
}

#[derive(Clone)]
pub struct Parser<'a> {
    text: &'a str,
    pub(super) next: Word<'a>,
    /// Where the last token that was taken ends.
    taken: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, start: usize) -> Self {
        let next = Word { text: "", span: start..start };
        let mut parser = Self { text, next, taken: start, depth: 0 };
        parser.take();
        parser
    }

    pub(super) fn take(&mut self) -> Word<'a> {
        self.taken = self.next.span.end;
        let mut rest = &self.text[self.taken..];
        let text = token(&mut rest).unwrap_or_default();
        let end = self.text.len() - rest.len();
        std::mem::replace(&mut self.next, Word { text, span: end - text.len()..end })
    }

    pub(super) fn is_at(&self, text: &str) -> bool {
        self.next.text == text
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.is_at(text).then(|| self.take()).is_some()
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<(), Invalid> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub(super) fn is_at_name(&self) -> bool {
        let text = self.next.text;
        text.starts_with(|c: char| c.is_alphabetic() || c == '_') && !KEYWORDS.contains(&text)
    }

    pub(super) fn name(&mut self) -> Result<Word<'a>, Invalid> {
        if self.is_at_name() { Ok(self.take()) } else { Err(self.expected("a name")) }
    }

    pub(super) fn since(&self, start: usize) -> Span {
        start..self.taken
    }

    /// Items between commas, up to and with `close`. A last comma is allowed.
    pub(super) fn until<T>(
        &mut self,
        close: &str,
        item: fn(&mut Self) -> Result<T, Invalid>,
    ) -> Result<Vec<T>, Invalid> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.is_at(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    /// Goes a level deeper, until the enclosing [`nested`](Self::nested) ends.
    pub(super) fn descend(&mut self) -> Result<(), Invalid> {
        self.depth += 1;
        if self.depth > MOST_NESTING {
            let message = format!("this is nested more than {MOST_NESTING} levels deep");
            return Err(error_at(&self.next.span, message));
        }
        Ok(())
    }

    pub(super) fn nested<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Result<T, Invalid>,
    ) -> Result<T, Invalid> {
        let depth = self.depth;
        self.descend()?;
        let tree = rule(self);
        self.depth = depth;
        tree
    }

    pub(super) fn expected(&self, wanted: &str) -> Invalid {
        let found = match self.next.text {
            "" => "the end".to_owned(),
            text => format!("`{}`", text.escape_debug()),
        };
        let error = error_at(&self.next.span, format!("expected {wanted}, found {found}"));
        let hint = match self.next.text {
            "=" => "`==` compares, and `=` assigns",
            "and" | "&" => "write `&&`",
            "or" | "|" => "write `||`",
            "." => "numbers are whole, and a function is called as in `len(list)`",
            "^" => "there are no powers or bitwise operators",
            "#" => "a comment begins with `//`",
            "as" => "`if b { 1 } else { 0 }` turns a condition into a number",
            "'" | "\"" => "names take no quotes",
            ".." | "..=" => "a range belongs after `in`, or after a variable's `:`",
            _ => return error,
        };
        error.hint(hint)
    }
}
