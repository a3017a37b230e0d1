//! The wording of an undone fix that the formats of a review share.

use crate::analysis::change::UndoneEntry;
use crate::model::text::{count, printable_code};

/// Each side of the quoted code is cut to this, so that several fixes fit on one screen.
const MAX_SHOWN_LINES: usize = 8;

/// The lost lines after `-` and those that came back after `+`, as in a diff.
pub fn diff_lines(undone: &UndoneEntry) -> Vec<String> {
    let mut lines = Vec::new();
    for line in undone.lost.iter().take(MAX_SHOWN_LINES) {
        lines.push(format!("- {}", printable_code(line)));
    }
    for line in undone.came_back.iter().take(MAX_SHOWN_LINES) {
        lines.push(format!("+ {}", printable_code(line)));
    }
    let left_out = undone.lost.len() + undone.came_back.len() + undone.lines_left_out - lines.len();
    if left_out > 0 {
        lines.push(format!("  … and {}", count(left_out, "more line")));
    }
    lines
}

/// What there is to say besides the fix, its reason and its code.
pub fn remarks(undone: &UndoneEntry) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(merge) = undone.dropped_by {
        remarks.push(format!("The merge {} dropped it.", merge.short()));
    }
    if !undone.tests_removed.is_empty() {
        remarks.push(format!(
            "The change also removes its test in {}.",
            undone.tests_removed.join(", ")
        ));
    }
    if undone.acknowledged {
        remarks.push("This is acknowledged.".to_owned());
    }
    remarks
}

/// All of it on one line, for a note that is attached to the code.
pub fn one_line(undone: &UndoneEntry) -> String {
    let mut sentences = vec![undone.message.clone()];
    if let Some(explanation) = &undone.explanation {
        sentences.push(format!("Why it was there: {explanation}"));
    }
    sentences.extend(remarks(undone));
    if !undone.lost.is_empty() {
        sentences.push(format!("Lost: {}", joined_code(&undone.lost)));
    } else if !undone.came_back.is_empty() {
        sentences.push(format!("Back again: {}", joined_code(&undone.came_back)));
    }
    sentences.join(" ")
}

fn joined_code(lines: &[String]) -> String {
    let shown = lines.iter().take(MAX_SHOWN_LINES);
    let mut pieces: Vec<&str> = shown.map(|line| line.trim()).collect();
    if lines.len() > MAX_SHOWN_LINES {
        pieces.push("…");
    }
    pieces.join(" ")
}
