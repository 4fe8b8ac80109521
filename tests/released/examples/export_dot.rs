//! Writes the whole space of the Die Hard jugs as DOT, and asks petgraph a question about it.
//!
//! `cargo run --example export_dot | dot -Tsvg -o die-hard.svg`

use puzzlespace::graph::{StateGraph, View, petgraph};
use puzzlespace::{Limits, jugs::Jugs};

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let jugs = Jugs::classic(&[3, 5], 4)?;
    let space = StateGraph::whole(&jugs, &Limits::new())?;

    let parts = petgraph::algo::kosaraju_scc(&space.graph).len();
    eprintln!("{} states; strongly connected parts: {parts}", space.graph.node_count());

    space.diagram(&jugs).write_dot(View::Full, std::io::stdout().lock())?;
    Ok(())
}
