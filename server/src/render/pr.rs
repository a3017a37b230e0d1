//! A pull request's description and diff, for a terminal.

use super::layout::{paragraphs, printable_line};
use crate::analysis::pr::PullRequest;
use crate::model::text::printable_code;

pub fn text(request: &PullRequest) -> String {
    paragraphs(&[
        heading(request),
        safe_lines(request.body.trim()),
        safe_lines(request.diff.as_deref().unwrap_or_default()),
        safe_lines(request.note.as_deref().unwrap_or_default()),
    ])
}

fn heading(request: &PullRequest) -> String {
    let mut heading = printable_line(&format!("#{} {}", request.number, request.title));
    let facts = [&request.state, &request.merged_at, &request.url];
    let present: Vec<&str> = facts.iter().filter_map(|fact| fact.as_deref()).collect();
    let details = present.join(" · ");
    if !details.is_empty() {
        heading += &printable_line(&details);
    }
    heading
}

/// Keeps the line breaks and tabs of a text, and no other control character.
fn safe_lines(text: &str) -> String {
    text.lines()
        .map(|line| printable_code(line) + "\n")
        .collect()
}
