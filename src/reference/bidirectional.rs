//! Breadth-first search from the starts and from the goals, until the two halves meet.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};

use pathfinding::NodeRefs;
use pathfinding::prelude::bfs_bidirectional;

use super::adapter::Adapter;
use crate::limits::Stop;
use crate::run::{Cause, Ending, ExpansionKind, Monitor};
use crate::space::{Id, StateRegistry};

/// The puzzle must be able to run backwards.
pub(crate) fn bidirectional(
    registry: &dyn StateRegistry,
    monitor: &mut Monitor<'_, Id>,
) -> Ending<Vec<Id>> {
    search(registry, monitor).unwrap_or_else(|stop| Err(stop.into()).into())
}

fn search(
    registry: &dyn StateRegistry,
    monitor: &mut Monitor<'_, Id>,
) -> Result<Ending<Vec<Id>>, Stop> {
    let (budget, mut starts, mut goals) = (monitor.budget(), Vec::new(), Vec::new());
    registry.starts(&mut starts, usize::MAX, budget)?;
    // Of several starts that are goals, `pathfinding` would pick one in hash order.
    for (index, &start) in starts.iter().enumerate() {
        monitor.check_at_start(index)?;
        if registry.is_goal(start) {
            return Ok(Ok(vec![start]).into());
        }
    }
    registry.goals(&mut goals, budget)?;

    let roots = Roots { registry, count: registry.len() };
    let keys = |ids: &[Id]| ids.iter().map(|&id| Key { id, roots: &roots }).collect::<Vec<_>>();
    let (forward, backward) = (RefCell::new(Half::new(&starts)), RefCell::new(Half::new(&goals)));
    let adapter = Adapter::new(monitor);
    let links = RefCell::new(Vec::new());
    let expand = |id: Id, kind: ExpansionKind, half: &RefCell<Half>, other: &RefCell<Half>| {
        // A half that runs out of states without meeting the other proves that there is no
        // solution, but `pathfinding` would go on to exhaust the other half too.
        if other.borrow().open == 0 {
            adapter.interrupt(Cause::Exhausted);
        }
        let neighbours = adapter.expand(&id, kind, |ids| {
            if kind == ExpansionKind::Backward {
                return Ok(registry.predecessors(id, ids, budget)?);
            }
            registry.successors(id, &mut links.borrow_mut(), budget)?;
            ids.extend(links.borrow().iter().map(|&(to, _)| to));
            Ok(())
        });
        if !adapter.is_interrupted() {
            half.borrow_mut().close_one_and_open(&neighbours);
        }
        keys(&neighbours)
    };
    let (starts, goals) = (keys(&starts), keys(&goals));
    let path = bfs_bidirectional(
        starts.iter().collect::<NodeRefs<'_, _>>(),
        goals.iter().collect::<NodeRefs<'_, _>>(),
        |key| expand(key.id, ExpansionKind::Frontier, &forward, &backward),
        |key| expand(key.id, ExpansionKind::Backward, &backward, &forward),
    );
    // The layers that are complete have not met, so a solution is longer than both together.
    let fewest_moves = forward.borrow().depth + backward.borrow().depth + 1;
    let ending = adapter.ending(path.map(|path| path.iter().map(|key| key.id).collect()));
    let has_bound = ending.cause != Cause::Solved && registry.puzzle().facts().unit_costs;
    Ok(ending.with_bound(if has_bound { fewest_moves } else { 0 }))
}

/// Counts the states of one half that await their expansion.
#[derive(Default)]
struct Half {
    is_reached: Vec<bool>,
    open: usize,
    /// The layer that is being expanded, and how many of its states are still open.
    depth: u64,
    open_in_layer: usize,
}

impl Half {
    fn new(roots: &[Id]) -> Self {
        let mut half = Self::default();
        half.open_new(roots);
        Self { open_in_layer: half.open, ..half }
    }

    fn close_one_and_open(&mut self, ids: &[Id]) {
        self.open_new(ids);
        self.open -= 1;
        self.open_in_layer -= 1;
        if self.open_in_layer == 0 {
            (self.depth, self.open_in_layer) = (self.depth + 1, self.open);
        }
    }

    fn open_new(&mut self, ids: &[Id]) {
        for &id in ids {
            self.is_reached.resize(self.is_reached.len().max(id as usize + 1), false);
            self.open += usize::from(!std::mem::replace(&mut self.is_reached[id as usize], true));
        }
    }
}

/// The starts and the goals, which are the first `count` ids.
struct Roots<'a> {
    registry: &'a dyn StateRegistry,
    count: usize,
}

/// An id as the key of `pathfinding`'s hash tables.
#[derive(Clone)]
struct Key<'a> {
    id: Id,
    roots: &'a Roots<'a>,
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Key<'_> {}

impl Hash for Key<'_> {
    /// `pathfinding` expands the starts and the goals in the order of their hashes. That order is
    /// part of the algorithm's tie-breaking, so those states hash as themselves, not as their ids.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        if (self.id as usize) < self.roots.count {
            self.roots.registry.hash_state(self.id, hasher);
        } else {
            hasher.write_u32(self.id);
        }
    }
}
