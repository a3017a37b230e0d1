//! Tells a merge's resolution from what its sides brought along.
//!
//! Against one parent, a merge shows all that the other parent changed since the two forked. A
//! hunk that the other side did not make is the work of whoever merged: it settles a conflict,
//! keeps a stale version, or is an edit of their own. Those hunks are the *resolution*.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pending::{NewContents, PendingFile};
use crate::analysis::range::CommitRange;
use crate::diff::{self, Hunk, Lines};
use crate::history::Scope;
use crate::model::{Change, Id};

pub struct MergeResolution {
    sides: Vec<MergeSide>,
    /// The files that the resolution decides, by their paths after the merge.
    resolved_paths: FxHashSet<String>,
}

/// One parent of a merge.
pub struct MergeSide {
    pub parent: Id,
    /// The files in which the merge differs from this parent.
    pub files: Vec<PendingFile>,
}

/// The lines that the other sides of a merge removed from one file and added to it, as counts by
/// the hash of a line.
#[derive(Clone, Default)]
pub struct IncomingLines {
    removed: FxHashMap<u64, usize>,
    added: FxHashMap<u64, usize>,
}

/// What each side changed since the sides forked, in the order of the parents.
pub struct ChangesSinceFork(Vec<Vec<Change>>);

impl MergeResolution {
    pub fn new(scope: &Scope, sides: Vec<MergeSide>, forked: &ChangesSinceFork) -> MergeResolution {
        let mut resolved_paths = FxHashSet::default();
        for (index, side) in sides.iter().enumerate() {
            for file in &side.files {
                if !forked.accounts_for(scope, index, side.parent, file) {
                    resolved_paths.insert(file.path.clone());
                }
            }
        }
        MergeResolution {
            sides,
            resolved_paths,
        }
    }

    pub fn of_commit(scope: &Scope, merge: Id, parents: &[Id]) -> Result<MergeResolution> {
        let mut sides = Vec::new();
        for &parent in parents {
            let files = files_between(scope, parent, merge)?;
            sides.push(MergeSide { parent, files });
        }
        let forked = ChangesSinceFork::read(scope, parents)?;
        Ok(MergeResolution::new(scope, sides, &forked))
    }

    pub fn sides(&self) -> &[MergeSide] {
        &self.sides
    }

    pub fn decides(&self, path: &str) -> bool {
        self.resolved_paths.contains(path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.resolved_paths.iter().map(String::as_str)
    }

    /// Takes out a file whose conflict is still open, so that nothing is decided about it yet.
    pub fn leave_open(&mut self, path: &str) {
        self.resolved_paths.remove(path);
    }
}

impl ChangesSinceFork {
    pub fn read(scope: &Scope, parents: &[Id]) -> Result<ChangesSinceFork> {
        // Unrelated histories have no fork, and then each side has added all of its files.
        let mut fork = parents.first().copied();
        for parent in parents.iter().skip(1) {
            fork = fork.and_then(|fork| scope.repo().merge_base(&fork, parent));
        }
        let mut changes = Vec::new();
        for &tip in parents {
            changes.push(CommitRange { base: fork, tip }.changes(scope)?);
        }
        Ok(ChangesSinceFork(changes))
    }

    /// What the other sides did to a file in which the merge differs from the parent `side`.
    pub fn incoming_lines(&self, scope: &Scope, side: usize, file: &PendingFile) -> IncomingLines {
        let mut incoming = IncomingLines::default();
        for change in self.incoming_changes(side, file) {
            match scope.facts.texts(change) {
                Ok((old, new)) => incoming.add(&Lines::new(&old), &Lines::new(&new)),
                Err(limit) => tracing::debug!("a merged side of {} is unread: {limit}", file.path),
            }
        }
        incoming
    }

    /// Whether the other sides made all the edits by which `file` differs from `parent`'s version.
    fn accounts_for(&self, scope: &Scope, side: usize, parent: Id, file: &PendingFile) -> bool {
        let changes = self.incoming_changes(side, file);
        if changes.is_empty() {
            return false;
        }
        let own_change = self.own_change(side, file);
        if own_change.is_none() && changes.iter().any(|change| is_result_of(file, change)) {
            return true;
        }
        let old_path = file.old_path.as_deref().unwrap_or(&file.path);
        let commit = scope.facts.commit_info(&parent);
        let old_blob = commit.and_then(|commit| scope.repo().file_at(&commit.tree, old_path));
        let Ok(old) = scope.facts.text_or_empty(old_path, old_blob) else {
            return true; // Without the text, nothing shows that the resolution had a hand in it.
        };
        let Ok(new) = file.text(scope) else {
            return true;
        };
        let old = Lines::new(&old);
        let new = Lines::new(&new);
        let incoming = self.incoming_lines(scope, side, file);
        incoming.other_hunks(&old, &new).is_empty()
    }

    fn own_change(&self, side: usize, file: &PendingFile) -> Option<&Change> {
        Change::find(&self.0[side], file.old_path.as_deref()?)
    }

    /// The other sides' changes to the same file, whichever side has renamed it.
    fn incoming_changes(&self, side: usize, file: &PendingFile) -> Vec<&Change> {
        let path_at_fork = match self.own_change(side, file) {
            Some(own) => own.old_path(),
            None => file.old_path.as_deref().unwrap_or(&file.path),
        };
        let mut incoming = Vec::new();
        for (other_side, changes) in self.0.iter().enumerate() {
            if other_side == side {
                continue;
            }
            let change = Change::find(changes, &file.path)
                .or_else(|| changes.iter().find(|it| it.old_path() == path_at_fork));
            incoming.extend(change);
        }
        incoming
    }
}

impl IncomingLines {
    /// The hunks from `old` to `new` that the other sides did not make. Lines are compared by their
    /// text and not by their place, because two diffs may cut the same edit into other hunks.
    pub fn other_hunks(&self, old: &Lines<'_>, new: &Lines<'_>) -> Vec<Hunk> {
        let mut unused = self.clone();
        let mut hunks = diff::diff(old, new);
        hunks.retain(|hunk| {
            let are_removed = use_up(&mut unused.removed, old.range(hunk.old.clone()));
            let are_added = use_up(&mut unused.added, new.range(hunk.new.clone()));
            !(are_removed && are_added)
        });
        hunks
    }

    fn add(&mut self, old: &Lines<'_>, new: &Lines<'_>) {
        for hunk in diff::diff(old, new) {
            for line in old.range(hunk.old) {
                *self.removed.entry(diff::hash(line)).or_default() += 1;
            }
            for line in new.range(hunk.new) {
                *self.added.entry(diff::hash(line)).or_default() += 1;
            }
        }
    }
}

/// The files in which the commit `tip` differs from the commit `base`.
pub fn files_between(scope: &Scope, base: Id, tip: Id) -> Result<Vec<PendingFile>> {
    let range = CommitRange {
        base: Some(base),
        tip,
    };
    let changes = range.changes(scope)?;
    Ok(changes.into_iter().map(PendingFile::from).collect())
}

fn is_result_of(file: &PendingFile, change: &Change) -> bool {
    match file.contents {
        NewContents::Blob(blob) => change.new == Some(blob),
        NewContents::Deleted => change.is_deletion(),
        NewContents::Text(_) | NewContents::Unknown(_) => false,
    }
}

/// Takes `lines` out of `counts`, and says whether all were there. Blank lines are left out.
fn use_up<'a>(counts: &mut FxHashMap<u64, usize>, lines: impl Iterator<Item = &'a [u8]>) -> bool {
    let mut has_all = true;
    for line in lines.filter(|line| !line.trim_ascii().is_empty()) {
        match counts.get_mut(&diff::hash(line)) {
            Some(count) if *count > 0 => *count -= 1,
            _ => has_all = false,
        }
    }
    has_all
}
