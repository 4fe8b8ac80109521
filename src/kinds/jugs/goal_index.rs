//! A hash index on a long `OneOf`, so that the goal test need not try every alternative.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::target::Target;

/// Fewer alternatives than this are quicker to try one by one.
const MIN_ALTERNATIVES: usize = 32;

/// Something that is true of a state, and that an alternative may require.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Key {
    Any(u64),
    In(u8, u64),
    Total(u128),
    /// The hash of all the amounts.
    Exact(u64),
}

/// Files each alternative, by its position, under one key that it requires.
#[derive(Clone, Debug, Default)]
pub(super) struct GoalIndex {
    by_key: HashMap<Key, Vec<usize>>,
    /// The alternatives that require no single key, and so are always tried.
    unindexed: Vec<usize>,
}

impl GoalIndex {
    /// The index, if there are enough alternatives to be worth one.
    pub fn new(alternatives: &[Target]) -> Option<Box<Self>> {
        if alternatives.len() < MIN_ALTERNATIVES {
            return None;
        }
        let mut frequencies = HashMap::<Key, usize>::default();
        for key in alternatives.iter().flat_map(required_keys) {
            *frequencies.entry(key).or_default() += 1;
        }
        let mut index = Box::<Self>::default();
        for (position, alternative) in alternatives.iter().enumerate() {
            // Choosing the rarest key keeps the buckets short.
            match required_keys(alternative).into_iter().min_by_key(|key| frequencies[key]) {
                Some(key) => index.by_key.entry(key).or_default().push(position),
                None => index.unindexed.push(position),
            }
        }
        Some(index)
    }

    /// The positions of all the alternatives that a state with these amounts may satisfy.
    pub fn candidates(&self, amounts: &[u64]) -> impl Iterator<Item = usize> {
        let of_jugs = (0..).zip(amounts).flat_map(|(jug, &n)| [Key::Any(n), Key::In(jug, n)]);
        let total = Key::Total(amounts.iter().copied().map(u128::from).sum());
        let keys = of_jugs.chain([total, exact_key(amounts)]);
        keys.filter_map(|key| self.by_key.get(&key)).flatten().chain(&self.unindexed).copied()
    }
}

/// Keys that are true of every state that satisfies `target`.
fn required_keys(target: &Target) -> Vec<Key> {
    match target {
        Target::Any(amount) => vec![Key::Any(*amount)],
        Target::In(jug, amount) => vec![Key::In(jug.index, *amount)],
        Target::Total(amount) => vec![Key::Total(u128::from(*amount))],
        Target::Exact(amounts) => vec![exact_key(amounts)],
        Target::All(parts) => parts.iter().flat_map(required_keys).collect(),
        Target::OneOf(..) => Vec::new(),
    }
}

fn exact_key(amounts: &[u64]) -> Key {
    Key::Exact(FixedState::default().hash_one(amounts))
}
