//! Lists the paths of least cost, on ids.
//!
//! They lie among the states whose cost so far plus estimate is within the least cost, and use
//! only links that reach each state at its own least cost.

use super::Unfinished;
use super::shortest::{UNREACHED, least_costs, table_bytes};
use super::simple_paths::SimplePaths;
use crate::limits::{Budget, Limits};
use crate::puzzle::Cost;
use crate::run::Meter;
use crate::space::{Id, Link, StateRegistry, check_unit_costs, keep_cheapest};

const EXPANSIONS_BETWEEN_FAULT_CHECKS: u64 = 256;

pub(super) struct Lister {
    budget: Budget,
    /// The expansions so far, those of the first search included.
    pub expanded: u64,
    pub uses_heuristic: bool,
    /// The least cost from a start of each state within the bound. Where all solutions cost the same, every
    /// path is as good as another, and this is not needed.
    costs: Option<Vec<u128>>,
    paths: Option<SimplePaths>,
}

impl Lister {
    pub fn new(limits: &Limits) -> Self {
        Self {
            budget: Budget::new(limits),
            expanded: 0,
            uses_heuristic: false,
            costs: None,
            paths: None,
        }
    }

    pub fn has_met_cycle(&self) -> bool {
        self.paths.as_ref().is_some_and(|paths| paths.has_met_cycle)
    }

    /// The next path that costs `least`. The registry must be empty at the first call.
    pub fn next(
        &mut self,
        registry: &dyn StateRegistry,
        least: Cost,
    ) -> Result<Option<Vec<Id>>, Unfinished> {
        self.budget.check()?;
        let mut meter = Meter::new(&self.budget, "listing solutions");
        meter.expanded = self.expanded;
        let paths = match &mut self.paths {
            Some(paths) => paths,
            unstarted => {
                // A stronger copy may need its tables even to list its starts.
                if self.uses_heuristic {
                    registry.puzzle().prepare(&self.budget)?;
                }
                let starts = registry.count_starts(usize::MAX, &self.budget)?;
                if !registry.puzzle().facts().solutions_cost_the_same {
                    self.costs = Some(costs_within_bound(
                        registry,
                        starts,
                        least,
                        self.uses_heuristic,
                        &mut meter,
                    )?);
                }
                unstarted.insert(SimplePaths::new(starts))
            }
        };
        let keeps_least_cost = |from: Id, &(to, cost): &Link| {
            let Some(costs) = &self.costs else { return true };
            costs.get(to as usize) == Some(&(costs[from as usize] + u128::from(cost)))
        };
        let mut links = Vec::new();
        let path = paths.next(&self.budget, |id, successors| {
            if registry.is_goal(id) {
                return Ok(true);
            }
            expand(registry, id, &mut links, &mut meter)?;
            successors.extend(links.iter().filter(|link| keeps_least_cost(id, link)).map(|l| l.0));
            Ok(false)
        });
        self.expanded = meter.expanded;
        path
    }
}

/// The least costs from a start of the states that may lie on a solution that costs `least`.
fn costs_within_bound(
    registry: &dyn StateRegistry,
    starts: Id,
    least: Cost,
    uses_heuristic: bool,
    meter: &mut Meter<'_>,
) -> Result<Vec<u128>, Unfinished> {
    let unit_costs = registry.puzzle().facts().unit_costs;
    // Pruning needs each cost while the search runs, and petgraph tells them only at its end.
    let mut costs = vec![0; starts as usize];
    let links_within_bound = |id| {
        let mut links = Vec::new();
        if !registry.is_goal(id) {
            expand(registry, id, &mut links, meter)?;
        }
        if !unit_costs && table_bytes(registry.len()) > table_bytes(costs.len()) {
            meter.budget.reserve(table_bytes(registry.len()))?;
        }
        costs.resize(registry.len(), UNREACHED);
        links.retain(|&(to, cost)| {
            let so_far = costs[id as usize] + u128::from(cost);
            let estimate = if uses_heuristic { registry.estimate(to) } else { 0 };
            let rest = estimate.max((unit_costs && !registry.is_goal(to)).into());
            let is_within_bound = so_far + u128::from(rest) <= least.into();
            if is_within_bound {
                costs[to as usize] = so_far.min(costs[to as usize]);
            }
            is_within_bound
        });
        Ok::<_, Unfinished>(links)
    };
    least_costs(0..starts, unit_costs, links_within_bound, |_, _| ())?;
    Ok(costs)
}

/// Replaces `links` with the cheapest link to each successor of `id`.
fn expand(
    registry: &dyn StateRegistry,
    id: Id,
    links: &mut Vec<Link>,
    meter: &mut Meter<'_>,
) -> Result<(), Unfinished> {
    meter.expand()?;
    if meter.expanded.is_multiple_of(EXPANSIONS_BETWEEN_FAULT_CHECKS) {
        registry.puzzle().check_fault()?;
    }
    registry.successors(id, links, meter.budget)?;
    meter.generated += links.len() as u64;
    check_unit_costs(registry, links)?;
    keep_cheapest(links);
    Ok(())
}
