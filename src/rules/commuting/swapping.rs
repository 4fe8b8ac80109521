//! Proves that two moves may be swapped, by going through the values of the cells that they share.

use foldhash::HashMap;

use super::profile::{CellSet, Profile, Profiler, ValueSet};
use crate::rules::symbolic::{Effort, Halt, Node, Term};

/// A part of `always` is checked for this many combinations of values at most.
const MAX_COMBINATIONS: usize = 512;
/// A term is evaluated only if it has this many subterms at most.
const MAX_TERM_SIZE: usize = 12;

/// A conjunct of `always`, as a table over a sum, which may have a single part.
struct Constraint {
    cells: CellSet,
    parts: Vec<Part>,
    /// Whether it holds, by the sum of the parts.
    holds: Vec<bool>,
}

struct Part {
    term: Term,
    cells: Vec<usize>,
    size: usize,
    greatest: usize,
}

/// What one cell says about making one move and then another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    /// The second can never follow the first, as with one digit in two cells of a row.
    Impossible,
    /// Wherever it can, the other order gives the same value.
    Free,
    Fixed,
}

pub struct Swapper<'a> {
    profiler: Profiler<'a>,
    constraints: Vec<Constraint>,
    /// For each cell, the indices of the constraints that read it.
    readers: Vec<Vec<usize>>,
    /// By the later transition and the earlier.
    known: HashMap<(usize, usize), Order>,
}

impl<'a> Swapper<'a> {
    pub fn new(profiler: Profiler<'a>, effort: &mut Effort<'_>) -> Result<Self, Halt> {
        let terms = &profiler.meaning.terms;
        let (mut constraints, mut readers) = (Vec::new(), vec![Vec::new(); profiler.fields.len()]);
        for conjunct in terms.conjuncts(profiler.meaning.always) {
            let (summands, holds) = match terms.node(conjunct) {
                Node::Map(base, table) if matches!(terms.node(*base), Node::Sum(..)) => {
                    (terms.node(*base).operands(), table.iter().map(|&it| it == Some(1)).collect())
                }
                _ => (vec![conjunct], vec![false, true]),
            };
            let mut constraint = Constraint { cells: CellSet::default(), parts: Vec::new(), holds };
            for term in summands {
                let (cells, size) = profiler.support(term);
                effort.spend(2 * size)?;
                for &cell in &cells {
                    if !constraint.cells.contains(cell) {
                        readers[cell].push(constraints.len());
                    }
                    constraint.cells.insert(cell);
                }
                let greatest =
                    terms.values(term).and_then(<[_]>::last).map_or(0, |&it| it as usize);
                constraint.parts.push(Part { term, cells, size, greatest });
            }
            constraints.push(constraint);
        }
        Ok(Self { profiler, constraints, readers, known: HashMap::default() })
    }

    /// Whether a move may take `cell` from one of `values` to another value.
    pub fn may_leave(&self, profile: &Profile, cell: usize, values: ValueSet) -> bool {
        let leaves = |index: usize| {
            (0..).zip(&self.profiler.transitions[index]).any(|(before, after)| {
                values.contains(before) && after.is_some_and(|it| !values.contains(it.into()))
            })
        };
        profile.writes.contains(cell)
            && (profile.entangled.contains(cell) || profile.transition(cell).is_none_or(leaves))
    }

    /// Whether, wherever `earlier` and then `later` can be made, so can `later` and then `earlier`,
    /// with the same costs and the same result.
    pub fn can_overtake(
        &mut self,
        later: &Profile,
        earlier: &Profile,
        effort: &mut Effort<'_>,
    ) -> Result<bool, Halt> {
        let contested = (later.writes | earlier.writes) & later.involved & earlier.involved;
        if !contested.is_empty() {
            effort.spend(1 + later.simple.len() / 8)?;
            let entangled = contested & (later.entangled | earlier.entangled);
            let mut swaps = entangled.is_empty();
            for &(cell, own) in &later.simple {
                if contested.contains(cell)
                    && !entangled.contains(cell)
                    && let Some(other) = earlier.transition(cell)
                {
                    match self.order(own, other) {
                        Order::Impossible => return Ok(true),
                        Order::Free => {}
                        Order::Fixed => swaps = false,
                    }
                }
            }
            if !swaps {
                return Ok(false);
            }
        }
        // A constraint that only one of the moves affects sees the same states in either order.
        for &cell in &later.written {
            effort.spend(self.readers[cell].len() / 8)?;
            for constraint in self.readers[cell].iter().map(|&it| &self.constraints[it]) {
                if earlier.written.iter().any(|&it| constraint.cells.contains(it))
                    && !self.keeps(constraint, [later, earlier], effort)?
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn order(&mut self, later: usize, earlier: usize) -> Order {
        let transitions = &self.profiler.transitions;
        *self.known.entry((later, earlier)).or_insert_with(|| {
            let both = |first: usize, second: usize, stored: usize| {
                transitions[second][usize::from(transitions[first][stored]?)]
            };
            let orders =
                (0..transitions[later].len()).map(|stored| match both(earlier, later, stored) {
                    None => Order::Impossible,
                    end if end == both(later, earlier, stored) => Order::Free,
                    _ => Order::Fixed,
                });
            orders.max().unwrap_or(Order::Fixed)
        })
    }

    /// Whether a constraint that holds before, between and after `earlier` and `later` also holds
    /// after `later` alone.
    fn keeps(
        &self,
        constraint: &Constraint,
        moves: [&Profile; 2],
        effort: &mut Effort<'_>,
    ) -> Result<bool, Halt> {
        let is_written = |&cell: &usize| moves.iter().any(|it| it.writes.contains(cell));
        let (changing, steady): (Vec<&Part>, Vec<&Part>) =
            constraint.parts.iter().partition(|part| part.cells.iter().any(is_written));
        let mut cells: Vec<usize> = changing.iter().flat_map(|it| &it.cells).copied().collect();
        cells.sort_unstable();
        cells.dedup();
        let histories: Option<Vec<_>> = cells.iter().map(|&it| self.histories(it, moves)).collect();
        let Some(histories) = histories else { return Ok(false) };
        let combinations = histories.iter().fold(1, |all, it| it.len().saturating_mul(all));
        if combinations > MAX_COMBINATIONS || changing.iter().any(|it| it.size > MAX_TERM_SIZE) {
            return Ok(false);
        }
        effort.spend(8 + combinations * changing.iter().map(|it| it.size).sum::<usize>())?;
        let max_rest: usize = steady.iter().map(|part| part.greatest).sum();
        Ok((0..combinations).all(|combination| {
            let totals = [0, 1, 2, 3].map(|moment| {
                let value = |cell| {
                    let at = cells.partition_point(|&it| it < cell);
                    let stride: usize = histories[..at].iter().map(Vec::len).product();
                    histories[at][combination / stride % histories[at].len()][moment]
                };
                let parts =
                    changing.iter().map(|it| self.profiler.meaning.terms.value(it.term, &value));
                parts.sum::<Option<i64>>()
            });
            (0..=max_rest).all(|rest| {
                let [before, between, after, swapped] = totals
                    .map(|total| total.is_some_and(|it| constraint.holds[it as usize + rest]));
                swapped || !(before && between && after)
            })
        }))
    }

    /// Each course that a cell can take: its value before `earlier`, after it, after both moves,
    /// and after `later` alone.
    fn histories(&self, cell: usize, moves: [&Profile; 2]) -> Option<Vec<[i64; 4]>> {
        let is_opaque = |it: &&Profile| it.writes.contains(cell) && it.entangled.contains(cell);
        if !self.profiler.is_tabulated(cell) || moves.iter().any(is_opaque) {
            return None;
        }
        let [later, earlier] = moves.map(|profile| {
            let transition = profile.transition(cell).map(|it| &self.profiler.transitions[it]);
            move |stored: u8| transition.map_or(Some(stored), |it| it[usize::from(stored)])
        });
        let field = self.profiler.fields[cell];
        let history = |before: u8| {
            let between = earlier(before)?;
            Some(
                [before, between, later(between)?, later(before)?]
                    .map(|it| field.low + i64::from(it)),
            )
        };
        Some((0..=field.span as u8).filter_map(history).collect())
    }
}
