//! The one form of a change under review: a base, and what becomes of each of its files.

use anyhow::Result;

use crate::diff::Lines;
use crate::history::{Options, Scope};
use crate::model::{Change, Id, SyntaxLimit};

pub struct PendingChange {
    /// The repository at the commit that the change starts from.
    pub base: Scope,
    pub files: Vec<PendingFile>,
    /// Which files on disk could not be compared, and why.
    pub note: Option<String>,
}

pub struct PendingFile {
    pub path: String,
    /// Its path at the base, unless the change adds it.
    pub old_path: Option<String>,
    pub contents: NewContents,
    /// How many hunks of a saved diff fit nowhere in the base's version.
    pub rejected_hunks: usize,
}

/// What a file holds after the change.
pub enum NewContents {
    Deleted,
    Blob(Id),
    Text(Vec<u8>),
    Unknown(UnknownText),
}

/// Why the text of a file cannot be had.
#[derive(Clone, Copy)]
pub enum UnknownText {
    /// A saved diff says only that a binary file differs.
    BinaryInDiff,
    /// Only git can tell what the file on disk will be as a blob.
    ConvertedByGit,
    Limit(SyntaxLimit),
}

impl From<Change> for PendingFile {
    fn from(change: Change) -> PendingFile {
        PendingFile {
            old_path: change.old.map(|_| change.old_path().to_owned()),
            contents: change.new.map_or(NewContents::Deleted, NewContents::Blob),
            path: change.path,
            rejected_hunks: 0,
        }
    }
}

impl PendingFile {
    pub fn is_deleted(&self) -> bool {
        matches!(self.contents, NewContents::Deleted)
    }

    /// The text after the change, which is empty for a deleted file.
    pub fn text(&self, base: &Scope) -> Result<Vec<u8>, UnknownText> {
        Ok(base.facts.decode(&self.path, self.bytes(base)?))
    }

    /// Like [`PendingFile::text`], before it is decoded.
    pub fn bytes(&self, base: &Scope) -> Result<Vec<u8>, UnknownText> {
        match &self.contents {
            NewContents::Deleted => Ok(Vec::new()),
            NewContents::Blob(blob) => base
                .facts
                .blob_bytes(&self.path, *blob)
                .map_err(UnknownText::Limit),
            NewContents::Text(text) => Ok(text.clone()),
            NewContents::Unknown(cause) => Err(*cause),
        }
    }

    /// Whether the file comes out as the base has it, line endings and encoding aside.
    pub fn is_unchanged(&self, base: &Scope) -> bool {
        let Some(old_path) = &self.old_path else {
            // It was added, and then deleted again.
            return self.is_deleted();
        };
        let NewContents::Text(new) = &self.contents else {
            return false;
        };
        if *old_path != self.path || self.rejected_hunks > 0 {
            return false;
        }
        let old_blob = base.blob(old_path);
        if base.repo().blob_id(new) == old_blob {
            return true;
        }
        let new = base.facts.decode(old_path, new.clone());
        base.facts
            .text_or_empty(old_path, old_blob)
            .is_ok_and(|old| has_same_lines(&old, &new))
    }
}

fn has_same_lines(old: &[u8], new: &[u8]) -> bool {
    let old = Lines::new(old);
    let new = Lines::new(new);
    old.range(0..old.count()).eq(new.range(0..new.count()))
}

/// The repository at the commit `base`, from which a change starts.
pub fn scope_at(scope: &Scope, base: Option<Id>) -> Result<Scope> {
    let Some(base) = base else {
        // The change is a root commit, so there is no history before it.
        let mut empty = scope.clone();
        empty.head = None;
        return Ok(empty);
    };
    if scope.head.as_ref().is_some_and(|head| head.id == base) {
        // A scope that is opened by an id would not know the head's branch.
        return Ok(scope.clone());
    }
    let mut at_base = scope.with_options(&Options {
        rev: Some(base.to_string()),
        ..scope.options.clone()
    })?;
    // An old base does not make the history quiet.
    at_base.clock.newest_commit = scope.clock.newest_commit;
    Ok(at_base)
}
