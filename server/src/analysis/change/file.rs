//! What a change does to one file's fixes.

use schemars::JsonSchema;
use serde::Serialize;

use super::merge::IncomingLines;
use super::pending::{PendingFile, UnknownText};
use crate::analysis::overlap::{OverlappedLines, find_overlaps};
use crate::diff::{self, Hunk, Lines};
use crate::facts::Facts;
use crate::history::Scope;
use crate::ledger::{Fix, FixedFile, FixedLine, FixedSymbol};
use crate::model::{Age, Clock, Delta, FixNumbers, Id, Symbol, Tally, text};
use crate::threads::catch_panic_in;

#[derive(Serialize, JsonSchema)]
pub struct ChangedFile {
    pub path: String,
    pub status: FileStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
    #[serde(flatten)]
    pub numbers: FixNumbers,
    /// The sentence that every surface shows; null without a fix in the window.
    pub line: Option<String>,
    pub overlap_lines: usize,
    pub overlaps: Vec<Overlap>,
    /// The fixed functions and types whose code the change touches, most fixes first.
    pub symbols: Vec<TouchedSymbol>,
    /// The test files that came with this file's fixes and still exist, the most pertinent first.
    pub tests: Vec<String>,
    /// Why the overlap is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip)]
    pub tally: Option<Tally>,
    /// The first changed line of the new version, from 1.
    #[serde(skip)]
    pub first_line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Status")]
pub enum FileStatus {
    Added,
    Modified,
    Renamed,
    Deleted,
}

/// One place where the change replaces or deletes lines of one fix.
#[derive(Serialize, JsonSchema)]
pub struct Overlap {
    pub commit: Id,
    pub subject: String,
    pub days_ago: Age,
    pub overlap_lines: usize,
    /// The first of those lines at the base, from 1.
    pub base_line: u32,
    /// Where that is after the change.
    pub line: u32,
    pub end_line: u32,
    pub message: String,
}

#[derive(Serialize, JsonSchema)]
pub struct TouchedSymbol {
    pub name: String,
    pub qualified_name: String,
    /// The qualified name as the language writes it.
    pub display_name: String,
    pub fix_count: usize,
    pub last_fix_days_ago: Age,
}

impl ChangedFile {
    /// A file that has no fix in the window, so that there is nothing to compare.
    pub(super) fn without_fixes(pending: &PendingFile) -> ChangedFile {
        let renamed_from = pending.old_path.clone().filter(|old| *old != pending.path);
        let status = if pending.old_path.is_none() {
            FileStatus::Added
        } else if pending.is_deleted() {
            FileStatus::Deleted
        } else if renamed_from.is_some() {
            FileStatus::Renamed
        } else {
            FileStatus::Modified
        };
        let no_fixes = None;
        ChangedFile {
            path: pending.path.clone(),
            status,
            renamed_from,
            numbers: FixNumbers::of(no_fixes),
            line: None,
            overlap_lines: 0,
            overlaps: Vec::new(),
            symbols: Vec::new(),
            tests: Vec::new(),
            note: None,
            tally: None,
            first_line: 1,
        }
    }

    /// A file that has fixes at the base. Those fixes wrote its `fixed_lines`. In a merge, the
    /// `incoming` edits of the other side are no part of the change.
    pub(super) fn with_fixes(
        base: &Scope,
        pending: &PendingFile,
        fixed: &FixedFile<'_>,
        fixed_lines: &[FixedLine<'_>],
        incoming: Option<&IncomingLines>,
    ) -> ChangedFile {
        let mut file = ChangedFile {
            numbers: FixNumbers::of(Some(fixed.tally)),
            line: Some(fixed.line()),
            tally: Some(fixed.tally),
            ..ChangedFile::without_fixes(pending)
        };
        if let Err(cause) = file.compare_versions(base, pending, fixed, fixed_lines, incoming) {
            file.note = Some(unknown_overlap_note(&file.path, cause));
        }
        file
    }

    /// Whether the base's file at `path` is gone from there after this change.
    pub fn takes_away(&self, path: &str) -> bool {
        let is_deleted = self.status == FileStatus::Deleted && self.path == path;
        is_deleted || self.renamed_from.as_deref() == Some(path)
    }

    /// Fills in all that takes a diff of the old and the new version.
    fn compare_versions(
        &mut self,
        base: &Scope,
        pending: &PendingFile,
        fixed: &FixedFile<'_>,
        fixed_lines: &[FixedLine<'_>],
        incoming: Option<&IncomingLines>,
    ) -> Result<(), UnknownText> {
        let old = base
            .facts
            .text_or_empty(fixed.path, base.blob(fixed.path))
            .map_err(UnknownText::Limit)?;
        let new = pending.text(base)?;
        let new_lines = Lines::new(&new);
        let hunks = match incoming {
            Some(incoming) => incoming.other_hunks(&Lines::new(&old), &new_lines),
            None => diff::diff(&Lines::new(&old), &new_lines),
        };
        if let Some(first) = hunks.first() {
            // Lines that are deleted from the end leave no line after them to point at.
            let last_line = new_lines.count().max(1);
            self.first_line = (first.new.start + 1).min(last_line);
        }

        let overlaps = find_overlaps(&hunks, fixed_lines);
        for place in &overlaps {
            self.overlap_lines += place.line_count();
            self.overlaps.push(overlap(place, &new_lines, &base.clock));
        }
        let symbols = touched_symbols(&base.facts, fixed, &old, &new, &hunks);
        self.symbols = symbols
            .iter()
            .map(|symbol| touched_symbol(symbol))
            .collect();

        // The closer a fix is to the change, the more its tests have to say about it.
        let mut closest_first: Vec<&Fix> = overlaps.iter().map(|place| place.fix).collect();
        for symbol in &symbols {
            closest_first.extend(&symbol.fixes);
        }
        closest_first.extend(&fixed.fixes);
        self.tests = existing_tests(base, &closest_first);
        Ok(())
    }
}

fn overlap(place: &OverlappedLines<'_>, new: &Lines<'_>, clock: &Clock) -> Overlap {
    let lines = place.new_lines(new);
    Overlap {
        commit: place.fix.commit,
        subject: place.fix.subject.clone(),
        days_ago: clock.age(place.fix.time),
        overlap_lines: place.line_count(),
        base_line: place.first_old_line() + 1,
        line: lines.start + 1,
        end_line: lines.end,
        message: place.sentence(new, clock),
    }
}

/// The fixed symbols whose own code changes, most fixes first. If a version cannot be parsed,
/// every fixed symbol in or beside a hunk counts.
fn touched_symbols<'a>(
    facts: &Facts,
    fixed: &'a FixedFile<'a>,
    old: &[u8],
    new: &[u8],
    hunks: &[Hunk],
) -> Vec<&'a FixedSymbol<'a>> {
    let mut symbols = fixed.ranked_symbols();
    symbols.retain(|ranked| {
        hunks
            .iter()
            .any(|hunk| is_in_or_beside(hunk, ranked.symbol))
    });
    if symbols.is_empty() {
        return symbols;
    }
    let delta = catch_panic_in(fixed.path, || facts.delta_of_edit(fixed.path, old, new));
    if let Some(delta) = delta
        && delta.limit.is_none()
    {
        symbols.retain(|ranked| changes_code_of(&delta, ranked.symbol));
    }
    symbols
}

/// A hunk just above or below a symbol may belong to it: it can add a decorator or a last line.
fn is_in_or_beside(hunk: &Hunk, symbol: &Symbol) -> bool {
    hunk.old.start <= symbol.end_line + 1 && symbol.start_line <= hunk.old.end
}

fn changes_code_of(delta: &Delta, symbol: &Symbol) -> bool {
    delta
        .edits
        .iter()
        .filter(|edit| edit.code_changed)
        .filter_map(|edit| edit.old.as_ref())
        .any(|old| old.line == symbol.line && old.name == symbol.name)
}

fn touched_symbol(fixed: &FixedSymbol<'_>) -> TouchedSymbol {
    TouchedSymbol {
        name: fixed.symbol.name.clone(),
        qualified_name: fixed.symbol.qualified_name.clone(),
        display_name: fixed.symbol.display_name().to_owned(),
        fix_count: fixed.tally.count(),
        last_fix_days_ago: fixed.tally.last_fix(),
    }
}

/// The test files that came with `fixes` and that the base still has, each once.
fn existing_tests(base: &Scope, fixes: &[&Fix]) -> Vec<String> {
    let mut tests = Vec::new();
    for fix in fixes {
        for test in &fix.tests {
            if !tests.contains(test) && base.blob(test).is_some() {
                tests.push(test.clone());
            }
        }
    }
    tests
}

fn unknown_overlap_note(path: &str, cause: UnknownText) -> String {
    let cause = match cause {
        UnknownText::BinaryInDiff => "the diff holds it as binary".to_owned(),
        UnknownText::ConvertedByGit => "git converts it when it is staged".to_owned(),
        UnknownText::Limit(limit) => limit.to_string(),
    };
    format!(
        "The overlap in {} is unknown: {cause}.",
        text::printable(path)
    )
}
