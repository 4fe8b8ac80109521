//! A puzzle whose type is known only at run time. The type is erased once for a run, never for
//! each state: each file here wraps one generic operation in a trait that can be an object.

#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "some operations serve only the command")
)]

mod analysis;
mod count;
pub(crate) mod explore;
mod graph;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the command draws steps"))]
mod solve;

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::diagnostic::Invalid;
use crate::puzzle::Describe;
#[cfg_attr(not(feature = "cli"), allow(unused_imports))]
pub(crate) use solve::{Answer, ShownState, ShownStep};

/// A kind of puzzle that files can describe: its configuration, and how to build it.
///
/// Add `#[serde(deny_unknown_fields)]`, so that a misspelt field is an error.
/// [`Registry::register`](crate::Registry::register) has an example.
pub trait Kind: DeserializeOwned + 'static {
    /// The name that opens the puzzle in a file, such as `Jugs`.
    const NAME: &'static str;

    /// Checks the configuration and builds the puzzle.
    ///
    /// # Errors
    /// What is wrong with the configuration, and where.
    fn build(self) -> Result<AnyPuzzle, Invalid>;
}

/// What erasing asks of a puzzle.
trait Erasable: Describe<State: Send + Sync, Move: Send + Sync> + Send + Sync + 'static {}

impl<P> Erasable for P where
    P: Describe<State: Send + Sync, Move: Send + Sync> + Send + Sync + 'static
{
}

trait Erased:
    solve::Solve
    + count::CountStates
    + graph::Graph
    + analysis::Analyze
    + explore::Explore
    + Send
    + Sync
{
}

impl<P: Erasable> Erased for P {}

/// A puzzle of any kind, as loaded from a file. Its states and moves come out as their labels.
///
/// It searches as fast as the puzzle inside it, and a clone is cheap.
#[derive(Clone)]
pub struct AnyPuzzle(Arc<dyn Erased>);

impl AnyPuzzle {
    /// Hides the type of `puzzle`.
    pub fn new<P>(puzzle: P) -> Self
    where
        P: Describe + Send + Sync + 'static,
        P::State: Send + Sync,
        P::Move: Send + Sync,
    {
        Self(Arc::new(puzzle))
    }
}

impl fmt::Debug for AnyPuzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnyPuzzle").field(&self.title()).finish()
    }
}
