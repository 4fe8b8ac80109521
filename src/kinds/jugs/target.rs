//! A goal with its jugs' names resolved.

use super::config::{Goal, check_one_per_jug};
use super::goal_index::GoalIndex;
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
    /// A long list has an index.
    OneOf(Vec<Target>, Option<Box<GoalIndex>>),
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
            Goal::OneOf(goals) => {
                let parts = parts(goals)?;
                let index = GoalIndex::new(&parts);
                Self::OneOf(parts, index)
            }
        })
    }

    /// The number of goals in this one, itself included. Evaluating it takes time in proportion.
    pub fn size(&self) -> usize {
        match self {
            Self::All(parts) | Self::OneOf(parts, _) => {
                1 + parts.iter().map(Self::size).sum::<usize>()
            }
            _ => 1,
        }
    }

    pub fn describe(&self) -> String {
        let joined = |parts: &[Self], word: &str| {
            let words = parts.iter().map(|part| match part {
                Self::All(_) | Self::OneOf(..) => format!("({})", part.describe()),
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
            Self::OneOf(parts, _) => joined(parts, " or "),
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
            Target::OneOf(parts, None) => parts.iter().any(|part| self.satisfies(part, state)),
            Target::OneOf(parts, Some(index)) => self.satisfies_indexed(parts, index, state),
        }
    }

    /// Not inlined, so that the other goals do not pay for its stack frame.
    #[inline(never)]
    fn satisfies_indexed(&self, parts: &[Target], index: &GoalIndex, state: &S) -> bool {
        let amounts: Vec<u64> = self.amounts(state).collect();
        index.candidates(&amounts).any(|position| self.satisfies(&parts[position], state))
    }
}
