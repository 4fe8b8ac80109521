//! Compiled rules, and how they run. Running allocates nothing and looks up no name.

pub(super) mod machine;
pub(super) mod program;
pub(super) mod sieve;
