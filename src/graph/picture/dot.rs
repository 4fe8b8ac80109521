//! A scene in Graphviz's language. `dot` lays out a small one; a larger one carries its positions.

use std::io::{self, Write};

use super::face::{Face, Grid, MOVE_FONT, STATE_FONT, TILE_FONT, Tile};
use super::page::Page;
use super::scene::{GREY, INK, Link, Role, Scene, Spot};
use super::{caption, escape};
use crate::graph::layout::Point;

/// The time that `dot` takes grows steeply with the ranks that links cross, and its pictures
/// grow too tall or too wide to read.
const MOST_RANKED_STATES: usize = 64;
const MOST_RANKED_LINKS: usize = 150;
const MOST_RANKS: u32 = 16;
const MOST_CROSSED_RANKS: u32 = 400;

pub(super) fn write(scene: &Scene<'_>, out: &mut dyn Write) -> io::Result<()> {
    let page = (!suits_dot(scene)).then(|| Page::new(scene));
    let (engine, size) = match &page {
        None => ("nodesep=0.25, ranksep=0.3".to_owned(), "height=0.4".to_owned()),
        Some(Page { node, .. }) => (
            "layout=nop2, splines=false".to_owned(),
            format!("margin=0, width={:.3}, height={:.3}", node.x / 72.0, node.y / 72.0),
        ),
    };
    writeln!(out, "digraph {{")?;
    writeln!(
        out,
        "  graph [{engine}, fontname=Helvetica, pad=0.25, outputorder=edgesfirst, labelloc=t, \
         tooltip=\" \", label={}]",
        heading(scene, page.as_ref())
    )?;
    writeln!(
        out,
        "  node [shape=box, style=\"rounded,filled\", color=\"{GREY}\", fontname=Helvetica, \
         fontsize={STATE_FONT}, {size}]"
    )?;
    writeln!(
        out,
        "  edge [fontname=Helvetica, fontsize={MOVE_FONT}, fontcolor=\"{INK}\", arrowsize=0.7, \
         arrowtail=onormal]"
    )?;
    let groups = groups(scene);
    for (id, spot) in scene.spots.iter().enumerate() {
        let place = match &page {
            Some(page) => format!("pos=\"{}\"", coordinates(page.centres[id])),
            None => format!("group=g{}", groups[id]),
        };
        writeln!(out, "  {} [{}, {place}]", spot.node.index(), node_style(scene, spot))?;
    }
    if page.is_none() {
        write_ranks(scene, out)?;
    }
    let faintness = scene.faintness();
    for link in &scene.links {
        write_link(scene, link, page.as_ref(), faintness, out)?;
    }
    writeln!(out, "}}")
}

fn suits_dot(scene: &Scene<'_>) -> bool {
    let span =
        |link: &Link| scene.levels[link.from as usize].abs_diff(scene.levels[link.to as usize]);
    scene.spots.len() <= MOST_RANKED_STATES
        && scene.links.len() <= MOST_RANKED_LINKS
        && scene.levels.iter().all(|&level| level < MOST_RANKS)
        && scene.links.iter().map(span).sum::<u32>() <= MOST_CROSSED_RANKS
}

fn heading(scene: &Scene<'_>, page: Option<&Page>) -> String {
    let scale = page.map_or(1.0, Page::caption_scale);
    let rows = caption::lines(scene).into_iter().map(|caption::Line { text, font, ink }| {
        let (size, text) = ((font * scale).round(), escape::dot_html(&text));
        format!(r#"<tr><td><font point-size="{size}" color="{ink}">{text}</font></td></tr>"#)
    });
    let rows = rows.collect::<Vec<_>>().join("\n    ");
    format!("<<table border=\"0\" cellpadding=\"1\">\n    {rows}<tr><td> </td></tr></table>>")
}

/// `dot` keeps the links within a group straight: the solution, and each chain of only children.
fn groups(scene: &Scene<'_>) -> Vec<usize> {
    let solution = scene.spots.len();
    let mut groups: Vec<usize> = (0..solution).collect();
    let mut has_heir = vec![false; solution];
    for (id, spot) in scene.spots.iter().enumerate().rev() {
        let parent = scene.parents[id] as usize;
        if spot.on_solution {
            groups[id] = solution;
        } else if (has_heir[id] || !spot.is_waiting)
            && parent < id
            && !scene.spots[parent].on_solution
            && !std::mem::replace(&mut has_heir[parent], true)
        {
            groups[parent] = groups[id];
        }
    }
    groups
}

fn write_ranks(scene: &Scene<'_>, out: &mut dyn Write) -> io::Result<()> {
    for rank in 0..MOST_RANKS {
        let spots = scene.spots.iter().zip(&scene.levels).filter(|(_, level)| **level == rank);
        let names: Vec<_> = spots.map(|(spot, _)| spot.node.index().to_string()).collect();
        if !names.is_empty() {
            writeln!(out, "  {{ rank=same; {} }}", names.join("; "))?;
        }
    }
    Ok(())
}

fn node_style(scene: &Scene<'_>, spot: &Spot) -> String {
    let mut style = match scene.face(spot) {
        Face::Text(lines) => format!("label={}", escape::dot(&lines.join("\n"))),
        Face::Grid(grid) => {
            let tooltip = escape::dot(scene.state(spot));
            format!("label=<{}>, margin=0.07, tooltip={tooltip}", table(&grid))
        }
    };
    style += &format!(", fillcolor=\"{}\"", spot.fill);
    if spot.on_solution {
        let (colour, width) = spot.pen();
        style += &format!(", color=\"{colour}\", penwidth={width}");
    }
    if spot.is_goal {
        style += ", peripheries=2";
    }
    if spot.is_waiting {
        style += &format!(", style=\"rounded,filled,dashed\", fontcolor=\"{}\"", spot.ink());
    }
    style
}

fn table(grid: &Grid) -> String {
    let open = |spacing| format!(r#"<table border="0" cellpadding="0" cellspacing="{spacing}">"#);
    let cell = |tile: &Tile| {
        let (Tile { fill, width, .. }, height) = (tile, grid.cell.y);
        let text = match escape::dot_html(&tile.text) {
            // Graphviz refuses a font element with nothing in it.
            text if text.trim().is_empty() => String::new(),
            text => format!(r#"<font point-size="{TILE_FONT}">{text}</font>"#),
        };
        let filled =
            format!(r#"<td width="{width}" height="{height}" bgcolor="{fill}">{text}</td>"#);
        if *width >= grid.cell.x {
            return filled;
        }
        let margin = format!(r#"<td width="{}"></td>"#, (grid.cell.x - width) / 2.0);
        format!("<td>{}<tr>{margin}{filled}{margin}</tr></table></td>", open(0.0))
    };
    let row = |row: &Vec<Tile>| format!("<tr>{}</tr>", row.iter().map(cell).collect::<String>());
    format!("{}{}</table>", open(grid.spacing), grid.rows.iter().map(row).collect::<String>())
}

fn write_link(
    scene: &Scene<'_>,
    link: &Link,
    page: Option<&Page>,
    faintness: f64,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (mut from, mut to) = (link.from as usize, link.to as usize);
    let (colour, width) = link.role.pen();
    let mut style = vec![match link.role {
        Role::Other if scene.labels_other_links => {
            format!("color=\"{colour}80\", fontcolor=\"{colour}\"")
        }
        Role::Other => format!("color=\"{colour}{:02x}\"", (faintness * 255.0) as u8),
        Role::Tree => format!("color=\"{colour}\""),
        Role::Step(_) => format!("color=\"{colour}\", fontcolor=\"{colour}\", penwidth={width}"),
    }];
    let label = || format!("label={}", escape::dot(&format!(" {} ", scene.label(link))));
    let climbs = page.is_none() && scene.levels[from] > scene.levels[to];
    if let Some(page) = page {
        let curve = page.curve(scene, link);
        let undo = curve.undo_tip.map(|tip| format!("s,{} ", coordinates(tip))).unwrap_or_default();
        let points = curve.points.map(coordinates).join(" ");
        style.push(format!("pos=\"{undo}e,{} {points}\"", coordinates(curve.tip)));
        if let Some(at) = page.label_at(scene, link) {
            style.push(format!("{}, lp=\"{}\"", label(), coordinates(at)));
        }
    } else {
        let is_flat = scene.levels[from] == scene.levels[to];
        style.extend(match link.role {
            _ if is_flat && from != to => Some("constraint=false".into()),
            Role::Other => None,
            Role::Tree => Some("weight=50".into()),
            Role::Step(_) => Some("weight=100".into()),
        });
        if link.role != Role::Other || scene.labels_other_links {
            // A plain label on a link that is no constraint can crash `dot`.
            style.push(format!("{}{}", if is_flat && from != to { "x" } else { "" }, label()));
        }
    }
    // A link that climbs is written downwards, so that it cannot upset the ranks.
    if climbs {
        std::mem::swap(&mut from, &mut to);
        style.push("arrowhead=onormal, arrowtail=normal".into());
    }
    match link.undo {
        Some(_) => style.push("dir=both".into()),
        None if climbs => style.push("dir=back".into()),
        None => {}
    }
    style.push(format!("tooltip={}", escape::dot(&scene.tooltip(link))));
    let name = |id: usize| scene.spots[id].node.index();
    writeln!(out, "  {} -> {} [{}]", name(from), name(to), style.join(", "))
}

/// Graphviz's y grows upwards.
fn coordinates(point: Point) -> String {
    format!("{:.1},{:.1}", point.x, 0.0 - point.y)
}
