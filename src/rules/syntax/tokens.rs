//! Cuts a string into the tokens that the grammar reads, and puts its failures into words.

use winnow::combinator::{alt, cut_err, eof, peek, preceded, repeat};
use winnow::error::{AddContext, EmptyError, ErrMode, ParserError};
use winnow::stream::{Location, Stream, TokenSlice};
use winnow::token::{any, one_of, take_till, take_while};
use winnow::{LocatingSlice, ModalResult, Parser, Stateful};

use super::{Span, Word, error_at};
use crate::Invalid;
use crate::rules::limits::MAX_NESTING;

/// The state is the depth of nesting. Only the last step of a reading takes the last token.
pub type Tokens<'t, 'a> = Stateful<TokenSlice<'t, Word<'a>>, usize>;
pub type Parsed<T> = ModalResult<T, Failure>;

/// A rule of the grammar that gives a `T`.
pub trait Rule<'t, 'a: 't, T>: Parser<Tokens<'t, 'a>, T, ErrMode<Failure>> {}
impl<'t, 'a: 't, T, P: Parser<Tokens<'t, 'a>, T, ErrMode<Failure>>> Rule<'t, 'a, T> for P {}

/// Reads all of `text` by one rule of the grammar.
pub fn parse<'a, T>(
    text: &'a str,
    rule: fn(&mut Tokens<'_, 'a>) -> Parsed<T>,
) -> Result<T, Invalid> {
    let tokens = tokens(text, 0);
    read(&tokens, (rule, need("an operator or the end", ""))).map(|(tree, _)| tree)
}

pub fn read<'t, 'a, T>(
    tokens: &'t [Word<'a>],
    mut rule: impl Rule<'t, 'a, T>,
) -> Result<T, Invalid> {
    let tree = rule.parse_next(&mut Stateful { input: TokenSlice::new(tokens), state: 0 });
    let error = |failure: ErrMode<Failure>| failure.into_inner().ok()?.0;
    tree.map_err(|failure| error(failure).map_or_else(|| Invalid::new("bad syntax"), |it| *it))
}

/// The tokens from `start`, up to and with the end, which is `""`, or a `}` that closes nothing.
/// Any character is a token, so that the grammar can say what it wanted instead.
pub fn tokens(text: &str, start: usize) -> Vec<Word<'_>> {
    // Some systems type an accent as a character of its own, after its letter.
    let word =
        take_while::<_, _, EmptyError>(1.., (char::is_alphanumeric, '_', '\u{300}'..='\u{36f}'));
    let comment = ("//", take_till(0.., '\n')).take();
    let blank = repeat::<_, _, (), _, _>(0.., alt((take_while(1.., char::is_whitespace), comment)));
    let with_equals = (one_of(['=', '!', '<', '>', '+', '-', '*', '/', '%']), '=').take();
    let symbol = alt(("..=", "..", "&&", "||", with_equals, any.take()));
    let mut token = preceded(blank, alt((word, symbol, eof)).with_span());
    let (mut rest, mut tokens, mut braces) = (LocatingSlice::new(text), Vec::new(), 0);
    rest.next_slice(start);
    while let Ok((text, span)) = token.parse_next(&mut rest) {
        tokens.push(Word { text, span });
        braces += isize::from(text == "{") - isize::from(text == "}");
        if text.is_empty() || braces < 0 {
            break;
        }
    }
    tokens
}

impl PartialEq<&str> for Word<'_> {
    fn eq(&self, text: &&str) -> bool {
        self.text == *text
    }
}

impl Location for Word<'_> {
    fn previous_token_end(&self) -> usize {
        self.span.end
    }

    fn current_token_start(&self) -> usize {
        self.span.start
    }
}

/// Empty while another rule may still match.
pub struct Failure(Option<Box<Invalid>>);

pub fn refuse<T>(span: &Span, message: impl Into<String>, hint: Option<&str>) -> Parsed<T> {
    let error = hint.into_iter().fold(error_at(span, message), Invalid::hint);
    Err(ErrMode::Cut(Failure(Some(error.into()))))
}

impl<I: Stream> ParserError<I> for Failure {
    type Inner = Self;

    fn from_input(_: &I) -> Self {
        Self(None)
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

#[derive(Clone, Debug)]
pub enum Context {
    Wanted(&'static str),
    Symbol(&'static str),
    CommaOr(&'static str),
    Hint(&'static str),
}

impl<'t, 'a> AddContext<Tokens<'t, 'a>, Context> for Failure {
    fn add_context(
        self,
        input: &Tokens<'t, 'a>,
        start: &<Tokens<'t, 'a> as Stream>::Checkpoint,
        context: Context,
    ) -> Self {
        let wanted = match (self.0, context) {
            (error, Context::Hint(hint)) => return Self(error.map(|it| it.hint(hint).into())),
            (Some(error), _) => return Self(Some(error)),
            (_, Context::Wanted(wanted)) => wanted.to_owned(),
            (_, Context::Symbol(symbol)) => format!("`{symbol}`"),
            (_, Context::CommaOr(close)) => format!("`,` or `{close}`"),
        };
        let mut input = input.clone();
        input.reset(start);
        let found = match input[0].text {
            "" => "the end".to_owned(),
            text => format!("`{}`", text.escape_debug()),
        };
        let error = error_at(&input[0].span, format!("expected {wanted}, found {found}"));
        let before = input.previous_tokens().next().map_or("", |word| word.text);
        Self(Some(hint(before, input[0].text).into_iter().fold(error, Invalid::hint).into()))
    }
}

/// For the habits of other languages.
fn hint(before: &str, found: &str) -> Option<&'static str> {
    Some(match (before, found) {
        ("not", _) => "write `!`",
        ("elif", _) => "write `else if`",
        ("while", _) => "the only loop is `for i in a..b { … }`",
        (_, "=") => "`==` compares, and `=` assigns",
        (_, "and" | "&") => "write `&&`",
        (_, "or" | "|") => "write `||`",
        (_, ".") => "numbers are whole, and a function is called as in `len(list)`",
        (_, "^") | ("*", "*") => "there are no powers or bitwise operators",
        (_, "#") | ("/", "*") => "a comment begins with `//`",
        (_, "as") => "`if b { 1 } else { 0 }` turns a condition into a number",
        (_, "'" | "\"") => "names take no quotes",
        (_, ".." | "..=") => "a range belongs after `in`, or after a variable's `:`",
        _ => return None,
    })
}

pub fn need<'t, 'a: 't, T>(
    wanted: &'static str,
    rule: impl Rule<'t, 'a, T>,
) -> impl Rule<'t, 'a, T> {
    cut_err(rule).context(Context::Wanted(wanted))
}

pub fn expect<'t, 'a: 't>(symbol: &'static str) -> impl Rule<'t, 'a, ()> {
    cut_err(symbol.void()).context(Context::Symbol(symbol))
}

/// What ends an item of a list. A last comma is allowed.
pub fn comma_or<'t, 'a: 't>(close: &'static str) -> impl Rule<'t, 'a, ()> {
    cut_err(alt((",", peek(close))).void()).context(Context::CommaOr(close))
}

/// Goes a level deeper, until the enclosing [`nested`] ends.
pub fn descend(input: &mut Tokens) -> Parsed<()> {
    input.state += 1;
    if input.state <= MAX_NESTING {
        return Ok(());
    }
    refuse(&input[0].span, format!("this is nested more than {MAX_NESTING} levels deep"), None)
}

pub fn nested<'t, 'a: 't, T>(mut rule: impl Rule<'t, 'a, T>) -> impl Rule<'t, 'a, T> {
    move |input: &mut Tokens<'t, 'a>| {
        let depth = input.state;
        descend(input)?;
        rule.parse_next(input).inspect(|_| input.state = depth)
    }
}
