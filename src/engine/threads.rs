//! The threads that a run may use.

use crate::limits::Budget;

/// Runs `work` where rayon has as many threads as the budget allows.
pub(super) fn install<T: Send>(budget: &Budget, work: impl FnOnce() -> T + Send) -> T {
    let pool = budget.threads().map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads));
    match pool.and_then(|pool| pool.build().ok()) {
        Some(pool) => pool.install(work),
        None => work(),
    }
}
