//! The state graph of a search or of a whole space, and pictures of it.
