//! Reads RON text into puzzles.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, VariantAccess, Visitor};

use super::explain::explain;
use super::locate::{Name, locate, span_of};
use super::{Build, ReadConfig, Registry};
use crate::diagnostic::{LoadError, did_you_mean};
use crate::erased::AnyPuzzle;
use crate::limits::can_afford;

/// A large `Graph` takes this much.
const BYTES_TO_LOAD_A_BYTE: u64 = 10;

/// Both extensions are part of the file format: changing them changes what parses.
pub(super) fn ron_options() -> ron::Options {
    let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES;
    ron::Options::default().with_default_extension(extensions)
}

/// A file's text, split into its puzzles so that a bad one does not hide the others.
pub(crate) struct Document {
    text: Arc<str>,
    puzzles: Vec<Range<usize>>,
    is_list: bool,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, LoadError> {
        if !can_afford(text.len() as u64 * BYTES_TO_LOAD_A_BYTE) {
            let message =
                format!("loading this may take {BYTES_TO_LOAD_A_BYTE} times its size in memory");
            return Err(LoadError::new(
                message,
                Some("this process may not use so much".to_owned()),
            ));
        }
        // Raw strings would keep their `\r`, and a file must read the same from any editor.
        let text: Arc<str> =
            text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").into();
        let (puzzles, is_list) = match ron_options().from_str::<Vec<&RawValue>>(&text) {
            Ok(items) if items.is_empty() => {
                let hint = "put a puzzle between the brackets".to_owned();
                return Err(LoadError::new("the list is empty", Some(hint)).at(&text, 0..0));
            }
            Ok(items) => (items.iter().map(|item| span_of(item.get_ron(), &text)).collect(), true),
            Err(error) if error.code == ron::Error::ExpectedArray => {
                (std::iter::once(0..text.len()).collect(), false)
            }
            Err(error) => return Err(explain(&error, &text, 0..text.len())),
        };
        Ok(Self { text, puzzles, is_list })
    }

    pub fn len(&self) -> usize {
        self.puzzles.len()
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the command names items"))]
    pub fn is_list(&self) -> bool {
        self.is_list
    }

    /// The text of one puzzle.
    pub fn source(&self, index: usize) -> &str {
        &self.text[self.puzzles[index].clone()]
    }

    pub fn load(&self, index: usize, registry: &Registry) -> Result<AnyPuzzle, LoadError> {
        let build = ron_options()
            .from_str_seed(self.source(index), AnyKind(registry))
            .map_err(|error| explain(&error, &self.text, self.puzzles[index].clone()))?;
        build().map_err(|invalid| {
            let span = span_of(locate(self.source(index), &invalid), &self.text);
            LoadError::new(invalid.message, invalid.hint).at(&self.text, span)
        })
    }
}

/// Reads `Kind(…)` as a variant of an enum whose variants are the registry's kinds.
struct AnyKind<'a>(&'a Registry);

impl<'de> DeserializeSeed<'de> for AnyKind<'_> {
    type Value = Build;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Build, D::Error> {
        deserializer.deserialize_enum("Puzzle", &[], self)
    }
}

impl<'de> Visitor<'de> for AnyKind<'_> {
    type Value = Build;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a puzzle")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Build, A::Error> {
        let (Name(typed), variant) = access.variant()?;
        match self.0.kinds.iter().find(|&&(name, _)| name == typed) {
            Some(&(_, read)) => variant.newtype_variant_seed(Config(read)),
            None => {
                let hint = did_you_mean(&typed, self.0.kinds()).unwrap_or_else(|| {
                    format!("the kinds are {}", self.0.kinds().collect::<Vec<_>>().join(", "))
                });
                Err(de::Error::custom(format!("there is no kind of puzzle `{typed}`\n{hint}")))
            }
        }
    }
}

struct Config(ReadConfig);

impl<'de> DeserializeSeed<'de> for Config {
    type Value = Build;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Build, D::Error> {
        (self.0)(&mut <dyn erased_serde::Deserializer>::erase(deserializer))
            .map_err(de::Error::custom)
    }
}
