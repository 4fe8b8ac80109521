//! A jug puzzle as a file gives it, and the checks on it.

use serde::Deserialize;

use super::Jugs;
use super::levels::bits_needed;
use crate::{AnyPuzzle, Invalid, Kind};

pub(super) const MAX_JUGS: usize = 26;
const MAX_CAPACITY: u64 = 1_000_000_000_000_000_000;

/// A jug puzzle, with the fields of its file.
///
/// ```
/// use puzzlespace::jugs::{Config, Goal, Jugs};
///
/// let mut config = Config::new([8, 5, 3], Goal::Exact(vec![4, 4, 0]));
/// config.start = Some(vec![8, 0, 0]);
/// (config.tap, config.drain) = (false, false);
/// let jugs = Jugs::new(config)?;
/// # Ok::<(), puzzlespace::Invalid>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename = "Jugs", deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// 1 to 26 jugs, named A to Z; each holds 1 to 10^18.
    pub capacities: Vec<u64>,
    /// What to measure.
    pub goal: Goal,
    /// What each jug holds at first; nothing by default.
    pub start: Option<Vec<u64>>,
    /// Several starts, in place of `start`.
    pub starts: Option<Vec<Vec<u64>>>,
    /// Whether a jug may be filled.
    #[serde(default = "default_true")]
    pub tap: bool,
    /// Whether a jug may be emptied.
    #[serde(default = "default_true")]
    pub drain: bool,
    /// What a move costs.
    #[serde(default)]
    pub cost: CostModel,
    /// States that no move may lead to.
    #[serde(default)]
    pub forbidden: Vec<Vec<u64>>,
    /// The estimate that informed searches use.
    #[serde(default)]
    pub heuristic: Heuristic,
}

fn default_true() -> bool {
    true
}

/// What to measure.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Goal {
    /// This amount in some jug.
    Any(u64),
    /// This amount in the jug of this name.
    In(String, u64),
    /// These amounts, one for each jug.
    Exact(Vec<u64>),
    /// This amount in all the jugs together.
    Total(u64),
    /// All of these at once.
    All(Vec<Goal>),
    /// At least one of these.
    OneOf(Vec<Goal>),
}

/// What a move costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename = "cost")]
#[non_exhaustive]
pub enum CostModel {
    /// 1 for every move.
    #[default]
    Moves,
    /// The water moved.
    Volume,
    /// The water taken from the tap.
    Drawn,
    /// The water poured down the drain.
    Wasted,
}

/// The estimate that informed searches use.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Heuristic {
    /// Admissible and consistent under each cost.
    #[default]
    Default,
    /// No estimate.
    Zero,
    /// The least difference between a jug and the target. It overestimates.
    Nearest,
    /// The sum of each jug's amount times its weight. It overestimates.
    Weighted(Vec<u64>),
}

impl Config {
    /// Empty jugs, a tap, a drain, and a cost of 1 for each move.
    pub fn new(capacities: impl Into<Vec<u64>>, goal: Goal) -> Self {
        Self {
            capacities: capacities.into(),
            goal,
            start: None,
            starts: None,
            tap: true,
            drain: true,
            cost: CostModel::default(),
            forbidden: Vec::new(),
            heuristic: Heuristic::default(),
        }
    }

    /// Checks every field except the goal, which `Target::resolve` checks.
    pub(super) fn check(&self) -> Result<(), Invalid> {
        let jugs = self.capacities.len();
        if !(1..=MAX_JUGS).contains(&jugs) {
            let message = format!("there must be 1 to {MAX_JUGS} jugs, not {jugs}");
            return Err(Invalid::new(message).field("capacities"));
        }
        for (jug, capacity) in self.capacities.iter().enumerate() {
            if !(1..=MAX_CAPACITY).contains(capacity) {
                let message = format!("jug {} has a capacity of {capacity}", super::name(jug));
                let error = Invalid::new(message).hint("a capacity is from 1 to 10^18");
                return Err(error.field("capacities").item(jug));
            }
        }
        match (&self.start, &self.starts) {
            (Some(_), Some(_)) => {
                let error = Invalid::new("both `start` and `starts` are given");
                return Err(error.field("starts").hint("keep one of them"));
            }
            (_, Some(starts)) if starts.is_empty() => {
                let error = Invalid::new("there must be at least one start");
                return Err(error
                    .field("starts")
                    .hint("leave `starts` out to begin with empty jugs"));
            }
            (Some(start), _) => self.check_state(start, |error| error.field("start"))?,
            _ => {}
        }
        let starts = self.starts.as_deref().unwrap_or_default();
        for (field, states) in [("starts", starts), ("forbidden", &self.forbidden)] {
            for (index, state) in states.iter().enumerate() {
                self.check_state(state, |error| error.field(field).item(index))?;
            }
        }
        match &self.heuristic {
            Heuristic::Weighted(weights) => check_one_per_jug(weights, "weight", jugs)
                .map_err(|error| error.field("heuristic").item(0)),
            _ => Ok(()),
        }
    }

    /// `locate` points an error at the place of `state` in the file.
    fn check_state(
        &self,
        state: &[u64],
        locate: impl Fn(Invalid) -> Invalid,
    ) -> Result<(), Invalid> {
        check_one_per_jug(state, "amount", self.capacities.len()).map_err(&locate)?;
        for (jug, (amount, capacity)) in state.iter().zip(&self.capacities).enumerate() {
            if amount > capacity {
                let name = super::name(jug);
                let message =
                    format!("jug {name} cannot hold {amount}: its capacity is {capacity}");
                let hint = format!("use an amount from 0 to {capacity}, or a larger jug");
                return Err(locate(Invalid::new(message)).item(jug).hint(hint));
            }
        }
        Ok(())
    }
}

pub(super) fn check_one_per_jug(values: &[u64], what: &str, jugs: usize) -> Result<(), Invalid> {
    if values.len() == jugs {
        return Ok(());
    }
    let message = format!("this list has a length of {}, and must have {jugs}", values.len());
    Err(Invalid::new(message).hint(format!("give one {what} for each jug")))
}

impl Kind for Config {
    const NAME: &'static str = "Jugs";

    #[inline]
    fn build(self) -> Result<AnyPuzzle, Invalid> {
        Ok(match bits_needed(&self.capacities) {
            ..=64 => AnyPuzzle::new(Jugs::<u64>::packed(self)?),
            65..=128 => AnyPuzzle::new(Jugs::<u128>::packed(self)?),
            _ => AnyPuzzle::new(Jugs::<Box<[u64]>>::packed(self)?),
        })
    }
}
