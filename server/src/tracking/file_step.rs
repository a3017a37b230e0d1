//! Takes a file across one commit.

use crate::facts::{CommitInfo, Facts};
use crate::model::{Change, Id};

/// The change that takes a file from the version `old` to `new` under one name.
pub(super) fn change_in_place(path: &str, old: Option<Id>, new: Option<Id>) -> Change {
    Change {
        path: path.to_owned(),
        renamed_from: None,
        old,
        new,
        is_link: false,
    }
}

/// How the file that `commit` has at `path` came there, when `parent` has no such path: by a
/// rename, or as an addition. `None` when the clone lacks the trees.
pub(super) fn arrival_from_parent(
    facts: &Facts,
    commit: &CommitInfo,
    parent: &Id,
    path: &str,
) -> Option<Change> {
    if commit.parents.first() == Some(parent) {
        // The renames against the first parent are in the index.
        return Change::find(&facts.changes_with_renames(commit)?, path).cloned();
    }
    let parent_tree = facts.commit_info(parent)?.tree;
    let changes = facts.changes_between(Some(parent_tree), commit.tree)?;
    Change::find(&changes, path).cloned()
}
