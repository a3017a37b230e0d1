//! Writes diffs in the unified format.
//!
//! imara-diff has a printer too, but it cannot print hunks that were cut to one function, and its
//! first header is wrong when the first change is on line 5, 6 or 7.

use std::ops::Range;

use super::hunks::{Hunk, diff};
use super::lines::Lines;
use super::patch::LineKind;
use crate::model::{Change, text};

/// How many unchanged lines are shown around each change. It is git's default.
const CONTEXT_LINES: u32 = 3;

/// What stands under one `@@` header: changes that lie close together, with their context.
pub struct DiffSection<'a> {
    /// The changes, of which there is at least one.
    pub hunks: &'a [Hunk],
    /// For example `@@ -4,7 +4,8 @@`.
    pub header: String,
    pub lines: Vec<DiffLine<'a>>,
}

pub struct DiffLine<'a> {
    pub kind: LineKind,
    /// The line without its sign and its ending.
    pub text: &'a [u8],
}

/// The lines with which git opens a file's part of a diff.
pub fn file_header(change: &Change) -> String {
    let old_path = text::printable(change.old_path());
    let new_path = text::printable(&change.path);
    let mut header = format!("diff --git a/{old_path} b/{new_path}\n");
    if change.renamed_from.is_some() {
        header += &format!("rename from {old_path}\nrename to {new_path}\n");
    }
    header
}

/// What follows the [`file_header`] when the contents changed from `old` to `new`.
pub fn file_body(change: &Change, old: &[u8], new: &[u8]) -> String {
    let old_name = match change.old {
        Some(_) => format!("a/{}", text::printable(change.old_path())),
        None => "/dev/null".to_owned(),
    };
    let new_name = match change.new {
        Some(_) => format!("b/{}", text::printable(&change.path)),
        None => "/dev/null".to_owned(),
    };
    if old.contains(&0) || new.contains(&0) {
        return format!("Binary files {old_name} and {new_name} differ\n");
    }

    let old = Lines::new(old);
    let new = Lines::new(new);
    let hunks = diff(&old, &new);
    let mut body = format!("--- {old_name}\n+++ {new_name}\n");
    for section in sections(&old, &new, &hunks, 0..old.count()) {
        body.push_str(&section.header);
        body.push('\n');
        for line in section.lines {
            body.push(line.kind.sign());
            body.push_str(&String::from_utf8_lossy(line.text));
            body.push('\n');
        }
    }
    body
}

/// Groups `hunks` under their headers. Context is taken only from the old lines in `bounds`, so
/// that the diff of one function does not show its neighbours.
pub fn sections<'a>(
    old: &Lines<'a>,
    new: &Lines<'a>,
    hunks: &'a [Hunk],
    bounds: Range<u32>,
) -> Vec<DiffSection<'a>> {
    hunks
        .chunk_by(|above, below| below.old.start <= above.old.end + 2 * CONTEXT_LINES)
        .map(|close_hunks| section(old, new, close_hunks, &bounds))
        .collect()
}

/// The section for `hunks`, which must not be empty.
fn section<'a>(
    old: &Lines<'a>,
    new: &Lines<'a>,
    hunks: &'a [Hunk],
    bounds: &Range<u32>,
) -> DiffSection<'a> {
    let first = &hunks[0];
    let last = &hunks[hunks.len() - 1];
    let context_above = first
        .old
        .start
        .saturating_sub(bounds.start)
        .min(CONTEXT_LINES);
    let context_below = bounds.end.saturating_sub(last.old.end).min(CONTEXT_LINES);
    let old_start = first.old.start - context_above;
    let new_start = first.new.start.saturating_sub(context_above);

    let mut lines = Vec::new();
    let mut next_old_line = old_start;
    for hunk in hunks {
        push_lines(
            &mut lines,
            LineKind::Context,
            old,
            next_old_line..hunk.old.start,
        );
        push_lines(&mut lines, LineKind::Removed, old, hunk.old.clone());
        push_lines(&mut lines, LineKind::Added, new, hunk.new.clone());
        next_old_line = hunk.old.end;
    }
    push_lines(
        &mut lines,
        LineKind::Context,
        old,
        next_old_line..next_old_line + context_below,
    );

    let old_length = lines.iter().filter(|line| line.kind.is_in_old()).count();
    let new_length = lines.iter().filter(|line| line.kind.is_in_new()).count();
    let header = format!(
        "@@ -{} +{} @@",
        header_range(old_start, old_length),
        header_range(new_start, new_length)
    );
    DiffSection {
        hunks,
        header,
        lines,
    }
}

fn push_lines<'a>(
    lines: &mut Vec<DiffLine<'a>>,
    kind: LineKind,
    version: &Lines<'a>,
    range: Range<u32>,
) {
    for text in version.range(range) {
        lines.push(DiffLine { kind, text });
    }
}

/// One side of a header. Its lines count from 1, but a side without lines names the line above
/// it: a new file is `@@ -0,0 +1,5 @@`.
fn header_range(start: u32, length: usize) -> String {
    if length == 0 {
        return format!("{start},0");
    }
    format!("{},{length}", start + 1)
}
