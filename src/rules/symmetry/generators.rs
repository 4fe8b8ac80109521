//! Searches the graph of the rules for symmetries, by individualisation and refinement.
//!
//! Colours only suggest a permutation, and [`RuleGraph::is_kept_by`] proves it. There is no
//! backtracking, so a symmetry may be missed, which costs time and never the truth.

use petgraph::unionfind::UnionFind;

use super::graph::RuleGraph;
use super::points::{Permutation, Point, mix};
use crate::rules::symbolic::{Effort, Halt};

/// A guess that fails is tried again this often, each time with one more pair of points fixed.
const MAX_GUESSES: u64 = 4;

/// Symmetries, in lists that each map one point, for which `may_change` holds, to others.
pub fn find_generators(
    graph: &RuleGraph,
    may_change: &dyn Fn(Point) -> bool,
    effort: &mut Effort<'_>,
) -> Result<Vec<Vec<Permutation>>, Halt> {
    let points = &graph.points;
    let mut colours: Vec<u64> =
        points.identity().iter().map(|&it| 1 + u64::from(points.is_cell(it))).collect();
    refine_fully(graph, &mut colours, effort)?;
    let order = by_colour(&colours);
    let mut classes: Vec<&[(u64, Point)]> = order.chunk_by(|a, b| a.0 == b.0).collect();
    classes.sort_unstable_by_key(|class| class[0].1);
    let (mut found, mut orbits) = (Vec::new(), UnionFind::new(points.len()));
    for class in classes {
        for (index, &(_, from)) in class.iter().enumerate() {
            effort.spend(1 + class.len() / 8)?;
            if !may_change(from) || class[..index].iter().any(|it| orbits.equiv(it.1, from)) {
                continue;
            }
            let mut list = Vec::new();
            for &(_, to) in &class[index + 1..] {
                if orbits.equiv(from, to) {
                    continue;
                }
                if let Some(symmetry) = find_mapping(graph, &colours, [from, to], &list, effort)? {
                    (0..).zip(&symmetry).for_each(|(point, &image)| _ = orbits.union(point, image));
                    list.push(symmetry);
                }
            }
            found.push(list);
        }
    }
    Ok(found)
}

/// A symmetry that maps `from` to `to`: if possible, one that exchanges them and moves little else.
fn find_mapping(
    graph: &RuleGraph,
    colours: &[u64],
    [from, to]: [Point; 2],
    earlier: &[Permutation],
    effort: &mut Effort<'_>,
) -> Result<Option<Permutation>, Halt> {
    if let Some(guess) = extrapolate(earlier).filter(|guess| guess[from as usize] == to) {
        effort.spend(2 * graph.pass_steps())?;
        if graph.is_kept_by(&guess) {
            return Ok(Some(guess));
        }
    }
    match complete(graph, colours, &[[from, to], [to, from]], effort)? {
        None => complete(graph, colours, &[[from, to]], effort),
        swap => Ok(swap),
    }
}

/// After swaps of the first item of an array with the second and the third, that with the fourth.
fn extrapolate(earlier: &[Permutation]) -> Option<Permutation> {
    let [.., before, last] = earlier else { return None };
    let mut guess: Permutation = (0..last.len() as Point).collect();
    for (point, (&before, &last)) in (0..).zip(before.iter().zip(last)) {
        if before != point && last != point {
            let next = (2 * last).checked_sub(before).filter(|&it| (it as usize) < guess.len())?;
            guess.swap(point as usize, next as usize);
        }
    }
    Some(guess)
}

/// A symmetry that maps the first point of each pair to the second.
fn complete(
    graph: &RuleGraph,
    colours: &[u64],
    pairs: &[[Point; 2]],
    effort: &mut Effort<'_>,
) -> Result<Option<Permutation>, Halt> {
    let mut sides = [colours.to_vec(), colours.to_vec()];
    let mut marks = 0;
    let mut individualise = |sides: &mut [Vec<u64>; 2], pair: [Point; 2]| {
        marks += 1;
        sides.iter_mut().zip(pair).for_each(|(side, point)| side[point as usize] ^= mix(marks));
    };
    pairs.iter().for_each(|&pair| individualise(&mut sides, pair));
    for _ in 0..MAX_GUESSES {
        sides.iter_mut().try_for_each(|side| refine_fully(graph, side, effort))?;
        let Some((guess, open)) = guess(&sides) else { break };
        effort.spend(2 * graph.pass_steps())?;
        if graph.is_kept_by(&guess) {
            return Ok(Some(guess));
        }
        let Some(open) = open else { break };
        individualise(&mut sides, [open, guess[open as usize]]);
    }
    Ok(None)
}

/// Maps the points of each colour on one side to those on the other: to themselves if possible, and
/// otherwise in order. Also gives a point whose image was a choice.
fn guess([left, right]: &[Vec<u64>; 2]) -> Option<(Permutation, Option<Point>)> {
    let moved = |side: &[u64]| {
        let mut order = by_colour(side);
        order.retain(|&(_, point)| left[point as usize] != right[point as usize]);
        order
    };
    let mut images: Permutation = (0..left.len() as Point).collect();
    for ((colour, from), (other, to)) in moved(left).into_iter().zip(moved(right)) {
        images[from as usize] = (colour == other).then_some(to)?;
    }
    let order = by_colour(left);
    let open = order.chunk_by(|a, b| a.0 == b.0).filter(|class| class.len() > 1).flatten();
    let open = open.map(|it| it.1).min_by_key(|&point| (images[point as usize] == point, point));
    Some((images, open))
}

fn refine_fully(
    graph: &RuleGraph,
    colours: &mut [u64],
    effort: &mut Effort<'_>,
) -> Result<(), Halt> {
    let count = |colours: &[u64]| by_colour(colours).chunk_by(|a, b| a.0 == b.0).count();
    let mut classes = count(colours);
    loop {
        effort.spend(2 * graph.pass_steps())?;
        graph.refine(colours);
        if std::mem::replace(&mut classes, count(colours)) >= classes {
            return Ok(());
        }
    }
}

fn by_colour(colours: &[u64]) -> Vec<(u64, Point)> {
    let mut order: Vec<_> = colours.iter().copied().zip(0..).collect();
    order.sort_unstable();
    order
}
