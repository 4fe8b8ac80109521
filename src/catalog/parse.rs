//! Reads RON text into puzzles.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::de::{Deserialize, Deserializer, EnumAccess, VariantAccess, Visitor};

use super::Registry;
use super::explain::{Explanation, explain};
use super::locate::{Name, locate, span_of};
use crate::diagnostic::{Invalid, LoadError, SourceText, did_you_mean};
use crate::erased::{AnyPuzzle, Kind};
use crate::limits::can_afford;

/// The bytes of memory that loading takes for each byte of text, as measured on a large `Graph`.
pub(crate) const LOAD_MEMORY_FACTOR: u64 = 10;

/// A configuration that has been read, as the call that builds its puzzle.
type Build = Box<dyn FnOnce() -> Result<AnyPuzzle, Invalid>>;
/// [`read_config`] for one kind.
pub(super) type ReadConfig = fn(&mut ron::Deserializer<'_>) -> ron::Result<Build>;

/// Both extensions are part of the file format: changing them changes what parses.
fn ron_options() -> ron::Options {
    let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES;
    ron::Options::default().with_default_extension(extensions)
}

/// A file's text, split into its puzzles so that a bad one does not hide the others.
pub(crate) struct Document {
    text: Arc<SourceText>,
    puzzles: Vec<Range<usize>>,
    is_list: bool,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, LoadError> {
        if !can_afford(text.len() as u64 * LOAD_MEMORY_FACTOR) {
            let message =
                format!("loading this may take {LOAD_MEMORY_FACTOR} times its size in memory");
            return Err(LoadError::new(
                message,
                Some("this process may not use so much".to_owned()),
            ));
        }
        // Raw strings would keep their `\r`, and a file must read the same from any editor.
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let text = Arc::new(SourceText::new(text));
        let whole = text.as_str();
        let (puzzles, is_list) = match ron_options().from_str::<Vec<&RawValue>>(whole) {
            Ok(items) if items.is_empty() => {
                let hint = "put a puzzle between the brackets".to_owned();
                return Err(LoadError::new("the list is empty", Some(hint)).at(&text, 0..0));
            }
            Ok(items) => (items.iter().map(|item| span_of(item.get_ron(), whole)).collect(), true),
            Err(error) if error.code == ron::Error::ExpectedArray => {
                (std::iter::once(0..whole.len()).collect(), false)
            }
            Err(error) => {
                let Explanation { message, hint, span } = explain(&error, whole, None);
                return Err(LoadError::new(message, hint).at(&text, span));
            }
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
        &self.text.as_str()[self.puzzles[index].clone()]
    }

    pub fn load(&self, index: usize, registry: &Registry) -> Result<AnyPuzzle, LoadError> {
        let (source, offset) = (self.source(index), self.puzzles[index].start);
        let place = |Explanation { message, hint, span }| {
            LoadError::new(message, hint).at(&self.text, offset + span.start..offset + span.end)
        };
        let build = read_puzzle(source, registry).map_err(place)?;
        build().map_err(|invalid| {
            let span = span_of(locate(source, &invalid), source);
            place(Explanation { message: invalid.message, hint: invalid.hint, span })
        })
    }
}

/// Reads the kind's name, and then the whole text again with that kind's own function.
fn read_puzzle(source: &str, registry: &Registry) -> Result<Build, Explanation> {
    let explained = |error| explain(&error, source, None);
    let open = || ron::Deserializer::from_str_with_options(source, &ron_options());
    let mut reader = open().map_err(explained)?;
    let Name(typed) =
        Name::deserialize(&mut reader).map_err(|code| explained(reader.span_error(code)))?;
    let Some((_, read)) = registry.kinds.iter().find(|&&(name, _)| name == typed) else {
        let hint = did_you_mean(&typed, registry.kinds()).unwrap_or_else(|| {
            format!("the kinds are {}", registry.kinds().collect::<Vec<_>>().join(", "))
        });
        let message = format!("there is no kind of puzzle `{typed}`");
        return Err(explain(&reader.span_error(ron::Error::Message(message)), source, Some(hint)));
    };
    let mut reader = open().map_err(explained)?;
    let build = read(&mut reader).and_then(|build| reader.end().map(|()| build));
    build.map_err(|code| explained(reader.span_error(code)))
}

/// Reads `Name(…)` as a variant of an enum, whose content is a `K`.
pub(super) fn read_config<K: Kind>(reader: &mut ron::Deserializer<'_>) -> ron::Result<Build> {
    let config: K = reader.deserialize_enum("Puzzle", &[], VariantVisitor(PhantomData))?;
    Ok(Box::new(|| config.build()))
}

struct VariantVisitor<K>(PhantomData<K>);

impl<'de, K: Kind> Visitor<'de> for VariantVisitor<K> {
    type Value = K;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a puzzle")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<K, A::Error> {
        access.variant::<Name>()?.1.newtype_variant()
    }
}
