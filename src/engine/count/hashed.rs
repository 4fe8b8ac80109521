//! Counts a space by storing its states, in shards that threads fill side by side.

use rayon::prelude::*;

use super::Layers;
use crate::limits::{Budget, Stop};
use crate::puzzle::Puzzle;
use crate::space::{Id, Store, hash_of};

/// A layer smaller than this is not worth waking other threads for.
const THIN: usize = 512;
/// The successors that a shard lists before they are handed over and inserted.
const ROUND: usize = 1 << 13;
const INSERTION_BATCH: usize = 128;

struct Shard<S> {
    store: Store<S>,
    /// The ids in the current layer that are still to be expanded.
    waiting: std::ops::Range<usize>,
}

/// Successors with their hashes, by the shard that they belong to.
type Outbox<S> = Vec<Vec<(u64, S)>>;

/// Returns whether the space ended before it passed `most` states.
pub(super) fn count<P>(puzzle: &P, layers: &mut Layers<'_>, most: u64) -> Result<bool, Stop>
where
    P: Puzzle + Sync,
    P::State: Send + Sync,
{
    let budget = layers.budget;
    let count = match rayon::current_num_threads() {
        1 => 1,
        threads => (2 * threads).next_power_of_two().min(256),
    };
    let mut shards: Vec<_> =
        (0..count).map(|_| Shard { store: Store::new(), waiting: 0..0 }).collect();
    let mut outboxes: Vec<Outbox<P::State>> = vec![vec![Vec::new(); count]; count];
    for start in puzzle.starts() {
        shards[shard_of(hash_of(&start), count)].store.intern(start, (), budget)?;
    }
    for depth in 0_u64.. {
        shards.iter_mut().for_each(|shard| shard.waiting = shard.waiting.end..shard.store.len());
        let size: usize = shards.iter().map(|shard| shard.waiting.len()).sum();
        if size == 0 {
            break;
        }
        layers.push(size as u64)?;
        if layers.states > most {
            return Ok(false);
        }
        while shards.iter().any(|shard| !shard.waiting.is_empty()) {
            if size >= THIN / 64 || depth % 16 == 0 {
                budget.report("counting", layers.states, None);
                budget.check()?;
                if puzzle.fault().is_some() {
                    return Ok(true);
                }
            }
            round(puzzle, &mut shards, &mut outboxes, size >= THIN, budget)?;
        }
    }
    Ok(true)
}

/// Takes bits that neither choose a slot in any but the largest tables, nor serve as the tag.
fn shard_of(hash: u64, shards: usize) -> usize {
    (hash >> 32) as usize & (shards - 1)
}

fn round<P>(
    puzzle: &P,
    shards: &mut [Shard<P::State>],
    outboxes: &mut [Outbox<P::State>],
    in_parallel: bool,
    budget: &Budget,
) -> Result<(), Stop>
where
    P: Puzzle + Sync,
    P::State: Send + Sync,
{
    let expand = |(shard, outbox): (&mut Shard<_>, &mut _)| shard.expand(puzzle, outbox, budget);
    let absorb = |(shard, inbox): (&mut Shard<_>, &mut _)| shard.absorb(inbox, budget);
    if in_parallel {
        shards.par_iter_mut().zip(&mut *outboxes).try_for_each(expand)?;
        transpose(outboxes);
        shards.par_iter_mut().zip(outboxes).try_for_each(absorb)
    } else {
        shards.iter_mut().zip(&mut *outboxes).try_for_each(expand)?;
        transpose(outboxes);
        shards.iter_mut().zip(outboxes).try_for_each(absorb)
    }
}

/// Turns the outboxes into inboxes.
fn transpose<T>(boxes: &mut [Vec<T>]) {
    for row in 1..boxes.len() {
        let (above, rest) = boxes.split_at_mut(row);
        for (column, other) in above.iter_mut().enumerate() {
            std::mem::swap(&mut rest[0][column], &mut other[row]);
        }
    }
}

impl<S: Eq + std::hash::Hash> Shard<S> {
    fn expand<P>(&mut self, puzzle: &P, outbox: &mut Outbox<S>, budget: &Budget) -> Result<(), Stop>
    where
        P: Puzzle<State = S>,
    {
        let (mut listed, shards) = (0, outbox.len());
        while listed < ROUND
            && let Some(id) = self.waiting.next()
        {
            if id % 64 == 63 {
                budget.check()?;
            }
            puzzle.moves(self.store.state(id as Id), |_, next| {
                let hash = hash_of(&next);
                outbox[shard_of(hash, shards)].push((hash, next));
                listed += 1;
            });
        }
        Ok(())
    }

    fn absorb(&mut self, inbox: &mut Outbox<S>, budget: &Budget) -> Result<(), Stop> {
        for found in inbox.iter_mut().filter(|found| !found.is_empty()) {
            self.store.reserve(found.len(), budget)?;
            while !found.is_empty() {
                let batch = found.len().saturating_sub(INSERTION_BATCH)..;
                found[batch.clone()].iter().for_each(|&(hash, _)| self.store.prefetch_slot(hash));
                found[batch.clone()].iter().for_each(|&(hash, _)| self.store.prefetch_match(hash));
                for (hash, state) in found.drain(batch) {
                    self.store.insert(hash, state, ());
                }
            }
        }
        Ok(())
    }
}
