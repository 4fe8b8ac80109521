//! Splits a text into its puzzles: one for each combination of the scans, and each item of a list.

use std::sync::Arc;

use super::context::Context;
use super::scan::{Scans, split_name, substitute};
use super::status::Failure;
use crate::catalog::Document;
use crate::diagnostic::LoadError;
use crate::erased::AnyPuzzle;
use crate::report::{Format, Scanned};

/// A text that has been read.
pub(super) struct Text {
    /// Its name in errors.
    pub origin: String,
    /// Its name in results. RON typed on the command line has none, and is shown as its own name.
    pub stem: Option<String>,
    /// Whether `origin` gives the same text when it is typed as a PUZZLE.
    pub can_be_named: bool,
    pub text: String,
}

impl Text {
    /// Checks that the text's `@NAME`s match the scans' names. Doing so here reports a mismatch
    /// once, and not for each combination.
    pub fn checked(self, context: &Context, scans: &Scans) -> Result<Self, Failure> {
        let refuse =
            |message, hint| Failure::loading(&self.origin, LoadError::new(message, Some(hint)));
        if let Some(name) = scans.unused_in(&self.text) {
            let hint = format!("write `@{name}` where the values belong");
            return Err(refuse(
                format!("there is no `@{name}` for `--scan {name}` to replace"),
                hint,
            ));
        }
        match self.unscanned_name(context, scans) {
            Some(name) => Err(refuse(
                format!("`@{name}` has no value"),
                format!("add `--scan {name}=1..10`, say"),
            )),
            None => Ok(self),
        }
    }

    /// An `@NAME` that no scan gives a value. An `@` may also be in a string or a comment, so this
    /// parses the text and looks for an error at one.
    fn unscanned_name(&self, context: &Context, scans: &Scans) -> Option<String> {
        let first = scans.combinations().next().filter(|_| self.text.contains('@'))?;
        let text = Some(substitute(&self.text, &first)).filter(|text| text.contains('@'))?;
        let error = Document::parse(&text).and_then(|it| it.load(0, &context.registry)).err()?;
        let (text, span) = error.place()?;
        let (name, _) = split_name(text[span.start..].trim_start().strip_prefix('@')?);
        (!name.is_empty()).then(|| name.to_owned())
    }

    /// The puzzles of each combination.
    pub fn expanded(
        self,
        scans: &Scans,
    ) -> impl Iterator<Item = Result<impl Iterator<Item = Instance> + use<>, Failure>> {
        let Self { origin, stem, can_be_named, text } = self;
        scans.combinations().map(move |scan| {
            let (origin, document) = match scan.0.is_empty() {
                true => (origin.clone(), Document::parse(&text)),
                false => {
                    (format!("{origin} with {scan}"), Document::parse(&substitute(&text, &scan)))
                }
            };
            let document = document.map_err(|error| Failure::loading(&origin, error))?;
            let can_be_named = can_be_named && scan.0.is_empty() && !document.is_list();
            let file = Arc::new(File { origin, stem: stem.clone(), can_be_named, document });
            Ok((0..file.document.len()).map(move |index| {
                let name = match &file.stem {
                    Some(stem) if file.document.is_list() => format!("{stem}#{}", index + 1),
                    Some(stem) => stem.clone(),
                    None => file.document.source(index).trim().to_owned(),
                };
                Instance { name, scan: scan.clone(), file: Arc::clone(&file), index }
            }))
        })
    }
}

/// A [`Text`], with one combination's values in it.
struct File {
    origin: String,
    stem: Option<String>,
    can_be_named: bool,
    document: Document,
}

/// One puzzle that is not loaded yet, so that a batch can load its puzzles in parallel.
pub(super) struct Instance {
    pub name: String,
    pub scan: Scanned,
    file: Arc<File>,
    index: usize,
}

impl Instance {
    pub fn load(&self, context: &Context) -> Result<AnyPuzzle, Failure> {
        let puzzle = self.file.document.load(self.index, &context.registry);
        puzzle.map_err(|error| Failure::loading(&self.file.origin, error))
    }

    /// Its name, with the scanned values unless the name shows them.
    pub fn label(&self) -> String {
        if self.scan.0.is_empty() || self.file.stem.is_none() {
            self.name.clone()
        } else {
            format!("{} with {}", self.name, self.scan)
        }
    }

    /// Its name in a report. JSON and CSV leave out the scanned values, which have their own field.
    pub fn name_in(&self, format: Format) -> String {
        if format.is_for_people() { self.label() } else { self.name.clone() }
    }

    /// A PUZZLE that gives this puzzle alone, quoted for a shell.
    pub fn as_argument(&self) -> String {
        let word = if self.file.can_be_named {
            self.file.origin.clone()
        } else {
            let lines = self.file.document.source(self.index).trim().lines();
            lines
                .skip_while(|line| line.starts_with("//") || line.is_empty())
                .collect::<Vec<_>>()
                .join("\n")
        };
        let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
        if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
    }
}
