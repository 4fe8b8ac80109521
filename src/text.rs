//! Users' text, made safe to show in a terminal or a picture.

/// `text`, cut to `most` characters with an ellipsis.
pub(crate) fn shorten(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    text.chars().take(most.saturating_sub(1)).chain(['…']).collect()
}

/// Whether a terminal would obey `character`, XML forbids it, or it reorders the text around it.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// A character that is safe to show in place of `character`, on one line.
pub(crate) fn shown(character: char) -> char {
    match character {
        '\t' | '\n' | '\r' => ' ',
        _ if is_unprintable(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}
