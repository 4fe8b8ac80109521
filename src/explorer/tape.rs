//! The record of one search: what each expansion changed.

use foldhash::HashMap;
use serde::Serialize;

use super::pack::{Column, Table};
use super::{MOST_EXPANSIONS, MOST_MOVES};
use crate::engine::Id;
use crate::erased::explore::{KnownWay, Moment, Watcher};
use crate::puzzle::Cost;
use crate::report::words::grouped;
use crate::search::{Algorithm, Outcome, Verdict};

pub(super) struct Run {
    /// The algorithm that was asked for, which may be `auto`.
    pub asked: Algorithm,
    pub outcome: Outcome<Id, ()>,
    pub tape: Tape,
}

impl Run {
    /// The states of the solution, as far as the page holds them.
    pub fn route(&self) -> impl Iterator<Item = Id> {
        self.outcome.solution().into_iter().flat_map(|solution| solution.states().copied())
    }

    pub fn was_spared_by_proof(&self) -> bool {
        let searches = self.outcome.algorithm != Algorithm::Direct;
        let is_unsolvable = matches!(self.outcome.verdict, Verdict::Unsolvable(_));
        searches && is_unsolvable && self.tape.expanded.is_empty()
    }

    pub fn stop_reason(&self) -> Option<String> {
        let Verdict::Stopped(stop) = self.outcome.verdict else { return None };
        Some(self.tape.cut.clone().unwrap_or_else(|| stop.to_string()))
    }
}

pub(super) struct Tape {
    pub expanded: Vec<Id>,
    /// Each state that was first met going backward, with its parent then.
    pub met_backward: Vec<(Id, Id)>,
    pub columns: Columns,
    marks: HashMap<Id, Mark>,
    generated: usize,
    most_states: usize,
    /// The limit of the page's own that cut the run short.
    cut: Option<String>,
}

/// What the page knows about a state in one search.
#[derive(Clone, Copy, PartialEq)]
struct Mark {
    way: KnownWay,
    is_waiting: bool,
    is_backward: bool,
}

#[derive(Default, Serialize)]
pub(super) struct Columns {
    /// For each expansion, the moves that it listed.
    generated: Column,
    /// The number of marks that change before the search, and then at each expansion.
    changes: Column,
    // The rest have an entry for each change.
    state: Column,
    parent: Column,
    depth: Column,
    /// An index into `costs`.
    g: Column,
    /// 1 in the frontier, plus 2 on the backward side.
    flags: Column,
    costs: Table<Cost>,
}

impl Tape {
    pub fn new(most_states: usize) -> Self {
        Self {
            expanded: Vec::new(),
            met_backward: Vec::new(),
            columns: Columns::default(),
            marks: HashMap::default(),
            generated: 0,
            most_states,
            cut: None,
        }
    }

    /// Writes down a state's mark if that has changed, and tells whether it has.
    fn change(&mut self, id: Id, mark: Mark) -> bool {
        let old = self.marks.insert(id, mark);
        if old.is_none() && mark.is_backward {
            self.met_backward.push((id, mark.way.parent));
        }
        if old == Some(mark) {
            return false;
        }
        let columns = &mut self.columns;
        columns.state.push(id);
        columns.parent.push(mark.way.parent);
        columns.depth.push(mark.way.depth);
        columns.g.push(columns.costs.index(mark.way.g));
        columns.flags.push(u32::from(mark.is_waiting) | u32::from(mark.is_backward) << 1);
        true
    }
}

impl Watcher for Tape {
    fn has_room(&mut self) -> bool {
        let limits = [
            (self.expanded.len(), MOST_EXPANSIONS, "expansions"),
            (self.generated, MOST_MOVES, "moves"),
            (self.marks.len(), self.most_states, "states"),
        ];
        self.cut = limits.iter().find(|(used, most, _)| used >= most).map(|&(_, most, what)| {
            format!("the page's limit of {} {what} for a run was reached", grouped(most as u64))
        });
        self.cut.is_none()
    }

    fn see(&mut self, moment: &Moment) {
        if let Some(id) = moment.expanded {
            self.expanded.push(id);
            self.generated += moment.generated;
            self.columns.generated.push(moment.generated as u32);
        }
        let mut changes = 0;
        for &id in &moment.left {
            let mark = Mark { is_waiting: false, ..self.marks[&id] };
            changes += u32::from(self.change(id, mark));
        }
        let entered: foldhash::HashSet<Id> = moment.entered.iter().copied().collect();
        for &(id, way) in &moment.ways {
            let old = self.marks.get(&id);
            let is_waiting = entered.contains(&id) || old.is_some_and(|old| old.is_waiting);
            let is_backward = old.map_or(moment.is_backward, |old| old.is_backward);
            changes += u32::from(self.change(id, Mark { way, is_waiting, is_backward }));
        }
        self.columns.changes.push(changes);
    }
}
