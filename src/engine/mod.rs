//! The tuned drivers, with their store and queue. They see a puzzle only through the trait.

mod astar;
mod bfs;
mod hints;
mod idastar;
mod open_list;
mod probe;
mod store;

pub(crate) use astar::astar;
pub(crate) use bfs::bfs;
pub(crate) use idastar::idastar;
pub(crate) use probe::Probe;
pub(crate) use store::{Id, Store};
