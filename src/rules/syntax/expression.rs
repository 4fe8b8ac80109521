//! The grammar of expressions.

use winnow::Parser;
use winnow::combinator::{
    self, Infix, alt, delimited, opt, peek, preceded, repeat, repeat_till, separated, terminated,
};
use winnow::token::any;

use super::tokens::{
    Context, Parsed, Rule, Tokens, comma_or, descend, expect, need, nested, refuse,
};
use super::{Binder, Expr, Form, Source, Word};
use crate::rules::operator::Operator;

const KEYWORDS: [&str; 8] = ["bool", "else", "false", "for", "if", "in", "let", "true"];
/// From the loosest.
const PRECEDENCE: [&[&str]; 5] =
    [&["||"], &["&&"], &["==", "!=", "<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];

pub fn expression<'a>(input: &mut Tokens<'_, 'a>) -> Parsed<Expr<'a>> {
    let level = |word: &Word| PRECEDENCE.iter().position(|level| level.contains(&word.text));
    let infix = any.verify_map(level).map(|level| Infix::Left(level as i64, combine));
    nested(combinator::expression(operand).infix(infix)).parse_next(input).map(|tree| *tree)
}

/// Boxed, since each level of precedence holds several on the stack.
type Operand<'a> = Box<Expr<'a>>;

fn operand<'a>(input: &mut Tokens<'_, 'a>) -> Parsed<Operand<'a>> {
    let rule = if matches!(input[0].text, "!" | "-") { unary } else { indexed };
    spanned(rule).parse_next(input).map(Box::new)
}

/// Joins two operands by the token between them, in the run that `a` is if there is one.
/// `Infix::Neither` would not do for comparisons: it reads `p && a < b < c` as `(p && a < b) < c`.
#[allow(clippy::boxed_local, reason = "winnow passes both operands as one type")]
fn combine<'a>(
    input: &mut Tokens<'_, 'a>,
    mut a: Operand<'a>,
    b: Operand<'a>,
) -> Parsed<Operand<'a>> {
    let symbol = input.previous_tokens().find(|word| word.span.end <= b.span.start);
    let (symbol, span) = (symbol.unwrap_or(&input[0]), a.span.start..b.span.end);
    let is_or = symbol.text == "||";
    match (&mut a.form, Operator::written(symbol.text)) {
        (Form::Junction(was_or, operands), None) if *was_or == is_or => operands.push(*b),
        (_, None) => return Ok(Expr { form: Form::Junction(is_or, vec![*a, *b]), span }.into()),
        (Form::Chain(_, rest), Some(next))
            if !rest[0].0.is_comparison() && !next.is_comparison() =>
        {
            rest.push((next, *b))
        }
        // In brackets, `a` would start before its first operand.
        (Form::Chain(first, rest), Some(_))
            if rest[0].0.is_comparison() && first.span.start == span.start =>
        {
            return refuse(
                &symbol.span,
                "comparisons cannot be chained",
                Some("write `a < b && b < c`"),
            );
        }
        (_, Some(next)) => return Ok(Expr { form: Form::Chain(a, vec![(next, *b)]), span }.into()),
    }
    a.span = span;
    Ok(a)
}

pub fn spanned<'t, 'a: 't>(rule: impl Rule<'t, 'a, Form<'a>>) -> impl Rule<'t, 'a, Expr<'a>> {
    rule.with_span().map(|(form, span)| Expr { form, span })
}

fn unary<'a>(input: &mut Tokens<'_, 'a>) -> Parsed<Form<'a>> {
    let negative = preceded("-", alt((number("-"), nested(operand).map(Form::Negate))));
    alt((preceded("!", nested(operand)).map(Form::Not), negative)).parse_next(input)
}

pub fn indexed<'a>(input: &mut Tokens<'_, 'a>) -> Parsed<Form<'a>> {
    let list = spanned(need("a value", atom)).parse_next(input)?;
    let indices: Vec<_> = repeat(0.., delimited("[", expression, expect("]"))).parse_next(input)?;
    Ok(if indices.is_empty() { list.form } else { Form::Index(list.into(), indices) })
}

fn atom<'a>(input: &mut Tokens<'_, 'a>) -> Parsed<Form<'a>> {
    let truth = alt(("true".value(true), "false".value(false))).map(Form::Bool);
    let bracketed = delimited("(", expression, expect(")")).map(|inner| inner.form);
    alt((name_or_call, number(""), truth, bracketed, list, set, conditional)).parse_next(input)
}

pub fn name<'a>(input: &mut Tokens<'_, 'a>) -> Parsed<Word<'a>> {
    let is_word = |text: &str| text.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let is_name = |word: &Word| is_word(word.text) && !KEYWORDS.contains(&word.text);
    any.verify(is_name).map(Word::clone).parse_next(input)
}

/// The sign is read with the digits, since the least number has no positive twin.
fn number<'t, 'a: 't>(sign: &'static str) -> impl Rule<'t, 'a, Form<'a>> {
    move |input: &mut Tokens<'t, 'a>| {
        let is_number = |word: &Word| word.text.starts_with(|c: char| c.is_ascii_digit());
        let Word { text, span } = any.verify(is_number).parse_next(input)?;
        let digits = text.replace('_', "");
        match format!("{sign}{digits}").parse() {
            Ok(number) => Ok(Form::Number(number)),
            _ if digits.bytes().all(|digit| digit.is_ascii_digit()) => {
                refuse(span, format!("a number may be {} at most", i64::MAX), None)
            }
            _ => refuse(span, format!("`{text}` is not a whole number"), None),
        }
    }
}

/// Items between commas, up to and with `close`.
fn until<'t, 'a: 't, T>(
    close: &'static str,
    item: impl Rule<'t, 'a, T>,
) -> impl Rule<'t, 'a, Vec<T>> {
    repeat_till(0.., terminated(item, comma_or(close)), close).map(|(items, _)| items)
}

fn list<'a>(input: &mut Tokens<'_, 'a>) -> Parsed<Form<'a>> {
    let first = preceded("[", alt(("]".map(|_| None), expression.map(Some)))).parse_next(input)?;
    let Some(first) = first else { return Ok(Form::List(Vec::new())) };
    if let Some(count) = opt(delimited(";", expression, expect("]"))).parse_next(input)? {
        return Ok(Form::Repeat([first, count].into()));
    }
    let rest = preceded(comma_or("]"), until("]", expression)).parse_next(input)?;
    Ok(Form::List([first].into_iter().chain(rest).collect()))
}

fn set<'a>(input: &mut Tokens<'_, 'a>) -> Parsed<Form<'a>> {
    let hint = "a set holds names, as in `{door, window}`; a list is written `[1, 2]`";
    let first = need("a name", peek(name)).context(Context::Hint(hint));
    preceded(("{", first), until("}", need("a name", name))).map(Form::Set).parse_next(input)
}

fn conditional<'a>(input: &mut Tokens<'_, 'a>) -> Parsed<Form<'a>> {
    let arm = || delimited(expect("{"), expression, expect("}"));
    let (condition, yes) = preceded("if", (expression, arm())).parse_next(input)?;
    let another = preceded(peek("if"), nested(spanned(conditional)));
    let no = preceded(expect("else"), alt((another, arm()))).parse_next(input)?;
    Ok(Form::If([condition, yes, no].into()))
}

fn name_or_call<'a>(input: &mut Tokens<'_, 'a>) -> Parsed<Form<'a>> {
    let (word, bracket) = (name, opt("(")).parse_next(input)?;
    if bracket.is_none() {
        return Ok(Form::Name(word.text));
    }
    let fold = nested((binders, delimited(expect(":"), expression, expect(")"))));
    Ok(match opt(preceded(peek((name, "in")), fold)).parse_next(input)? {
        Some((binders, body)) => Form::Fold(word, binders, body.into()),
        None => Form::Call(word, until(")", expression).parse_next(input)?),
    })
}

/// `i in a..b, x in list`. Each is a level of nesting for what follows.
pub fn binders<'a>(input: &mut Tokens<'_, 'a>) -> Parsed<Vec<Binder<'a>>> {
    let binder = (need("a name", name), expect("in"), source);
    let binder = binder.map(|(name, (), source)| Binder { name, source });
    terminated(separated(1.., binder, (",", peek(name), descend)), opt(",")).parse_next(input)
}

pub fn source<'a>(input: &mut Tokens<'_, 'a>) -> Parsed<Source<'a>> {
    let dots = alt(("..=".value(true), "..".value(false)));
    Ok(match (expression, opt((dots, expression))).parse_next(input)? {
        (start, Some((is_inclusive, end))) => Source::Range { start, end, is_inclusive },
        (items, None) => Source::Items(items),
    })
}
