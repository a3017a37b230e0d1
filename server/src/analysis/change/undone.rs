//! Asks which fixes the files of a change undo, and describes each for a reviewer.

use schemars::JsonSchema;
use serde::Serialize;

use super::fix_tests::{FixTests, update_test_paths};
use super::pending::PendingFile;
use crate::analysis::lore::why_fixed;
use crate::analysis::undo::{EditedFile, UndoneFix, find_undone};
use crate::history::Scope;
use crate::ledger::Fix;
use crate::model::{Age, Id, text};

/// The quoted code is there to recognise the fix by, and `git show` has the rest.
const MAX_QUOTED_LINES: usize = 40;
/// A minified file can be one line.
const MAX_QUOTED_LINE_CHARS: usize = 200;

/// A fix that the change undoes in one file.
#[derive(Serialize, JsonSchema)]
pub struct UndoneEntry {
    pub commit: Id,
    pub subject: String,
    pub days_ago: Age,
    pub path: String,
    /// The first place where it is undone, after the change and from 1.
    pub line: u32,
    pub end_line: u32,
    pub function: Option<String>,
    /// The fix's lines that are gone.
    pub lost: Vec<String>,
    /// The lines that stand in their place.
    pub came_back: Vec<String>,
    /// How many further lines those two lists leave out.
    pub lines_left_out: usize,
    /// The sentence of the fix's message that says why it was made.
    pub explanation: Option<String>,
    /// The files with the fix's tests, before the change.
    pub tests: Vec<String>,
    /// Those that the change deletes, or from which it takes the fix's test code.
    pub tests_removed: Vec<String>,
    /// The author says that the fix is undone on purpose.
    pub acknowledged: bool,
    /// The merge commit that dropped it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dropped_by: Option<Id>,
    pub message: String,
    #[serde(skip)]
    pub fix: Fix,
    /// Those of `tests` that are still there after the change, by their paths then.
    #[serde(skip)]
    pub tests_to_run: Vec<String>,
}

/// The fixes of `base` that those of `files` undo for which `is_wanted` holds. Added files are
/// always looked at, since code may have moved into them.
pub fn judge(
    base: &Scope,
    files: &[PendingFile],
    is_wanted: impl Fn(&PendingFile) -> bool,
) -> Vec<UndoneFix> {
    let mut judged: Vec<&PendingFile> = Vec::new();
    for file in files {
        let is_added = file.old_path.is_none();
        if !file.is_deleted() && (is_added || is_wanted(file)) && base.is_product(&file.path) {
            judged.push(file);
        }
    }
    if judged.iter().all(|file| file.old_path.is_none()) {
        return Vec::new();
    }

    let texts: Vec<_> = judged.iter().map(|file| file.text(base)).collect();
    let mut edited = Vec::new();
    for (file, text) in judged.iter().zip(&texts) {
        let Ok(text) = text else {
            tracing::debug!("{} has no text to judge undone fixes by", file.path);
            continue;
        };
        edited.push(EditedFile {
            base_path: file.old_path.as_deref(),
            path: &file.path,
            text,
        });
    }
    find_undone(base, &edited)
}

/// One entry for each fix and file. `files` are all the files of the change, tests included.
pub fn describe(base: &Scope, files: &[PendingFile], fixes: Vec<UndoneFix>) -> Vec<UndoneEntry> {
    let mut entries = Vec::new();
    for undone in join_pull_requests(fixes) {
        entries.push(entry(base, files, undone));
    }
    entries
}

/// The commits of one pull request share a `group`, and are one fix.
fn join_pull_requests(fixes: Vec<UndoneFix>) -> Vec<UndoneFix> {
    let mut joined: Vec<UndoneFix> = Vec::new();
    for undone in fixes {
        let same_fix = joined
            .iter_mut()
            .find(|known| known.fix.group == undone.fix.group && known.path == undone.path);
        match same_fix {
            Some(known) => known.places.extend(undone.places),
            None => joined.push(undone),
        }
    }
    for undone in &mut joined {
        undone.places.sort_by_key(|place| place.lines.start);
        undone.places.dedup_by_key(|place| place.base_lines.clone());
    }
    joined
}

fn entry(base: &Scope, files: &[PendingFile], mut undone: UndoneFix) -> UndoneEntry {
    let tests = FixTests::find(base, files, &undone);
    update_test_paths(base, &mut undone.fix);
    let places = &undone.places;
    let lost: Vec<&String> = places.iter().flat_map(|place| &place.lost).collect();
    let came_back: Vec<&String> = places.iter().flat_map(|place| &place.came_back).collect();
    UndoneEntry {
        commit: undone.fix.commit,
        subject: undone.fix.subject.clone(),
        days_ago: base.clock.age(undone.fix.time),
        line: places[0].lines.start + 1,
        end_line: places[0].lines.end,
        lost: quoted(&lost),
        came_back: quoted(&came_back),
        lines_left_out: lost.len().saturating_sub(MAX_QUOTED_LINES)
            + came_back.len().saturating_sub(MAX_QUOTED_LINES),
        explanation: why_fixed(&base.facts, &undone.fix),
        tests: tests.at_base,
        tests_removed: tests.removed,
        tests_to_run: tests.after_change,
        acknowledged: false,
        dropped_by: None,
        message: undone.sentence(&base.clock),
        path: undone.path,
        function: undone.function,
        fix: undone.fix,
    }
}

fn quoted(lines: &[&String]) -> Vec<String> {
    lines
        .iter()
        .take(MAX_QUOTED_LINES)
        .map(|line| text::clip(line, MAX_QUOTED_LINE_CHARS).into_owned())
        .collect()
}
