//! `puzzlespace compare`

use std::time::Duration;

use super::context::Context;
use super::flags::{AlgorithmName, FormatFlag, LimitFlags, SearchFlags};
use super::input::{Instance, Puzzles};
use super::output::Output;
use super::status::{Ending, Failure, Status};
use crate::erased::AnyPuzzle;
use crate::puzzle::Cost;
use crate::report::{Comparison, Row};
use crate::run::Error;
use crate::search::{Algorithm, Guarantee, Options};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

const EXAMPLES: &str = "\
Each run gets 10s, unless --max-time says otherwise.

Examples:
  puzzlespace compare die-hard
  puzzlespace compare least-water -a bfs,dijkstra,astar,greedy
  puzzlespace compare my-puzzles/ --max-time 1s --format csv";

/// Run several algorithms on a puzzle, and set their results side by side
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    puzzles: Puzzles,

    /// The algorithms to run, with commas between them
    #[arg(short, long = "algorithm", visible_alias = "algorithms", value_name = "A,B")]
    #[arg(default_value = "bfs,dfs,astar", value_delimiter = ',', value_parser = AlgorithmName)]
    algorithms: Vec<Algorithm>,

    #[command(flatten)]
    output: FormatFlag,

    #[command(flatten)]
    search: SearchFlags,

    #[command(flatten)]
    limits: LimitFlags,
}

impl Args {
    /// Runs go one at a time, so that their times are fair.
    pub fn run(&self, context: &Context) -> Ending {
        let format = self.output.format;
        let mut output = Output::new(context, format).headed(Comparison::header(format));
        for instance in self.puzzles.instances(context) {
            let ending = instance.and_then(|it| self.compare(context, &it, &mut output));
            output.end_report(ending)?;
        }
        Ok(output.status())
    }

    fn compare(&self, context: &Context, instance: &Instance, output: &mut Output<'_>) -> Ending {
        let (name, puzzle) = (&instance.name, &instance.load(context)?);
        let mut limits = self.limits.limits(context, None);
        limits.time.get_or_insert(DEFAULT_TIME);
        let options = |algorithm: Algorithm| {
            let limits = context.progress.follow(&limits, || format!("{algorithm} on {name}"));
            self.search.options(algorithm, &limits)
        };
        let (mut rows, mut status) = (Vec::new(), Status::Done);
        for &algorithm in self.algorithms.iter().take_while(|_| !context.cancel.is_cancelled()) {
            match measure(puzzle, &options(algorithm)) {
                Ok(row) => rows.push(row),
                Err(error) => {
                    let subject = format!("{algorithm} on {name}");
                    status = context.complain(Failure::about(&subject, error));
                }
            }
        }
        if !rows.is_empty() {
            let least_cost = least_cost(puzzle, &rows, || options(Algorithm::Auto));
            let comparison = Comparison { name, puzzle, rows, least_cost, width: context.width };
            comparison.write(output, self.output.format)?;
        }
        Ok(status)
    }
}

fn measure(puzzle: &AnyPuzzle, options: &Options) -> Result<Row, Error> {
    let outcome = puzzle.answer(options)?.outcome;
    let footprint = puzzle.footprint(options, &outcome.stats)?;
    Ok(Row { asked: options.algorithm, outcome, footprint })
}

/// The least cost, from a row that guarantees it or else from one more run.
fn least_cost(puzzle: &AnyPuzzle, rows: &[Row], auto: impl FnOnce() -> Options) -> Option<Cost> {
    let is_least = |guarantee| match guarantee {
        Guarantee::LeastCost => true,
        Guarantee::FewestMoves => puzzle.facts().unit_costs,
        Guarantee::None => false,
    };
    if let Some(row) = rows.iter().find(|row| is_least(row.outcome.guarantee)) {
        return row.cost();
    }
    let has_tried_auto = rows.iter().any(|row| row.asked == Algorithm::Auto);
    if has_tried_auto || rows.iter().all(|row| row.cost().is_none()) {
        return None;
    }
    let outcome = puzzle.answer(&auto()).ok()?.outcome;
    outcome.solution().filter(|_| is_least(outcome.guarantee)).map(|solution| solution.cost)
}
