//! Reads a change that is not committed yet, from git's index and from the working tree.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::pending::{NewContents, PendingChange, PendingFile, UnknownText};
use crate::analysis::range::MISSING_TREES;
use crate::history::Scope;
use crate::model::{Change, Id, Limit};

/// What `git diff --cached` shows.
pub fn read_staged(scope: &Scope) -> Result<PendingChange> {
    let index = scope.repo().index()?;
    let staged = scope.repo().staged(&index, head_tree(scope));
    let files = files_by_path(scope, &staged.context(MISSING_TREES)?);
    Ok(PendingChange {
        base: scope.clone(),
        files: files.into_values().collect(),
    })
}

/// What `git diff HEAD` shows: the staged files, with the edits on disk laid over them.
pub fn read_working_tree(scope: &Scope) -> Result<PendingChange> {
    let index = scope.repo().index()?;
    let staged = scope.repo().staged(&index, head_tree(scope));
    let mut files = files_by_path(scope, &staged.context(MISSING_TREES)?);
    // Only the files whose size or times differ from the index's record need to be read.
    for (path, exists) in index.suspects() {
        let contents = if !exists {
            NewContents::Deleted
        } else if let Some(text) = scope.on_disk(&path) {
            NewContents::Text(text)
        } else if index.has_same_size(&path) {
            // It is too large to read, and nothing but its times suggests an edit.
            continue;
        } else {
            NewContents::Unknown(UnknownText::Limit(Limit::Size))
        };
        let old_path = match files.remove(&path) {
            Some(staged) => staged.old_path,
            None => scope.blob(&path).map(|_| path.clone()),
        };
        let file = PendingFile {
            path: path.clone(),
            old_path,
            contents,
            rejected_hunks: 0,
        };
        if !file.is_unchanged(scope) {
            files.insert(path, file);
        }
    }
    Ok(PendingChange {
        base: scope.clone(),
        files: files.into_values().collect(),
    })
}

fn head_tree(scope: &Scope) -> Option<Id> {
    scope.head.as_ref().map(|head| head.tree)
}

/// The staged files by their paths in the index, with renames detected.
fn files_by_path(scope: &Scope, staged: &[Change]) -> BTreeMap<String, PendingFile> {
    let mut files = BTreeMap::new();
    for change in scope.facts.pair(staged) {
        files.insert(change.path.clone(), PendingFile::from(change));
    }
    files
}
