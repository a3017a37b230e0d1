//! The four ways to name a change.

use anyhow::Result;

use super::pending::{PendingChange, PendingFile, scope_at};
use super::{saved_diff, uncommitted};
use crate::analysis::range::CommitRange;
use crate::history::Scope;

pub enum ChangeSource {
    /// Every uncommitted change to a tracked file, staged or not.
    WorkingTree,
    Staged,
    /// A commit, or a range such as `main..HEAD`.
    Range(String),
    /// The bytes of a unified diff.
    Diff(Vec<u8>),
}

impl ChangeSource {
    /// `folder` is where the user stands, since the names in a diff may be relative to it.
    pub(super) fn read(&self, scope: &Scope, folder: &str) -> Result<PendingChange> {
        match self {
            ChangeSource::WorkingTree => uncommitted::read_working_tree(scope),
            ChangeSource::Staged => uncommitted::read_staged(scope),
            ChangeSource::Range(spec) => read_range(scope, spec),
            ChangeSource::Diff(diff) => saved_diff::read(scope, folder, diff),
        }
    }

    pub fn is_uncommitted(&self) -> bool {
        matches!(self, ChangeSource::WorkingTree | ChangeSource::Staged)
    }

    /// What to say when the change holds no file.
    pub(super) fn why_empty(&self) -> &'static str {
        match self {
            ChangeSource::WorkingTree => {
                "No tracked file has uncommitted changes; name a range to review commits."
            }
            ChangeSource::Staged => "Nothing is staged.",
            ChangeSource::Range(_) => "The range changes no file.",
            ChangeSource::Diff(_) => "The diff changes no file.",
        }
    }
}

fn read_range(scope: &Scope, spec: &str) -> Result<PendingChange> {
    let range = CommitRange::parse(scope, spec)?;
    let base = scope_at(scope, range.base)?;
    let changes = range.changes(scope)?;
    Ok(PendingChange {
        base,
        files: changes.into_iter().map(PendingFile::from).collect(),
        note: None,
    })
}
