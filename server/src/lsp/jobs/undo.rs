//! Finds the fixes, of any age, that the editor's text undoes.

use std::ops::Range;
use std::sync::Arc;

use super::file_counts::comparable_text;
use crate::analysis::change::update_test_paths;
use crate::analysis::undo::{EditedFile, LineEdit, UndoneFix, find_undone};
use crate::diff::{self, Hunk, Lines};
use crate::history::Scope;
use crate::languages::notebook;
use crate::lsp::protocol::buffer::Buffer;
use crate::model::Id;
use crate::threads::{catch_panic_in, faults};

pub struct UndoJob {
    pub scope: Scope,
    pub judged: OpenBuffer,
    /// The repository's other open files, into which code may have moved.
    pub others: Vec<OpenBuffer>,
}

/// The editor's text of a file of the repository.
pub struct OpenBuffer {
    pub path: String,
    pub buffer: Arc<Buffer>,
}

/// What one version of a text undoes.
#[derive(Clone)]
pub struct UndoOutcome {
    pub buffer: Arc<Buffer>,
    pub warnings: Arc<[UndoWarning]>,
    /// The text undoes a fix unless the code has moved, so an edit of another file can matter.
    pub depends_on_others: bool,
}

/// One fix that the text undoes.
#[derive(Clone)]
pub struct UndoWarning {
    pub commit: Id,
    pub sentence: String,
    /// The lines of each place, in the buffer, from 0.
    pub places: Vec<Range<u32>>,
    pub restore: RestoreEdits,
}

#[derive(Clone)]
pub enum RestoreEdits {
    Ready(Vec<LineEdit>),
    /// The fix was found in an earlier text. The edits for that one could damage this one.
    Outdated,
    /// The fix's lines cannot be written as the editor would have them.
    Unavailable,
}

/// An open file that differs from the head.
struct ChangedText<'a> {
    path: &'a str,
    /// `None` for a new file.
    path_at_head: Option<String>,
    text: Vec<u8>,
}

impl UndoJob {
    pub fn run(self) -> UndoOutcome {
        let mut outcome = UndoOutcome {
            buffer: self.judged.buffer.clone(),
            warnings: Arc::default(),
            depends_on_others: false,
        };
        catch_panic_in(&self.judged.path, || self.judge(&mut outcome));
        outcome
    }

    fn judge(&self, outcome: &mut UndoOutcome) {
        let Some(own) = self.changed_text(&self.judged) else {
            return;
        };
        faults::checkpoint("undo", own.path);
        let mut undone = find_undone(&self.scope, &[own.as_edited_file()]);
        // The other files can only excuse this one, so most edits need not read them.
        if !undone.is_empty() {
            outcome.depends_on_others = true;
            undone = self.without_moved_code(&own, undone);
        }
        outcome.warnings = undone.into_iter().map(|fix| self.warning(fix)).collect();
        self.scope.facts.save_and_free_memory();
    }

    /// `None` for a file that is unchanged, not product code, or cannot be compared.
    fn changed_text<'a>(&'a self, open: &'a OpenBuffer) -> Option<ChangedText<'a>> {
        let path = &open.path;
        if !self.scope.is_product(path) {
            return None;
        }
        if let Some(reason) = self.scope.why_not_comparable(path) {
            tracing::debug!("{reason}");
            return None;
        }
        let path_at_head = self.scope.path_at_head(path);
        let blob = self.scope.blob(&path_at_head);
        let head = match self.scope.facts.text_or_empty(&path_at_head, blob) {
            Ok(head) => head,
            Err(limit) => {
                tracing::debug!("{path} is not checked for undone fixes: {limit}");
                return None;
            }
        };
        let text = comparable_text(path, &head, open.buffer.text())?;
        if diff::diff(&Lines::new(&head), &Lines::new(&text)).is_empty() {
            return None;
        }
        Some(ChangedText {
            path,
            path_at_head: blob.map(|_blob| path_at_head),
            text: text.into_owned(),
        })
    }

    /// Judges the file again, as part of one change with all other edited files.
    fn without_moved_code(&self, own: &ChangedText<'_>, alone: Vec<UndoneFix>) -> Vec<UndoneFix> {
        let others: Vec<ChangedText<'_>> = self
            .others
            .iter()
            .filter_map(|other| self.changed_text(other))
            .collect();
        if others.is_empty() {
            return alone;
        }
        let mut files = vec![own.as_edited_file()];
        files.extend(others.iter().map(ChangedText::as_edited_file));
        let mut undone = find_undone(&self.scope, &files);
        undone.retain(|fix| fix.path == own.path);
        undone
    }

    fn warning(&self, mut undone: UndoneFix) -> UndoWarning {
        update_test_paths(&self.scope, &mut undone.fix);
        let places = undone.places.iter().map(|place| place.lines.clone());
        UndoWarning {
            commit: undone.fix.commit,
            sentence: undone.sentence(&self.scope.clock),
            places: places.collect(),
            restore: restore_edits(undone),
        }
    }
}

impl ChangedText<'_> {
    fn as_edited_file(&self) -> EditedFile<'_> {
        EditedFile {
            base_path: self.path_at_head.as_deref(),
            path: self.path,
            text: &self.text,
        }
    }
}

/// A notebook's lines are its code without the JSON around it. A line in an encoding that is not
/// declared has lost its characters beyond ASCII. Neither may be written into the buffer.
fn restore_edits(undone: UndoneFix) -> RestoreEdits {
    let mut new_lines = undone.restore.iter().flat_map(|edit| &edit.new_lines);
    let has_lost_characters = new_lines.any(|line| line.contains(char::REPLACEMENT_CHARACTER));
    if undone.restore.is_empty() || has_lost_characters || notebook::is_notebook(&undone.path) {
        return RestoreEdits::Unavailable;
    }
    RestoreEdits::Ready(undone.restore)
}

impl UndoOutcome {
    /// The warnings at their lines in `buffer`, which may be a later text. So they do not flicker
    /// while the user types elsewhere. A place at or beside an edit may be mended, and is left out.
    pub fn warnings_in(&self, buffer: &Arc<Buffer>) -> Arc<[UndoWarning]> {
        if self.warnings.is_empty() || Arc::ptr_eq(&self.buffer, buffer) {
            return self.warnings.clone();
        }
        let judged_lines = Lines::new(self.buffer.text().as_bytes());
        let hunks = diff::diff(&judged_lines, &Lines::new(buffer.text().as_bytes()));
        let mut shifted = Vec::new();
        for warning in self.warnings.iter() {
            let places = warning.places.iter();
            shifted.push(UndoWarning {
                commit: warning.commit,
                sentence: warning.sentence.clone(),
                places: places.filter_map(|lines| shift(lines, &hunks)).collect(),
                restore: RestoreEdits::Outdated,
            });
        }
        shifted.into()
    }
}

/// Where `lines` are after `hunks`, unless a hunk touches them.
fn shift(lines: &Range<u32>, hunks: &[Hunk]) -> Option<Range<u32>> {
    let mut start = lines.start;
    for hunk in hunks {
        if hunk.old.end < lines.start {
            start = lines.start - hunk.old.end + hunk.new.end;
        } else if hunk.old.start <= lines.end {
            return None;
        }
    }
    Some(start..start + (lines.end - lines.start))
}
