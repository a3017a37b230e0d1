//! Follows a file from a commit to the head, through renames.

use crate::history::{History, Node};
use crate::model::Change;

/// The head's path of the file that the commit `node` left as `change`. `None` when it has been
/// deleted.
pub fn follow_path(history: &History<'_>, node: Node, change: &Change) -> Option<String> {
    let is_deletion = change.new.is_none();
    if is_deletion {
        return None;
    }
    let mut path = change.path.clone();
    // The commit, and each rename that the file has been through since.
    let mut passed = vec![node];
    loop {
        let blob_at_head = history.scope.blob(&path);
        if let Some(removal) = next_removal(history, &path, &passed) {
            let is_rename = removal.change.new.is_some();
            if is_rename {
                path = removal.change.path;
                passed.push(removal.node);
                continue;
            }
            // A file of the same name is the same file only if the deletion was undone.
            let deleted_blob = removal.change.old?;
            let blob_at_head = blob_at_head?;
            if history.facts().are_similar(deleted_blob, blob_at_head) {
                return Some(path);
            }
            return None;
        }
        if blob_at_head.is_some() {
            return Some(path);
        }
        // No commit accounts for the missing file. So a merge renamed it, or a commit from before
        // the span did, on a branch that was merged later. Only whole trees can tell where it went.
        let last = *passed.last()?;
        let last_tree = history.commit(last).tree;
        let Some(merge) = next_mainline_commit_lacking(history, last, &path) else {
            let head_tree = history.scope.head.as_ref()?.tree;
            return history.facts().renamed_between(last_tree, head_tree, &path);
        };
        // Unlike the head's, the merge's tree gives an answer that stays in the index for good.
        path = history
            .facts()
            .renamed_between(last_tree, history.commit(merge).tree, &path)?;
        passed.push(merge);
    }
}

/// A commit that took a file from its path, by a rename or a deletion.
struct PathRemoval {
    node: Node,
    change: Change,
}

/// The first commit that renames or deletes `path`, and its change. A rename on a concurrent
/// branch applies too, so only those in the history of the `passed` commits are left out.
fn next_removal(history: &History<'_>, path: &str, passed: &[Node]) -> Option<PathRemoval> {
    for &remover in history.commits_removing(path).iter() {
        if !passed
            .iter()
            .any(|node| history.graph.reaches(*node, remover))
        {
            let change = history.change_of(remover, path)?;
            return Some(PathRemoval {
                node: remover,
                change,
            });
        }
    }
    None
}

/// The next commit of the first-parent line after `node`, if it already lacks `path`.
fn next_mainline_commit_lacking(history: &History<'_>, node: Node, path: &str) -> Option<Node> {
    let next = history
        .graph
        .mainline()
        .take_while(|later| *later > node)
        .last()?;
    let tree = history.commit(next).tree;
    if history.scope.repo().file_at(&tree, path).is_some() {
        return None;
    }
    Some(next)
}
