//! Takes a file across one commit.

use crate::facts::{CommitInfo, Facts};
use crate::history::{subtree_folder, without_folder};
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

/// The change that leads from `parent` to the version `blob` that `commit` has at `path`: an edit,
/// a rename or an addition. Its paths are the parent's, so they lack the folder of a subtree merge.
/// `None` when the file lies outside that folder, or the clone lacks the trees.
pub(super) fn change_from_parent(
    facts: &Facts,
    commit: &CommitInfo,
    parent: &Id,
    path: &str,
    blob: Id,
) -> Option<Change> {
    let folder = subtree_folder(facts, commit, parent);
    let path = without_folder(&folder, path)?;
    let parent_tree = facts.commit_info(parent)?.tree;
    if let Some(old) = facts.repo.file_at(&parent_tree, path) {
        return Some(change_in_place(path, Some(old), Some(blob)));
    }
    if commit.parents.first() == Some(parent) {
        // The renames against the first parent are in the index.
        return Change::find(&facts.changes_with_renames(commit)?, path).cloned();
    }
    let tree = facts.repo.folder_at(&commit.tree, &folder)?;
    let changes = facts.changes_between(Some(parent_tree), tree)?;
    Change::find(&changes, path).cloned()
}
