//! The fixes of a merge's parents that the merge drops.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::merge::{MergeResolution, MergeSide, files_between};
use super::pending::{PendingFile, scope_at};
use super::undone::{UndoneEntry, describe, judge};
use crate::analysis::undo::UndoneFix;
use crate::history::Scope;
use crate::model::Id;

/// The fixes that a merge undoes, seen from one of its parents.
struct UndoneFromParent<'a> {
    side: &'a MergeSide,
    base: Scope,
    fixes: Vec<UndoneFix>,
}

/// The fixes that the resolution of an uncommitted merge drops.
pub fn by_open_merge(scope: &Scope, resolution: &MergeResolution) -> Result<Vec<UndoneEntry>> {
    let mut entries = Vec::new();
    for dropped in dropped_fixes(scope, resolution)? {
        entries.extend(describe(&dropped.base, &dropped.side.files, dropped.fixes));
    }
    Ok(entries)
}

/// The fixes that `merge` drops, and that no later commit up to `tip` brings back. Their places
/// are those at `tip`.
pub fn by_commit(scope: &Scope, merge: Id, parents: &[Id], tip: Id) -> Result<Vec<UndoneEntry>> {
    let resolution = MergeResolution::of_commit(scope, merge, parents)?;
    let mut entries = Vec::new();
    for dropped in dropped_fixes(scope, &resolution)? {
        if merge == tip {
            entries.extend(describe(&dropped.base, &dropped.side.files, dropped.fixes));
        } else {
            entries.extend(still_undone_at(tip, &dropped)?);
        }
    }
    for entry in &mut entries {
        entry.dropped_by = Some(merge);
    }
    Ok(entries)
}

/// Leaves out the parents of which nothing is dropped.
fn dropped_fixes<'a>(
    scope: &Scope,
    resolution: &'a MergeResolution,
) -> Result<Vec<UndoneFromParent<'a>>> {
    let mut by_parent = Vec::new();
    if resolution.paths().next().is_none() {
        return Ok(by_parent);
    }
    for side in resolution.sides() {
        let base = scope_at(scope, Some(side.parent))?;
        let fixes = judge(&base, &side.files, |file| resolution.decides(&file.path));
        by_parent.push(UndoneFromParent { side, base, fixes });
    }

    let mut dropped = FxHashSet::default();
    for undone in by_parent.iter().flat_map(|parent| &parent.fixes) {
        if !was_undone_before(scope, undone.fix.commit, &by_parent)? {
            dropped.insert(undone.fix.commit);
        }
    }
    for parent in &mut by_parent {
        parent.fixes.retain(|it| dropped.contains(&it.fix.commit));
    }
    by_parent.retain(|parent| !parent.fixes.is_empty());
    Ok(by_parent)
}

/// Whether a parent has the fix in its history and yet has nothing of it to lose. Then one of that
/// parent's commits undid the fix, and the merge only carries that over.
fn was_undone_before(scope: &Scope, fix: Id, by_parent: &[UndoneFromParent<'_>]) -> Result<bool> {
    for parent in by_parent {
        let loses_fix = parent.fixes.iter().any(|undone| undone.fix.commit == fix);
        if !loses_fix && scope.repo().is_reached_from(&[parent.side.parent], &fix)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn still_undone_at(tip: Id, dropped: &UndoneFromParent<'_>) -> Result<Vec<UndoneEntry>> {
    let mut paths_at_parent = FxHashSet::default();
    for file in &dropped.side.files {
        if dropped.fixes.iter().any(|undone| undone.path == file.path) {
            paths_at_parent.insert(&file.old_path);
        }
    }
    let files = files_between(&dropped.base, dropped.side.parent, tip)?;
    let is_wanted = |file: &PendingFile| paths_at_parent.contains(&file.old_path);
    let mut fixes = judge(&dropped.base, &files, is_wanted);

    let commits: Vec<Id> = dropped.fixes.iter().map(|it| it.fix.commit).collect();
    fixes.retain(|undone| commits.contains(&undone.fix.commit));
    Ok(describe(&dropped.base, &files, fixes))
}
