//! What a driver returns.

use crate::limits::Stop;
use crate::puzzle::Cost;

/// Why a driver returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// It reached a goal.
    Solved,
    /// It searched every reachable state and none is a goal. Only this proves "unsolvable".
    Exhausted,
    /// It left states out, or its caller ended it to try something else. This proves nothing.
    GaveUp,
    /// A limit was reached.
    Stopped(Stop),
}

impl From<Stop> for Cause {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// How one call of a driver ended. `T` is the form of a path, such as a list of states.
pub(crate) struct Ending<T> {
    pub cause: Cause,
    /// The path to a goal if the cause is [`Cause::Solved`]. Otherwise, for an informed driver, the
    /// path to the least estimate that it met.
    pub path: Option<T>,
    /// No solution costs less than this, provided that the heuristic never overestimates.
    pub lower_bound: Cost,
}

impl<T> Ending<T> {
    /// Adds the path to the least estimate, unless a path to a goal or a proof makes it pointless.
    pub fn or_closest(self, closest: impl FnOnce() -> Option<T>) -> Self {
        let is_open = !matches!(self.cause, Cause::Solved | Cause::Exhausted);
        Self { path: if is_open { closest() } else { self.path }, ..self }
    }

    /// Converts the path, or drops it.
    pub fn and_then<U>(self, convert: impl FnOnce(T, Cause) -> Option<U>) -> Ending<U> {
        let path = self.path.and_then(|path| convert(path, self.cause));
        Ending { cause: self.cause, path, lower_bound: self.lower_bound }
    }

    pub fn with_bound(self, lower_bound: Cost) -> Self {
        Self { lower_bound, ..self }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Ending<U> {
        Ending { cause: self.cause, path: self.path.map(convert), lower_bound: self.lower_bound }
    }
}

/// Lets a driver's loop use `?`: it gives the path to a goal, or why there is none.
impl<T> From<Result<T, Cause>> for Ending<T> {
    fn from(result: Result<T, Cause>) -> Self {
        match result {
            Ok(path) => Self { cause: Cause::Solved, path: Some(path), lower_bound: 0 },
            Err(cause) => Self { cause, path: None, lower_bound: 0 },
        }
    }
}
