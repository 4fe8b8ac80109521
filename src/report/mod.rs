//! Puts results into text, JSON, CSV and Markdown. Everything here writes to a writer it is given.

mod comparison;
mod conclusion;
mod record;
mod solution;
mod steps;
mod table;
pub(crate) mod words;

pub(crate) use comparison::{Comparison, Row};
pub(crate) use record::Record;
pub(crate) use solution::SolveReport;

/// How results are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// One object a line
    Json,
    /// A header, then one row a line
    Csv,
    /// Tables to paste into a document
    #[value(alias = "md")]
    Markdown,
}
