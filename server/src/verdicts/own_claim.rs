//! Whether one commit, taken by itself, claims to be a fix.
//!
//! A *candidate* is a commit that claims to be a fix; a rule may still keep it from counting.

use super::beyond_message::overruling_evidence;
use super::modules::message_verdict;
use crate::config::CommitPrefix;
use crate::facts::CommitInfo;
use crate::history::{Node, Scope};
use crate::message::{DiffSize, LineCounts};
use crate::model::{Change, Shape};

/// The lines of a commit with more product files are not counted, which bounds the blobs read for
/// an unclear message.
const MAX_COUNTED_FILES: u32 = 8;

/// What made a commit a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimSource {
    Message,
    /// `[fixes] patterns` matches its message.
    Pattern,
    /// `[fixes] always` lists it or its merge.
    Always,
    /// The tracker or the release notes.
    Evidence,
    /// This merge, which brought it in, by its title or by the evidence about it.
    Title(Node),
}

/// What `[fixes]` in the config says of a commit. It overrules the classifier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ConfigVerdict {
    Fix,
    NoFix,
}

/// What makes a commit a candidate, its pull request aside. `None` when nothing does.
pub fn own_claim(scope: &Scope, commit: &CommitInfo) -> Option<ClaimSource> {
    match listed_verdict(scope, commit) {
        Some(ConfigVerdict::Fix) => return Some(ClaimSource::Always),
        Some(ConfigVerdict::NoFix) => return None,
        None => {}
    }
    match pattern_verdict(scope, commit) {
        Some(ConfigVerdict::Fix) => return Some(ClaimSource::Pattern),
        Some(ConfigVerdict::NoFix) => return None,
        None => {}
    }
    match overruling_evidence(scope, commit) {
        Some(evidence) if evidence.speaks_for_fix() => Some(ClaimSource::Evidence),
        None if message_claims_fix(scope, commit) => Some(ClaimSource::Message),
        Some(_) | None => None,
    }
}

/// The verdict of `[fixes] never`, or else of `[fixes] always`, if one of them lists the commit.
pub fn listed_verdict(scope: &Scope, commit: &CommitInfo) -> Option<ConfigVerdict> {
    let fixes = &scope.config.fixes;
    if is_listed(&fixes.never, commit) {
        Some(ConfigVerdict::NoFix)
    } else if is_listed(&fixes.always, commit) {
        Some(ConfigVerdict::Fix)
    } else {
        None
    }
}

pub(super) fn is_listed(list: &[CommitPrefix], commit: &CommitInfo) -> bool {
    list.iter().any(|prefix| prefix.matches(&commit.id))
}

/// What `[fixes] exclude` and `[fixes] patterns` say of the commit's message, if they match it.
pub(super) fn pattern_verdict(scope: &Scope, commit: &CommitInfo) -> Option<ConfigVerdict> {
    let fixes = &scope.config.fixes;
    let is_fix = fixes.by_pattern(|| scope.facts.message(&commit.id))?;
    if is_fix {
        Some(ConfigVerdict::Fix)
    } else {
        Some(ConfigVerdict::NoFix)
    }
}

/// The classifier's verdict, with as much of the diff as an unclear message needs.
fn message_claims_fix(scope: &Scope, commit: &CommitInfo) -> bool {
    let verdict = message_verdict(scope, commit);
    if verdict.is_clear() {
        let unread_diff = None;
        return verdict.is_candidate(unread_diff);
    }
    let mut size = count_files(scope, commit);
    if let Some(size) = &mut size
        && verdict.needs_lines(size)
    {
        size.lines = count_lines(scope, commit, size);
    }
    verdict.is_candidate(size.as_ref())
}

/// The files and lines of a commit's diff. `None` when the clone lacks its trees.
pub fn diff_size(scope: &Scope, commit: &CommitInfo) -> Option<DiffSize> {
    let mut size = count_files(scope, commit)?;
    size.lines = count_lines(scope, commit, &size);
    Some(size)
}

fn count_files(scope: &Scope, commit: &CommitInfo) -> Option<DiffSize> {
    let mut size = DiffSize::default();
    for change in scope.facts.changes(commit)?.iter() {
        if !changes_contents(change) {
            continue;
        }
        match scope.path_shape(&change.path) {
            Shape::CodeFix => {
                let is_new_file = change.old.is_none();
                size.add_product(&change.path, is_new_file);
            }
            Shape::TestOnly => size.test_files += 1,
            Shape::DocOnly => size.add_document(&change.path),
            Shape::ConfigOther => size.config_files += 1,
            _ => {}
        }
    }
    Some(size)
}

/// The changed lines of product code. `None` when the files are too many, or one cannot be read.
fn count_lines(scope: &Scope, commit: &CommitInfo, files: &DiffSize) -> Option<LineCounts> {
    if files.product_files > MAX_COUNTED_FILES {
        return None;
    }
    let mut total = LineCounts::default();
    for change in scope.facts.changes(commit)?.iter() {
        if changes_contents(change) && scope.path_shape(&change.path) == Shape::CodeFix {
            total = total.plus(scope.facts.line_counts(change)?);
        }
    }
    Some(total)
}

fn changes_contents(change: &Change) -> bool {
    change.old != change.new && !change.is_link
}
