//! Tells a search expansion by expansion, as an exercise is worked by hand.
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "only the command asks for some of this")
)]

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::engine::Id;
use crate::limits::Budget;
use crate::puzzle::{Cost, Describe};
use crate::run::Error;
use crate::search::{Algorithm, Guarantee, Options, Outcome, Search, Tracker, Verdict};

/// The states of a frontier that are told.
const MOST_LISTED: usize = 16;

/// A state, with its cost so far and its estimate.
#[derive(Clone, serde::Serialize)]
pub(crate) struct TraceEntry {
    pub state: String,
    pub g: Cost,
    pub h: Cost,
}

/// One expansion, and the frontier that it leaves.
pub(crate) struct TraceLine {
    pub algorithm: Algorithm,
    pub expanded: TraceEntry,
    pub is_backward: bool,
    /// The first states of the frontier, in the order in which the search prefers them.
    pub frontier: Vec<TraceEntry>,
    pub frontier_size: u64,
}

/// Runs a search, and tells `listener` of each expansion.
pub(crate) fn trace<P: Describe>(
    puzzle: &P,
    options: &Options,
    listener: &mut dyn FnMut(TraceLine),
) -> Result<Outcome<P::State, P::Move>, Error> {
    let algorithm = match options.algorithm {
        // There would be nothing to tell of a direct solution.
        Algorithm::Auto if puzzle.direct().is_some() => Algorithm::Dijkstra,
        algorithm => algorithm,
    };
    let is_blind = algorithm == Algorithm::Auto && puzzle.facts().heuristic_may_overestimate;
    let weights = match algorithm {
        Algorithm::Greedy => (0, 1),
        Algorithm::WeightedAstar => options.weights()?,
        _ if is_blind || algorithm == Algorithm::Dijkstra => (1, 0),
        _ => (1, 1),
    };
    let budget = Budget::new(&options.limits);
    let mut tracker = puzzle.prepare(&budget).and_then(|()| Tracker::new(puzzle, &budget));
    let starts = tracker.as_ref().map_or(0, Tracker::len);
    let mut teller = Teller::new(starts as Id, weights, listener);
    let mut outcome = Search::with_options(puzzle, options)
        .algorithm(algorithm)
        .observe(|expansion| {
            let Ok(tracking) = &mut tracker else { return };
            teller.tell_last(tracking.find(expansion.state));
            let id = match tracking.record(expansion, &budget) {
                Ok(id) => id,
                Err(stop) => return tracker = Err(stop),
            };
            let entry = |id| {
                let (state, g) = (tracking.state(id), tracking.way(id).g);
                TraceEntry { state: puzzle.state_label(state), g, h: puzzle.heuristic(state) }
            };
            let changes = Changes {
                algorithm: expansion.algorithm,
                is_backward: expansion.is_backward(),
                id,
                left: &tracking.left,
                entered: &tracking.entered,
                children: &tracking.targets,
                is_its_child: &|child| tracking.way(child).parent == id,
                entry: &entry,
            };
            teller.take_in(&changes);
        })
        .run()?;
    match tracker {
        Ok(tracker) => {
            let goal = outcome.solution().and_then(|solution| solution.states().last());
            teller.tell_last(goal.and_then(|goal| tracker.find(goal)));
        }
        Err(stop) => {
            (outcome.verdict, outcome.guarantee) = (Verdict::Stopped(stop), Guarantee::None);
        }
    }
    Ok(outcome)
}

/// What one expansion did.
struct Changes<'a> {
    algorithm: Algorithm,
    is_backward: bool,
    id: Id,
    left: &'a [Id],
    entered: &'a [Id],
    children: &'a [Id],
    is_its_child: &'a dyn Fn(Id) -> bool,
    entry: &'a dyn Fn(Id) -> TraceEntry,
}

/// A place in the frontier: by priority, then the greater cost so far, then the time of arrival.
type Rank = (u128, Reverse<Cost>, u64);

/// Keeps the frontier in order. A line waits for the next expansion, which shows how the search
/// broke a tie at the head of its frontier.
struct Teller<'a> {
    starts: std::ops::Range<Id>,
    weights: (u64, u64),
    order: BTreeSet<(Rank, Id)>,
    waiting: HashMap<Id, (Rank, TraceEntry)>,
    arrivals: u64,
    last: Option<TraceLine>,
    listener: &'a mut dyn FnMut(TraceLine),
}

impl<'a> Teller<'a> {
    fn new(starts: Id, weights: (u64, u64), listener: &'a mut dyn FnMut(TraceLine)) -> Self {
        let (order, waiting) = Default::default();
        Self { starts: 0..starts, weights, order, waiting, arrivals: 0, last: None, listener }
    }

    fn take_in(&mut self, changes: &Changes<'_>) {
        let &Changes { algorithm, is_backward, .. } = changes;
        let works_like = |other: Algorithm| algorithm.discipline() == other.discipline();
        let is_queue = works_like(Algorithm::Bfs);
        let is_stack = works_like(Algorithm::Dfs) || works_like(Algorithm::Iddfs);
        // On a stack the later expansion wins, and among its children the first.
        let height = u128::MAX - u128::from(self.arrivals);
        for start in std::mem::take(&mut self.starts) {
            self.put(start, changes, is_queue.then_some(0).or(is_stack.then_some(u128::MAX)));
        }
        changes.left.iter().for_each(|&id| self.remove(id));
        let priority = is_queue.then_some(0).or(is_stack.then_some(height));
        let entered: BTreeSet<Id> = changes.entered.iter().copied().collect();
        let mut placed = BTreeSet::new();
        for &id in changes.children.iter().chain(changes.entered) {
            let has_moved =
                !is_queue && self.waiting.contains_key(&id) && (changes.is_its_child)(id);
            if (has_moved || entered.contains(&id)) && placed.insert(id) {
                self.put(id, changes, priority);
            }
        }
        self.last = Some(TraceLine {
            algorithm,
            expanded: (changes.entry)(changes.id),
            is_backward,
            frontier: Vec::new(),
            frontier_size: self.order.len() as u64,
        });
    }

    /// Without a `priority`, the state's own cost and estimate give it one.
    fn put(&mut self, id: Id, changes: &Changes<'_>, priority: Option<u128>) {
        self.remove(id);
        self.arrivals += 1;
        let entry = (changes.entry)(id);
        let rank = match priority {
            Some(priority) => (priority, Reverse(0), self.arrivals),
            None => {
                let (g, h) = (u128::from(entry.g), u128::from(entry.h));
                let priority = g * u128::from(self.weights.0) + h * u128::from(self.weights.1);
                (priority, Reverse(entry.g), self.arrivals)
            }
        };
        self.order.insert((rank, id));
        self.waiting.insert(id, (rank, entry));
    }

    fn remove(&mut self, id: Id) {
        if let Some((rank, _)) = self.waiting.remove(&id) {
            self.order.remove(&(rank, id));
        }
    }

    /// Tells the line that waits, now that the search is known to turn to `next`.
    fn tell_last(&mut self, next: Option<Id>) {
        let Some(mut line) = self.last.take() else { return };
        let best = self.order.first().map(|&((priority, ..), _)| priority);
        let is_ranked = line.algorithm.discipline() != Algorithm::Bfs.discipline();
        let ties = |id: &Id| self.waiting.get(id).is_some_and(|(rank, _)| Some(rank.0) == best);
        let head = next.filter(|id| is_ranked && ties(id));
        let rest = self.order.iter().map(|&(_, id)| id).filter(|&id| Some(id) != head);
        let entries = head.into_iter().chain(rest).map(|id| &self.waiting[&id].1);
        line.frontier = entries.take(MOST_LISTED).cloned().collect();
        (self.listener)(line);
    }
}
