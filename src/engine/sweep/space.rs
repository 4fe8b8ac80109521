//! What a sweep asks of a puzzle. Only the implementations of this trait are generic.

use super::Bits;
use crate::limits::Stop;

/// The ranks that are gathered before they are inserted, so that their words can be prefetched.
const BUFFER_RANKS: usize = 2048;

/// A puzzle whose states are given by their ranks.
pub(in crate::engine) trait RankedSpace: Sync {
    /// Pushes the ranks of the successors of `ranks`.
    fn successors(&self, ranks: &[u64], found: &mut RankSink<'_>);

    /// Whether [`with_seen_predecessor`](Self::with_seen_predecessor) is available.
    fn has_predecessors(&self) -> bool {
        false
    }

    /// Pushes those of `ranks` that have a predecessor in `seen`.
    fn with_seen_predecessor(&self, _ranks: &[u64], _seen: &Bits, _found: &mut RankSink<'_>) {}

    /// Whether these ranks, which were pushed, may be inserted. If not, they are dropped.
    fn accepts(&self, _ranks: &[u64]) -> bool {
        true
    }
}

pub(super) type RankBuffer = [u64; BUFFER_RANKS];
type Consumer<'a> = &'a mut dyn FnMut(&mut [u64]) -> Result<(), Stop>;

/// Takes ranks, and hands them on whenever its buffer is full. The memory that a batch needs is
/// thus fixed, however many moves its states have.
pub(in crate::engine) struct RankSink<'a> {
    buffer: &'a mut RankBuffer,
    length: usize,
    consume: Consumer<'a>,
    status: Result<(), Stop>,
}

impl<'a> RankSink<'a> {
    pub(super) const EMPTY_BUFFER: RankBuffer = [0; BUFFER_RANKS];

    pub(super) fn new(buffer: &'a mut RankBuffer, consume: Consumer<'a>) -> Self {
        Self { buffer, length: 0, consume, status: Ok(()) }
    }

    #[inline(always)]
    pub fn push(&mut self, rank: u64) {
        if self.length >= BUFFER_RANKS {
            self.consume_full_buffer();
            self.length = 0;
        }
        let length = self.length;
        self.buffer[length] = rank;
        self.length = length + 1;
    }

    /// Whether a limit has been reached, so that no more states need be expanded.
    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.status.is_err()
    }

    #[cold]
    #[inline(never)]
    fn consume_full_buffer(&mut self) {
        self.status = self.status.and_then(|()| (self.consume)(self.buffer));
    }

    /// Hands on what is left in the buffer.
    pub(super) fn finish(self) -> Result<(), Stop> {
        self.status?;
        (self.consume)(&mut self.buffer[..self.length])
    }
}
