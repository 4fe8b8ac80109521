//! Jugs of one size, which neither the goal nor the forbidden states tell apart.

use super::Jugs;
use super::levels::{Jug, Levels};
use super::target::Target;

/// The sets of two or more jugs that are interchangeable.
pub(super) fn interchangeable(
    jugs: &[Jug],
    target: &Target,
    forbidden: &[Vec<u64>],
) -> Vec<Vec<Jug>> {
    let mut sets: Vec<Vec<Jug>> = Vec::new();
    for jug in jugs {
        let is_like = |set: &&mut Vec<Jug>| {
            let pair = [set[0].index, jug.index].map(usize::from);
            let has_equal_amounts =
                |amounts: &Vec<u64>| amounts.get(pair[0]) == amounts.get(pair[1]);
            set[0].capacity == jug.capacity
                && target.treats_alike(pair)
                && forbidden.iter().all(has_equal_amounts)
        };
        match sets.iter_mut().find(is_like) {
            Some(set) => set.push(*jug),
            None => sets.push(vec![*jug]),
        }
    }
    sets.retain(|set| set.len() > 1);
    sets
}

impl Target {
    /// Whether every part of the goal stays the same when these two jugs are exchanged.
    fn treats_alike(&self, pair: [usize; 2]) -> bool {
        match self {
            Self::Any(_) | Self::Total(_) => true,
            Self::In(jug, _) => !pair.contains(&jug.index.into()),
            Self::Exact(amounts) => amounts[pair[0]] == amounts[pair[1]],
            Self::All(parts) | Self::OneOf(parts, _) => {
                parts.iter().all(|it| it.treats_alike(pair))
            }
        }
    }
}

impl<S: Levels> Jugs<S> {
    /// The state with the amounts in each set of interchangeable jugs in falling order.
    #[inline(never)]
    pub(super) fn sorted(&self, state: &S) -> S {
        let mut state = state.clone();
        for set in &self.interchangeable {
            // An insertion sort, since a move puts two amounts out of order at most.
            for end in 1..set.len() {
                for pair in set[..=end].windows(2).rev() {
                    let excess = state.level(&pair[1]).saturating_sub(state.level(&pair[0]));
                    if excess == 0 {
                        break;
                    }
                    state = state.take_from(&pair[1], excess).add_to(&pair[0], excess);
                }
            }
        }
        state
    }
}
