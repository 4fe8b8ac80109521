//! Prints an error, with the line at fault, the spot marked, and a hint.

use std::fmt::Display;
use std::io::Write;
use std::ops::Range;

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError,
    MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};

use crate::diagnostic::LoadError;
use crate::report::words::{clipped, printable};

/// The characters of a long line that are shown before the spot, in it, and after it.
const REACH: usize = 48;
const LONGEST_SUBJECT: usize = 300;
const LONGEST_MESSAGE: usize = 600;

pub(super) fn print(subject: Option<&str>, error: &LoadError) {
    let subject = subject.map(|subject| clipped(subject, LONGEST_SUBJECT));
    let excerpt = Excerpt::new(subject.clone().unwrap_or_default(), error);
    let message = clipped(error.message(), LONGEST_MESSAGE);
    let complaint = Complaint {
        message: match subject {
            Some(subject) if excerpt.is_none() => format!("{subject}: {message}"),
            _ => message,
        },
        hint: error.hint().map(|hint| clipped(hint, LONGEST_MESSAGE)),
        excerpt,
    };
    let mut theme = GraphicalTheme::unicode();
    theme.characters.error = "error:".to_owned();
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    let mut text = String::new();
    // With no standard error, there is nowhere left to complain.
    let _ = handler.render_report(&mut text, &complaint);
    // `anstream` takes the colours out again under `NO_COLOR`, or away from a terminal.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Complaint {
    message: String,
    hint: Option<String>,
    excerpt: Option<Excerpt>,
}

impl Diagnostic for Complaint {
    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.hint.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let spot = self.excerpt.as_ref()?.spot.clone();
        Some(Box::new(std::iter::once(LabeledSpan::at(spot, "here"))))
    }
}

/// The printable part of one line around a fault. The line itself may run to megabytes.
#[derive(Debug)]
struct Excerpt {
    origin: String,
    text: String,
    spot: Range<usize>,
    line: usize,
    column: usize,
}

impl Excerpt {
    fn new(origin: String, error: &LoadError) -> Option<Self> {
        let (source, span) = error.place()?;
        let (line, column) = error.line_and_column()?;
        let before = source[..span.start].rsplit('\n').next()?;
        let rest = source[span.start..].split('\n').next()?;
        let (spot, after) = rest.split_at(span.len().min(rest.len()));
        let mut text = match before.char_indices().nth_back(REACH) {
            Some((cut, _)) if cut > 0 => format!("…{}", printable(&before[cut..])),
            _ => printable(before).into_owned(),
        };
        let start = text.len();
        text += &clipped(spot, REACH);
        let end = text.len();
        // The space gives a fault at the end of the line something to point at.
        text += &(clipped(after, REACH) + " ");
        Some(Self { origin, text, spot: start..end, line, column })
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (name, whole) = (self.origin.clone(), (0..self.text.len()).into());
        let (text, line, column) = (self.text.as_bytes(), self.line - 1, self.column - 1);
        Ok(Box::new(MietteSpanContents::new_named(name, text, whole, line, column, 1)))
    }
}
