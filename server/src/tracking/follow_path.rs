//! Follows a file from a commit to the head, through renames.

use crate::history::{History, Node, under_folder, without_folder};
use crate::model::{Change, Id};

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
        let Some(merge) = next_mainline_commit_lacking(history, last, &path) else {
            let head_tree = history.scope.head.as_ref()?.tree;
            return path_by_likeness(history, last, &path, head_tree);
        };
        // Unlike the head's, the merge's tree gives an answer that stays in the index for good.
        path = path_by_likeness(history, last, &path, history.commit(merge).tree)?;
        passed.push(merge);
    }
}

/// A commit that took a file from its path, by a rename or a deletion.
struct PathRemoval {
    node: Node,
    change: Change,
}

/// The first commit that renames or deletes `path`, and its change. A rename on a concurrent
/// branch applies too, so only those in the history of the `passed` commits are left out, and
/// those of another repository, which had a file of its own at that path.
fn next_removal(history: &History<'_>, path: &str, passed: &[Node]) -> Option<PathRemoval> {
    for &remover in history.commits_removing(path).iter() {
        let has_passed = passed
            .iter()
            .any(|node| history.graph.reaches(*node, remover));
        let is_unrelated = passed
            .iter()
            .all(|node| history.are_unrelated(*node, remover));
        if !has_passed && !is_unrelated {
            let change = history.change_of(remover, path)?;
            return Some(PathRemoval {
                node: remover,
                change,
            });
        }
    }
    None
}

/// Where the later `tree` has the file that the commit `node` had at `path`. An imported commit is
/// compared with its folder, as long as that is there.
fn path_by_likeness(history: &History<'_>, node: Node, path: &str, tree: Id) -> Option<String> {
    let facts = history.facts();
    let own_tree = history.commit(node).tree;
    let folder = history.imported_under(node);
    let own_path = without_folder(folder, path)?;
    if let Some(subtree) = facts.repo.folder_at(&tree, folder) {
        let found = facts.renamed_between(own_tree, subtree, own_path)?;
        return Some(under_folder(folder, &found));
    }
    facts.renamed_between(own_tree, tree, own_path)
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
