//! Why each commit counts as a fix or does not, for a terminal.

use super::layout::{paragraphs, printable_line};
use crate::analysis::explain::Explanation;
use crate::model::Clock;
use crate::model::text::count;

/// A commit can change thousands of files, which would push its verdict off the screen.
const MAX_FILES: usize = 40;

pub fn text(explanations: &[Explanation], clock: &Clock) -> String {
    let mut parts: Vec<String> = explanations.iter().map(commit_text).collect();
    if let Some(date) = clock.as_of_date() {
        parts.push(format!("Counted as of {date}.\n"));
    }
    paragraphs(&parts)
}

fn commit_text(explanation: &Explanation) -> String {
    let hash = explanation.commit.short();
    let mut text = printable_line(&format!("{hash} {}", explanation.subject));
    text += &format!("{}:\n", verdict(explanation));
    for reason in &explanation.reasons {
        text += &printable_line(&format!("  - {reason}"));
    }
    for file in explanation.files.iter().take(MAX_FILES) {
        let mut row = format!("  {:<12}  {}", file.shape.name(), file.path);
        if !file.symbols.is_empty() {
            row += &format!(": {}", file.display_symbols.join(", "));
        }
        text += &printable_line(&row);
    }
    if explanation.files.len() > MAX_FILES {
        let more = count(explanation.files.len() - MAX_FILES, "more file");
        text += &format!("  and {more}; --json lists all\n");
    }
    text
}

fn verdict(explanation: &Explanation) -> &'static str {
    if explanation.counted {
        "Counts as a fix"
    } else if explanation.fix {
        "A fix, but not counted"
    } else if explanation.candidate {
        "A candidate, but no fix"
    } else {
        "Not a fix"
    }
}
