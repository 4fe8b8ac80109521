//! A scene as SVG, on our own layout.

use std::io::{self, Write};

use super::face::{Face, LINE_HEIGHT, MOVE_FONT, STATE_FONT, TILE_FONT, text_width};
use super::page::{Page, RING};
use super::scene::{Link, Role, Scene, Spot};
use super::{caption, escape};
use crate::graph::layout::Point;

const MARGIN: f64 = 18.0;
/// A larger picture opens scaled down to this, which programs that rasterise it can hold.
const LONGEST_SIDE: f64 = 16_000.0;

pub(super) fn write(scene: &Scene<'_>, out: &mut dyn Write) -> io::Result<()> {
    let page = Page::new(scene);
    write_head(scene, &page, out)?;
    let faintness = scene.faintness();
    for link in &scene.links {
        write_link(scene, &page, link, faintness, out)?;
    }
    for (spot, &centre) in scene.spots.iter().zip(&page.centres) {
        write_state(scene, spot, centre, page.node, out)?;
    }
    for link in &scene.links {
        if let Some(at) = page.label_at(scene, link) {
            let label = scene.label(link);
            let size = Point { x: text_width(&label, MOVE_FONT) * 0.9, y: MOVE_FONT + 2.0 };
            write!(out, r#"<rect {} fill="white" fill-opacity="0.7"/>"#, rectangle(at, size))?;
            write_text(&label, at, MOVE_FONT, link.role.ink(), out)?;
        }
    }
    writeln!(out, "</svg>")
}

fn write_head(scene: &Scene<'_>, page: &Page, out: &mut dyn Write) -> io::Result<()> {
    let (mut lines, [least, most]) = (caption::lines(scene), page.bounds);
    let scale = page.caption_scale();
    lines.iter_mut().for_each(|line| line.font *= scale);
    let widths = lines.iter().map(|line| text_width(&line.text, line.font));
    let width = widths.fold(most.x - least.x, f64::max) + 2.0 * MARGIN;
    let heading: f64 = lines.iter().map(|line| line.font * 1.5).sum();
    let middle = (least.x + most.x) / 2.0;
    let (left, top) = (middle - width / 2.0, least.y - heading - 2.0 * MARGIN * scale);
    let height = most.y + MARGIN - top;
    let shrink = (LONGEST_SIDE / width.max(height)).min(1.0);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{:.0}" height="{:.0}" viewBox="{left:.1} {top:.1} {width:.1} {height:.1}" font-family="Helvetica, Arial, sans-serif" text-anchor="middle">"#,
        width * shrink,
        height * shrink,
    )?;
    writeln!(
        out,
        r#"<rect x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}" fill="white"/>"#
    )?;
    let mut y = top + MARGIN * scale;
    for line in lines {
        let at = Point { x: middle, y: y + line.font * 0.75 };
        write_text(&line.text, at, line.font, line.ink, out)?;
        y += line.font * 1.5;
    }
    Ok(())
}

fn write_link(
    scene: &Scene<'_>,
    page: &Page,
    link: &Link,
    faintness: f64,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (curve, (colour, width)) = (page.curve(scene, link), link.role.pen());
    let opacity = if link.role == Role::Other { faintness } else { 1.0 };
    let [a, b, c, d] = curve.points.map(coordinates);
    write!(
        out,
        r#"<g class="edge" stroke="{colour}" stroke-width="{width}" stroke-opacity="{opacity:.2}"><title>{}</title><path d="M{a}C{b} {c} {d}" fill="none"/>"#,
        escape::xml(&scene.tooltip(link))
    )?;
    let head = arrow(curve.points[3], curve.tip);
    write!(out, r#"<path d="{head}" fill="{colour}" fill-opacity="{opacity:.2}"/>"#)?;
    if let Some(tip) = curve.undo_tip {
        write!(
            out,
            r#"<path d="{}" fill="white" stroke-width="1"/>"#,
            arrow(curve.points[0], tip)
        )?;
    }
    writeln!(out, "</g>")
}

fn arrow(base: Point, tip: Point) -> String {
    let (x, y) = ((tip.y - base.y) * 0.38, (base.x - tip.x) * 0.38);
    let wing = |side: f64| coordinates(Point { x: base.x + side * x, y: base.y + side * y });
    format!("M{}L{} {}z", coordinates(tip), wing(1.0), wing(-1.0))
}

fn write_state(
    scene: &Scene<'_>,
    spot: &Spot,
    centre: Point,
    size: Point,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (colour, width) = spot.pen();
    let dashes = if spot.is_waiting { r#" stroke-dasharray="4 3""# } else { "" };
    write!(out, r#"<g class="node"><title>{}</title>"#, escape::xml(scene.state(spot)))?;
    let ring = spot.is_goal.then_some((RING, "white"));
    for (extra, fill) in ring.into_iter().chain([(0.0, spot.fill)]) {
        let size = Point { x: size.x + 2.0 * extra, y: size.y + 2.0 * extra };
        let (outline, radius) = (rectangle(centre, size), 8.0 + extra);
        write!(
            out,
            r#"<rect {outline} rx="{radius}" fill="{fill}" stroke="{colour}" stroke-width="{width}"{dashes}/>"#
        )?;
    }
    let face = scene.face(spot);
    let (left, top) = (centre.x - face.size().x / 2.0, centre.y - face.size().y / 2.0);
    match face {
        Face::Text(lines) => {
            for (index, line) in lines.iter().enumerate() {
                let y = top + (index as f64 + 0.5) * STATE_FONT * LINE_HEIGHT;
                write_text(line, Point { y, ..centre }, STATE_FONT, spot.ink(), out)?;
            }
        }
        Face::Grid(grid) => {
            let middle = |index: usize, side: f64| {
                (index as f64 + 0.5) * (side + grid.spacing) + grid.spacing / 2.0
            };
            for (row, tiles) in grid.rows.iter().enumerate() {
                for (column, tile) in tiles.iter().enumerate() {
                    let x = left + middle(column, grid.cell.x);
                    let at = Point { x, y: top + middle(row, grid.cell.y) };
                    let outline = rectangle(at, Point { x: tile.width, ..grid.cell });
                    write!(out, r#"<rect {outline} fill="{}"/>"#, tile.fill)?;
                    write_text(&tile.text, at, TILE_FONT, spot.ink(), out)?;
                }
            }
        }
    }
    writeln!(out, "</g>")
}

fn write_text(text: &str, at: Point, font: f64, ink: &str, out: &mut dyn Write) -> io::Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    let (x, baseline, text) = (at.x, at.y + font * 0.35, escape::xml(text));
    writeln!(
        out,
        r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{font:.1}" fill="{ink}">{text}</text>"#
    )
}

fn rectangle(centre: Point, size: Point) -> String {
    let (x, y) = (centre.x - size.x / 2.0, centre.y - size.y / 2.0);
    format!(r#"x="{x:.1}" y="{y:.1}" width="{:.1}" height="{:.1}""#, size.x, size.y)
}

fn coordinates(point: Point) -> String {
    format!("{:.1},{:.1}", point.x, point.y)
}
