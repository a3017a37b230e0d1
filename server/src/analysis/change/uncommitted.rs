//! Reads a change that is not committed yet, from git's index and from the working tree.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::pending::{NewContents, PendingChange, PendingFile, UnknownText};
use crate::analysis::range::MISSING_TREES;
use crate::git::{GitIndex, TouchedFile};
use crate::history::Scope;
use crate::model::SyntaxLimit;
use crate::model::text::count;

/// What `git diff --cached` shows.
pub fn read_staged(scope: &Scope) -> Result<PendingChange> {
    let index = scope.repo().index()?;
    let files = staged_files(scope, &index)?;
    Ok(PendingChange {
        base: scope.clone(),
        files: files.into_values().collect(),
        note: None,
    })
}

/// What `git diff HEAD` shows: the staged files, with the edits on disk laid over them.
pub fn read_working_tree(scope: &Scope) -> Result<PendingChange> {
    let index = scope.repo().index()?;
    let mut files = staged_files(scope, &index)?;
    let mut notes = Vec::new();
    // Only the files whose size or times differ from the index's record need to be read.
    for touched in index.touched_files() {
        let Some(contents) = contents_on_disk(scope, &index, &touched, &mut notes) else {
            continue;
        };
        let path = touched.path;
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
        note: joined_note(&notes),
    })
}

/// What a file holds on disk. `None` when its text cannot be used and nothing but its times
/// suggests an edit, so that it is taken for unchanged. `notes` gets the cause if git converts it.
fn contents_on_disk(
    scope: &Scope,
    index: &GitIndex,
    file: &TouchedFile,
    notes: &mut Vec<String>,
) -> Option<NewContents> {
    if !file.exists {
        return Some(NewContents::Deleted);
    }
    let text = scope.on_disk(&file.path);
    let is_as_committed = text
        .as_ref()
        .is_some_and(|text| scope.repo().blob_id(text) == scope.blob(&file.path));
    let cause = if !is_as_committed && let Some(note) = scope.why_not_comparable(&file.path) {
        notes.push(note);
        UnknownText::ConvertedByGit
    } else if let Some(text) = text {
        return Some(NewContents::Text(text));
    } else {
        UnknownText::Limit(SyntaxLimit::Size)
    };
    if index.has_same_size(&file.path) {
        return None;
    }
    Some(NewContents::Unknown(cause))
}

/// One note for all the files that were not compared, of which Git LFS can have thousands.
fn joined_note(notes: &[String]) -> Option<String> {
    let (first, others) = notes.split_first()?;
    if others.is_empty() {
        return Some(first.clone());
    }
    let others = count(others.len(), "other file");
    Some(format!("{first} The same holds for {others}."))
}

/// The files in which the index differs from the head, by their paths in the index.
fn staged_files(scope: &Scope, index: &GitIndex) -> Result<BTreeMap<String, PendingFile>> {
    let head_tree = scope.head.as_ref().map(|head| head.tree);
    let staged = scope
        .repo()
        .staged(index, head_tree)
        .context(MISSING_TREES)?;
    let mut files = BTreeMap::new();
    for change in scope.facts.detect_renames(&staged) {
        files.insert(change.path.clone(), PendingFile::from(change));
    }
    Ok(files)
}
