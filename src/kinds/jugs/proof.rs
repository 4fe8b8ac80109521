//! Proofs that a jug puzzle has no solution.
//!
//! Each rests on an invariant of the moves, so it stays sound when some moves are forbidden.

use std::collections::BTreeMap;

use foldhash::HashSet;
use num_integer::Integer;

use super::config::MAX_JUGS;
use super::heuristic::min_total;
use super::levels::{Jug, Levels};
use super::target::Target;
use super::{Jugs, max_unbudgeted_starts, name, pack, tuple};

/// The reasons that are spelt out when there are several.
const MAX_REASONS: usize = 4;

/// What is true of every state that can be reached from a group of starts.
struct Invariants<'a, S> {
    starts: HashSet<&'a S>,
    /// Divides every amount.
    gcd: u64,
    /// The capacities, and the starting amounts that lower `gcd`; a proof lists them.
    gcd_arguments: Vec<u64>,
    /// With no drain, the total never falls below this.
    min_total: u128,
    /// With no tap, the total never rises above this.
    max_total: u128,
}

impl<S: Levels> Jugs<S> {
    pub(super) fn proof(&self) -> Option<String> {
        let groups = self.group_starts().into_iter();
        combine_reasons(groups.map(|starts| self.refute(&self.target, &self.invariants(&starts))))
    }

    /// The goal is refuted once for each group, and a proof has no budget, so there must be few.
    ///
    /// Each start is its own group if that is quick enough. Failing that, starts with the same
    /// invariants share a group. The last resort is one group, whose invariants are weaker.
    fn group_starts(&self) -> Vec<Vec<&S>> {
        let max_groups = max_unbudgeted_starts(&self.target);
        if self.starts.len() <= max_groups {
            return self.starts.iter().map(|start| vec![start]).collect();
        }
        let of_capacities = gcd(self.jugs.iter().map(|jug| jug.capacity));
        let mut groups = BTreeMap::<_, Vec<&S>>::new();
        for start in &self.starts {
            let divisor = gcd(self.amounts(start).chain([of_capacities]));
            let fixed_total = (!self.tap && !self.drain).then(|| self.total(start));
            groups.entry((divisor, fixed_total)).or_default().push(start);
        }
        if groups.len() <= max_groups {
            groups.into_values().collect()
        } else {
            vec![self.starts.iter().collect()]
        }
    }

    fn invariants<'a>(&self, starts: &[&'a S]) -> Invariants<'a, S> {
        let mut gcd_arguments: Vec<u64> = self.jugs.iter().map(|jug| jug.capacity).collect();
        let mut divisor = gcd(gcd_arguments.iter().copied());
        for start in starts {
            gcd_arguments.extend(self.amounts(start).filter(|amount| amount % divisor != 0));
            divisor = gcd(self.amounts(start).chain([divisor]));
        }
        let totals = || starts.iter().map(|start| self.total(start));
        Invariants {
            starts: starts.iter().copied().collect(),
            gcd: divisor,
            gcd_arguments,
            min_total: totals().min().unwrap_or(0),
            max_total: totals().max().unwrap_or(0),
        }
    }

    /// Why no state with these invariants satisfies `target`.
    fn refute(&self, target: &Target, invariants: &Invariants<S>) -> Option<String> {
        match target {
            Target::All(parts) => parts
                .iter()
                .find_map(|part| self.refute(part, invariants))
                .or_else(|| contradiction(parts)),
            Target::OneOf(parts, _) if parts.is_empty() => Some("`OneOf` lists no goal".to_owned()),
            Target::OneOf(parts, _) => {
                combine_reasons(parts.iter().map(|part| self.refute(part, invariants)))
            }
            _ => self
                .too_large(target)
                .or_else(|| self.not_a_multiple(target, invariants))
                .or_else(|| self.wrong_total(target, invariants))
                .or_else(|| self.never_entered(target, invariants)),
        }
    }

    fn too_large(&self, target: &Target) -> Option<String> {
        let capacities = || self.jugs.iter().map(|jug| jug.capacity);
        let in_jug = |jug: &Jug, amount: u64| {
            let (name, capacity) = (name(jug.index), jug.capacity);
            (amount > capacity)
                .then(|| format!("{amount} does not fit jug {name}, which holds {capacity}"))
        };
        match *target {
            Target::Any(amount) => capacities()
                .max()
                .filter(|&largest| amount > largest)
                .map(|largest| format!("{amount} fits no jug: the largest holds {largest}")),
            Target::In(ref jug, amount) => in_jug(jug, amount),
            Target::Exact(ref amounts) => {
                self.jugs.iter().zip(amounts).find_map(|(jug, &amount)| in_jug(jug, amount))
            }
            Target::Total(amount) => {
                let room: u128 = capacities().map(u128::from).sum();
                (u128::from(amount) > room)
                    .then(|| format!("{amount} does not fit the jugs, which hold {room} in all"))
            }
            Target::All(_) | Target::OneOf(..) => None,
        }
    }

    fn not_a_multiple(&self, target: &Target, invariants: &Invariants<S>) -> Option<String> {
        let gcd = invariants.gcd;
        let wanted = match target {
            Target::Any(amount) | Target::In(_, amount) | Target::Total(amount) => {
                std::slice::from_ref(amount)
            }
            Target::Exact(amounts) => amounts,
            Target::All(_) | Target::OneOf(..) => &[],
        };
        let amount = wanted.iter().find(|&amount| amount % gcd != 0)?;
        let numbers = tuple(invariants.gcd_arguments.iter().copied());
        Some(format!("every amount is a multiple of gcd{numbers} = {gcd}, and {amount} is not"))
    }

    fn wrong_total(&self, target: &Target, invariants: &Invariants<S>) -> Option<String> {
        let (most, least, needed) = (invariants.max_total, invariants.min_total, min_total(target));
        let fixes_the_total = matches!(target, Target::Exact(_) | Target::Total(_));
        if !self.tap && needed > most {
            Some(format!(
                "with no tap the jugs never hold more than {most}, and the goal needs {needed}"
            ))
        } else if !self.drain && fixes_the_total && needed < least {
            Some(format!(
                "with no drain the jugs never hold less than {least}, and the goal has {needed}"
            ))
        } else {
            None
        }
    }

    /// Why no move leads to an `Exact` target that is not a start. The target must fit the jugs.
    fn never_entered(&self, target: &Target, invariants: &Invariants<S>) -> Option<String> {
        let Target::Exact(amounts) = target else { return None };
        let (packed, state) = (pack(&self.jugs, amounts), tuple(amounts.iter().copied()));
        if invariants.starts.contains(&packed) {
            None
        } else if self.forbidden.contains(&packed) {
            Some(format!("the goal {state} is forbidden"))
        } else if self.jugs.iter().zip(amounts).all(|(jug, &n)| 0 < n && n < jug.capacity) {
            Some(format!("every move leaves some jug empty or full, and in {state} none is"))
        } else {
            None
        }
    }
}

fn gcd(numbers: impl Iterator<Item = u64>) -> u64 {
    numbers.fold(0, |gcd, number| number.gcd(&gcd))
}

/// Two parts of a goal that want different amounts in one jug.
fn contradiction(parts: &[Target]) -> Option<String> {
    let mut wanted = [None; MAX_JUGS];
    parts.iter().find_map(|part| {
        let Target::In(jug, amount) = part else { return None };
        let first = *wanted[usize::from(jug.index)].get_or_insert(amount);
        let name = name(jug.index);
        (first != amount).then(|| format!("jug {name} cannot hold both {first} and {amount}"))
    })
}

/// Joins the distinct `reasons`. If any is `None`, that case is not refuted, and there is no proof.
fn combine_reasons(reasons: impl Iterator<Item = Option<String>>) -> Option<String> {
    let mut distinct: Vec<String> = Vec::new();
    for reason in reasons {
        let reason = reason?;
        if distinct.len() <= MAX_REASONS && !distinct.contains(&reason) {
            distinct.push(reason);
        }
    }
    if let Some(extra) = distinct.get_mut(MAX_REASONS) {
        "and so on".clone_into(extra);
    }
    Some(distinct.join("; "))
}
