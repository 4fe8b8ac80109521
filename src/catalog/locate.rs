//! Finds the text that an [`Invalid`] names by fields and positions.

use std::fmt;
use std::ops::Range;

use ron::value::RawValue;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::diagnostic::{Invalid, Segment};

/// Where `part`, a slice of `text`, lies in it.
pub(super) fn span_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The slice of `puzzle` that `invalid` points at. If the text leaves that value to its default,
/// this is the nearest enclosing value.
pub(super) fn locate<'a>(puzzle: &'a str, invalid: &Invalid) -> &'a str {
    // A new deserializer skips the `#![enable(…)]` attributes, which a `RawValue` may not hold.
    let puzzle = ron::Deserializer::from_str(puzzle).map_or(puzzle, |reader| reader.remainder());
    let whole = RawValue::from_ron(puzzle).map_or(puzzle, |raw| raw.trim().get_ron());
    let mut value = whole;
    let mut path = invalid.path.iter();
    let is_exact = path.all(|segment| child(value, segment).map(|found| value = found).is_some());
    match &invalid.within_string {
        Some(bytes) if is_exact => within_string(value, bytes).unwrap_or(value),
        // Mark only the kind's name, since the whole puzzle may take many lines.
        _ if value.len() == whole.len() => value.split('(').next().unwrap_or(value),
        _ => value,
    }
}

/// The field or item of `value` that `segment` names.
fn child<'a>(value: &'a str, segment: &Segment) -> Option<&'a str> {
    let unnamed = value.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').trim_start();
    let finder = ChildFinder { bracket: unnamed.chars().next()?, segment };
    let found = ron::Options::default().from_str_seed(unnamed, finder).ok()??;
    Some(found.trim().get_ron())
}

/// Deserializes a value only to find the text of one of its fields or items.
struct ChildFinder<'a> {
    /// The bracket that opens the value.
    bracket: char,
    segment: &'a Segment,
}

impl<'de> DeserializeSeed<'de> for ChildFinder<'_> {
    type Value = Option<&'de RawValue>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        match (self.bracket, self.segment) {
            ('[', _) => deserializer.deserialize_seq(self),
            ('{', _) => deserializer.deserialize_map(self),
            (_, Segment::Field(_)) => deserializer.deserialize_struct("", &[], self),
            (_, Segment::Item(_)) => deserializer.deserialize_tuple(usize::MAX, self),
        }
    }
}

impl<'de> Visitor<'de> for ChildFinder<'_> {
    type Value = Option<&'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value with parts")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let (mut found, mut index) = (None, 0);
        while let Some(item) = items.next_element()? {
            found = if *self.segment == Segment::Item(index) { Some(item) } else { found };
            index += 1;
        }
        Ok(found)
    }

    /// If a key is repeated, this finds its last value.
    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut found = None;
        while let Some(key) = match self.bracket {
            '{' => entries.next_key::<String>()?,
            _ => entries.next_key::<Name>()?.map(|Name(name)| name),
        } {
            let value = entries.next_value()?;
            found = if *self.segment == Segment::Field(key) { Some(value) } else { found };
        }
        Ok(found)
    }
}

/// The part of a string literal that gives these bytes of its value.
fn within_string<'a>(literal: &'a str, bytes: &Range<usize>) -> Option<&'a str> {
    let inside = literal.get(literal.find('"')? + 1..literal.rfind('"')?)?;
    if literal.starts_with('r') {
        return inside.get(bytes.clone());
    }
    let end = offset_in_literal(inside, bytes.end)?;
    let mut start = offset_in_literal(inside, bytes.start)?;
    // A line continuation before the first byte is not part of what is marked.
    while start < end && inside.get(start..)?.starts_with("\\\n") {
        start += first_unit(&inside[start..])?.0;
    }
    inside.get(start..end)
}

/// How many bytes of `inside`, the text between a string's quotes, give `wanted` bytes of its value.
fn offset_in_literal(inside: &str, wanted: usize) -> Option<usize> {
    let (mut written, mut decoded) = (0, 0);
    while decoded < wanted {
        let lengths = first_unit(inside.get(written..)?)?;
        (written, decoded) = (written + lengths.0, decoded + lengths.1);
    }
    Some(written)
}

/// The length of the character or escape sequence that begins `text`: as written, and decoded.
fn first_unit(text: &str) -> Option<(usize, usize)> {
    Some(match text.as_bytes() {
        [b'\\', b'u', b'{', ..] => {
            let end = text.find('}')?;
            let code = u32::from_str_radix(text.get(3..end)?, 16).ok()?;
            (end + 1, char::from_u32(code)?.len_utf8())
        }
        [b'\\', b'x', ..] => (4, 1),
        // A line continuation drops the line break and the white space after it.
        [b'\\', b'\n', ..] => {
            (text.len() - text[1..].trim_start_matches([' ', '\t', '\n']).len(), 0)
        }
        [b'\\', ..] => (2, 1),
        _ => text.chars().next().map(|c| (c.len_utf8(), c.len_utf8()))?,
    })
}

/// An identifier, such as a field's or a kind's name.
pub(super) struct Name(pub String);

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameVisitor;

        impl Visitor<'_> for NameVisitor {
            type Value = Name;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name")
            }

            fn visit_str<E>(self, name: &str) -> Result<Name, E> {
                Ok(Name(name.to_owned()))
            }
        }

        deserializer.deserialize_identifier(NameVisitor)
    }
}
