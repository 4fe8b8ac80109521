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
    /// The path to a goal, if the cause is [`Cause::Solved`].
    pub path: Option<T>,
    /// No solution costs less than this, if the driver has proved any such bound.
    pub lower_bound: Option<Cost>,
}

impl<T> Ending<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Ending<U> {
        Ending { cause: self.cause, path: self.path.map(convert), lower_bound: self.lower_bound }
    }
}

/// Lets a driver's loop use `?`: it gives the path to a goal, or why there is none.
impl<T> From<Result<T, Cause>> for Ending<T> {
    fn from(result: Result<T, Cause>) -> Self {
        match result {
            Ok(path) => Self { cause: Cause::Solved, path: Some(path), lower_bound: None },
            Err(cause) => Self { cause, path: None, lower_bound: None },
        }
    }
}
