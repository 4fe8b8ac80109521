//! Where each state lies: in the layers of a breadth-first tree.

use serde::Serialize;

use super::chart::Chart;
use super::pack::Column;
use super::tape::Run;
use crate::engine::Id;
use crate::graph::forest::levels;
use crate::graph::layout::{Layout, Point};

/// The page's coordinates are whole numbers, this many to the room of one state.
const UNIT: f64 = 8.0;
/// Panels are taller than a printed page, and the page stretches the layout to fill them.
const CELL: Point = Point { x: 2.0, y: 1.0 };

#[derive(Serialize)]
pub(super) struct Places {
    unit: f64,
    x: Column,
    y: Column,
}

impl Places {
    pub fn new(chart: &Chart<'_>, runs: &[Run]) -> Self {
        let mut parents: Vec<Id> = chart.ids().collect();
        let mut is_reached = vec![false; parents.len()];
        is_reached[..chart.starts].fill(true);
        let mut queue: Vec<Id> = (0..chart.starts as Id).collect();
        let mut next = 0;
        while let Some(&id) = queue.get(next) {
            for step in chart.moves(id).unwrap_or_default() {
                if !std::mem::replace(&mut is_reached[step.state as usize], true) {
                    parents[step.state as usize] = id;
                    queue.push(step.state);
                }
            }
            next += 1;
        }
        let up = |&id: &Id| Some(parents[id as usize]).filter(|&parent| parent != id);
        let goal = queue.into_iter().find(|&id| chart.atlas.is_goal(id));
        let spine: Vec<Id> = std::iter::successors(goal, up).collect();

        // What no known move leads to from a start grows upwards from the goals.
        let mut rises = vec![false; parents.len()];
        for &(id, parent) in runs.iter().flat_map(|run| &run.tape.met_backward) {
            if !std::mem::replace(&mut is_reached[id as usize], true) {
                (parents[id as usize], rises[id as usize]) = (parent, true);
            }
        }
        for id in chart.ids() {
            for step in chart.moves(id).unwrap_or_default() {
                if step.state > id && !std::mem::replace(&mut is_reached[step.state as usize], true)
                {
                    parents[step.state as usize] = id;
                }
            }
        }

        let depths = levels(&parents, |id| rises[id as usize]);
        let points = Layout::new(&depths, &parents, &spine).page(CELL, 0.0);
        let whole = |length: f64| (length * UNIT).round() as u32;
        Self {
            unit: UNIT,
            x: points.iter().map(|point| whole(point.x / CELL.x)).collect(),
            y: points.iter().map(|point| whole(point.y / CELL.y)).collect(),
        }
    }
}
