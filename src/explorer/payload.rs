//! Everything that the page is told. `page/data.js` has the same fields.

use serde::Serialize;

use super::chart::Chart;
use super::drawings::Drawings;
use super::pack::{Column, Table};
use super::places::Places;
use super::tape::{Columns, Run};
use crate::erased::AnyPuzzle;
use crate::limits::{Budget, Limits};
use crate::report::words::clipped;
use crate::search::{Algorithm, Verdict};

const LONGEST_LABEL: usize = 300;
/// The codes in `distances`; an index into `numbers` lies above them.
const UNKNOWN: u32 = 0;
const DEAD_END: u32 = 1;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Payload {
    pub name: String,
    title: Option<String>,
    partial: Option<String>,
    reachable: Option<usize>,
    starts: usize,
    labels: Vec<String>,
    goals: Column,
    distances: Column,
    estimates: Option<Column>,
    /// The x and the y of each state in turn.
    grid: Option<Column>,
    places: Places,
    drawings: Drawings,
    moves: Moves,
    /// What the distances, estimates, grid positions and costs of moves are indices into.
    numbers: Table<u128>,
    runs: Vec<Panel>,
}

#[derive(Default, Serialize)]
struct Moves {
    /// For each state, one more than the number of its moves, or 0 if they are unknown.
    counts: Column,
    to: Column,
    name: Column,
    cost: Column,
    names: Table<String>,
}

#[derive(Serialize)]
struct Panel {
    algorithm: String,
    summary: &'static str,
    status: &'static str,
    reason: Option<String>,
    guarantee: &'static str,
    length: Option<String>,
    cost: Option<String>,
    route: Column,
    expanded: Column,
    #[serde(rename = "events")]
    tape: Columns,
}

impl Payload {
    pub fn new(
        name: &str,
        puzzle: &AnyPuzzle,
        chart: &Chart<'_>,
        runs: Vec<Run>,
        limits: &Limits,
    ) -> Self {
        let (atlas, mut numbers) = (&chart.atlas, Table::default());
        let distances = chart.ids().map(|id| match chart.distances.get(id as usize) {
            Some(&Some(distance)) => DEAD_END + 1 + numbers.index(distance),
            Some(None) => DEAD_END,
            None if atlas.is_goal(id) => DEAD_END + 1 + numbers.index(0),
            None => UNKNOWN,
        });
        let distances = distances.collect();
        let moves = Moves::new(chart, &mut numbers);
        let mut indices =
            |all: Vec<u64>| all.into_iter().map(|n| numbers.index(n.into())).collect();
        let grid: Option<Vec<[u64; 2]>> =
            chart.ids().map(|id| atlas.grid_position(id).map(Into::into)).collect();
        Self {
            name: clipped(name, LONGEST_LABEL),
            title: puzzle.title().map(|title| clipped(&title, LONGEST_LABEL)),
            partial: chart.partial.clone(),
            reachable: chart.whole,
            starts: chart.starts,
            labels: chart.ids().map(|id| clipped(&atlas.label(id), LONGEST_LABEL)).collect(),
            goals: chart.ids().filter(|&id| atlas.is_goal(id)).collect(),
            distances,
            estimates: atlas.estimates(&Budget::new(limits)).ok().map(&mut indices),
            grid: grid.map(Vec::into_flattened).map(&mut indices),
            places: Places::new(chart, &runs),
            drawings: Drawings::new(chart),
            moves,
            numbers,
            runs: runs.into_iter().map(Panel::new).collect(),
        }
    }
}

impl Moves {
    fn new(chart: &Chart<'_>, numbers: &mut Table<u128>) -> Self {
        let mut moves = Self { names: chart.move_names.clone(), ..Self::default() };
        for steps in chart.ids().map(|id| chart.moves(id)) {
            moves.counts.push(steps.map_or(0, |steps| steps.len() as u32 + 1));
            for step in steps.unwrap_or_default() {
                moves.to.push(step.state);
                moves.name.push(step.action);
                moves.cost.push(numbers.index(step.cost.into()));
            }
        }
        moves
    }
}

impl Panel {
    fn new(run: Run) -> Self {
        let Run { asked, outcome, .. } = &run;
        let (status, reason) = match &outcome.verdict {
            Verdict::Solved(_) => ("solved", None),
            Verdict::Unsolvable(reason) => ("unsolvable", Some(reason.clone())),
            Verdict::Stopped(_) => ("stopped", run.stop_reason()),
        };
        Self {
            algorithm: match asked {
                Algorithm::Auto => format!("auto ({})", outcome.algorithm),
                _ => asked.to_string(),
            },
            summary: outcome.algorithm.summary(),
            status,
            reason,
            guarantee: outcome.guarantee.name(),
            length: outcome.solution().map(|solution| solution.length.to_string()),
            cost: outcome.solution().map(|solution| solution.cost.to_string()),
            route: run.route().collect(),
            expanded: run.tape.expanded.iter().copied().collect(),
            tape: run.tape.columns,
        }
    }
}
