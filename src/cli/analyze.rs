//! `puzzlespace analyze`

use std::io::Write;
use std::num::NonZeroUsize;

use super::batch::{self, SharedMemory};
use super::context::Context;
use super::flags::{FormatFlag, LimitFlags, SymmetryFlag};
use super::input::Puzzles;
use super::instance::Instance;
use super::output::Output;
use super::scan::Scans;
use super::status::{Ending, Failure, Status};
use crate::limits::Stop;
use crate::report::AnalysisReport;

const EXAMPLES: &str = "\
Examples:
  puzzlespace analyze die-hard
  puzzlespace analyze 'Jugs(capacities: [2, 3, 7], goal: Any(4), heuristic: Nearest)'
  puzzlespace analyze 'Queens(size: @n)' --scan n=1..9 --format csv";

/// Study a whole space: its size, dead ends, hardest start and solutions, and audit what it claims
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    puzzles: Puzzles,

    #[command(flatten)]
    scans: Scans,

    /// The threads that work through a batch and build tables [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    symmetry: SymmetryFlag,

    #[command(flatten)]
    output: FormatFlag,

    #[command(flatten)]
    limits: LimitFlags,
}

impl Args {
    pub fn run(&self, context: &Context) -> Ending {
        self.scans.check()?;
        let format = self.output.format;
        let header = AnalysisReport::header(format, self.scans.names());
        let mut output = Output::new(context, format).headed(header);
        let memory = SharedMemory::default();
        let instances = self.puzzles.scanned(context, &self.scans, &self.limits);
        batch::in_order(context, &mut output, instances, self.threads, |instance, out| {
            self.analyze(context, &memory, &instance?, out)
        })
    }

    fn analyze(
        &self,
        context: &Context,
        memory: &SharedMemory,
        instance: &Instance,
        out: &mut dyn Write,
    ) -> Ending {
        let puzzle = instance.load(context)?;
        let remaining = || instance.remaining(&self.limits.limits(context, self.threads));
        let puzzle = &self.symmetry.apply(context, puzzle, &instance.label(), &remaining())?;
        let limits = context.progress.follow(&remaining(), || instance.label());
        let analysis = memory.run(
            || puzzle.analyze(&limits),
            |analysis| analysis.as_ref().is_ok_and(|it| it.count.stopped == Some(Stop::Memory)),
        );
        let analysis = &analysis.map_err(|error| Failure::about(&instance.label(), error))?;
        let name = &instance.name_in(self.output.format);
        let report = AnalysisReport { name, scan: &instance.scan, puzzle, analysis };
        report.write(out, self.output.format)?;
        Ok(if analysis.count.is_complete() { Status::Done } else { Status::Stopped })
    }
}
