//! A summary of the lines that a change removed and added: enough to tell what is worth parsing.

use serde::{Deserialize, Serialize};

use crate::diff::{self, Lines};
use crate::message::LineCounts;

/// In a small file, lines say little about which function is which, and parsing costs little.
pub const SMALL_FILE_LINES: u32 = 120;

#[derive(Serialize, Deserialize)]
pub struct LineChanges {
    /// The hash of each removed line, sorted.
    pub removed: Vec<u32>,
    /// The hash of each added line, sorted.
    pub added: Vec<u32>,
    pub(super) counts: LineCounts,
    old_line_count: u32,
}

impl LineChanges {
    pub(super) fn between(old: &[u8], new: &[u8]) -> LineChanges {
        let old_line_count = Lines::count_in(old);
        let (old, new) = diff::without_common_ends(old, new);
        let old = Lines::new(old);
        let new = Lines::new(new);
        let mut changes = LineChanges {
            removed: Vec::new(),
            added: Vec::new(),
            counts: LineCounts::default(),
            old_line_count,
        };
        for hunk in diff::diff(&old, &new) {
            for line in old.range(hunk.old) {
                changes.removed.push(line_hash(line));
                changes.counts.count(line, false);
            }
            for line in new.range(hunk.new) {
                changes.added.push(line_hash(line));
                changes.counts.count(line, true);
            }
        }
        changes.removed.sort_unstable();
        changes.added.sort_unstable();
        changes
    }

    /// Whether the file was small, and the change added little to it.
    pub fn is_in_small_file(&self) -> bool {
        self.old_line_count <= SMALL_FILE_LINES && self.added.len() as u32 <= SMALL_FILE_LINES
    }
}

/// The hash by which [`LineChanges`] knows a line. It ignores indentation.
pub(super) fn line_hash(line: &[u8]) -> u32 {
    diff::hash(line) as u32
}
