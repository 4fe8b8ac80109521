//! Tables, aligned for a terminal or marked up as Markdown.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::words::{markdown, padded, printable};

/// A table with no borders. The columns for which `is_numeric` holds are aligned to the right.
pub(super) fn aligned(rows: &[Vec<String>], is_numeric: &dyn Fn(usize) -> bool) -> String {
    let mut widths = vec![1; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = printable(cell).width().max(*width);
        }
    }
    let mut lines = Vec::new();
    for row in rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let (cell, width) = (printable(cell), widths[column]);
            let indent = if is_numeric(column) { width - cell.width() } else { 0 };
            line += &(" ".repeat(indent) + &padded(&cell, width - indent) + "  ");
        }
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}

pub(super) fn markdown_header(names: &[&str]) -> String {
    format!("| {} |\n|{}\n", names.join(" | "), " --- |".repeat(names.len()))
}

pub(super) fn write_markdown_row(out: &mut dyn Write, cells: &[String]) -> io::Result<()> {
    let cells: Vec<_> = cells.iter().map(|cell| markdown(cell)).collect();
    writeln!(out, "| {} |", cells.join(" | "))
}
