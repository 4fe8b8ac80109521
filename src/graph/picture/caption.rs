//! The lines above a picture: its title, what was drawn and how that ended, and a legend.

use super::escape::shorten;
use super::scene::Scene;
use crate::graph::View;

const LONGEST_LINE: usize = 140;
const LEGEND_ITEMS_IN_A_LINE: usize = 5;

pub(super) struct Line {
    pub text: String,
    pub font: f64,
    pub ink: &'static str,
}

pub(super) fn lines(scene: &Scene<'_>) -> Vec<Line> {
    let line = |text: &str, font, ink| Line {
        text: shorten(text, LONGEST_LINE).replace('\n', " "),
        font,
        ink,
    };
    let ending = &scene.diagram.ending;
    let title = scene.diagram.title().filter(|title| !title.trim().is_empty());
    let unsolvable = ending.unsolvable.iter().map(|reason| format!("no solution: {reason}"));
    let stop = ending.stopped.iter().map(|stop| format!("incomplete: {stop}"));
    let facts = [summary(scene)].into_iter().chain(unsolvable).chain(stop);
    let legend = legend(scene);
    let in_a_line = legend.len().div_ceil(legend.len().div_ceil(LEGEND_ITEMS_IN_A_LINE));
    let legend = legend.chunks(in_a_line).map(|items| items.join("  ·  "));
    (title.map(|title| line(title, 17.0, "#0f172a")).into_iter())
        .chain(facts.map(|text| line(&text, 13.0, "#334155")))
        .chain(legend.map(|text| line(&text, 11.0, "#64748b")))
        .collect()
}

fn summary(scene: &Scene<'_>) -> String {
    let (graph, ending) = (&scene.diagram.graph, &scene.diagram.ending);
    let source = ending.algorithm.map_or("reachable space", |algorithm| algorithm.name());
    let (states, moves) = (count(graph.node_count(), "state"), count(graph.edge_count(), "move"));
    let mut text = format!("{source}: {states}, {moves}");
    if let Some(route) = &ending.solution {
        text += &format!("; solved in {}", count(route.edges.len(), "move"));
        if scene.shows_costs {
            text += &format!(" at cost {}", route.cost);
        }
    }
    text
}

/// Only what the picture holds is explained.
fn legend(scene: &Scene<'_>) -> Vec<&'static str> {
    let (spots, links) = (&scene.spots, &scene.links);
    let items = [
        (true, "yellow: start"),
        (scene.view != View::Solution && spots.iter().any(|s| s.on_solution), "blue: solution"),
        (spots.iter().any(|spot| spot.is_goal), "double green: goal"),
        (spots.iter().any(|spot| spot.is_waiting), "dashed: not expanded"),
        (scene.has_other_links(), "grey: other moves"),
        (links.iter().any(|link| link.undo.is_some()), "hollow arrow: reversible"),
        (scene.shows_costs, "in brackets: cost"),
    ];
    items.into_iter().filter_map(|(is_shown, item)| is_shown.then_some(item)).collect()
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
