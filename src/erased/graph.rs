//! The state graph of an erased puzzle.

use super::{AnyPuzzle, Erasable};
use crate::graph::{Diagram, StateGraph};
use crate::limits::Limits;
use crate::run::Error;
use crate::search::Options;

pub(super) trait Graph {
    fn explored_graph(&self, options: &Options) -> Result<Diagram, Error>;
    fn whole_graph(&self, limits: &Limits) -> Result<Diagram, Error>;
}

impl<P: Erasable> Graph for P {
    fn explored_graph(&self, options: &Options) -> Result<Diagram, Error> {
        Ok(StateGraph::explored(self, options)?.diagram(self))
    }

    fn whole_graph(&self, limits: &Limits) -> Result<Diagram, Error> {
        Ok(StateGraph::whole(self, limits)?.diagram(self))
    }
}

impl AnyPuzzle {
    /// What a search explores; see [`StateGraph::explored`].
    ///
    /// # Errors
    /// As for [`StateGraph::explored`].
    pub fn explored_graph(&self, options: &Options) -> Result<Diagram, Error> {
        self.0.explored_graph(options)
    }

    /// The whole reachable space; see [`StateGraph::whole`].
    ///
    /// # Errors
    /// As for [`StateGraph::whole`].
    pub fn whole_graph(&self, limits: &Limits) -> Result<Diagram, Error> {
        self.0.whole_graph(limits)
    }
}
