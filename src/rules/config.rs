//! A `Rules` puzzle as a file gives it.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename = "Rules", deny_unknown_fields)]
pub(crate) struct Config {
    #[serde(default)]
    pub(super) given: Vec<String>,
    pub(super) state: Vec<String>,
    pub(super) moves: Vec<MoveConfig>,
    pub(super) goal: String,
    pub(super) always: Option<String>,
    pub(super) heuristic: Option<String>,
    #[serde(default)]
    pub(super) admissible: bool,
    pub(super) derive: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename = "Move", deny_unknown_fields)]
pub(super) struct MoveConfig {
    pub name: String,
    pub each: Option<String>,
    pub when: Option<String>,
    pub then: String,
    pub cost: Option<String>,
}
