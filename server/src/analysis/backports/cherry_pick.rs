//! Tries commits on the branch in memory, to tell whether `git cherry-pick` would conflict.
//!
//! Like git, it merges three ways: two sides conflict where they change the same or adjacent
//! lines differently.

use rustc_hash::FxHashMap;

use super::branch_files::find_file;
use super::fork::Fork;
use crate::diff::{self, Hunk, Lines};
use crate::history::{History, Node};
use crate::model::{Change, Id, SyntaxLimit};

/// The files that would conflict if the commits `nodes` were cherry-picked in order, sorted.
/// `None` when this clone does not hold what one of them changed.
pub(super) fn conflicts(history: &History<'_>, fork: &Fork, nodes: &[Node]) -> Option<Vec<String>> {
    let mut trial = CherryPick {
        history,
        fork,
        picked: FxHashMap::default(),
    };
    let mut conflicts = Vec::new();
    for &node in nodes {
        let Some(changes) = history.changes_with_renames(node) else {
            let commit = history.commit(node).id;
            tracing::warn!("{commit} cannot be read, so it is not tried on the branch");
            return None;
        };
        for change in changes.iter() {
            if !trial.apply(node, change) {
                conflicts.push(change.path.clone());
            }
        }
    }
    conflicts.sort();
    conflicts.dedup();
    Some(conflicts)
}

struct CherryPick<'a> {
    history: &'a History<'a>,
    fork: &'a Fork,
    /// What the commits so far left in each file, by their path for it. `None` is a deleted file.
    picked: FxHashMap<String, Option<Vec<u8>>>,
}

impl CherryPick<'_> {
    /// Whether the change goes in. One to a file that cannot be read does only if the branch has
    /// that very file.
    fn apply(&mut self, node: Node, change: &Change) -> bool {
        let facts = self.history.facts();
        let earlier = self.picked.remove(change.old_path());
        let tip_tree = self.fork.branch_tip.tree;
        let branch_blob = if change.is_link {
            let only = [change.path.clone()];
            let links = facts.repo.diff_trees(None, tip_tree, Some(&only));
            links.and_then(|links| links.first()?.new)
        } else if change.is_addition() {
            facts.repo.file_at(&tip_tree, &change.path)
        } else {
            find_file(self.history, self.fork, node, change).map(|file| file.blob)
        };
        let (Ok(old), Ok(new), Ok(on_branch)) = (
            self.read(change, change.old),
            self.read(change, change.new),
            self.read(change, branch_blob),
        ) else {
            return branch_blob == change.old || branch_blob == change.new;
        };
        let current = earlier.unwrap_or(on_branch);
        let result = if current == old || current == new {
            new
        } else if let (Some(old), Some(new), Some(current)) = (old, new, current)
            && let Some(merged) = merge(&old, &new, &current)
        {
            Some(merged)
        } else {
            return false;
        };
        self.picked.insert(change.path.clone(), result);
        true
    }

    fn read(&self, change: &Change, blob: Option<Id>) -> Result<Option<Vec<u8>>, SyntaxLimit> {
        let Some(blob) = blob else {
            return Ok(None);
        };
        // A submodule's commit is no object of this repository, so links are compared by id.
        if change.is_link {
            return Ok(Some(blob.as_bytes().to_vec()));
        }
        Ok(Some(self.history.facts().blob_bytes(&change.path, blob)?))
    }
}

/// `current` with the change from `old` to `new`. `None` when they conflict.
fn merge(old: &[u8], new: &[u8], current: &[u8]) -> Option<Vec<u8>> {
    let is_binary = old.contains(&0) || new.contains(&0) || current.contains(&0);
    if is_binary {
        return None;
    }
    let old_lines = Lines::new(old);
    let new_lines = Lines::new(new);
    let current_lines = Lines::new(current);
    let drift = diff::diff(&old_lines, &current_lines);
    let mut merged = Vec::new();
    let mut next_line = 0;
    for hunk in diff::diff(&old_lines, &new_lines) {
        if let Some(other) = drift.iter().find(|other| are_adjacent(other, &hunk)) {
            let added = new_lines.range(hunk.new.clone());
            if other.old == hunk.old && added.eq(current_lines.range(other.new.clone())) {
                continue;
            }
            return None;
        }
        let start = match drift.iter().rfind(|other| other.old.end < hunk.old.start) {
            Some(above) => above.new.end + (hunk.old.start - above.old.end),
            None => hunk.old.start,
        };
        merged.extend(&current[current_lines.start(next_line)..current_lines.start(start)]);
        merged.extend(new_lines.text_of(&hunk.new));
        next_line = start + (hunk.old.end - hunk.old.start);
    }
    merged.extend(&current[current_lines.start(next_line)..]);
    Some(merged)
}

/// Whether two hunks overlap in the old text, or have no unchanged line between them.
fn are_adjacent(one: &Hunk, other: &Hunk) -> bool {
    one.old.start <= other.old.end && other.old.start <= one.old.end
}
