//! One result as named fields, which JSON, CSV and tables all render.

use std::borrow::Cow;
use std::io::{self, Write};

use serde_json::Value;

use super::{Format, table, words};
use crate::search::{Outcome, Verdict};

/// Named values, in the order in which they are written.
#[derive(Default)]
pub(crate) struct Record(Vec<(Name, Field)>);

type Name = Cow<'static, str>;

enum Field {
    Plain(Value),
    /// JSON that a `Value` could not hold exactly, or not cheaply.
    Written(String),
    /// An object in JSON, and in a table a column for each of its fields.
    Nested(Record),
}

impl Record {
    /// The names of the fields that [`of_run`](Self::of_run) gives.
    pub(super) const RUN_FIELDS: &str =
        "puzzle,algorithm,status,reason,length,cost,guarantee,expanded,generated,seconds";

    pub fn with(self, name: impl Into<Name>, value: impl Into<Value>) -> Self {
        self.with_field(name, Some(Field::Plain(value.into())))
    }

    /// Adds a whole number of any size.
    pub(super) fn with_integer(self, name: impl Into<Name>, number: Option<impl ToString>) -> Self {
        self.with_field(name, number.map(|number| Field::Written(number.to_string())))
    }

    pub(super) fn with_json(self, name: &'static str, value: &impl serde::Serialize) -> Self {
        self.with_field(name, serde_json::to_string(value).ok().map(Field::Written))
    }

    pub(super) fn with_record(self, name: &'static str, record: Option<Self>) -> Self {
        self.with_field(name, record.map(Field::Nested))
    }

    fn with_field(mut self, name: impl Into<Name>, field: Option<Field>) -> Self {
        self.0.push((name.into(), field.unwrap_or(Field::Plain(Value::Null))));
        self
    }

    /// The fields that every run has.
    pub(super) fn of_run(puzzle: &str, outcome: &Outcome<(), ()>) -> Self {
        let (status, reason) = status_and_reason(outcome);
        Self::default()
            .with("puzzle", puzzle)
            .with("algorithm", outcome.algorithm.name())
            .with("status", status)
            .with("reason", reason)
            .with("length", outcome.solution().map(|solution| solution.length))
            .with("cost", outcome.solution().map(|solution| solution.cost))
            .with("guarantee", outcome.guarantee.name())
            .with("expanded", outcome.stats.expanded)
            .with("generated", outcome.stats.generated)
            .with("seconds", outcome.stats.elapsed.as_secs_f64())
    }

    /// What goes before the first of the records that have this one's fields.
    fn header(&self, format: Format) -> String {
        let names: Vec<_> = self.0.iter().map(|(name, _)| &**name).collect();
        match format {
            Format::Csv => names.join(",") + "\n",
            Format::Markdown => table::markdown_header(&names),
            Format::Text | Format::Json => String::new(),
        }
    }

    /// Writes the record as one line.
    pub fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        match format {
            Format::Json => self.write_open_json(out).and_then(|()| out.write_all(b"}\n")),
            Format::Csv => {
                // A `csv::Writer` flushes what it writes to, and hides the kind of an error.
                let mut line = csv::WriterBuilder::new().buffer_capacity(256).from_writer(vec![]);
                line.write_record(self.cells(words::spreadsheet))?;
                out.write_all(&line.into_inner().map_err(|error| error.into_error())?)
            }
            Format::Markdown => table::write_markdown_row(out, &self.cells(str::to_owned)),
            Format::Text => Self::write_all(std::slice::from_ref(self), out, format),
        }
    }

    /// Writes records that have the same fields, under their header.
    pub fn write_all(records: &[Self], out: &mut dyn Write, format: Format) -> io::Result<()> {
        let Some(first) = records.first() else { return Ok(()) };
        if format == Format::Text {
            let names = first.0.iter().map(|(name, _)| name.to_string()).collect();
            let rows = records.iter().map(|record| record.cells(str::to_owned));
            let text = table::aligned(std::iter::once(names).chain(rows), |_| false);
            return writeln!(out, "{text}");
        }
        out.write_all(first.header(format).as_bytes())?;
        records.iter().try_for_each(|record| record.write(out, format))
    }

    /// Writes a JSON object without its closing brace, so that more can be streamed into it.
    pub(super) fn write_open_json(&self, out: &mut dyn Write) -> io::Result<()> {
        for (index, (name, field)) in self.0.iter().enumerate() {
            write!(out, "{}\"{name}\":", if index == 0 { "{" } else { "," })?;
            match field {
                Field::Plain(value) => serde_json::to_writer(&mut *out, value)?,
                Field::Written(json) => out.write_all(json.as_bytes())?,
                Field::Nested(record) => {
                    record.write_open_json(out).and_then(|()| out.write_all(b"}"))?;
                }
            }
        }
        Ok(())
    }

    fn cells(&self, escape: fn(&str) -> String) -> Vec<String> {
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => escape(text),
            // Without an exponent, which not every reader of tables knows.
            Value::Number(n) if n.is_f64() => format!("{:.9}", n.as_f64().unwrap_or_default()),
            other => other.to_string(),
        };
        let cells = self.0.iter().flat_map(|(_, field)| match field {
            Field::Plain(value) => vec![cell(value)],
            Field::Written(json) => vec![json.clone()],
            Field::Nested(record) => record.cells(escape),
        });
        cells.collect()
    }
}

pub(super) fn status_and_reason(outcome: &Outcome<(), ()>) -> (&'static str, Option<String>) {
    match &outcome.verdict {
        Verdict::Solved(_) => ("solved", None),
        Verdict::Unsolvable(reason) => ("unsolvable", Some(reason.clone())),
        Verdict::Stopped(stop) => ("stopped", Some(stop.to_string())),
    }
}
