//! Facts about a whole space, the audit of a heuristic, and every optimal solution.
//!
//! A solution ends at its first goal, and two solutions differ if their sequences of states do.
//! Sums of costs are `u128` here, so none overflows.
//!
//! ```
//! use puzzlespace::{Limits, analysis::analyze, jugs::Jugs};
//!
//! let analysis = analyze(&Jugs::classic(&[3, 5], 4)?, &Limits::new())?;
//! assert_eq!((analysis.count.states(), analysis.conceivable_states), (16, Some(24)));
//! assert_eq!(analysis.least_cost, Some(6));
//! assert_eq!(analysis.heuristic.admissible, Some(true));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod bottlenecks;
mod counting;
mod distances;
mod edges;
mod lazy_graph;
mod shortest;
mod solutions;
mod source;
mod space;
mod survey;
mod trace;
mod walker;

pub use audit::{Audit, AuditFailure, Closeness, Inconsistency, Overestimate, audit};
pub use counting::SolutionCount;
pub use distances::{Distances, distances};
pub use solutions::{OptimalSolutions, optimal_solutions};
pub use survey::{Analysis, HardestStart, analyze};
#[cfg(feature = "cli")]
pub(crate) use trace::TraceEntry;
pub(crate) use trace::{TraceLine, trace};

use crate::limits::Stop;
use crate::run::Error;

/// Why work ended before its result was known.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unfinished {
    /// A limit was reached.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The puzzle is broken.
    #[error(transparent)]
    Failed(#[from] Error),
}
