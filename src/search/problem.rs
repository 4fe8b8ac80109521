//! What the steps of a run need from a puzzle, as trait objects, so that they are compiled once.

use super::Algorithm;
use crate::limits::Stop;
use crate::puzzle::Cost;
use crate::reference::GraphSearch;
use crate::run::{Checkpoint, Ending, Error, ExpansionKind, Meter, Properties};
use crate::space::{Duplicates, Id, StateRegistry};

/// A puzzle, or its stronger copy, together with the observer of the run.
pub(super) trait Problem {
    fn puzzle(&self) -> &dyn Properties;
    /// Runs a driver on the puzzle's own states. Gives `None` if that driver is not compiled for
    /// this puzzle or its starts, and must run on ids instead.
    fn drive(
        &self,
        driver: Driver,
        meter: &mut Meter<'_>,
        callbacks: Callbacks<'_>,
    ) -> Option<Ending<Result<KeptPath, Error>>>;
    /// An empty registry, for work on ids.
    fn workspace(&self, duplicates: Duplicates) -> Box<dyn Workspace + '_>;
}

/// A registry whose ids can be handed back to the typed side of a run.
pub(super) trait Workspace {
    fn registry(&self) -> &dyn StateRegistry;
    fn is_observed(&self) -> bool;
    fn observe(&self, id: Id, info: ExpansionInfo) -> Result<(), Stop>;
    /// Replays a path and keeps it. If `is_informed`, also notes the estimates along it.
    fn keep(&self, path: &[Id], is_informed: bool) -> Result<KeptPath, Error>;
}

/// The drivers that are compiled for each type of state.
#[derive(Clone, Copy)]
pub(super) enum Driver {
    Reference(GraphSearch),
    FastBfs,
    FastAstar,
    FastIdastar,
}

#[derive(Clone, Copy)]
pub(super) struct Callbacks<'a> {
    pub checkpoint: Checkpoint<'a>,
    /// Completes what the observer is told about an expansion.
    pub describe: &'a dyn Fn(ExpansionKind) -> ExpansionInfo,
    /// Whether the heuristic may be used.
    pub is_informed: bool,
}

/// What an observer is told about an expansion, besides its state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ExpansionInfo {
    pub algorithm: Algorithm,
    pub kind: ExpansionKind,
    /// Whether the search has just begun afresh, as `auto` does when it changes its heuristic.
    pub restarts: bool,
}

/// A path that has been replayed. The typed side of the run holds its states and moves.
pub(super) struct KeptPath {
    /// Its place among the kept paths.
    pub index: usize,
    pub length: u64,
    pub cost: Cost,
    pub step_costs: Vec<Cost>,
    /// The estimate at each state, or none if the search was uninformed.
    pub estimates: Vec<Cost>,
}
