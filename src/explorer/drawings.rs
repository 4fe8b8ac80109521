//! The states' drawings, each cut into parts that the states share.

use serde::Serialize;
use serde_json::json;

use super::chart::Chart;
use super::pack::{Column, Table};
use crate::puzzle::{Cell, Drawing};

/// Once the drawings have this many squares, vessels and stacks, later states show as text.
const MOST_PARTS: usize = 6_000_000;

#[derive(Default, Serialize)]
pub(super) struct Drawings {
    /// The number of parts of each state. The first of them says what the others are.
    sizes: Column,
    /// Indices into `table`.
    parts: Column,
    /// JSON texts.
    table: Table<String>,
}

impl Drawings {
    pub fn new(chart: &Chart<'_>) -> Self {
        let (mut drawings, mut count) = (Self::default(), 0);
        for id in chart.ids() {
            let drawing = (count < MOST_PARTS).then(|| chart.atlas.drawing(id)).flatten();
            let parts = drawing.map(parts).unwrap_or_default();
            count += parts.len();
            drawings.sizes.push(parts.len() as u32);
            parts.into_iter().for_each(|part| drawings.parts.push(drawings.table.index(part)));
        }
        drawings
    }
}

fn parts(drawing: Drawing) -> Vec<String> {
    match drawing {
        Drawing::Bars { bars } => {
            let bars = bars.iter().map(|bar| {
                let (level, capacity) = (bar.level.to_string(), bar.capacity.to_string());
                json!({"label": bar.label, "level": level, "capacity": capacity})
            });
            headed("bars", 0, bars)
        }
        Drawing::Board { columns, cells } => {
            let cells = cells.iter().map(|Cell { text, role, group }| {
                let role = format!("{role:?}").to_lowercase();
                match group {
                    Some(group) => json!({"text": text, "role": role, "group": group}),
                    None => json!({"text": text, "role": role}),
                }
            });
            headed("board", columns, cells)
        }
        Drawing::Stacks { stacks } => headed("stacks", 0, stacks),
        Drawing::Text { text } => headed("text", 0, text.lines()),
    }
}

fn headed(kind: &str, columns: usize, parts: impl IntoIterator<Item: Serialize>) -> Vec<String> {
    let head = format!(r#"{{"type":"{kind}","columns":{columns}}}"#);
    let parts = parts.into_iter().map(|part| serde_json::to_string(&part).unwrap_or_default());
    std::iter::once(head).chain(parts).collect()
}
