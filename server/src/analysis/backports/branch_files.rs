//! Finds the branch's version of a file that one of the head's commits changed.
//!
//! Either side may have renamed the file since they parted, or moved a function to another file.

use super::fork::Fork;
use crate::history::{FileEdit, History, Node};
use crate::model::{Change, Id, Symbol};
use crate::tracking::follow_path;

pub(super) struct BranchFile {
    pub path: String,
    /// At the branch's tip.
    pub blob: Id,
    /// At the merge base, if the file is that old.
    pub base_blob: Option<Id>,
}

/// The branch's version of the file that the commit `node` changed.
pub(super) fn find_file(
    history: &History<'_>,
    fork: &Fork,
    node: Node,
    change: &Change,
) -> Option<BranchFile> {
    if let Some(file) = find_by_path(history, fork, node, change.old_path()) {
        return Some(file);
    }
    // The branch may have taken a later rename of a file that is newer than the merge base.
    let path = follow_path(history, node, change)?;
    file_at_tip(history, fork, &path, None)
}

/// The branch's other files that hold a function which `edit` changed. `file` is the branch's
/// version of the edited file.
pub(super) fn find_moved_code(
    history: &History<'_>,
    fork: &Fork,
    edit: &FileEdit,
    file: Option<&BranchFile>,
) -> Vec<BranchFile> {
    if edit.symbols.is_empty() {
        return Vec::new();
    }
    let mut found = moved_on_head(history, fork, edit);
    if let Some(file) = file {
        found.extend(moved_on_branch(history, fork, edit, file));
    }
    found
}

/// The branch's version of the file that had `path` just before the commit `node`.
fn find_by_path(history: &History<'_>, fork: &Fork, node: Node, path: &str) -> Option<BranchFile> {
    let facts = history.facts();
    let names = earlier_names(history, fork, node, path);
    let base_tree = fork.merge_base.tree;
    let oldest_name = names.last()?;
    let base_blob = facts.repo.file_at(&base_tree, oldest_name);
    for name in names.iter().rev() {
        if let Some(file) = file_at_tip(history, fork, name, base_blob) {
            return Some(file);
        }
    }
    if base_blob.is_some() {
        let renamed = path_at_tip(history, fork, base_tree, oldest_name)?;
        return file_at_tip(history, fork, &renamed, base_blob);
    }
    // A merge may have renamed the file, or the branch may have taken it under another name.
    let parent = facts.commit_info(history.commit(node).parents.first()?)?;
    let renamed = facts.renamed_between(parent.tree, fork.branch_tip.tree, path)?;
    let base_blob = facts.repo.file_at(&base_tree, &renamed);
    file_at_tip(history, fork, &renamed, base_blob)
}

/// `path`, then the names that the head gave the file before the commit `node`, newest first.
fn earlier_names(history: &History<'_>, fork: &Fork, node: Node, path: &str) -> Vec<String> {
    let mut names = vec![path.to_owned()];
    let mut name = path.to_owned();
    let mut before = node;
    while let Some(arrival) = arrival_at(history, before, &name)
        && fork.is_only_on_head(&history.commit(arrival).id)
        && let Some(change) = history.change_of(arrival, &name)
        && let Some(earlier) = change.renamed_from
    {
        names.push(earlier.clone());
        name = earlier;
        before = arrival;
    }
    names
}

/// The last commit before `node` that added a file at `path`, or renamed one to it.
fn arrival_at(history: &History<'_>, node: Node, path: &str) -> Option<Node> {
    for &earlier in history.commits_touching(path).iter().rev() {
        if earlier < node
            && let Some(changes) = history.changes(earlier)
            && Change::find(&changes, path).is_some_and(Change::is_addition)
            && history.graph.reaches(node, earlier)
        {
            return Some(earlier);
        }
    }
    None
}

/// The path at the branch's tip of the file that has `path` in `tree`, which is the merge base's
/// or that of one of the branch's commits.
pub(super) fn path_at_tip(
    history: &History<'_>,
    fork: &Fork,
    tree: Id,
    path: &str,
) -> Option<String> {
    let facts = history.facts();
    let tip_tree = fork.branch_tip.tree;
    if facts.repo.file_at(&tip_tree, path).is_some() {
        return Some(path.to_owned());
    }
    // Each rename is followed by itself, since later edits can leave too little likeness.
    let mut name = path.to_owned();
    for commit in fork.branch_commits.iter().rev() {
        if !commit.is_merge()
            && let Some(changes) = facts.changes_with_renames(commit)
            && let Some(rename) = changes
                .iter()
                .find(|change| change.renamed_from.as_ref() == Some(&name))
        {
            name = rename.path.clone();
        }
    }
    if facts.repo.file_at(&tip_tree, &name).is_some() {
        return Some(name);
    }
    facts.renamed_between(tree, tip_tree, path)
}

fn file_at_tip(
    history: &History<'_>,
    fork: &Fork,
    path: &str,
    base_blob: Option<Id>,
) -> Option<BranchFile> {
    let blob = history.scope.repo().file_at(&fork.branch_tip.tree, path)?;
    Some(BranchFile {
        path: path.to_owned(),
        blob,
        base_blob,
    })
}

/// The branch's versions of the files from which the head moved the edited functions.
fn moved_on_head(history: &History<'_>, fork: &Fork, edit: &FileEdit) -> Vec<BranchFile> {
    let mut found = Vec::new();
    for name in earlier_names(history, fork, edit.node, edit.change.old_path()) {
        for &node in history.commits_touching(&name).iter() {
            let commit = history.commit(node);
            if node >= edit.node || !fork.is_only_on_head(&commit.id) {
                continue;
            }
            let Some(change) = history.change_of(node, &name) else {
                continue;
            };
            for moved in history.facts().moves_into(commit, &change).iter() {
                if is_edited(edit, &moved.new) {
                    found.extend(find_by_path(history, fork, node, &moved.from));
                }
            }
        }
    }
    found
}

/// The files to which the branch moved the edited functions of `file`.
fn moved_on_branch(
    history: &History<'_>,
    fork: &Fork,
    edit: &FileEdit,
    file: &BranchFile,
) -> Vec<BranchFile> {
    let facts = history.facts();
    let mut found = Vec::new();
    for commit in &fork.branch_commits {
        if !commit.is_merge()
            && let Some(changes) = facts.changes_with_renames(commit)
            && let Some(change) = Change::find(&changes, &file.path)
        {
            for moved in facts.moves_from(commit, change).iter() {
                if is_edited(edit, &moved.old) {
                    found.extend(file_at_tip(history, fork, &moved.to, file.base_blob));
                }
            }
        }
    }
    found
}

fn is_edited(edit: &FileEdit, symbol: &Symbol) -> bool {
    let mut edited = edit.symbols.iter();
    edited.any(|changed| changed.old.name == symbol.name)
}
