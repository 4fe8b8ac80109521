//! Iterative deepening, which stores only the current path and the children of its states.
//!
//! The registry must [keep duplicates](crate::space::Duplicates::Keep). It is used as a stack:
//! expanding a node forgets everything that was generated after that node's siblings.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;
use pathfinding::prelude as textbook;

use super::adapter::Adapter;
use super::cost::Saturating;
use crate::limits::Budget;
use crate::puzzle::Cost;
use crate::run::{Ending, ExpansionKind, Monitor};
use crate::space::{Id, Link, StateRegistry};

pub(crate) fn iddfs(
    registry: &dyn StateRegistry,
    monitor: &mut Monitor<'_, Id>,
) -> Ending<Vec<Id>> {
    let tree = Tree::new(registry, monitor);
    let successors = |node: &_| tree.children(node).into_iter().map(|(child, _)| child);
    tree.ending(textbook::iddfs(tree.root(), successors, |node| tree.is_goal(node)))
}

pub(crate) fn idastar(
    registry: &dyn StateRegistry,
    monitor: &mut Monitor<'_, Id>,
) -> Ending<Vec<Id>> {
    let tree = Tree::new(registry, monitor);
    // After an interruption, an estimate of 0 lets the next node reach the goal test.
    let estimate = |node: &TreeNode<'_>| {
        let id = node.id.filter(|_| !tree.is_interrupted_at(node));
        Saturating(id.map_or(0, |id| registry.estimate(id)))
    };
    let found = textbook::idastar(
        &tree.root(),
        |node| tree.children(node),
        estimate,
        |node| tree.is_goal(node),
    );
    tree.ending(found.map(|(path, _)| path))
}

struct Tree<'a, 'm> {
    registry: &'a dyn StateRegistry,
    budget: &'m Budget,
    adapter: Adapter<'a, 'm, Id>,
    starts: Vec<Id>,
    links: RefCell<Vec<Link>>,
}

impl<'a, 'm> Tree<'a, 'm> {
    fn new(registry: &'a dyn StateRegistry, monitor: &'a mut Monitor<'m, Id>) -> Self {
        let (budget, mut starts) = (monitor.budget(), Vec::new());
        let adapter = Adapter::new(monitor);
        if let Err(stop) = registry.starts(&mut starts, usize::MAX, budget) {
            adapter.interrupt(stop.into());
        }
        Self { registry, budget, adapter, starts, links: RefCell::default() }
    }

    /// An artificial node whose children are the starts. No counter or path includes it.
    fn root(&self) -> TreeNode<'a> {
        TreeNode { registry: self.registry, id: None, hash: 0, depth: 0, siblings_end: 0 }
    }

    fn children(&self, parent: &TreeNode<'a>) -> Vec<(TreeNode<'a>, Saturating<Cost>)> {
        let child = |(id, cost): Link, depth: usize, siblings_end: usize| {
            let mut hasher = FixedState::default().build_hasher();
            self.registry.hash_state(id, &mut hasher);
            let (id, hash) = (Some(id), hasher.finish());
            (TreeNode { registry: self.registry, id, hash, depth, siblings_end }, Saturating(cost))
        };
        let Some(id) = parent.id else {
            return self.starts.iter().map(|&id| child((id, 0), 0, self.starts.len())).collect();
        };
        self.adapter.expand(&id, ExpansionKind::Path(parent.depth), |children| {
            let mut links = self.links.borrow_mut();
            self.registry.truncate(parent.siblings_end);
            self.registry.successors(id, &mut links, self.budget)?;
            let end = parent.siblings_end + links.len();
            children.extend(links.iter().map(|&link| child(link, parent.depth + 1, end)));
            Ok(())
        })
    }

    /// `pathfinding` estimates all the starts at once, and they may be many and slow.
    fn is_interrupted_at(&self, node: &TreeNode<'_>) -> bool {
        if node.depth == 0 && node.id.is_some_and(|id| id % 16 == 15) {
            self.budget.check().unwrap_or_else(|stop| self.adapter.interrupt(stop.into()));
        }
        self.adapter.is_interrupted()
    }

    fn is_goal(&self, node: &TreeNode<'_>) -> bool {
        self.is_interrupted_at(node) || node.id.is_some_and(|id| self.registry.is_goal(id))
    }

    fn ending(&self, path: Option<Vec<TreeNode<'_>>>) -> Ending<Vec<Id>> {
        self.adapter.ending(path.map(|path| path.iter().filter_map(|node| node.id).collect()))
    }
}

/// A node of the search tree. Two are equal if their states are, which is how `pathfinding` finds
/// cycles on the current path.
#[derive(Clone)]
struct TreeNode<'a> {
    registry: &'a dyn StateRegistry,
    /// `None` for the root.
    id: Option<Id>,
    hash: u64,
    /// The moves from a start.
    depth: usize,
    /// The length of the registry once this node and its siblings had been generated.
    siblings_end: usize,
}

impl PartialEq for TreeNode<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
            && match (self.id, other.id) {
                (Some(first), Some(second)) => self.registry.are_equal(first, second),
                (first, second) => first == second,
            }
    }
}

impl Eq for TreeNode<'_> {}

impl Hash for TreeNode<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}
