//! Steepest-descent hill climbing: moves to the neighbour with the least estimate, as long as that
//! is below the current one. It climbs once from each start.

use crate::run::{Cause, Ending, ExpansionKind, Monitor};
use crate::space::{Id, StateRegistry};

pub(crate) fn hill_climbing(
    registry: &dyn StateRegistry,
    monitor: &mut Monitor<'_, Id>,
) -> Ending<Vec<Id>> {
    let mut closest = Vec::new();
    Ending::from(climb_from_each_start(registry, monitor, &mut closest))
        .or_closest(|| Some(closest).filter(|path| !path.is_empty()))
}

fn climb_from_each_start(
    registry: &dyn StateRegistry,
    monitor: &mut Monitor<'_, Id>,
    closest: &mut Vec<Id>,
) -> Result<Vec<Id>, Cause> {
    let mut expanded = Vec::new();
    for start in 0..registry.count_starts(usize::MAX, monitor.budget())? {
        let mut path = vec![start];
        let climbed = climb(registry, monitor, &mut path, &mut expanded);
        if climbed == Ok(true) {
            return Ok(path);
        }
        let estimate = |path: &[Id]| path.last().map(|&id| registry.estimate(id));
        if closest.is_empty() || estimate(&path) < estimate(closest) {
            *closest = path;
        }
        climbed?;
    }
    expanded.sort_unstable();
    expanded.dedup();
    Err(if expanded.len() == registry.len() { Cause::Exhausted } else { Cause::GaveUp })
}

/// Extends `path` to a goal or a local minimum, and tells whether it is a goal.
fn climb(
    registry: &dyn StateRegistry,
    monitor: &mut Monitor<'_, Id>,
    path: &mut Vec<Id>,
    expanded: &mut Vec<Id>,
) -> Result<bool, Cause> {
    let (mut current, mut links) = (path[0], Vec::new());
    while !registry.is_goal(current) {
        monitor.expand(&current, ExpansionKind::Frontier)?;
        registry.successors(current, &mut links, monitor.budget())?;
        monitor.meter.generated += links.len() as u64;
        expanded.push(current);
        // A goal is better than any other state, even where the heuristic cannot tell.
        let height = |id: Id| (!registry.is_goal(id)).then(|| registry.estimate(id));
        let best = links.iter().map(|&(to, _)| to).min_by_key(|&to| height(to));
        let next = best.filter(|&best| height(best) < height(current));
        for &(to, _) in links.iter().filter(|&&(to, _)| Some(to) != next) {
            monitor.drop_from_frontier(&to)?;
        }
        let Some(next) = next else { return Ok(false) };
        path.push(next);
        current = next;
    }
    Ok(true)
}
