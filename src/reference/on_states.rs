//! Graph searches from one start, on the puzzle's own states.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use pathfinding::prelude as textbook;

use super::GraphSearch;
use super::adapter::{Adapter, breadth_first_bound};
use super::best_first::ClosestTracker;
use super::cost::Saturating;
use crate::puzzle::Puzzle;
use crate::run::{Ending, ExpansionKind, Monitor};

/// `search` must have [narrow priorities](GraphSearch::has_narrow_priorities).
pub(crate) fn search_states<P: Puzzle>(
    search: GraphSearch,
    puzzle: &P,
    start: P::State,
    monitor: &mut Monitor<'_, P::State>,
) -> Ending<Vec<P::State>> {
    let (run, start) = (Run { puzzle, adapter: Adapter::new(monitor) }, Key(start));
    let ending = match search {
        GraphSearch::Bfs => {
            let path = run.bfs(&start);
            let bound = breadth_first_bound(puzzle.facts().unit_costs, path.as_ref().map(Vec::len));
            run.adapter.ending(path).with_bound(run.adapter.frontier_bound(bound))
        }
        GraphSearch::Dfs => run.adapter.ending(run.dfs(start)),
        GraphSearch::BestFirst { g_weight, h_weight } => run.best_first(start, g_weight, h_weight),
    };
    ending.map(|path| path.into_iter().map(|Key(state)| state).collect())
}

struct Run<'a, 'm, P: Puzzle> {
    puzzle: &'a P,
    adapter: Adapter<'a, 'm, P::State>,
}

impl<P: Puzzle> Run<'_, '_, P> {
    #[inline(never)]
    fn bfs(&self, start: &Key<P>) -> Option<Vec<Key<P>>> {
        // `pathfinding` tests each successor for the goal between two look-ups in its table.
        // Testing them all beforehand keeps that loop short, so that its cache misses overlap.
        let has_goal_child = Cell::new(true);
        let successors = |key: &Key<P>| {
            let children = self.successors(key);
            has_goal_child.set(children.iter().any(|child| self.is_goal(child)));
            children
        };
        textbook::bfs(start, successors, |key| has_goal_child.get() && self.is_goal(key))
    }

    #[inline(never)]
    fn dfs(&self, start: Key<P>) -> Option<Vec<Key<P>>> {
        textbook::dfs(start, |key| self.successors(key), |key| self.is_goal(key))
    }

    #[inline(never)]
    fn best_first(&self, start: Key<P>, g_weight: u64, h_weight: u64) -> Ending<Vec<Key<P>>> {
        let estimate =
            |Key(state): &Key<P>| if h_weight == 0 { 0 } else { self.puzzle.heuristic(state) };
        let tracker = ClosestTracker::new(estimate(&start));
        let successors = |key: &Key<P>| {
            tracker.note_expanded(key);
            self.adapter.expand_to_the_end(&key.0, |children| {
                self.puzzle.moves(&key.0, |action, next| {
                    let cost = self.puzzle.cost(&key.0, &action) * g_weight;
                    children.push((Key(next), Saturating(cost)));
                });
                Ok(())
            })
        };
        let open = |key: &Key<P>| {
            let estimate = estimate(key);
            tracker.note_opened(key, estimate);
            Saturating(estimate)
        };
        let (path, g) = textbook::astar(&start, successors, open, |key| self.is_goal(key)).unzip();
        let last = path.as_ref().and_then(|path| path.last());
        let bound = last.zip(g).map(|(last, Saturating(g))| g.saturating_add(estimate(last)));
        self.adapter
            .ending(path)
            .or_closest(|| tracker.closest_path())
            .with_bound(self.adapter.frontier_bound(bound))
    }

    #[inline(never)]
    fn successors(&self, key: &Key<P>) -> Vec<Key<P>> {
        let mut children = self.adapter.expand(&key.0, ExpansionKind::Frontier, |children| {
            self.puzzle.moves(&key.0, |_, next| children.push(Key(next)));
            Ok(())
        });
        if self.adapter.is_interrupted() {
            // `bfs` tests only generated states for the goal, so it needs one in order to end.
            children.push(key.clone());
        }
        children
    }

    #[inline]
    fn is_goal(&self, Key(state): &Key<P>) -> bool {
        self.adapter.is_interrupted() || self.puzzle.is_goal(state)
    }
}

/// A state as the key of `pathfinding`'s hash table.
///
/// The type differs for each puzzle, even where the states' types are the same. The table's
/// look-up then has a single caller and is inlined, which lets its cache misses overlap.
struct Key<P: Puzzle>(P::State);

impl<P: Puzzle> Clone for Key<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<P: Puzzle> PartialEq for Key<P> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<P: Puzzle> Eq for Key<P> {}

impl<P: Puzzle> Hash for Key<P> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}
