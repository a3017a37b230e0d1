//! The two versions of a file that a fix changed, both parsed, and the hunks between them.

use std::ops::Range;

use tree_sitter::Node;

use super::changed_code::ChangedCode;
use super::family::LanguageFamily;
use super::nodes::{overlaps, rows};
use super::source::SourceTree;
use crate::diff::{self, Hunk, Lines};

/// Code this many lines from a change counts as near it, because a guard or a release is added
/// beside the code that needed it, and not on its line.
const NEAR_LINES: u32 = 3;

pub struct FileComparison<'a> {
    pub(super) old: SourceTree<'a>,
    pub(super) new: SourceTree<'a>,
    pub(super) hunks: Vec<Hunk>,
}

impl<'a> FileComparison<'a> {
    /// Returns `None` if no [`LanguageFamily`] describes the language, or a version is beyond the
    /// limits of parsing.
    pub fn parse(path: &str, old: &'a Lines<'a>, new: &'a Lines<'a>) -> Option<FileComparison<'a>> {
        Some(FileComparison {
            old: SourceTree::parse(path, old)?,
            new: SourceTree::parse(path, new)?,
            hunks: diff::diff(old, new),
        })
    }

    pub fn family(&self) -> &'static LanguageFamily {
        self.new.family()
    }

    pub fn new_text(&self) -> &[u8] {
        self.new.whole_text()
    }

    /// The code on the lines that the fix removed or replaced.
    pub(super) fn old_code(&self) -> ChangedCode<'_> {
        let changed_rows = self.hunks.iter().map(|hunk| hunk.old.clone()).collect();
        ChangedCode::new(&self.old, &self.new, changed_rows)
    }

    /// The code on the lines that the fix wrote.
    pub(super) fn new_code(&self) -> ChangedCode<'_> {
        let changed_rows = self.hunks.iter().map(|hunk| hunk.new.clone()).collect();
        ChangedCode::new(&self.new, &self.old, changed_rows)
    }

    /// Whether a node of the old version lies on or near a changed line.
    pub(super) fn is_near_change(&self, old_node: Node<'_>) -> bool {
        let node_rows = rows(old_node);
        self.hunks
            .iter()
            .any(|hunk| overlaps(&with_near_rows(&hunk.old), &node_rows))
    }
}

/// The lines, with [`NEAR_LINES`] more on each side.
pub(super) fn with_near_rows(rows: &Range<u32>) -> Range<u32> {
    rows.start.saturating_sub(NEAR_LINES)..rows.end + NEAR_LINES
}
