//! Proofs that a jug puzzle has no solution.
//!
//! Each rests on something that no move changes, so taking moves away keeps it sound.

use num_integer::Integer;

use super::heuristic::min_total;
use super::levels::{Jug, Levels};
use super::target::Target;
use super::{Jugs, name, pack, tuple};

/// The reasons that are spelt out when there are several.
const MAX_REASONS: usize = 4;

impl<S: Levels> Jugs<S> {
    pub(super) fn proof(&self) -> Option<String> {
        all_of(self.starts.iter().map(|start| self.refute(&self.target, start)))
    }

    fn refute(&self, target: &Target, start: &S) -> Option<String> {
        match target {
            Target::All(parts) => {
                parts.iter().find_map(|part| self.refute(part, start)).or_else(|| clash(parts))
            }
            Target::OneOf(parts) if parts.is_empty() => Some("`OneOf` lists no goal".to_owned()),
            Target::OneOf(parts) => all_of(parts.iter().map(|part| self.refute(part, start))),
            _ if self.satisfies(target, start) => None,
            _ => self
                .too_large(target)
                .or_else(|| self.not_a_multiple(target, start))
                .or_else(|| self.wrong_total(target, start))
                .or_else(|| self.never_entered(target)),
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
            Target::All(_) | Target::OneOf(_) => None,
        }
    }

    fn not_a_multiple(&self, target: &Target, start: &S) -> Option<String> {
        let mut numbers: Vec<u64> = self.jugs.iter().map(|jug| jug.capacity).collect();
        let of_capacities = numbers.iter().fold(0, |gcd, number| number.gcd(&gcd));
        numbers.extend(self.amounts(start).filter(|amount| amount % of_capacities != 0));
        let gcd = numbers.iter().fold(0, |gcd, number| number.gcd(&gcd));
        let wanted = match target {
            Target::Any(amount) | Target::In(_, amount) | Target::Total(amount) => {
                std::slice::from_ref(amount)
            }
            Target::Exact(amounts) => amounts,
            Target::All(_) | Target::OneOf(_) => &[],
        };
        let amount = wanted.iter().find(|&amount| amount % gcd != 0)?;
        let numbers = tuple(numbers.into_iter());
        Some(format!("every amount is a multiple of gcd{numbers} = {gcd}, and {amount} is not"))
    }

    fn wrong_total(&self, target: &Target, start: &S) -> Option<String> {
        let (held, needed) = (self.total(start), min_total(target));
        let fixes_the_total = matches!(target, Target::Exact(_) | Target::Total(_));
        if !self.tap && needed > held {
            Some(format!(
                "with no tap the jugs never hold more than {held}, and the goal needs {needed}"
            ))
        } else if !self.drain && fixes_the_total && needed < held {
            Some(format!(
                "with no drain the jugs never hold less than {held}, and the goal has {needed}"
            ))
        } else {
            None
        }
    }

    /// The target must fit the jugs, and must not be the start.
    fn never_entered(&self, target: &Target) -> Option<String> {
        let Target::Exact(amounts) = target else { return None };
        let state = tuple(amounts.iter().copied());
        if self.forbidden.contains(&pack(&self.jugs, amounts)) {
            Some(format!("the goal {state} is forbidden"))
        } else if self.jugs.iter().zip(amounts).all(|(jug, &n)| 0 < n && n < jug.capacity) {
            Some(format!("every move leaves some jug empty or full, and in {state} none is"))
        } else {
            None
        }
    }
}

/// Two parts of a goal that want different amounts in one jug.
fn clash(parts: &[Target]) -> Option<String> {
    let mut wanted = [None; 26];
    parts.iter().find_map(|part| {
        let Target::In(jug, amount) = part else { return None };
        let first = *wanted[usize::from(jug.index)].get_or_insert(amount);
        let name = name(jug.index);
        (first != amount).then(|| format!("jug {name} cannot hold both {first} and {amount}"))
    })
}

/// One reason made of the distinct `reasons`, if none is missing.
fn all_of(reasons: impl Iterator<Item = Option<String>>) -> Option<String> {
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
