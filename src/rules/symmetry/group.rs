//! Arranges proved symmetries into a group whose canonical form is quick to work out.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::points::{Permutation, Point, Points, Rearrangement};
use crate::rules::symbolic::{Effort, Halt};

/// The most symmetries that are tried one by one on a state. A cube has 48.
const MAX_LISTED: usize = 128;

/// Rows of points, such as the cells of each tube, of which every reordering is a symmetry.
#[derive(Clone)]
pub struct Family {
    pub rows: Vec<Vec<Point>>,
    /// The row and the column of each point.
    places: HashMap<Point, (usize, usize)>,
}

impl Family {
    /// `None` if a point occurs twice.
    fn new(rows: Vec<Vec<Point>>) -> Option<Self> {
        let mut places = HashMap::default();
        for (row, points) in rows.iter().enumerate() {
            places.extend(points.iter().enumerate().map(|(column, &it)| (it, (row, column))));
        }
        (places.len() == rows.len() * rows[0].len()).then_some(Self { rows, places })
    }

    /// The family whose first row `swaps` exchange with each other row, if they do nothing else.
    fn from_swaps(swaps: &[&Permutation]) -> Option<Self> {
        let is_first = |point: Point| match swaps {
            [only] => only[point as usize] > point,
            _ => swaps.iter().all(|swap| swap[point as usize] != point),
        };
        let first: Vec<Point> = (0..swaps[0].len() as Point).filter(|&it| is_first(it)).collect();
        let others = swaps.iter().map(|swap| first.iter().map(|&it| swap[it as usize]).collect());
        let family = Self::new([first.clone()].into_iter().chain(others).collect())?;
        let mut rows = swaps.iter().zip(1..);
        rows.all(|(swap, row)| **swap == family.swap(row, swap.len())).then_some(family)
    }

    /// The permutation of `len` points that exchanges `row` with the first.
    pub fn swap(&self, row: usize, len: usize) -> Permutation {
        let mut images: Permutation = (0..len as Point).collect();
        let pairs = self.rows[0].iter().zip(&self.rows[row]);
        pairs.for_each(|(&a, &b)| images.swap(a as usize, b as usize));
        images
    }

    pub fn place(&self, point: Point) -> Option<(usize, usize)> {
        self.places.get(&point).copied()
    }

    /// Whether its rows are cells alone, whose values move with them unchanged.
    pub fn only_moves_cells(&self, points: &Points) -> bool {
        let renames =
            |row| Rearrangement::new(points, &self.swap(row, points.len())).renames_values();
        !(1..self.rows.len()).any(renames)
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.rows.iter().flatten().all(|&point| other.place(point).is_none())
    }

    /// Whether the two are like the rows and the columns of a matrix, or have nothing in common:
    /// reordering either keeps every point in its row of the other, and the other's columns whole.
    fn is_independent(&self, other: &Self, len: usize) -> bool {
        let keeps = |mover: &Self, kept: &Self| {
            (1..mover.rows.len()).map(|row| mover.swap(row, len)).all(|swap| {
                (0..kept.rows[0].len()).all(|column| {
                    let image = |row: usize| kept.place(swap[kept.rows[row][column] as usize]);
                    image(0).is_some_and(|(_, to)| {
                        (0..kept.rows.len()).all(|row| image(row) == Some((row, to)))
                    })
                })
            })
        };
        self.is_disjoint(other) || keeps(self, other) && keeps(other, self)
    }

    fn conjugate(&self, by: &Permutation) -> Self {
        let rows = self.rows.iter().map(|row| row.iter().map(|&it| by[it as usize]).collect());
        Self::new(rows.collect()).expect("a permutation keeps points apart")
    }

    /// Whether the two give the same permutations.
    fn is_same(&self, other: &Self) -> bool {
        let places = |row: &Vec<Point>| row.iter().map(|&it| other.place(it)).collect();
        let Some(places): Option<Vec<Vec<_>>> = self.rows.iter().map(places).collect() else {
            return false;
        };
        // With two rows, it does not matter which point of a column is in which.
        let agrees = |row: &Vec<(usize, usize)>| {
            row.iter().zip(&places[0]).all(|(place, top)| place.1 == top.1)
                && (places.len() == 2 || row.iter().all(|place| place.0 == row[0].0))
        };
        (self.rows.len(), self.places.len()) == (other.rows.len(), other.places.len())
            && places.iter().all(agrees)
    }
}

/// The products of any reordering of each family with one of the listed symmetries.
#[derive(Clone, Default)]
pub struct Group {
    /// Each is independent of the others.
    pub families: Vec<Family>,
    /// With the identity, which is left out, these are a group. Each maps families to families.
    pub listed: Vec<Permutation>,
}

impl Group {
    /// A subgroup of what `generators` generate, and usually all of it.
    pub fn new(generators: &[Vec<Permutation>], effort: &mut Effort<'_>) -> Result<Self, Halt> {
        let mut candidates = Vec::new();
        for list in generators {
            candidates.extend(gather_families(list, effort)?);
        }
        candidates.sort_by_key(|(family, _)| std::cmp::Reverse(family.rows.len()));
        let all: Vec<&Permutation> = generators.iter().flatten().collect();
        let (mut group, mut unused) = (Self::default(), all.clone());
        for (family, swaps) in candidates {
            if group.add_family(family, &all, effort)? {
                unused.retain(|generator| !swaps.contains(generator));
            }
        }
        let mut accepted = Vec::new();
        for generator in unused {
            effort.spend(generator.len() * (1 + group.families.len()))?;
            if group.maps_families_to_families(generator) {
                accepted.push(generator);
                match closure(&accepted, effort)? {
                    Some(listed) => group.listed = listed,
                    None => _ = accepted.pop(),
                }
            }
        }
        Ok(group)
    }

    fn maps_families_to_families(&self, symmetry: &Permutation) -> bool {
        let mut images = self.families.iter().map(|family| family.conjugate(symmetry));
        images.all(|image| self.families.iter().any(|family| family.is_same(&image)))
    }

    /// Adds a family with its images under the generators, such as the places in every other bag.
    /// If those get in each other's way, a family of two rows is better listed, as a reflection is.
    fn add_family(
        &mut self,
        family: Family,
        generators: &[&Permutation],
        effort: &mut Effort<'_>,
    ) -> Result<bool, Halt> {
        let (first, len, rows) = (self.families.len(), generators[0].len(), family.rows.len());
        let mut pending = vec![family];
        while let Some(family) = pending.pop() {
            effort.spend(family.places.len() * (1 + self.families.len()))?;
            if self.families.iter().any(|known| known.is_same(&family)) {
                continue;
            }
            let fits = |known: &Family| match rows {
                2 => known.is_disjoint(&family),
                _ => known.is_independent(&family, len),
            };
            if !self.families.iter().all(fits) {
                self.families.truncate(first + usize::from(rows > 2));
                return Ok(self.families.len() > first);
            }
            effort.spend(family.places.len() * generators.len())?;
            let images = generators.iter().map(|generator| family.conjugate(generator));
            pending.extend(images.filter(|image| !image.is_same(&family)));
            self.families.push(family);
        }
        Ok(true)
    }
}

/// Sorts symmetries that move one point into families, each with the swaps that make it.
fn gather_families<'a>(
    generators: &'a [Permutation],
    effort: &mut Effort<'_>,
) -> Result<Vec<(Family, Vec<&'a Permutation>)>, Halt> {
    let mut families: Vec<(Family, Vec<&Permutation>)> = Vec::new();
    'generators: for generator in generators {
        for (family, swaps) in &mut families {
            effort.spend(generator.len() * swaps.len() / 16)?;
            swaps.push(generator);
            if let Some(larger) = Family::from_swaps(swaps) {
                *family = larger;
                continue 'generators;
            }
            swaps.pop();
        }
        families.extend(Family::from_swaps(&[generator]).map(|family| (family, vec![generator])));
    }
    Ok(families)
}

/// All the products of `generators` but the identity, unless they are too many.
fn closure(
    generators: &[&Permutation],
    effort: &mut Effort<'_>,
) -> Result<Option<Vec<Permutation>>, Halt> {
    let identity: Permutation = (0..generators[0].len() as Point).collect();
    let (mut seen, mut pending) = (HashSet::default(), BTreeSet::from([identity.clone()]));
    let mut elements = Vec::new();
    while let Some(element) = pending.pop_first() {
        effort.spend(element.len() * generators.len() / 8)?;
        seen.insert(element.clone());
        let product = |by: &&Permutation| element.iter().map(|&it| by[it as usize]).collect();
        pending
            .extend(generators.iter().map(product).filter(|it: &Permutation| !seen.contains(it)));
        if seen.len() + pending.len() > MAX_LISTED {
            return Ok(None);
        }
        elements.extend((element != identity).then_some(element));
    }
    Ok(Some(elements))
}
