//! The report of one run of `solve`.

use std::io::{self, Write};

use super::deadline::{Deadline, TooSlowToWrite};
use super::record::refuted_estimate;
use super::steps::StepWriter;
use super::words::{clipped, counted, duration, grouped, heading, markdown, printable};
use super::{Format, Record, Scanned, table};
use crate::erased::{Answer, AnyPuzzle, ShownState, ShownStep};
use crate::limits::Limits;
use crate::run::{Error, Solution};
use crate::search::{Algorithm, Guarantee, Outcome, Verdict};

const MAX_NAME_CHARS: usize = 200;

pub(crate) struct SolveReport<'a> {
    pub name: &'a str,
    pub scan: &'a Scanned,
    pub puzzle: &'a AnyPuzzle,
    /// The algorithm that was asked for, which may be `auto`.
    pub asked: Algorithm,
    pub outcome: &'a Outcome<(), ()>,
    /// Which solution of a list this is, from 1.
    pub number: Option<u64>,
    /// The most steps to write.
    pub show: u64,
    /// The columns of the terminal, if the report goes to one.
    pub width: Option<usize>,
    /// The time limit and Ctrl-C cut the steps short. The report is still well-formed.
    pub limits: &'a Limits,
}

impl SolveReport<'_> {
    /// The CSV header, or nothing in another format.
    pub fn header<'a>(
        format: Format,
        is_list: bool,
        scans: impl Iterator<Item = &'a str>,
    ) -> String {
        let number = if is_list { ",solution" } else { "" };
        Scanned::header(format, &format!("{}{number}", Record::RUN_FIELDS), scans)
    }

    /// Whether a solution with this many steps to show is drawn.
    pub fn is_drawn(format: Format) -> fn(u64) -> bool {
        if format == Format::Text { StepWriter::draws } else { |_| false }
    }

    /// The fields that CSV has. JSON adds the steps.
    fn record<'r>(&self) -> Record<'r> {
        let record = Record::of_run(self.name, self.outcome);
        self.scan.added_to(match self.number {
            Some(number) => record.with("solution", self.outcome.solution().map(|_| number)),
            None => record,
        })
    }

    fn length(&self) -> u64 {
        self.outcome.solution().map_or(0, |solution| solution.length)
    }

    /// Streams the report. The inner error is a fault of the puzzle, found in replaying a step.
    pub fn write(
        &self,
        out: &mut dyn Write,
        format: Format,
        answer: &Answer<'_>,
    ) -> io::Result<Result<(), Error>> {
        let start = answer.start(format == Format::Text);
        let needs_drawings = Self::is_drawn(format)(self.length().min(self.show))
            || start.as_ref().is_some_and(StepWriter::has_level_columns);
        let mut fault = Ok(());
        let mut steps = answer
            .steps(needs_drawings)
            .map_while(|step| step.map_err(|error| fault = Err(error)).ok());
        self.write_steps(out, format, start, &mut steps)?;
        drop(steps);
        Ok(fault)
    }

    /// Writes the report on a solution whose states and moves already have their labels.
    pub fn write_shown(
        &self,
        out: &mut dyn Write,
        format: Format,
        solution: Option<Solution<ShownState, String>>,
    ) -> io::Result<()> {
        let (start, steps) = solution.map(|solution| (solution.start, solution.steps)).unzip();
        self.write_steps(out, format, start, &mut steps.into_iter().flatten())
    }

    /// Ends a list of one or more solutions by saying whether there are more.
    pub fn end_list(&self, out: &mut dyn Write, format: Format, is_whole: bool) -> io::Result<()> {
        let listed = counted(self.number.unwrap_or(0), "optimal solution");
        match (&self.outcome.verdict, format.is_for_people()) {
            (Verdict::Stopped(_), false) => self.write_shown(out, format, None),
            (_, false) => Ok(()),
            (Verdict::Stopped(stop), _) => {
                writeln!(out, "\nStopped after {listed}: {stop}. There may be more.")
            }
            _ if is_whole => writeln!(out, "\nThat is {listed}, and there are no more."),
            _ => writeln!(out, "\nThat is {listed}; there may be more."),
        }
    }

    fn write_steps(
        &self,
        out: &mut dyn Write,
        format: Format,
        start: Option<ShownState>,
        steps: Steps<'_>,
    ) -> io::Result<()> {
        let (length, mut written) = (self.length(), 0);
        let shown = length.min(self.show);
        let mut deadline = Deadline::new(self.limits.time, self.outcome.stats.elapsed);
        if format != Format::Csv && deadline.rules_out(shown) {
            return Err(self.too_slow(&format!("{} cannot be written", counted(shown, "step"))));
        }
        let goes_on = |_: &u64| !self.limits.cancel.is_cancelled() && deadline.allows_step();
        let steps = (0..shown).take_while(goes_on).zip(steps);
        let mut steps = steps.map(|(_, step)| step).inspect(|_| written += 1);
        if format.is_for_people() {
            self.write_opening(out, format)?;
        }
        match (format, start) {
            (Format::Json, start) => self.write_json(out, start, &mut steps)?,
            (Format::Csv, _) => self.record().write(out, format)?,
            (Format::Text, Some(start)) if self.show > 0 => {
                writeln!(out)?;
                StepWriter::new(self.width, shown, !self.puzzle.facts().unit_costs)
                    .write(out, start, &mut steps)?;
            }
            (Format::Markdown, Some(start)) if self.show > 0 => {
                write_markdown(out, start, &mut steps)?
            }
            _ => {}
        }
        if format.is_for_people() && self.show > 0 && written < length {
            let hint = if written == shown { "; `--show all` prints them all" } else { "" };
            let (written, length) = (grouped(written), counted(length, "step"));
            writeln!(out, "\nThat is {written} of the {length}{hint}.")?;
        }
        if deadline.has_passed() {
            return Err(
                self.too_slow(&format!("only {} could be written", counted(written, "step")))
            );
        }
        Ok(())
    }

    fn too_slow(&self, problem: &str) -> io::Error {
        io::Error::other(TooSlowToWrite(format!(
            "{}: {problem} within the time limit; ask for fewer with `--show`, or allow more with \
             `--max-time`",
            clipped(self.name, MAX_NAME_CHARS)
        )))
    }

    /// Writes the lines above the steps. A list has one heading, and then a line for each solution.
    fn write_opening(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        if self.number.is_none_or(|number| number == 1) {
            let heading = heading(self.name, self.puzzle);
            let lines = [Some(self.verdict()), self.warning(), Some(self.effort())];
            if format == Format::Markdown {
                writeln!(out, "## {}\n", markdown(&heading))?;
                lines.iter().flatten().try_for_each(|line| writeln!(out, "{}", markdown(line)))?;
            } else {
                writeln!(out, "{heading}")?;
                lines.iter().flatten().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
            }
        }
        match self.number.zip(self.outcome.solution()).filter(|_| self.show > 0) {
            Some((number, solution)) => {
                writeln!(
                    out,
                    "\nSolution {}, in {}:",
                    grouped(number),
                    counted(solution.length, "move")
                )
            }
            None => Ok(()),
        }
    }

    fn write_json(
        &self,
        out: &mut dyn Write,
        start: Option<ShownState>,
        steps: Steps<'_>,
    ) -> io::Result<()> {
        let steps = steps.map(|step| {
            let record = Record::default().with("move", step.action);
            record.with("state", step.state.label).with("cost", step.cost)
        });
        let record = self.record().with("start", start.map(|start| start.label));
        let record = record.with_records("steps", Box::new(steps));
        record.with_refuted_estimate(self.outcome).write(out, Format::Json)
    }

    /// How the run ended, and what may be claimed of its solution.
    fn verdict(&self) -> String {
        let solution = match &self.outcome.verdict {
            Verdict::Solved(solution) => solution,
            Verdict::Unsolvable(reason) => return format!("Unsolvable: {reason}."),
            Verdict::Stopped(stop) => return format!("Stopped: {stop}. A solution may exist."),
        };
        let facts = self.puzzle.facts();
        let may_mislead = facts.heuristic_may_overestimate && self.asked.is_informed();
        let claim = match (self.outcome.guarantee, facts.unit_costs) {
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

    fn warning(&self) -> Option<String> {
        let remedy =
            if self.asked == Algorithm::Auto { " So auto searched again without it." } else { "" };
        Some(format!("The heuristic overestimates: {}.{remedy}", refuted_estimate(self.outcome)?))
    }

    /// Which algorithm ran, and the work that it did.
    fn effort(&self) -> String {
        let outcome = self.outcome;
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

fn write_markdown(out: &mut dyn Write, start: ShownState, steps: Steps<'_>) -> io::Result<()> {
    write!(out, "\n{}", table::markdown_header(&["step", "move", "state", "cost"]))?;
    table::write_markdown_row(out, &["0".into(), "start".into(), start.label, String::new()])?;
    steps.zip(1_u64..).try_for_each(|(step, number)| {
        let cells = [number.to_string(), step.action, step.state.label, step.cost.to_string()];
        table::write_markdown_row(out, &cells)
    })
}

type Steps<'a> = &'a mut dyn Iterator<Item = ShownStep>;
