//! The labels of a graph's states and moves.

use std::sync::Arc;

use foldhash::HashMap;

use super::skeleton::Skeleton;
use crate::run::Error;
use crate::space::{Id, Labels};

/// Stores each label once: millions of moves have only a handful of different labels.
#[derive(Default)]
pub(super) struct Interner {
    indices: HashMap<Arc<str>, u32>,
    labels: Vec<Arc<str>>,
}

impl Interner {
    /// The index of `label`, which is added if it is new.
    pub fn intern(&mut self, label: &str) -> u32 {
        self.indices.get(label).copied().unwrap_or_else(|| {
            let (label, index) = (Arc::<str>::from(label), self.labels.len() as u32);
            self.indices.insert(Arc::clone(&label), index);
            self.labels.push(label);
            index
        })
    }

    pub fn get(&self, index: u32) -> Arc<str> {
        Arc::clone(&self.labels[index as usize])
    }
}

/// Labels a graph while it is recorded. A puzzle's labels may be slow to make or long, and in this
/// way they count against the limits as the recording does.
#[derive(Default)]
pub(super) struct GraphLabels {
    /// The label of each node.
    pub states: Vec<String>,
    /// The label of each edge, as an index into `interner`.
    pub moves: Vec<u32>,
    pub interner: Interner,
    /// The length of all the labels together, as they will be written.
    pub bytes: usize,
}

impl GraphLabels {
    /// Labels the nodes and edges that `skeleton` has gained since the last call.
    pub fn catch_up(&mut self, skeleton: &Skeleton, registry: &dyn Labels) -> Result<(), Error> {
        for id in self.states.len()..skeleton.graph.node_count() {
            let label = registry.label(id as Id);
            self.bytes += label.len();
            self.states.push(label);
        }
        for edge in &skeleton.graph.raw_edges()[self.moves.len()..] {
            let label = registry.move_label(edge.source().index() as Id, edge.weight.action)?;
            self.bytes += label.len();
            self.moves.push(self.interner.intern(&label));
        }
        Ok(())
    }
}
