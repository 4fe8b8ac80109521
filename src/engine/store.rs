//! Stores each state once, and names it by a small id.
//!
//! The states lie in an arena, in the order of their insertion, each beside the driver's own data.
//! An open-addressed table of `u32` finds them. In a table of 2^k slots an id needs k bits, and
//! the other bits hold part of the hash, which spares most visits to the arena. Equality is always
//! decided on whole states. The table is rebuilt from the arena, so old and new never coexist.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use crate::hints::prefetch;
use crate::limits::{Budget, Stop};

pub(crate) type Id = u32;

const FIRST_BITS: u32 = 6;
const EMPTY: u32 = 0;
/// How far ahead of its insertion a slot is prefetched while the table is rebuilt.
const LOOKAHEAD: usize = 32;
const STATES_BETWEEN_CHECKS: usize = 1 << 16;

pub(crate) struct Store<S, D = ()> {
    entries: Vec<(S, D)>,
    /// `EMPTY`, or a tag in the high bits and `id + 1` in the low `bits`.
    slots: Vec<u32>,
    bits: u32,
    id_mask: u32,
    most_bits: u32,
}

#[inline(always)]
pub(crate) fn hash_of<S: Hash>(state: &S) -> u64 {
    // The multiplication spreads the hash over the high bits, which choose the slot.
    FixedState::with_seed(0).hash_one(state).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<S: Eq + Hash, D> Store<S, D> {
    pub fn new() -> Self {
        Self {
            entries: Vec::new(),
            slots: vec![EMPTY; 1 << FIRST_BITS],
            bits: FIRST_BITS,
            id_mask: (1 << FIRST_BITS) - 1,
            most_bits: Id::BITS.min(usize::BITS - 3),
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn state(&self, id: Id) -> &S {
        &self.entries[id as usize].0
    }

    #[inline(always)]
    pub fn data(&self, id: Id) -> &D {
        &self.entries[id as usize].1
    }

    #[inline(always)]
    pub fn data_mut(&mut self, id: Id) -> &mut D {
        &mut self.entries[id as usize].1
    }

    /// The id of `state`, and whether it is new. `data` is kept only if it is.
    pub fn intern(&mut self, state: S, data: D, budget: &Budget) -> Result<(Id, bool), Stop> {
        self.reserve(1, budget)?;
        Ok(self.insert(hash_of(&state), state, data))
    }

    pub fn find(&self, state: &S) -> Option<Id> {
        self.probe(hash_of(state), state).ok()
    }

    /// Makes room for `more` insertions. After an error the store can only be read by id.
    #[inline]
    pub fn reserve(&mut self, more: usize, budget: &Budget) -> Result<(), Stop> {
        let needed = self.entries.len() + more;
        if needed > capacity(self.bits) { self.grow(needed, budget) } else { Ok(()) }
    }

    /// Like [`intern`](Self::intern), with the hash known and the room reserved.
    #[inline(always)]
    pub fn insert(&mut self, hash: u64, state: S, data: D) -> (Id, bool) {
        match self.probe(hash, &state) {
            Ok(id) => (id, false),
            Err(free) => {
                let id = self.entries.len() as Id;
                self.slots[free] = self.tag(hash) | (id + 1);
                self.entries.push((state, data));
                (id, true)
            }
        }
    }

    /// The first stage of a batched insertion: starts loading the slot.
    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u64) {
        prefetch(&self.slots, self.home(hash));
    }

    /// The second stage: starts loading the state that the insertion is likely to compare with.
    #[inline(always)]
    pub fn prefetch_match(&self, hash: u64) {
        let (home, tag) = (self.home(hash), self.tag(hash));
        let first = self.slots[home];
        let second = self.slots[(home + 1) & self.id_mask as usize];
        let slot = if first & !self.id_mask == tag { first } else { second };
        let id = if slot & !self.id_mask == tag { slot & self.id_mask } else { 0 };
        prefetch(&self.entries, (id as usize).wrapping_sub(1));
    }

    #[inline(always)]
    pub fn prefetch_entry(&self, id: Id) {
        prefetch(&self.entries, id as usize);
    }

    /// The states from a start to `last`. A start is its own parent.
    pub fn path_to(&self, last: Id, parent: impl Fn(&D) -> Id) -> Vec<S>
    where
        S: Clone,
    {
        let ids = std::iter::successors(Some(last), |&id| {
            Some(parent(self.data(id))).filter(|&parent| parent != id)
        });
        let mut path: Vec<S> = ids.map(|id| self.state(id).clone()).collect();
        path.reverse();
        path
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash >> (64 - self.bits)) as usize
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !self.id_mask
    }

    /// The id of `state`, or else the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, hash: u64, state: &S) -> Result<Id, usize> {
        let tag = self.tag(hash);
        let mut index = self.home(hash);
        loop {
            let slot = self.slots[index];
            if slot == EMPTY {
                return Err(index);
            }
            if slot & !self.id_mask == tag {
                let id = (slot & self.id_mask) - 1;
                if self.state(id) == state {
                    return Ok(id);
                }
            }
            index = (index + 1) & self.id_mask as usize;
        }
    }

    #[cold]
    fn grow(&mut self, needed: usize, budget: &Budget) -> Result<(), Stop> {
        let bits = (self.bits..=self.most_bits).find(|&bits| capacity(bits) >= needed);
        let bits = bits.ok_or_else(|| budget.halt(Stop::States))?;
        self.slots = Vec::new();
        let more = capacity(bits) - self.entries.len();
        self.entries.try_reserve_exact(more).map_err(|_| budget.halt(Stop::Memory))?;
        self.slots = budget.zeroed(1 << bits)?;
        self.bits = bits;
        self.id_mask = u32::MAX >> (32 - bits);
        self.rebuild(budget)
    }

    fn rebuild(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut hashes = [0; LOOKAHEAD];
        for ahead in 0..self.entries.len() + LOOKAHEAD {
            let hash = hashes[ahead % LOOKAHEAD];
            if let Some((state, _)) = self.entries.get(ahead) {
                hashes[ahead % LOOKAHEAD] = hash_of(state);
                self.prefetch_slot(hashes[ahead % LOOKAHEAD]);
            }
            let Some(id) = ahead.checked_sub(LOOKAHEAD) else { continue };
            let mut index = self.home(hash);
            while self.slots[index] != EMPTY {
                index = (index + 1) & self.id_mask as usize;
            }
            self.slots[index] = self.tag(hash) | (id as Id + 1);
            if (id + 1) % STATES_BETWEEN_CHECKS == 0 {
                budget.check()?;
            }
        }
        Ok(())
    }
}

/// The states that a table of 2^`bits` slots takes before probing gets slow.
fn capacity(bits: u32) -> usize {
    (1 << (bits - 3)) * 5
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Limits;

    #[derive(PartialEq, Eq)]
    struct Colliding(u32);

    impl Hash for Colliding {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }

    #[test]
    fn states_with_equal_hashes_stay_distinct() {
        let budget = Budget::new(&Limits::new());
        let mut store = Store::new();
        for is_new in [true, false] {
            for n in 0..500 {
                assert_eq!(store.intern(Colliding(n), (), &budget), Ok((n, is_new)));
            }
        }
    }

    #[test]
    fn running_out_of_ids_is_a_stop() {
        let budget = Budget::new(&Limits::new());
        let mut store = Store { most_bits: 8, ..Store::new() };
        let refusal = (0..1000).find_map(|n| store.intern(n, (), &budget).err());
        assert_eq!((refusal, store.len()), (Some(Stop::States), 160));
    }
}
