//! The four ways to name a change, each brought to one form: a base, and what becomes of each of its files.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::from_diff;
use crate::analysis::range::{MISSING_TREES, Range};
use crate::diff::Lines;
use crate::history::{Options, Scope};
use crate::model::{Change, Id, Limit};

pub enum Source {
    /// Staged or not.
    WorkingTree,
    Staged,
    Range(String),
    Diff(Vec<u8>),
}

pub enum After {
    Deleted,
    Blob(Id),
    Text(Vec<u8>),
    Unread(Limit),
}

pub struct Edited {
    pub path: String,
    /// Its path at the base, unless it is added.
    pub old_path: Option<String>,
    pub after: After,
    /// Hunks of a diff that fit nowhere in the base's version.
    pub misfits: usize,
}

impl From<Change> for Edited {
    fn from(change: Change) -> Edited {
        let old_path = change.old.map(|_| change.old_path().to_owned());
        Edited {
            old_path,
            after: change.new.map_or(After::Deleted, After::Blob),
            path: change.path,
            misfits: 0,
        }
    }
}

impl Edited {
    pub fn text(&self, base: &Scope) -> Result<Vec<u8>, Limit> {
        match &self.after {
            After::Deleted => Ok(Vec::new()),
            After::Blob(blob) => base.facts.text(Some(*blob)),
            After::Text(text) => Ok(text.clone()),
            After::Unread(limit) => Err(*limit),
        }
    }

    /// Whether it comes out as the base has it, line endings aside.
    pub(super) fn is_no_change(&self, base: &Scope) -> bool {
        let (Some(path), After::Text(new)) = (&self.old_path, &self.after) else {
            return self.old_path.is_none() && matches!(self.after, After::Deleted);
        };
        let is_same = |old: Vec<u8>| {
            let (old, new) = (Lines::new(&old), Lines::new(new));
            old.range(0..old.count()).eq(new.range(0..new.count()))
        };
        let blob = base.blob(path);
        *path == self.path
            && self.misfits == 0
            && (base.repo().blob_id(new) == blob || base.facts.text(blob).is_ok_and(is_same))
    }
}

fn uncommitted(scope: &Scope, only_staged: bool) -> Result<Vec<Edited>> {
    let index = scope.repo().index()?;
    let staged = scope
        .repo()
        .staged(&index, scope.head.as_ref().map(|head| head.tree))
        .context(MISSING_TREES)?;
    let paired = scope.facts.pair(&staged).into_iter();
    let mut files: BTreeMap<String, Edited> = paired
        .map(|change| (change.path.clone(), change.into()))
        .collect();
    for (path, exists) in if only_staged {
        Vec::new()
    } else {
        index.suspects()
    } {
        let after = match exists.then(|| scope.on_disk(&path)) {
            None => After::Deleted,
            Some(Some(text)) => After::Text(text),
            Some(None) if index.has_same_size(&path) => continue,
            Some(None) => After::Unread(Limit::Size),
        };
        let old_path = files.get(&path).map_or_else(
            || scope.blob(&path).map(|_| path.clone()),
            |file| file.old_path.clone(),
        );
        match (Edited {
            path: path.clone(),
            old_path,
            after,
            misfits: 0,
        }) {
            file if file.is_no_change(scope) => files.remove(&path),
            file => files.insert(path, file),
        };
    }
    Ok(files.into_values().collect())
}

/// The scope at a change's base. The head keeps its own, which knows its branch; a root commit has no history.
pub(super) fn at(scope: &Scope, base: Option<Id>) -> Result<Scope> {
    match base {
        Some(base) if scope.head.as_ref().is_none_or(|head| head.id != base) => {
            scope.with_options(&Options {
                rev: Some(base.to_string()),
                ..scope.options.clone()
            })
        }
        _ => {
            let mut own = scope.clone();
            own.head = base.and(own.head);
            Ok(own)
        }
    }
}

impl Source {
    /// The scope at the change's base, and the changed files. `folder` is where the user stands.
    pub fn read(&self, scope: &Scope, folder: &str) -> Result<(Scope, Vec<Edited>)> {
        let range = match self {
            Source::WorkingTree => return Ok((scope.clone(), uncommitted(scope, false)?)),
            Source::Staged => return Ok((scope.clone(), uncommitted(scope, true)?)),
            Source::Diff(diff) => return from_diff::read(scope, folder, diff),
            Source::Range(spec) => Range::parse(scope, spec)?,
        };
        Ok((
            at(scope, range.base)?,
            range
                .changes(scope)?
                .into_iter()
                .map(Edited::from)
                .collect(),
        ))
    }

    /// Why there is nothing to review.
    pub(super) fn why_empty(&self) -> &'static str {
        match self {
            Source::WorkingTree => {
                "No tracked file has uncommitted changes; name a range to review commits."
            }
            Source::Staged => "Nothing is staged.",
            Source::Range(_) => "The range changes no file.",
            Source::Diff(_) => "The diff changes no file.",
        }
    }
}
