//! Where each state, link and label of a scene lies, in points.

use super::face::{MOVE_FONT, text_width};
use super::scene::{Link, Role, Scene};
use crate::graph::layout::{Layout, Point};
use crate::space::Id;

/// The distance of a goal's second outline from its first.
pub(super) const RING: f64 = 4.0;
const ARROW: f64 = 7.0;
/// In a wider or larger layout only the solution is labelled.
const MOST_LABELLED_COLUMNS: f64 = 30.0;
const MOST_LABELLED_STATES: usize = 2000;
/// A few states are spread over this width, so that the links between them can be followed.
const SPREAD_WIDTH: f64 = 720.0;
const MOST_SPREAD_STATES: usize = 32;

pub(super) struct Page {
    pub centres: Vec<Point>,
    /// Every state has this size.
    pub node: Point,
    /// The top left and the bottom right corner of all that is drawn.
    pub bounds: [Point; 2],
    labels_tree: bool,
}

/// A link as a cubic curve, which leaves room for its arrows.
pub(super) struct Curve {
    pub points: [Point; 4],
    pub tip: Point,
    pub undo_tip: Option<Point>,
}

impl Point {
    fn moved(self, x: f64, y: f64) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }

    /// The point at this share of the way to `other`.
    fn towards(self, other: Self, share: f64) -> Self {
        self.moved((other.x - self.x) * share, (other.y - self.y) * share)
    }

    fn distance(self, other: Self) -> f64 {
        (other.x - self.x).hypot(other.y - self.y).max(f64::EPSILON)
    }

    fn larger(self, other: Self) -> Self {
        Self { x: self.x.max(other.x), y: self.y.max(other.y) }
    }
}

impl Page {
    pub fn new(scene: &Scene<'_>) -> Self {
        let spots = (0..).zip(&scene.spots);
        let spine: Vec<Id> =
            spots.filter_map(|(id, spot)| spot.on_solution.then_some(id)).collect();
        let layout = Layout::new(&scene.levels, &scene.parents, &spine);
        let sizes = scene.spots.iter().map(|spot| scene.face(spot).size());
        let node = sizes.fold(Point { x: 18.0, y: 14.0 }, Point::larger).moved(12.0, 12.0);
        let labels_tree =
            layout.width() <= MOST_LABELLED_COLUMNS && scene.spots.len() <= MOST_LABELLED_STATES;
        let mut page = Self { centres: Vec::new(), node, bounds: Default::default(), labels_tree };

        let labels = scene.links.iter().filter(|link| page.is_labelled(link));
        let widest = labels.map(|link| text_width(&scene.label(link), MOVE_FONT));
        let widest = widest.fold(0.0, f64::max);
        let mut cell = node.moved(14.0, 10.0);
        if labels_tree {
            cell.x = cell.x.max(widest + 18.0);
        }
        if scene.spots.len() <= MOST_SPREAD_STATES && scene.has_other_links() {
            cell.x = cell.x.max((SPREAD_WIDTH / layout.width()).min(SPREAD_WIDTH / 3.0));
        }
        page.centres = layout.page(cell, if labels_tree { 40.0 } else { 50.0 });
        page.bounds = page.measure(scene, widest);
        page
    }

    fn measure(&self, scene: &Scene<'_>, widest_label: f64) -> [Point; 2] {
        let (x, y) = (self.node.x / 2.0 + RING, self.node.y / 2.0 + RING);
        let right = x.max(widest_label + 8.0);
        let corners = self.centres.iter().flat_map(|at| [at.moved(-x, -y), at.moved(right, y)]);
        let bends = scene.links.iter().flat_map(|link| {
            let [_, first, second, _] = self.curve(scene, link).points;
            let label = self.label_at(scene, link).unwrap_or(first);
            [first, second, label.moved(0.0, -MOVE_FONT), label.moved(0.0, MOVE_FONT)]
        });
        corners.chain(bends).fold(Default::default(), |[least, most]: [Point; 2], at| {
            [Point { x: least.x.min(at.x), y: least.y.min(at.y) }, most.larger(at)]
        })
    }

    /// How much the caption is enlarged, to be read when the whole page is in view.
    pub fn caption_scale(&self) -> f64 {
        // Graphviz ignores a font of more than 255 points.
        ((self.bounds[1].x - self.bounds[0].x) / 1300.0).clamp(1.0, 15.0)
    }

    fn is_labelled(&self, link: &Link) -> bool {
        link.role > Role::Tree || (link.role == Role::Tree && self.labels_tree)
    }

    /// The middle of the label of a link, if it has room for one.
    pub fn label_at(&self, scene: &Scene<'_>, link: &Link) -> Option<Point> {
        if link.role == Role::Other && scene.labels_other_links {
            let [start, first, second, end] = self.curve(scene, link).points;
            return Some(start.towards(end, 0.5).towards(first.towards(second, 0.5), 0.75));
        } else if !self.is_labelled(link) {
            return None;
        }
        let (from, to) = (self.centres[link.from as usize], self.centres[link.to as usize]);
        let is_backward = scene.parents[link.from as usize] == link.to;
        let (parent, child) = if is_backward { (to, from) } else { (from, to) };
        let (rise, half) = ((parent.y - child.y).abs(), self.node.y / 2.0);
        if rise < self.node.y {
            let [start, first, second, _] = self.curve(scene, link).points;
            let outwards = first.y - start.y;
            let clear = MOVE_FONT.copysign(outwards) * 0.8 - outwards * 0.25;
            return Some(first.towards(second, 0.5).moved(0.0, clear));
        }
        // Siblings' links are furthest apart near the children, so the label goes there.
        let y = child.y + (half + 17.0).copysign(parent.y - child.y);
        let beside = text_width(&scene.label(link), MOVE_FONT) / 2.0 + 7.0;
        Some(Point { x: child.x + beside, y })
    }

    pub fn curve(&self, scene: &Scene<'_>, link: &Link) -> Curve {
        let (from, to) = (self.centres[link.from as usize], self.centres[link.to as usize]);
        let (across, down) = (to.x - from.x, to.y - from.y);
        let half = |id: Id| {
            let ring = if scene.spots[id as usize].is_goal { RING } else { 0.0 };
            Point { x: self.node.x / 2.0 + ring, y: self.node.y / 2.0 + ring }
        };
        let rim = |centre: Point, half: Point, aim: Point| {
            let share = (half.x / (aim.x - centre.x).abs()).min(half.y / (aim.y - centre.y).abs());
            centre.towards(aim, share.min(1.0))
        };
        let (leaving, entering) = (half(link.from), half(link.to));
        let [start, first, second, tip] = if link.from == link.to {
            let at = |x, y| from.moved(-leaving.x - x, y);
            [at(0.0, -6.0), at(26.0, -18.0), at(26.0, 18.0), at(0.0, 6.0)]
        } else if link.role != Role::Other && down.abs() > self.node.y {
            // Tree links leave and enter upright, and fan out near the parent.
            let start = from.moved(0.0, leaving.y.copysign(down));
            let tip = to.moved(0.0, -entering.y.copysign(down));
            let share = if scene.parents[link.to as usize] == link.from { 0.25 } else { 0.75 };
            let bend = start.y + (tip.y - start.y) * share;
            [start, Point { x: start.x, y: bend }, Point { x: tip.x, y: bend }, tip]
        } else if link.role != Role::Other {
            // Where a long layout turns into its next band, the links turn round outside it.
            let side = if from.y < self.node.y { -1.0 } else { 1.0 };
            let (start, tip) =
                (from.moved(0.0, leaving.y * side), to.moved(0.0, entering.y * side));
            let reach = (20.0 + across.abs() * 0.2) * side;
            [start, start.moved(0.0, reach), tip.moved(0.0, reach), tip]
        } else {
            // A bow keeps a link off the states that lie in line with its ends.
            let length = from.distance(to);
            let bow = (20.0 / length + 0.08).min(0.35);
            let bent = |share| from.towards(to, share).moved(down * bow, -across * bow);
            let (start, tip) = (rim(from, leaving, bent(0.33)), rim(to, entering, bent(0.67)));
            let bent = |share| start.towards(tip, share).moved(down * bow, -across * bow);
            [start, bent(0.33), bent(0.67), tip]
        };
        let short_of = |tip: Point, aim| tip.towards(aim, (ARROW / tip.distance(aim)).min(1.0));
        let undo_tip = link.undo.map(|_| start);
        let start = undo_tip.map_or(start, |tip| short_of(tip, first));
        Curve { points: [start, first, second, short_of(tip, second)], tip, undo_tip }
    }
}
