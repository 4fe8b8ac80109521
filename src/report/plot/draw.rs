//! Draws a plot as SVG, in the shape of a slide.

use std::io;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::{Axis, extremes, short};
use super::{Group, Plot, Scan};
use crate::report::words::clipped;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;
type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<io::Error>>;

const SIZE: (u32, u32) = (1280, 720);
const MARGIN: i32 = 28;
const QUANTITIES: [&str; 2] = ["moves in the solution", "states expanded"];
const INK: RGBColor = RGBColor(34, 34, 34);
const FAINT_INK: RGBColor = RGBColor(95, 95, 95);
const GRID: RGBColor = RGBColor(228, 228, 228);
/// Okabe and Ito's colours, which colour-blind people can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(240, 180, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
/// About the width of a character in a label.
const CHARACTER: usize = 9;
const MOST_MARKED_POINTS: usize = 40;

fn font(size: u32, colour: &RGBColor) -> TextStyle<'_> {
    ("sans-serif", size).into_font().color(colour)
}

fn colour(algorithm: usize) -> RGBAColor {
    COLOURS[algorithm % COLOURS.len()].mix(if algorithm < COLOURS.len() { 1.0 } else { 0.45 })
}

/// A user's text. plotters escapes markup, but not the characters that XML forbids.
fn label(text: &str, most: usize) -> String {
    clipped(text, most).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

impl Plot {
    pub fn svg(&self) -> io::Result<String> {
        let mut svg = String::new();
        self.draw(&SVGBackend::with_string(&mut svg, SIZE).into_drawing_area())
            .map_err(io::Error::other)?;
        Ok(svg)
    }

    fn draw(&self, root: &Area<'_>) -> Drawn {
        root.fill(&WHITE)?;
        let title = self.subject.as_deref().unwrap_or("Solution length and expansions");
        root.draw_text(&label(title, 76), &font(34, &INK), (MARGIN, 22))?;
        root.draw_text(&self.caption(), &font(21, &FAINT_INK), (MARGIN, 62))?;
        let body = root.margin(self.draw_legend(root)?, 10, 12, 16);
        let grid = if self.scans.len() > 1 { (2, self.scans.len()) } else { (1, 2) };
        let columns = self.scans.len().max(1);
        for (index, panel) in body.split_evenly(grid).iter().enumerate() {
            match self.scans.get(index % columns) {
                Some(scan) => self.draw_scan(panel, scan, index / columns)?,
                None => self.draw_distributions(panel, index)?,
            }
        }
        root.present()
    }

    /// Tells how far down it reaches.
    fn draw_legend(&self, root: &Area<'_>) -> Drawn<i32> {
        let (mut x, mut y) = (MARGIN, 106);
        for (index, algorithm) in self.algorithms.iter().enumerate() {
            let width = 60 + 11 * algorithm.name().len() as i32;
            if x + width > SIZE.0 as i32 {
                (x, y) = (MARGIN, y + 28);
            }
            root.draw(&Rectangle::new([(x, y - 8), (x + 26, y + 8)], colour(index).filled()))?;
            let style = font(24, &INK).pos(Pos::new(HPos::Left, VPos::Center));
            root.draw_text(algorithm.name(), &style, (x + 34, y))?;
            x += width;
        }
        Ok(y + 16)
    }

    fn draw_scan(&self, panel: &Area<'_>, scan: &Scan, quantity: usize) -> Drawn {
        let mut groups: Vec<&Group> = scan.groups.values().collect();
        let numbers: Option<Vec<f64>> = groups.iter().map(|group| group.number()).collect();
        let algorithms = 0..self.algorithms.len();
        let means =
            groups.iter().flat_map(|it| algorithms.clone().filter_map(|a| it.mean(a, quantity)));
        let y = Axis::of_amounts(means);
        let Some((least, most)) = numbers.and_then(|numbers| extremes(numbers.into_iter())) else {
            let x = names_axis(panel, groups.iter().map(|group| group.label.as_str()));
            let mut chart = chart(panel, (x, &scan.name), (&y, quantity))?;
            let width = 0.84 / algorithms.len() as f64;
            let has_room =
                groups.len() * algorithms.len() * 6 * CHARACTER < panel.dim_in_pixel().0 as usize;
            for (group, place) in groups.iter().zip((0..).map(f64::from)) {
                for algorithm in algorithms.clone() {
                    let Some(mean) = group.mean(algorithm, quantity) else { continue };
                    let left = place - 0.42 + width * algorithm as f64;
                    draw_bar(&mut chart, &y, (left, width * 0.94), mean, algorithm, has_room)?;
                }
            }
            return Ok(());
        };
        groups.sort_by_key(|group| group.label.parse::<i128>().ok());
        let padding = ((most - least) * 0.03).max(0.1);
        let x = Axis::of_numbers(least - padding..most + padding);
        let mut chart = chart(panel, (x, &scan.name), (&y, quantity))?;
        for algorithm in algorithms.clone() {
            let point =
                |group: &&Group| Some((group.number()?, y.place(group.mean(algorithm, quantity)?)));
            let points: Vec<_> = groups.iter().filter_map(point).collect();
            // Later lines are thinner, so that equal results hide nothing.
            let below = (algorithms.len() - 1 - algorithm).min(3) as u32;
            let is_marked = points.len() <= MOST_MARKED_POINTS;
            let stroke =
                colour(algorithm).stroke_width(if is_marked { 2 + below } else { 1 + below });
            chart.draw_series(LineSeries::new(points.iter().copied(), stroke))?;
            let mark = |&point| Circle::new(point, 3 + below, colour(algorithm).filled());
            chart.draw_series(points.iter().filter(|_| is_marked).map(mark))?;
        }
        Ok(())
    }

    /// A box for each algorithm, or a bar if there is one puzzle.
    fn draw_distributions(&self, panel: &Area<'_>, quantity: usize) -> Drawn {
        let y = Axis::of_amounts(self.samples.iter().flatten().map(|sample| sample[quantity]));
        let x = names_axis(panel, self.algorithms.iter().map(|algorithm| algorithm.name()));
        let mut chart = chart(panel, (x, "algorithm"), (&y, quantity))?;
        for (algorithm, samples) in self.samples.iter().enumerate() {
            let values: Vec<f64> = samples.iter().map(|sample| sample[quantity]).collect();
            let Some((least, most)) = extremes(values.iter().copied()) else { continue };
            let at = |offset: f64, value: f64| (algorithm as f64 + offset, y.place(value));
            if self.puzzles == 1 {
                draw_bar(&mut chart, &y, (at(-0.3, 0.0).0, 0.6), most, algorithm, true)?;
                continue;
            }
            let [_, lower, median, upper, _] = Quartiles::new(&values).values().map(f64::from);
            let (pen, area) = (INK.stroke_width(2), chart.plotting_area());
            area.draw(&PathElement::new([at(0.0, least), at(0.0, most)], pen))?;
            area.draw(&Rectangle::new(
                [at(-0.27, lower), at(0.27, upper)],
                colour(algorithm).filled(),
            ))?;
            for (reach, value) in [(0.1, least), (0.3, median), (0.1, most)] {
                area.draw(&PathElement::new([at(-reach, value), at(reach, value)], pen))?;
            }
        }
        Ok(())
    }
}

/// Shortens and thins out the names until they fit under `panel`.
fn names_axis<'a>(panel: &Area<'_>, names: impl ExactSizeIterator<Item = &'a str>) -> Axis {
    const SHORTEST: usize = 7;
    let characters = (panel.dim_in_pixel().0 as usize).saturating_sub(110) / CHARACTER;
    let step = (names.len() * (SHORTEST + 1)).div_ceil(characters.max(1)).max(1);
    let most = (characters * step / names.len().max(1)).saturating_sub(1).max(SHORTEST);
    Axis::of_names(names.map(|name| label(name, most)).collect(), step)
}

fn chart<'a, 'b>(
    panel: &'a Area<'b>,
    (x, x_title): (Axis, &str),
    (y, quantity): (&Axis, usize),
) -> Drawn<Chart<'a, 'b>> {
    let scale = if y.is_logarithmic { " (log scale)" } else { "" };
    let mut chart = ChartBuilder::on(panel)
        .margin(10)
        .x_label_area_size(52)
        .y_label_area_size(if quantity == 0 { 70 } else { 90 })
        .build_cartesian_2d(x, y.clone())?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .bold_line_style(GRID)
        .axis_style(FAINT_INK)
        .label_style(font(19, &FAINT_INK))
        .axis_desc_style(font(22, &INK))
        .x_desc(label(x_title, 30))
        .y_desc(format!("{}{scale}", QUANTITIES[quantity]))
        .draw()?;
    Ok(chart)
}

fn draw_bar(
    chart: &mut Chart<'_, '_>,
    y: &Axis,
    (left, width): (f64, f64),
    value: f64,
    algorithm: usize,
    is_labelled: bool,
) -> Drawn {
    let (area, top) = (chart.plotting_area(), y.place(value));
    area.draw(&Rectangle::new(
        [(left, y.place(0.0)), (left + width, top)],
        colour(algorithm).filled(),
    ))?;
    let style = font(18, &INK).pos(Pos::new(HPos::Center, VPos::Bottom));
    let text =
        EmptyElement::at((left + width / 2.0, top)) + Text::new(short(value), (0, -2), style);
    if is_labelled { area.draw(&text) } else { Ok(()) }
}
