//! All text enters a picture through this file.

pub(super) use crate::text::shorten;
use crate::text::shown;

/// Even fully escaped, this stays far below the 16,384 bytes that Graphviz takes in a string.
const LONGEST_TEXT: usize = 600;

/// Shortens the text, and replaces what XML forbids or a reader cannot see.
fn printable(text: &str) -> String {
    let visible = |character| match character {
        '\n' => Some('\n'),
        '\r' => None,
        _ => Some(shown(character)),
    };
    shorten(text, LONGEST_TEXT).chars().filter_map(visible).collect()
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
    html_escape::encode_text(&printable(text)).into_owned()
}
