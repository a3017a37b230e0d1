//! Asks the judgement which fixes an edit undoes, without holding up the edit for too long.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::deadline::finish_before;
use super::edited_texts::{EditedRepository, EditedText};
use super::indexer;
use crate::analysis::change::update_test_paths;
use crate::analysis::undo::{EditedFile, UndoneFix, find_undone};
use crate::facts::size_limit;
use crate::history::Scope;

/// The first judgement of a file reads its whole history. It is waited for, since a later edit is
/// too late to speak of this one. This and the wait for the counts stay within the 10 seconds that
/// `hook install` has the agent wait.
pub const MAX_JUDGEMENT_WAIT: Duration = Duration::from_secs(7);

/// A file as the judgement takes it, before and after the edit.
struct JudgedFile {
    /// Its path at the head, if the head has it.
    base_path: Option<String>,
    path: String,
    before: Option<Vec<u8>>,
    after: Vec<u8>,
}

/// The fixes that the working copy has now, and lacks after the edit. If that is not known by the
/// deadline, there are none, and a process of its own reads the history for the next edit.
pub fn undone_by_edit(repository: &EditedRepository, deadline: Instant) -> Vec<UndoneFix> {
    let scope = &repository.scope;
    let mut files = Vec::new();
    for file in &repository.files {
        if let Some(cause) = scope.why_not_comparable(&file.old_path) {
            tracing::debug!("{cause}");
        } else if file.after.len() <= size_limit(&file.path) {
            files.push(JudgedFile::new(scope, file));
        }
    }
    let base_paths: Vec<String> = files
        .iter()
        .filter_map(|file| file.base_path.clone())
        .collect();
    if base_paths.is_empty() {
        return Vec::new();
    }

    let head = scope.clone();
    let judged = finish_before(deadline, move || {
        let mut fixes = newly_undone(&head, &files);
        for undone in &mut fixes {
            update_test_paths(&head, &mut undone.fix);
        }
        fixes
    });
    match judged {
        Ok(undone) => return undone,
        Err(RecvTimeoutError::Disconnected) => tracing::warn!("the edit could not be judged"),
        Err(RecvTimeoutError::Timeout) => {
            tracing::debug!("the edit was not judged in time");
            if let Err(error) = indexer::start(scope, &base_paths) {
                tracing::warn!("cannot read history in the background: {error:#}");
            }
        }
    }
    Vec::new()
}

impl JudgedFile {
    fn new(scope: &Scope, file: &EditedText) -> JudgedFile {
        let facts = &scope.facts;
        let old_path = &scope.path_at_head(&file.old_path);
        let before = file.before.clone();
        JudgedFile {
            base_path: scope.blob(old_path).map(|_blob| old_path.to_owned()),
            path: file.path.clone(),
            before: before.map(|text| facts.decode(old_path, text.into_bytes())),
            after: facts.decode(&file.path, file.after.clone().into_bytes()),
        }
    }

    fn with_text<'a>(&'a self, text: &'a [u8]) -> EditedFile<'a> {
        EditedFile {
            base_path: self.base_path.as_deref(),
            path: &self.path,
            text,
        }
    }
}

/// The judgement compares with the head, so it also finds what earlier edits undid. It is therefore
/// asked about the files as they are now too, and those fixes are left out.
fn newly_undone(head: &Scope, files: &[JudgedFile]) -> Vec<UndoneFix> {
    let mut before = Vec::new();
    let mut after = Vec::new();
    for file in files {
        if let Some(text) = &file.before {
            before.push(file.with_text(text));
        }
        after.push(file.with_text(&file.after));
    }
    let mut undone = find_undone(head, &after);
    if !undone.is_empty() {
        for lost in find_undone(head, &before) {
            tracing::debug!("{} lacks the fix {} already", lost.path, lost.fix.commit);
            undone.retain(|found| found.fix.commit != lost.fix.commit || found.path != lost.path);
        }
    }
    // The process may end before this thread has dropped its scope.
    head.facts.save();
    undone
}
