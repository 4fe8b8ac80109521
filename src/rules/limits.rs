//! How large a puzzle may be. The manual's reference states each of these.

/// Brackets, blocks, unary operators, `else if` and bound names, inside one another.
pub(super) const MAX_NESTING: usize = 64;
/// Lists inside one another.
pub(super) const MAX_DIMENSIONS: usize = 8;
/// The values in a list, counting each inner list as long as the longest.
pub(super) const MAX_CELLS: usize = 1_000_000;
/// The 64-bit words of a state.
pub(super) const MAX_WORDS: usize = 16;
/// The moves that are left once each `each` is expanded.
pub(super) const MAX_MOVES: usize = 250_000;
/// The names that are bound at one time.
pub(super) const MAX_LOCALS: usize = 1000;
/// The values that running code holds at one time, with the words of the state.
pub(super) const MAX_SLOTS: usize = 2048;
/// The work of unrolling a puzzle: a step for each part of an expression, in each round of a loop.
pub(super) const MAX_STEPS: u64 = 32_000_000;
/// An instruction or a list's item takes memory as well as time, so it counts as several steps.
const STEPS_TO_KEEP: u64 = 8;

/// The steps that are left.
pub(super) struct Fuel(u64);

pub(super) struct OutOfFuel;

impl Fuel {
    pub fn new(steps: u64) -> Self {
        Self(steps)
    }

    pub fn spend(&mut self, steps: u64) -> Result<(), OutOfFuel> {
        self.0 = self.0.checked_sub(steps).ok_or(OutOfFuel)?;
        Ok(())
    }

    /// Pays for storing this many instructions or items.
    pub fn keep(&mut self, count: usize) -> Result<(), OutOfFuel> {
        self.spend((count as u64).saturating_mul(STEPS_TO_KEEP))
    }

    /// The values from `first` to `last`, paid for in advance so that a vast range fails at once.
    pub fn rounds(
        &mut self,
        first: i64,
        last: i64,
        is_inclusive: bool,
    ) -> Result<impl Iterator<Item = i64> + use<>, OutOfFuel> {
        let count = (i128::from(last) - i128::from(first) + i128::from(is_inclusive)).max(0);
        self.spend(count.try_into().map_err(|_| OutOfFuel)?)?;
        Ok((0..count as i64).map(move |offset| first + offset))
    }
}

impl From<OutOfFuel> for String {
    fn from(OutOfFuel: OutOfFuel) -> Self {
        format!("this is too large: a puzzle may unroll to {MAX_STEPS} steps at most")
    }
}
