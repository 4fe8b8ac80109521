//! Facts about a whole space, and the heuristic audit.
