//! Walks over a forest that is given by parents. A root is its own parent.

use crate::space::Id;

/// Every id, each before its descendants and those before its later siblings.
///
/// Parents that form a cycle are no forest; the walk then enters the cycle at its least id.
pub(super) fn preorder(parents: &[Id]) -> Vec<Id> {
    const NONE: Id = Id::MAX;
    let ids = 0..parents.len() as Id;
    let is_root = |id: &Id| parents[*id as usize] == *id;
    let mut last_child = vec![NONE; parents.len()];
    let mut elder_sibling = vec![NONE; parents.len()];
    for id in ids.clone().filter(|id| !is_root(id)) {
        let last = &mut last_child[parents[id as usize] as usize];
        elder_sibling[id as usize] = std::mem::replace(last, id);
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
                child = elder_sibling[child as usize];
            }
        }
    }
    order
}

/// The depth of each id. One that `rises` lies a level above its parent instead of below, and a
/// root that rises lies just deep enough for its tree to hang below all the others.
pub(crate) fn levels(parents: &[Id], rises: impl Fn(Id) -> bool) -> Vec<u32> {
    let mut levels = vec![0_i64; parents.len()];
    let mut floats = vec![false; parents.len()];
    for id in preorder(parents) {
        let (index, parent) = (id as usize, parents[id as usize] as usize);
        if parent == index {
            floats[index] = rises(id);
        } else {
            levels[index] = levels[parent] + if rises(id) { -1 } else { 1 };
            floats[index] = floats[parent];
        }
    }
    let side = |floating| levels.iter().zip(&floats).filter(move |(_, f)| **f == floating);
    let deepest = side(false).map(|(&level, _)| level).max().unwrap_or(0);
    let shift = deepest + 1 - side(true).map(|(&level, _)| level).min().unwrap_or(0);
    let level = |(&level, &floats): (&i64, &bool)| level + if floats { shift } else { 0 };
    levels.iter().zip(&floats).map(|node| level(node).max(0) as u32).collect()
}
