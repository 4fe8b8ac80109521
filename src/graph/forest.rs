//! Traversals of a forest that is given by each id's parent. A root is its own parent.

use crate::space::Id;

/// Every id, in depth-first preorder.
///
/// If the parents form a cycle, the walk enters it at its least id.
pub(super) fn preorder(parents: &[Id]) -> Vec<Id> {
    const NONE: Id = Id::MAX;
    let ids = 0..parents.len() as Id;
    let is_root = |id: &Id| parents[*id as usize] == *id;
    let mut last_child = vec![NONE; parents.len()];
    let mut previous_sibling = vec![NONE; parents.len()];
    for id in ids.clone().filter(|id| !is_root(id)) {
        let last = &mut last_child[parents[id as usize] as usize];
        previous_sibling[id as usize] = std::mem::replace(last, id);
    }
    let mut order = Vec::with_capacity(parents.len());
    let mut is_seen = vec![false; parents.len()];
    let mut stack = Vec::new();
    for root in ids.clone().filter(is_root).chain(ids) {
        stack.push(root);
        while let Some(id) = stack.pop() {
            if std::mem::replace(&mut is_seen[id as usize], true) {
                continue;
            }
            order.push(id);
            let mut child = last_child[id as usize];
            while child != NONE {
                stack.push(child);
                child = previous_sibling[child as usize];
            }
        }
    }
    order
}

/// The level of each id, from the top. The backward half of a bidirectional search grows upwards:
/// an id that `is_backward` lies one level above its parent, and a backward root lies just deep
/// enough for its whole tree to be below the forward trees.
pub(crate) fn levels(parents: &[Id], is_backward: impl Fn(Id) -> bool) -> Vec<u32> {
    let mut levels = vec![0_i64; parents.len()];
    let mut in_backward_tree = vec![false; parents.len()];
    for id in preorder(parents) {
        let (index, parent) = (id as usize, parents[id as usize] as usize);
        if parent == index {
            in_backward_tree[index] = is_backward(id);
        } else {
            levels[index] = levels[parent] + if is_backward(id) { -1 } else { 1 };
            in_backward_tree[index] = in_backward_tree[parent];
        }
    }
    let side =
        |backward| levels.iter().zip(&in_backward_tree).filter(move |(_, f)| **f == backward);
    let deepest = side(false).map(|(&level, _)| level).max().unwrap_or(0);
    let shift = deepest + 1 - side(true).map(|(&level, _)| level).min().unwrap_or(0);
    let level = |(&level, &in_backward_tree): (&i64, &bool)| {
        level + if in_backward_tree { shift } else { 0 }
    };
    levels.iter().zip(&in_backward_tree).map(|node| level(node).max(0) as u32).collect()
}
