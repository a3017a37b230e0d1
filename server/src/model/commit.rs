//! A commit, as it is read from git.

use super::id::Id;
use super::text;

/// A message without a line break can be megabytes long; this much fits on any surface.
pub const MAX_SUBJECT_CHARACTERS: usize = 300;

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: Id,
    pub tree: Id,
    pub parents: Vec<Id>,
    /// Committer time.
    pub time: i64,
    /// `Name <email>`, before any mailmap.
    pub author: String,
    pub author_time: i64,
    pub message: String,
    /// The commit is at the edge of a shallow clone, so what it changed is unknown.
    pub is_boundary: bool,
}

impl Commit {
    /// The first line that is not blank, cut to a length that any surface can show.
    pub fn subject(&self) -> String {
        let first_line = self.message.trim_start().lines().next().unwrap_or("");
        text::clip(first_line.trim(), MAX_SUBJECT_CHARACTERS).into_owned()
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}
