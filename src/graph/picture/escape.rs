//! Escapes text for DOT and SVG. All text in a picture passes through here.

pub(super) use crate::text::shorten;
use crate::text::{escape_markup, shown};

/// Even fully escaped, this stays far below the 16,384 bytes that Graphviz takes in a string.
const MAX_TEXT_CHARS: usize = 600;

/// Shortens the text, and replaces what XML forbids or a reader cannot see.
fn printable(text: &str) -> String {
    let visible = |character| match character {
        '\n' => Some('\n'),
        '\r' => None,
        _ => Some(shown(character)),
    };
    shorten(text, MAX_TEXT_CHARS).chars().filter_map(visible).collect()
}

/// A DOT string, with its quotes. Graphviz reads entities and backslashes in these.
pub(super) fn dot(text: &str) -> String {
    let text = printable(text).replace('\\', r"\\").replace('&', "&amp;");
    format!("\"{}\"", text.replace('"', "\\\"").replace('\n', r"\n"))
}

/// Text in one of DOT's HTML-like labels, where `\N` would still stand for the node's name.
pub(super) fn dot_html(text: &str) -> String {
    xml(text).replace('\\', r"\\")
}

/// The text of an XML element.
pub(super) fn xml(text: &str) -> String {
    escape_markup(&printable(text))
}
