//! Turns RON's errors into messages that name the cause and the mend.
//!
//! `erased_serde` flattens error codes to text, so causes are told from that text and from what
//! stands at the error's place.

use std::ops::Range;
use std::sync::Arc;

use ron::error::{Position, SpannedError};

use crate::diagnostic::{LoadError, did_you_mean};

const CURLY_QUOTE: (&str, &str) = ("this is a curly quote", "type a straight double quote: \"");
const EXAMPLE: &str = "a puzzle looks like `Jugs(capacities: [3, 5], goal: Any(4))`";

/// Explains an error from parsing the bytes `part` of `text`.
pub(super) fn explain(error: &SpannedError, text: &Arc<str>, part: Range<usize>) -> LoadError {
    let source = &text[part.clone()];
    let end = offset(source, error.span.end);
    let start = offset(source, error.span.start).min(end);
    let said = error.code.to_string();
    let (message, hint, span) = mistyped(&said, source, end).unwrap_or_else(|| {
        let (message, hint) = reword(&said);
        let marked = &source[start..end];
        (message, hint, end - marked.trim_start().len()..end)
    });
    LoadError::new(message, hint).at(text, part.start + span.start..part.start + span.end)
}

fn offset(source: &str, position: Position) -> usize {
    let lines = source.split_inclusive('\n').take(position.line.saturating_sub(1));
    let line_start: usize = lines.map(str::len).sum();
    let columns = source[line_start..].chars().take(position.col.saturating_sub(1));
    line_start + columns.map(char::len_utf8).sum::<usize>()
}

/// The slips for which RON's own message misleads. `at` is where RON stopped.
fn mistyped(said: &str, source: &str, at: usize) -> Option<(String, Option<String>, Range<usize>)> {
    let (before, after) = source.split_at(at);
    let next = after.chars().next();
    let here = at..at + next.map_or(0, char::len_utf8);
    let is_numeric = |c: char| c.is_ascii_alphanumeric() || "-._^".contains(c);
    let number = before.trim_end_matches(is_numeric).len()
        ..source.len() - after.trim_start_matches(is_numeric).len();
    let digits = source[number.clone()].trim_start_matches('-');
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let is_blank = |line: &str| line.trim().is_empty() || line.trim_start().starts_with("//");
    let expected = |what: &str| said.strip_prefix("Expected ").is_some_and(|s| s.starts_with(what));

    // A string that is closed by a curly quote runs on to the next straight one, or to the end.
    let overrun = match before.rsplitn(3, '"').collect::<Vec<_>>()[..] {
        _ if expected("end of string") => {
            before.rfind('"').map_or(0, |open| open + 1)..source.len()
        }
        ["", _, earlier] => earlier.len()..at,
        _ => at..at,
    };
    let closing_curly = source[overrun.clone()].find('”').filter(|_| expected(""));
    if let Some(found) = closing_curly.map(|offset| overrun.start + offset) {
        let (message, hint) = CURLY_QUOTE;
        return Some((message.to_owned(), Some(hint.to_owned()), found..found + '”'.len_utf8()));
    }

    let (message, hint, span) = match next {
        None if source.lines().all(is_blank) => ("there is no puzzle here", EXAMPLE, here),
        _ if before.trim_end().ends_with('#') && expected("") => {
            let end = before.trim_end().len();
            ("`#` does not start a comment", "write `//` instead", end - 1..end)
        }
        Some('#') => ("`#` does not start a comment", "write `//` instead", here),
        Some('“' | '”' | '„' | '‘' | '’') => (CURLY_QUOTE.0, CURLY_QUOTE.1, here),
        Some('\'') => ("text goes in double quotes", "write \"A\", not 'A'", here),
        Some('\u{a0}') => ("this is a no-break space", "replace it with an ordinary space", here),
        Some('\0') => ("the file holds a zero byte", "save it as UTF-8", here),
        Some('=') if expected("colon") => {
            ("a field takes `:`, not `=`", "write `name: value`", here)
        }
        _ if is_number && digits.contains('.') => {
            ("this must be a whole number", "use a smaller unit, so that 1.5 becomes 15", number)
        }
        _ if is_number && source[number.clone()].starts_with('-') => {
            ("this must not be negative", "use a whole number from 0", number)
        }
        _ if is_number && digits.contains(['e', '^']) => {
            ("this must be a whole number", "write out all its digits; `_` may group them", number)
        }
        _ if said.contains("out of bounds") => {
            ("this number is too large", "the manual gives each field's range", number)
        }
        Some('(') if expected("opening `[`") => {
            ("a list goes in square brackets", "write `[3, 5]`, not `(3, 5)`", here)
        }
        _ if expected("opening `[`") => {
            ("expected a list", "put it in square brackets, even if it has one item", here)
        }
        _ if expected("boolean") => ("expected `true` or `false`", "write it in lower case", here),
        _ if is_number && digits.contains(char::is_alphabetic) => {
            ("a number takes no unit", "write its digits alone", number)
        }
        Some('"')
            if said.contains("identifier")
                && after.split('"').nth(2).is_some_and(|rest| rest.starts_with(':')) =>
        {
            ("a field's name takes no quotes", "write `name: value`", here)
        }
        Some(c)
            if !c.is_alphabetic()
                && said.contains("identifier")
                && before.trim_end().ends_with(['(', ','])
                && !before.contains(':') =>
        {
            ("a value needs its field's name", "write `name: value`", here)
        }
        Some('"') if expected("identifier") => (
            "expected a name, with no quotes",
            "remove them, as in `cost: Volume` or `goal: Reach(\"h8\")`",
            here,
        ),
        Some('[' | '(') if expected("opening `{`") => {
            ("a table goes in braces", "write `{\"A\": 2, \"B\": 0}`", here)
        }
        Some('"') if expected("integer") => ("a number takes no quotes", "remove them", here),
        Some(c) if c.is_alphanumeric() && expected("string") => {
            ("text goes in double quotes", "put them around it, as in \"A\" or \"2\"", here)
        }
        Some('{' | '(') if expected("identifier") && before.lines().all(is_blank) => {
            ("a puzzle begins with the name of its kind", EXAMPLE, here)
        }
        Some(c) if c.is_ascii_digit() && said.contains("identifier") => {
            ("expected a name, not a number", "a goal, for example, is written `Any(4)`", number)
        }
        None if expected("") || said.contains("end of RON") => {
            let last = source.trim_end().len();
            (
                "the text ends too early",
                "look for a bracket or quote that is not closed",
                last..last,
            )
        }
        _ if said.contains("trailing characters") => (
            "there is more text after the puzzle",
            "put several in a list: `[Jugs(…), Jugs(…)]`",
            here,
        ),
        _ => return None,
    };
    Some((message.to_owned(), Some(hint.to_owned()), span))
}

/// RON's message in our style, with the hint that a second line or a list of names gives.
fn reword(said: &str) -> (String, Option<String>) {
    if let Some((message, hint)) = said.split_once('\n') {
        return (message.to_owned(), Some(hint.to_owned()));
    }
    let quoted = |text: &'_ str| -> Vec<String> {
        text.split('`').skip(1).step_by(2).map(str::to_owned).collect()
    };
    let (found, allowed) = said.split_once(", expected").unwrap_or((said, ""));
    let name = quoted(found).into_iter().next().unwrap_or_default();
    let allowed = quoted(allowed);
    let choices = || {
        let names = allowed.iter().map(String::as_str);
        did_you_mean(&name, names)
            .or_else(|| Some(format!("expected one of {}", allowed.join(", "))))
    };
    let lower = said.to_lowercase();
    if lower.contains("missing field") {
        (format!("the field `{name}` is missing"), Some(format!("add `{name}: …`")))
    } else if lower.contains("duplicate field") {
        (format!("the field `{name}` is given twice"), Some("remove one of them".to_owned()))
    } else if !allowed.is_empty() && lower.contains("field") {
        (format!("there is no field `{name}`"), choices())
    } else if !allowed.is_empty() && lower.contains("variant") {
        (format!("there is no choice `{name}`"), choices())
    } else if lower.contains("recursion limit") {
        ("the brackets are nested too deeply".to_owned(), Some("flatten them".to_owned()))
    } else {
        let mut letters = said.chars();
        (letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect(), None)
    }
}
