//! A goal with its jugs' names resolved.

use super::config::{Goal, check_one_per_jug};
use super::levels::{Jug, Levels};
use super::{Jugs, name, tuple};
use crate::Invalid;

#[derive(Clone, Debug)]
pub(super) enum Target {
    Any(u64),
    In(Jug, u64),
    Exact(Vec<u64>),
    Total(u64),
    All(Vec<Target>),
    OneOf(Vec<Target>),
}

impl Target {
    /// `locate` points an error at `goal` in the file, where it may be inside other goals.
    pub fn resolve(
        goal: &Goal,
        jugs: &[Jug],
        locate: &dyn Fn(Invalid) -> Invalid,
    ) -> Result<Self, Invalid> {
        let parts = |goals: &[Goal]| -> Result<Vec<Self>, Invalid> {
            let resolve = |(index, goal)| {
                Self::resolve(goal, jugs, &|error| locate(error).item(0).item(index))
            };
            goals.iter().enumerate().map(resolve).collect()
        };
        Ok(match goal {
            Goal::Any(amount) => Self::Any(*amount),
            Goal::Total(amount) => Self::Total(*amount),
            Goal::In(typed, amount) => {
                let is_named =
                    |jug: &&Jug| typed.eq_ignore_ascii_case(&name(jug.index).to_string());
                let jug = jugs.iter().find(is_named).ok_or_else(|| {
                    let names: Vec<_> =
                        jugs.iter().map(|jug| name(jug.index).to_string()).collect();
                    let error = locate(Invalid::new(format!("there is no jug {typed:?}"))).item(0);
                    error.hint(format!("the jugs are named {}", names.join(", ")))
                })?;
                Self::In(*jug, *amount)
            }
            Goal::Exact(amounts) => {
                check_one_per_jug(amounts, "amount", jugs.len()).map_err(|e| locate(e).item(0))?;
                Self::Exact(amounts.clone())
            }
            Goal::All(goals) => Self::All(parts(goals)?),
            Goal::OneOf(goals) => Self::OneOf(parts(goals)?),
        })
    }

    pub fn describe(&self) -> String {
        let joined = |parts: &[Self], word: &str| {
            let words = parts.iter().map(|part| match part {
                Self::All(_) | Self::OneOf(_) => format!("({})", part.describe()),
                _ => part.describe(),
            });
            words.collect::<Vec<_>>().join(word)
        };
        match self {
            Self::Any(amount) => format!("measure {amount}"),
            Self::In(jug, amount) => format!("measure {amount} in {}", name(jug.index)),
            Self::Exact(amounts) => format!("reach {}", tuple(amounts.iter().copied())),
            Self::Total(amount) => format!("hold {amount} in all"),
            Self::All(parts) => joined(parts, " and "),
            Self::OneOf(parts) => joined(parts, " or "),
        }
    }
}

impl<S: Levels> Jugs<S> {
    pub(super) fn satisfies(&self, target: &Target, state: &S) -> bool {
        match target {
            Target::Any(amount) => self.amounts(state).any(|level| level == *amount),
            Target::In(jug, amount) => state.level(jug) == *amount,
            Target::Exact(amounts) => self.amounts(state).eq(amounts.iter().copied()),
            Target::Total(amount) => self.total(state) == u128::from(*amount),
            Target::All(parts) => parts.iter().all(|part| self.satisfies(part, state)),
            Target::OneOf(parts) => parts.iter().any(|part| self.satisfies(part, state)),
        }
    }
}
