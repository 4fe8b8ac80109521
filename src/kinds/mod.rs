//! The built-in kinds of puzzle. Each is written against the public trait alone.

pub mod jugs;
