//! The report of one run of `solve`.

use std::io::{self, Write};

use super::steps::StepWriter;
use super::words::{counted, duration, grouped, heading, markdown, printable};
use super::{Format, Record, table};
use crate::erased::{Answer, AnyPuzzle, ShownStep};
use crate::limits::Cancel;
use crate::run::Error;
use crate::search::{Algorithm, Guarantee, Verdict};

pub(crate) struct SolveReport<'a> {
    pub name: &'a str,
    pub puzzle: &'a AnyPuzzle,
    /// The algorithm that was asked for, which may be `auto`.
    pub asked: Algorithm,
    pub answer: &'a Answer<'a>,
    /// The most steps to write.
    pub show: u64,
    /// The columns of the terminal, if the report goes to one.
    pub width: Option<usize>,
    /// Ends the steps early, and the report properly.
    pub cancel: &'a Cancel,
}

impl SolveReport<'_> {
    /// What goes before the first report.
    pub fn header(format: Format) -> String {
        if format == Format::Csv { format!("{}\n", Record::RUN_FIELDS) } else { String::new() }
    }

    /// The fields that CSV has. JSON adds the steps.
    fn record(&self) -> Record {
        Record::of_run(self.name, &self.answer.outcome)
    }

    /// Streams the report. The inner error is a step that the puzzle got wrong.
    pub fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<Result<(), Error>> {
        let length = self.answer.outcome.solution().map_or(0, |solution| solution.length);
        let shown = length.min(self.show);
        let draws = format == Format::Text && StepWriter::draws(shown);
        let (mut fault, mut written) = (Ok(()), 0);
        let mut steps = (0..shown)
            .take_while(|_| !self.cancel.is_cancelled())
            .zip(self.answer.steps(draws))
            .map_while(|(_, step)| step.map_err(|error| fault = Err(error)).ok())
            .inspect(|_| written += 1);
        match format {
            Format::Text => self.write_text(out, &mut steps)?,
            Format::Markdown => self.write_markdown(out, &mut steps)?,
            Format::Json => self.write_json(out, &mut steps)?,
            Format::Csv => self.record().write(out, format)?,
        }
        drop(steps);
        if matches!(format, Format::Text | Format::Markdown) && self.show > 0 && written < length {
            let hint = if written == shown { "; `--show all` prints them all" } else { "" };
            let (written, length) = (grouped(written), grouped(length));
            writeln!(out, "\nThat is {written} of the {length} steps{hint}.")?;
        }
        Ok(fault)
    }

    fn write_text(&self, out: &mut dyn Write, steps: Steps<'_>) -> io::Result<()> {
        for line in [heading(self.name, self.puzzle), self.verdict(), self.effort()] {
            writeln!(out, "{}", printable(&line))?;
        }
        let Some(start) = self.answer.start(true).filter(|_| self.show > 0) else { return Ok(()) };
        writeln!(out)?;
        StepWriter::new(self.width, !self.puzzle.facts().unit_costs).write(out, start, steps)
    }

    fn write_markdown(&self, out: &mut dyn Write, steps: Steps<'_>) -> io::Result<()> {
        writeln!(out, "## {}\n", markdown(&heading(self.name, self.puzzle)))?;
        writeln!(out, "{}\n{}", markdown(&self.verdict()), markdown(&self.effort()))?;
        let Some(start) = self.answer.start(false).filter(|_| self.show > 0) else { return Ok(()) };
        write!(out, "\n{}", table::markdown_header(&["step", "move", "state", "cost"]))?;
        table::write_markdown_row(out, &["0".into(), "start".into(), start.label, String::new()])?;
        steps.zip(1_u64..).try_for_each(|(step, number)| {
            let cells = [number.to_string(), step.action, step.state.label, step.cost.to_string()];
            table::write_markdown_row(out, &cells)
        })
    }

    fn write_json(&self, out: &mut dyn Write, steps: Steps<'_>) -> io::Result<()> {
        let start = self.answer.start(false).map(|start| start.label);
        self.record().with("start", start).write_open_json(out)?;
        out.write_all(b",\"steps\":[")?;
        let mut comma = "";
        for step in steps {
            out.write_all(std::mem::replace(&mut comma, ",").as_bytes())?;
            let record = Record::default().with("move", step.action);
            record.with("state", step.state.label).with("cost", step.cost).write_open_json(out)?;
            out.write_all(b"}")?;
        }
        out.write_all(b"]}\n")
    }

    /// How the run ended, and what may be claimed of its solution.
    fn verdict(&self) -> String {
        let solution = match &self.answer.outcome.verdict {
            Verdict::Solved(solution) => solution,
            Verdict::Unsolvable(reason) => return format!("Unsolvable: {reason}."),
            Verdict::Stopped(stop) => return format!("Stopped: {stop}. A solution may exist."),
        };
        let facts = self.puzzle.facts();
        let may_mislead = facts.heuristic_may_overestimate && self.asked.is_informed();
        let claim = match (self.answer.outcome.guarantee, facts.unit_costs) {
            (Guarantee::None, _) if may_mislead => {
                "A better solution may exist, since the heuristic may overestimate"
            }
            (Guarantee::None, _) => "A better solution may exist",
            (_, true) => "No solution has fewer moves",
            (Guarantee::LeastCost, false) => "No solution costs less",
            (Guarantee::FewestMoves, false) => {
                "No solution has fewer moves, but a cheaper one may exist"
            }
        };
        let moves = counted(solution.length, "move");
        if facts.unit_costs {
            format!("Solved in {moves}. {claim}.")
        } else {
            format!("Solved in {moves}, at a cost of {}. {claim}.", grouped(solution.cost))
        }
    }

    /// Which algorithm ran, and the work that it did.
    fn effort(&self) -> String {
        let outcome = &self.answer.outcome;
        let (algorithm, time) = (outcome.algorithm, duration(outcome.stats.elapsed));
        let chosen = if self.asked == algorithm { "" } else { " (chosen by auto)" };
        match outcome.verdict {
            Verdict::Unsolvable(_) if outcome.stats.expanded == 0 => {
                "This is known without a search.".to_owned()
            }
            _ if algorithm == Algorithm::Direct => {
                format!("{algorithm}{chosen} worked it out without a search in {time}.")
            }
            _ => format!(
                "{algorithm}{chosen} expanded {} and generated {} in {time}.",
                counted(outcome.stats.expanded, "state"),
                counted(outcome.stats.generated, "move"),
            ),
        }
    }
}

type Steps<'a> = &'a mut dyn Iterator<Item = ShownStep>;
