//! All the edits that a fix made to one file, and how many lines of code it changed.

use super::changed_code::ChangedCode;
use super::comparison::FileComparison;
use super::edit::SyntaxEdit;
use super::family::LanguageFamily;
use super::multiset::{Keyed, surplus};
use super::nodes::rows;
use super::vocabulary::VOCABULARY;
use super::words::is_word_char;
use super::{condition_edits, construct_edits, swap_edits};

pub struct EditSummary {
    family: &'static LanguageFamily,
    edits: Vec<SyntaxEdit>,
    /// The lines of product code that really went or came. A line that was only moved or indented
    /// is in neither list.
    removed_rows: Vec<u32>,
    added_rows: Vec<u32>,
}

impl EditSummary {
    pub fn of(comparison: &FileComparison<'_>) -> EditSummary {
        let old = comparison.old_code();
        let new = comparison.new_code();

        let mut edits = condition_edits::find(&old, &new);
        edits.extend(swap_edits::find(&old, &new));
        edits.extend(construct_edits::find(&old, &new));

        let old_lines = code_lines(&old);
        let new_lines = code_lines(&new);
        EditSummary {
            family: comparison.family(),
            edits,
            removed_rows: surplus_rows(&old_lines, &new_lines),
            added_rows: surplus_rows(&new_lines, &old_lines),
        }
    }

    pub fn family(&self) -> &'static LanguageFamily {
        self.family
    }

    pub fn edits(&self) -> &[SyntaxEdit] {
        &self.edits
    }

    /// The lines of code that were removed, plus those that were added.
    pub fn changed_lines(&self) -> usize {
        self.removed_rows.len() + self.added_rows.len()
    }

    pub fn removed_lines(&self) -> usize {
        self.removed_rows.len()
    }

    /// How many of the changed lines the given edits account for.
    pub fn lines_explained_by(&self, edits: &[&SyntaxEdit]) -> usize {
        let mut explained = 0;
        for row in &self.removed_rows {
            if edits.iter().any(|edit| edit.old_rows.contains(row)) {
                explained += 1;
            }
        }
        for row in &self.added_rows {
            if edits.iter().any(|edit| edit.new_rows.contains(row)) {
                explained += 1;
            }
        }
        explained
    }
}

/// The number of each changed line that holds code, keyed by its tokens without braces. A line
/// such as `} else {` or `);` only gives shape to other lines, and is left out.
fn code_lines(code: &ChangedCode<'_>) -> Vec<Keyed<u32>> {
    let tokens: Vec<_> = code.tokens().collect();
    let mut lines = Vec::new();
    for line in tokens.chunk_by(|a, b| rows(*a).start == rows(*b).start) {
        let mut key = String::new();
        let mut holds_code = false;
        for &token in line {
            let text = code.source.text(token);
            if text != "{" && text != "}" {
                key += &text;
            }
            if text.contains(is_word_char) && !VOCABULARY.block_openers.contains(text.as_ref()) {
                holds_code = true;
            }
        }
        if holds_code {
            let item = rows(line[0]).start;
            lines.push(Keyed { key, item });
        }
    }
    lines
}

fn surplus_rows(ours: &[Keyed<u32>], theirs: &[Keyed<u32>]) -> Vec<u32> {
    surplus(ours, theirs).iter().map(|line| line.item).collect()
}
