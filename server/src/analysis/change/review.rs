//! The answer of `fixlens change`: each changed file against its fixes, and the totals.

use std::cmp::Ordering;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::acknowledgement::Acknowledgements;
use super::file::ChangedFile;
use super::open_merge::OpenMerge;
use super::pending::PendingFile;
use super::same_form::also_standing;
use super::source::ChangeSource;
use super::undone::UndoneEntry;
use super::undone_list::{UndoneList, count_fixes};
use crate::analysis::forms::StandingForm;
use crate::analysis::frame::{Frame, truncate};
use crate::analysis::risk::{MissingPartner, missing_partners};
use crate::history::Scope;
use crate::ledger::{FixedFile, View, fixed_lines};
use crate::model::text::count;
use crate::model::{Clock, Completeness, Id, Tally};

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Review")]
pub struct ChangeReview {
    /// The fixes of any age that the change undoes, one entry for each fix and file. Those that are
    /// not acknowledged come first.
    pub undone: Vec<UndoneEntry>,
    /// Distinct fixes that the change undoes.
    pub undone_count: usize,
    /// How many of those are not acknowledged.
    pub unacknowledged_count: usize,
    /// The forms that the change guards or replaces, with up to three other places that have them.
    pub also_stands: Vec<StandingForm>,
    /// The commit that the change starts from, and whose history is counted.
    pub base: Option<Id>,
    pub files_changed: usize,
    /// Distinct fixes to the changed files.
    pub fix_count: usize,
    /// Lines that the change replaces or deletes, and that a counted fix wrote.
    pub overlap_lines: usize,
    /// How many of the changed files are bug magnets.
    pub magnets: usize,
    /// The totals in one sentence.
    pub summary: String,
    #[serde(flatten)]
    pub frame: Frame,
    /// By overlap, then by count.
    pub files: Vec<ChangedFile>,
    /// Files that usually change with these and are not in the change, the most usual first.
    pub missing_partners: Vec<MissingPartner>,
    pub truncated: bool,
    /// One abbreviated hash for each fix that is undone and not acknowledged. It is never cut.
    #[serde(skip)]
    unacknowledged_hashes: Vec<String>,
}

impl ChangeReview {
    /// Keeps at most `limit` items in each list. The totals stay whole.
    pub fn cut(mut self, limit: usize) -> ChangeReview {
        self.truncated |= truncate(&mut self.undone, limit);
        self.truncated |= truncate(&mut self.files, limit);
        self.truncated |= truncate(&mut self.missing_partners, limit);
        for file in &mut self.files {
            self.truncated |= truncate(&mut file.overlaps, limit);
            self.truncated |= truncate(&mut file.symbols, limit);
            self.truncated |= truncate(&mut file.tests, limit);
        }
        self
    }

    pub fn unacknowledged_hashes(&self) -> &[String] {
        &self.unacknowledged_hashes
    }
}

/// Reviews a change against the fixes that its base has. `folder` is where the user stands.
pub fn review(scope: &Scope, folder: &str, source: &ChangeSource) -> Result<ChangeReview> {
    review_acknowledging(scope, folder, source, &Acknowledgements::default())
}

/// Like [`review()`], with acknowledgements besides those in the change's own messages.
pub fn review_acknowledging(
    scope: &Scope,
    folder: &str,
    source: &ChangeSource,
    given: &Acknowledgements,
) -> Result<ChangeReview> {
    let mut change = source.read(scope, folder)?;
    let open_merge = OpenMerge::read(scope, folder, source)?;
    let mut why_empty = source.why_empty();
    if let Some(merge) = &open_merge {
        merge.narrow(&change.base, &mut change.files);
        why_empty = "The merge in progress holds only what its sides bring.";
    }
    let undone = UndoneList::find(scope, source, &change, open_merge.as_ref(), given)?;
    let view = View::of(change.base);

    let mut files = Vec::new();
    let mut with_fixes = Vec::new();
    for pending in &change.files {
        match pending.old_path.as_ref().and_then(|path| view.file(path)) {
            Some(fixed) => with_fixes.push(FileWithFixes { pending, fixed }),
            None => files.push(ChangedFile::without_fixes(pending)),
        }
    }
    files.extend(compare_with_fixes(
        &view.scope,
        &with_fixes,
        open_merge.as_ref(),
    ));
    files.sort_by(most_affected_first);

    let tallies: Vec<Tally> = files.iter().filter_map(|file| file.tally).collect();
    let totals = ReviewTotals {
        files_changed: files.len(),
        fix_count: count_distinct_fixes(&with_fixes),
        overlap_lines: files.iter().map(|file| file.overlap_lines).sum(),
    };
    let frame = Frame::new(&view.scope.clock, completeness(&view))
        .noting(shallow_note(&view))
        .noting(change.note)
        .noting(rejected_hunks_note(&change.files))
        .noting(undone.note)
        .noting(no_fixes_note(
            &view,
            why_empty,
            &change.files,
            totals.fix_count,
        ));
    let old_paths: Vec<&str> = change
        .files
        .iter()
        .filter_map(|file| file.old_path.as_deref())
        .collect();
    Ok(ChangeReview {
        undone_count: count_fixes(undone.entries.iter()),
        unacknowledged_count: count_fixes(undone.entries.iter().filter(|it| !it.acknowledged)),
        unacknowledged_hashes: unacknowledged_hashes(&undone.entries),
        undone: undone.entries,
        also_stands: also_standing(&view, &change.files),
        base: view.scope.head.as_ref().map(|head| head.id),
        files_changed: totals.files_changed,
        fix_count: totals.fix_count,
        overlap_lines: totals.overlap_lines,
        magnets: tallies
            .iter()
            .filter(|tally| tally.magnet().is_some())
            .count(),
        summary: summary(&totals, &tallies, &view.scope.clock),
        frame,
        files,
        missing_partners: missing_partners(&view.scope, &old_paths),
        truncated: false,
    })
}

/// A changed file, and the fixes that it has at the base.
struct FileWithFixes<'a> {
    pending: &'a PendingFile,
    fixed: FixedFile<'a>,
}

struct ReviewTotals {
    files_changed: usize,
    fix_count: usize,
    overlap_lines: usize,
}

fn compare_with_fixes(
    base: &Scope,
    files: &[FileWithFixes<'_>],
    open_merge: Option<&OpenMerge>,
) -> Vec<ChangedFile> {
    // All files are blamed in one call, so that history is walked once.
    let fixed: Vec<&FixedFile<'_>> = files.iter().map(|file| &file.fixed).collect();
    let lines_by_file = fixed_lines(base, &fixed);
    files
        .par_iter()
        .zip(&lines_by_file)
        .map(|(file, lines)| {
            let incoming = open_merge.and_then(|merge| merge.incoming_lines(&file.pending.path));
            ChangedFile::with_fixes(base, file.pending, &file.fixed, lines, incoming)
        })
        .collect()
}

/// Orders by overlap, then by the number of fixes, then by the newest fix, and last by path.
fn most_affected_first(a: &ChangedFile, b: &ChangedFile) -> Ordering {
    let fixes_of_a = a.tally.map(|tally| (tally.count(), tally.last_fix_at()));
    let fixes_of_b = b.tally.map(|tally| (tally.count(), tally.last_fix_at()));
    b.overlap_lines
        .cmp(&a.overlap_lines)
        .then_with(|| fixes_of_b.cmp(&fixes_of_a))
        .then_with(|| a.path.cmp(&b.path))
}

/// A fix that touched several of the files counts once, and so do the commits of a pull request.
fn count_distinct_fixes(files: &[FileWithFixes<'_>]) -> usize {
    // The commits of one pull request share a `group`.
    let mut groups = FxHashSet::default();
    for file in files {
        groups.extend(file.fixed.fixes.iter().map(|fix| fix.group));
    }
    groups.len()
}

/// The review reads objects that the counts did not need, and a partial clone may lack those.
fn completeness(view: &View) -> Completeness {
    if view.scope.repo().missing().is_empty() {
        view.completeness()
    } else {
        Completeness::Partial
    }
}

/// A fix of any age can be undone, so a clone that covers the window is still too short. One that
/// does not cover it has this warning in its frame already.
fn shallow_note(view: &View) -> Option<String> {
    let is_shallow = !view.scope.repo().shallow_boundary().is_empty();
    if !is_shallow || completeness(view) == Completeness::Shallow {
        return None;
    }
    Completeness::Shallow.warning().map(str::to_owned)
}

fn rejected_hunks_note(files: &[PendingFile]) -> Option<String> {
    let rejected: usize = files.iter().map(|file| file.rejected_hunks).sum();
    if rejected == 0 {
        return None;
    }
    Some(format!(
        "Left out: {} that did not apply; name the commit that the diff starts from with --rev.",
        count(rejected, "hunk")
    ))
}

fn no_fixes_note(
    view: &View,
    why_empty: &str,
    files: &[PendingFile],
    fix_count: usize,
) -> Option<String> {
    if files.is_empty() {
        return Some(why_empty.to_owned());
    }
    if files.iter().all(|file| file.old_path.is_none()) {
        return Some("A new file has no fixes.".to_owned());
    }
    if fix_count == 0 {
        return Some(view.why_empty("the changed files"));
    }
    None
}

fn unacknowledged_hashes(entries: &[UndoneEntry]) -> Vec<String> {
    let mut groups = FxHashSet::default();
    let mut hashes = Vec::new();
    for entry in entries {
        if !entry.acknowledged && groups.insert(entry.fix.group) {
            hashes.push(entry.commit.short());
        }
    }
    hashes
}

/// `tallies` has one entry for each changed file that has fixes.
fn summary(totals: &ReviewTotals, tallies: &[Tally], clock: &Clock) -> String {
    let changed_files = count(totals.files_changed, "changed file");
    let Some(last_fix) = tallies.iter().map(|tally| tally.last_fix()).min() else {
        return format!("{changed_files}.");
    };
    let lines = match totals.overlap_lines {
        0 => "no line".to_owned(),
        lines => count(lines, "line"),
    };
    format!(
        "{fixed_files} of {changed_files} had {fixes} in the last {window}, \
         {last_fix}{as_of}. The change replaces or deletes {lines} that a fix wrote.",
        last_fix = last_fix.as_latest(),
        fixed_files = tallies.len(),
        fixes = count(totals.fix_count, "fix"),
        window = clock.window(),
        as_of = clock.as_of_suffix(),
    )
}
