//! A layered layout of a forest, in near-linear time, on plain ids.
//!
//! Each depth is a row, ordered as a walk of the tree meets its states, so that tree edges do not
//! cross. Sweeps down and up then move each state as near to its tree neighbours as its row allows.

use super::forest::preorder;
use crate::space::Id;

/// The shape, as width over height, that a page aims for.
const ASPECT: f64 = 1.6;
/// Fewer rows than this are never folded, nor fewer columns staggered.
const MOST_UNFOLDED_ROWS: usize = 16;
const MOST_UNSTAGGERED_COLUMNS: f64 = 32.0;
const ROUNDING: f64 = 1e-4;

/// A place on a page, whose y grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

pub(crate) struct Layout {
    /// The place of each id in its row, from 0. Neighbours are at least 1 apart.
    pub columns: Vec<f64>,
    /// The ids at each depth, from the left.
    pub rows: Vec<Vec<Id>>,
}

impl Layout {
    /// A root is its own parent. The ids of `spine`, such as a solution, form a straight line.
    pub fn new(depths: &[u32], parents: &[Id], spine: &[Id]) -> Self {
        let mut rows = vec![Vec::new(); depths.iter().max().map_or(0, |&most| most as usize + 1)];
        for id in preorder(parents) {
            rows[depths[id as usize] as usize].push(id);
        }
        let mut is_pinned = vec![false; depths.len()];
        spine.iter().for_each(|&id| is_pinned[id as usize] = true);
        let mut layout = Self { columns: vec![0.0; depths.len()], rows };
        for downwards in [true, false] {
            layout.sweep(downwards, depths, parents, &is_pinned);
        }
        let left = layout.columns.iter().copied().fold(0.0, f64::min);
        layout.columns.iter_mut().for_each(|column| *column -= left);
        layout
    }

    fn sweep(&mut self, downwards: bool, depths: &[u32], parents: &[Id], is_pinned: &[bool]) {
        // For each id, the sum and the number of the columns of its children placed so far.
        let mut pulls = vec![(0.0, 0.0); depths.len()];
        let count = self.rows.len();
        for depth in (0..count).map(|step| if downwards { step } else { count - 1 - step }) {
            let row = &self.rows[depth];
            let wishes = row.iter().map(|&id| {
                let (parent, (sum, pulling)) = (parents[id as usize] as usize, pulls[id as usize]);
                let parents_depth = depths[parent] as usize;
                if pulling > 0.0 {
                    sum / pulling
                } else if parents_depth != depth && (parents_depth < depth) == downwards {
                    self.columns[parent]
                } else {
                    self.columns[id as usize]
                }
            });
            let places = spread(wishes, row.iter().position(|&id| is_pinned[id as usize]));
            for (&id, column) in row.iter().zip(places) {
                self.columns[id as usize] = column;
                let pull = &mut pulls[parents[id as usize] as usize];
                *pull = (pull.0 + column, pull.1 + 1.0);
            }
        }
    }

    /// The columns that the rows span.
    pub fn width(&self) -> f64 {
        self.columns.iter().copied().fold(0.0, f64::max) + 1.0
    }

    /// The centre of each id on a page of a usable shape, where each takes up `cell` and rows are
    /// at least `gap` apart. A long thin layout winds down and up in bands, and the rows of a wide
    /// one are staggered over several lines.
    pub fn page(&self, cell: Point, gap: f64) -> Vec<Point> {
        let mut points = vec![Point::default(); self.columns.len()];
        let pieces = self.rows.chunks(MOST_UNFOLDED_ROWS);
        let area: f64 = pieces.map(|rows| (self.span(rows).1 + 1.5) * rows.len() as f64).sum();
        let band_rows = (area * cell.x / (cell.y + gap) / ASPECT).sqrt().ceil() as usize;
        let bands = self.rows.len() / band_rows.max(1);
        if self.rows.len() > MOST_UNFOLDED_ROWS && bands > 1 {
            self.fold(bands, Point { y: cell.y + gap, ..cell }, &mut points);
        } else {
            self.stagger(cell, gap, &mut points);
        }
        points
    }

    fn fold(&self, bands: usize, step: Point, points: &mut [Point]) {
        let band_rows = self.rows.len().div_ceil(bands);
        let mut left = 0.0;
        for (band, rows) in self.rows.chunks(band_rows).enumerate() {
            let (first, span) = self.span(rows);
            for (line, row) in rows.iter().enumerate() {
                for &id in row {
                    let mut place = (self.columns[id as usize] - first, line);
                    if band % 2 == 1 {
                        // Turning the band right round keeps the edges at the bend from crossing.
                        place = (span - place.0, band_rows - 1 - line);
                    }
                    points[id as usize] =
                        Point { x: (left + place.0) * step.x, y: place.1 as f64 * step.y };
                }
            }
            left += span + 1.5;
        }
    }

    fn stagger(&self, cell: Point, gap: f64, points: &mut [Point]) {
        let (columns, rows) = (self.width(), self.rows.len() as f64);
        let excess = columns * cell.x / (rows * (cell.y + gap)) / ASPECT;
        let squeeze = if columns > MOST_UNSTAGGERED_COLUMNS { excess.sqrt().round() } else { 1.0 };
        let squeeze = squeeze.max(1.0);
        let lines: Vec<usize> = self.rows.iter().map(|row| self.crowding(row, squeeze)).collect();
        let solid = lines.iter().sum::<usize>() as f64 * cell.y;
        // Edges that fan out widely need height to be told apart.
        let gap = gap.max((columns / squeeze * cell.x / (2.0 * ASPECT) - solid) / rows);
        let mut top = 0.0;
        for (row, lines) in self.rows.iter().zip(lines) {
            for (index, &id) in row.iter().enumerate() {
                let x = self.columns[id as usize] / squeeze * cell.x;
                points[id as usize] = Point { x, y: top + (index % lines) as f64 * cell.y };
            }
            top += lines as f64 * cell.y + gap;
        }
    }

    /// The most ids of `row` that lie less than `reach` columns apart.
    fn crowding(&self, row: &[Id], reach: f64) -> usize {
        let crowd = |(index, &id): (usize, &Id)| {
            let end = self.columns[id as usize] + reach - ROUNDING;
            row[index..].partition_point(|&other| self.columns[other as usize] < end)
        };
        row.iter().enumerate().map(crowd).max().unwrap_or(1)
    }

    /// The first column that `rows` use, and how far from it the last one lies.
    fn span(&self, rows: &[Vec<Id>]) -> (f64, f64) {
        let columns = rows.iter().flatten().map(|&id| self.columns[id as usize]);
        let first = columns.clone().reduce(f64::min).unwrap_or(0.0);
        (first, columns.fold(first, f64::max) - first)
    }
}

/// The places nearest to `wishes` that keep their order and lie at least 1 apart, with the one at
/// index `pinned` at 0. Less its index, each place must not fall, which pooling neighbours solves.
fn spread(wishes: impl Iterator<Item = f64>, pinned: Option<usize>) -> Vec<f64> {
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for (index, wish) in wishes.enumerate() {
        let (mut sum, mut size) = (wish - index as f64, 1);
        while let Some(pool) = pools.pop_if(|pool| pool.0 / pool.1 as f64 > sum / size as f64) {
            (sum, size) = (sum + pool.0, size + pool.1);
        }
        pools.push((sum, size));
    }
    let means = pools.iter().flat_map(|&(sum, size)| std::iter::repeat_n(sum / size as f64, size));
    let place = |(index, mean): (usize, f64)| {
        let bounded = match pinned {
            Some(pin) if index < pin => mean.min(-(pin as f64)),
            Some(pin) if index > pin => mean.max(-(pin as f64)),
            Some(pin) => -(pin as f64),
            None => mean,
        };
        bounded + index as f64
    };
    means.enumerate().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::forest::levels;

    #[test]
    fn states_never_overlap_and_the_spine_is_straight() {
        let mut random = fastrand::Rng::with_seed(1);
        for reach in [1, 3, 30, 400] {
            let parents: Vec<Id> =
                (0..400_u32).map(|id| random.u32(id.saturating_sub(reach)..id.max(1))).collect();
            let up = |&id: &Id| (id > 0).then(|| parents[id as usize]);
            let spine: Vec<Id> = std::iter::successors(Some(399), up).collect();
            let layout = Layout::new(&levels(&parents, |_| false), &parents, &spine);
            assert!(spine.iter().all(|&id| layout.columns[id as usize] == layout.columns[0]));
            let points = layout.page(Point { x: 60.0, y: 30.0 }, 20.0);
            for (index, a) in points.iter().enumerate() {
                let is_apart = |b: &Point| (a.x - b.x).abs() > 59.9 || (a.y - b.y).abs() > 29.9;
                assert!(points[..index].iter().all(is_apart), "reach {reach}, id {index}");
            }
        }
    }

    #[test]
    fn a_very_long_chain_fills_a_page() {
        let parents: Vec<Id> = (0..200_000_u32).map(|id| id.saturating_sub(1)).collect();
        let layout = Layout::new(&levels(&parents, |_| false), &parents, &[]);
        let points = layout.page(Point { x: 60.0, y: 30.0 }, 20.0);
        let most = |of: fn(&Point) -> f64| points.iter().map(of).fold(0.0, f64::max);
        assert!((1.0..3.0).contains(&(most(|point| point.x) / most(|point| point.y))));
    }
}
