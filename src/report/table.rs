//! Tables, aligned for a terminal or marked up as Markdown.

use std::io::{self, Write};

use comfy_table::{CellAlignment, Table, presets};

use super::words::{markdown, printable};

/// A table with no rules. The columns that `is_numeric` picks are aligned to the right.
pub(super) fn aligned(
    rows: impl IntoIterator<Item = Vec<String>>,
    is_numeric: impl Fn(usize) -> bool,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
        if is_numeric(column.index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

pub(super) fn markdown_header(names: &[&str]) -> String {
    format!("| {} |\n|{}\n", names.join(" | "), " --- |".repeat(names.len()))
}

pub(super) fn write_markdown_row(out: &mut dyn Write, cells: &[String]) -> io::Result<()> {
    let cells: Vec<_> = cells.iter().map(|cell| markdown(cell)).collect();
    writeln!(out, "| {} |", cells.join(" | "))
}
