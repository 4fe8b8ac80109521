//! `puzzlespace solve`

use std::io::Write;
use std::num::NonZeroUsize;

use super::batch::{self, SharedMemory};
use super::context::Context;
use super::flags::{AlgorithmName, FormatFlag, LimitFlags, SearchFlags, how_many};
use super::input::{Instance, Puzzles};
use super::output::Output;
use super::status::{Ending, Failure, Status};
use crate::limits::Stop;
use crate::report::SolveReport;
use crate::search::{Algorithm, Verdict};

const EXAMPLES: &str = "\
Examples:
  puzzlespace solve die-hard
  puzzlespace solve --jugs 3,5 --target 4 -a dfs
  puzzlespace solve 'Jugs(capacities: [4, 3], goal: Exact([2, 3]))' --format json
  puzzlespace solve my-puzzles/ --show 0 --max-time 30s";

/// Find a solution and show its steps, or say why there is none
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    puzzles: Puzzles,

    /// The algorithm to run
    #[arg(short, long, default_value = "auto", value_parser = AlgorithmName)]
    algorithm: Algorithm,

    /// The most steps to show of each solution
    #[arg(long, value_name = "N|all", default_value = "1000", value_parser = how_many)]
    show: u64,

    /// The threads that work through a batch and build tables [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    output: FormatFlag,

    #[command(flatten)]
    search: SearchFlags,

    #[command(flatten)]
    limits: LimitFlags,
}

impl Args {
    pub fn run(&self, context: &Context) -> Ending {
        let format = self.output.format;
        let mut output = Output::new(context, format).headed(SolveReport::header(format));
        let memory = SharedMemory::default();
        let instances = self.puzzles.instances(context);
        batch::in_order(context, &mut output, instances, self.threads, |instance, out| {
            self.solve(context, &memory, &instance?, out)
        })
    }

    fn solve(
        &self,
        context: &Context,
        memory: &SharedMemory,
        instance: &Instance,
        out: &mut dyn Write,
    ) -> Ending {
        let (name, puzzle) = (&instance.name, instance.load(context)?);
        let limits = self.limits.limits(context, self.threads);
        let limits = context.progress.follow(&limits, || name.clone());
        let options = self.search.options(self.algorithm, &limits);
        let out_of_memory = Verdict::Stopped(Stop::Memory);
        let answer = memory.run(
            || puzzle.answer(&options),
            |answer| answer.as_ref().is_ok_and(|answer| answer.outcome.verdict == out_of_memory),
        );
        let answer = answer.map_err(|error| Failure::about(name, error))?;
        let report = SolveReport {
            name,
            puzzle: &puzzle,
            asked: self.algorithm,
            answer: &answer,
            show: self.show,
            width: context.width,
            cancel: &context.cancel,
        };
        report.write(out, self.output.format)?.map_err(|error| Failure::about(name, error))?;
        Ok(match answer.outcome.verdict {
            Verdict::Solved(_) => Status::Done,
            Verdict::Unsolvable(_) => Status::Unsolvable,
            Verdict::Stopped(_) => Status::Stopped,
        })
    }
}
