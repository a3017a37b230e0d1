//! Plain aligned tables. Every cell is made inert here, so callers may pass repository text.

use std::fmt::Write;

use crate::model::text;

/// Lays out rows under `headings`; one that starts with `>` aligns its column to the right. No rows, no table.
pub fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let titles = headings.map(|heading| heading.trim_start_matches('>').to_uppercase());
    let rows: Vec<[String; N]> = [titles]
        .into_iter()
        .chain(rows)
        .map(|row| row.map(|cell| text::plain(&cell).into_owned()))
        .collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    });
    let mut table = String::new();
    for row in rows.iter().filter(|_| rows.len() > 1) {
        let mut line = String::new();
        for ((cell, heading), width) in row
            .iter()
            .zip(headings)
            .zip(widths.map(|width| width.min(200)))
        {
            let _ = if heading.starts_with('>') {
                write!(line, "{cell:>width$}  ")
            } else {
                write!(line, "{cell:<width$}  ")
            };
        }
        let _ = writeln!(table, "{}", line.trim_end());
    }
    table
}
