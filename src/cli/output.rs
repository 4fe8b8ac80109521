//! Standard output, as a series of reports.

use std::io::{self, BufWriter, Write};

use super::context::Context;
use super::status::{Ending, Failure, Status};
use crate::report::Format;

pub(super) struct Output<'a> {
    context: &'a Context,
    stream: BufWriter<Stdout<'a>>,
    /// The text between two reports.
    separator: &'static str,
    /// The header or the separator, if one must be written before the next byte.
    prefix: Option<String>,
    /// The worst status so far.
    status: Status,
}

impl<'a> Output<'a> {
    pub fn new(context: &'a Context, format: Format) -> Self {
        Self {
            context,
            stream: BufWriter::with_capacity(1 << 16, Stdout(context)),
            separator: if format.is_for_people() { "\n" } else { "" },
            prefix: Some(String::new()),
            status: Status::Done,
        }
    }

    /// Writes a command's only report.
    pub fn once(context: &Context, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Ending {
        let mut output = Output::new(context, Format::Text);
        write(&mut output)?;
        output.flush()?;
        Ok(Status::Done)
    }

    /// Writes `header` before the first report, if there turns out to be one.
    pub fn headed(self, header: String) -> Self {
        Self { prefix: Some(header), ..self }
    }

    /// Puts nothing between the reports, which are the rows of one table.
    pub fn unspaced(self) -> Self {
        Self { separator: "", ..self }
    }

    /// Flushes the report on one puzzle, and records its status. A failure to write is returned.
    /// Any other failure is printed, so that the batch goes on.
    pub fn end_report(&mut self, ending: Ending) -> Result<(), Failure> {
        self.prefix.get_or_insert_with(|| self.separator.to_owned());
        let status = match ending {
            Err(Failure::Output(error)) => return Err(error.into()),
            ending => {
                self.flush()?;
                ending.unwrap_or_else(|problem| self.context.complain(problem))
            }
        };
        self.status = self.status.max(status);
        Ok(())
    }

    pub fn status(&self) -> Status {
        self.status
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(prefix) = self.prefix.take() {
            self.stream.write_all(prefix.as_bytes())?;
        }
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// Standard output, which clears the progress line before each write.
struct Stdout<'a>(&'a Context);

impl Write for Stdout<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.progress.hidden(|| io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
