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

/// The slice of `puzzle` that `invalid` points at, or the nearest around it that is written out.
pub(super) fn locate<'a>(puzzle: &'a str, invalid: &Invalid) -> &'a str {
    let whole = RawValue::from_ron(puzzle).map_or(puzzle, |raw| raw.trim().get_ron());
    let mut value = whole;
    let mut path = invalid.path.iter();
    let is_exact = path.all(|segment| child(value, segment).map(|found| value = found).is_some());
    match &invalid.within_string {
        Some(bytes) if is_exact => within_string(value, bytes).unwrap_or(value),
        // The kind's name stands for the whole puzzle, which may run to many lines.
        _ if value.len() == whole.len() => value.split('(').next().unwrap_or(value),
        _ => value,
    }
}

fn child<'a>(value: &'a str, segment: &Segment) -> Option<&'a str> {
    let unnamed = value.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').trim_start();
    let shape = (unnamed.chars().next()?, segment);
    let found = ron::Options::default().from_str_seed(unnamed, Child(shape.0, shape.1)).ok()??;
    Some(found.trim().get_ron())
}

/// Picks one part out of a value that opens with this bracket.
struct Child<'a>(char, &'a Segment);

impl<'de> DeserializeSeed<'de> for Child<'_> {
    type Value = Option<&'de RawValue>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        match (self.0, self.1) {
            ('[', _) => deserializer.deserialize_seq(self),
            ('{', _) => deserializer.deserialize_map(self),
            (_, Segment::Field(_)) => deserializer.deserialize_struct("", &[], self),
            (_, Segment::Item(_)) => deserializer.deserialize_tuple(usize::MAX, self),
        }
    }
}

impl<'de> Visitor<'de> for Child<'_> {
    type Value = Option<&'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value with parts")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let (mut found, mut index) = (None, 0);
        while let Some(item) = items.next_element()? {
            found = if *self.1 == Segment::Item(index) { Some(item) } else { found };
            index += 1;
        }
        Ok(found)
    }

    /// Of a repeated key this finds the last.
    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut found = None;
        while let Some(key) = match self.0 {
            '{' => entries.next_key::<String>()?,
            _ => entries.next_key::<Name>()?.map(|Name(name)| name),
        } {
            let value = entries.next_value()?;
            found = if *self.1 == Segment::Field(key) { Some(value) } else { found };
        }
        Ok(found)
    }
}

/// The part of a string literal that gives these bytes of its value.
fn within_string<'a>(literal: &'a str, bytes: &Range<usize>) -> Option<&'a str> {
    let inside = literal.get(literal.find('"')? + 1..literal.rfind('"')?)?;
    let written_offset = |wanted: usize| {
        let (mut rest, mut value_bytes) = (inside, 0);
        while value_bytes < wanted && !literal.starts_with('r') {
            let (written, meant) = match rest.as_bytes() {
                [b'\\', b'u', b'{', ..] => {
                    let end = rest.find('}')?;
                    let code = u32::from_str_radix(rest.get(3..end)?, 16).ok()?;
                    (end + 1, char::from_u32(code)?.len_utf8())
                }
                [b'\\', b'x', ..] => (4, 1),
                [b'\\', ..] => (2, 1),
                _ => rest.chars().next().map(|c| (c.len_utf8(), c.len_utf8()))?,
            };
            rest = rest.get(written..)?;
            value_bytes += meant;
        }
        Some(inside.len() - rest.len() + wanted.saturating_sub(value_bytes))
    };
    inside.get(written_offset(bytes.start)?..written_offset(bytes.end)?)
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
