//! The answer of `fixlens show`: a file's numbers, its fixes and its functions.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::change_counts::{activity_of, change_count};
use super::no_fixes::why_silent;
use super::symbol_rows::{self, ShownSymbol};
use crate::analysis::frame::{Frame, truncate};
use crate::languages;
use crate::ledger::{Fix, FixedFile, View};
use crate::model::{Age, Clock, FixNumbers, Id, SyntaxLimit, timestamp};

#[derive(Serialize, JsonSchema)]
pub struct FileReport {
    pub path: String,
    #[serde(flatten)]
    pub numbers: FixNumbers,
    /// The candidates that touched the file, before any filter.
    pub raw_fix_count: usize,
    pub change_count: usize,
    /// The sentence that every surface shows; null without a fix in the window.
    pub line: Option<String>,
    pub granularity: Granularity,
    #[serde(flatten)]
    pub frame: Frame,
    pub fixes: Vec<ShownFix>,
    /// Those that were fixed or changed in the window, most fixes first.
    pub symbols: Vec<ShownSymbol>,
    pub truncated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Granularity {
    Symbol,
    File,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownFix {
    pub commit: Id,
    pub date: String,
    pub days_ago: Age,
    pub subject: String,
    pub tests: Vec<String>,
}

/// The report on one file, with at most `limit` fixes and as many symbols.
pub fn show(view: &View, path: &str, limit: usize) -> Result<FileReport> {
    let file = view.file(path);
    let file = file.as_ref();
    let mut frame = Frame::of(view);
    let mut fixes = Vec::new();
    match file {
        Some(file) => {
            for fix in &file.fixes {
                fixes.push(shown_fix(fix, &view.scope.clock));
            }
        }
        None => frame = frame.noting(Some(why_silent(view, path)?)),
    }

    let activity = activity_of(view, &[path.to_owned()]);
    let mut symbols = symbol_rows::symbols(view, path, file, &activity);
    let granularity = granularity(path, file, &symbols);
    let mut frame = frame.noting(granularity_note(path, file, &symbols));
    if let Some(blob) = view.scope.blob(path)
        && view.scope.is_product(path)
    {
        frame = frame.noting(view.scope.facts.encoding_note(path, blob));
        if view.scope.options.rev.is_none() {
            frame = frame.noting(view.scope.why_not_comparable(path));
        }
    }

    let mut truncated = truncate(&mut fixes, limit);
    truncated |= truncate(&mut symbols, limit);
    Ok(FileReport {
        path: view.scope.current_path(path).to_owned(),
        numbers: FixNumbers::of(file.map(|file| file.tally)),
        raw_fix_count: view.raw_fix_count(path),
        change_count: change_count(view, path, file, &activity),
        line: file.map(FixedFile::line),
        granularity,
        frame,
        fixes,
        symbols,
        truncated,
    })
}

/// Why some or all of a file's fixes are not placed on its functions, if that is so.
pub fn granularity_note(
    path: &str,
    file: Option<&FixedFile<'_>>,
    symbols: &[ShownSymbol],
) -> Option<String> {
    let fixed = file?;
    let cause = syntax_limit(path, Some(fixed))?;
    Some(match granularity(path, file, symbols) {
        Granularity::File => format!("File-level numbers only: {cause}."),
        Granularity::Symbol => {
            format!("Some fixes count for the file only: in one version, {cause}.")
        }
    })
}

/// How finely a file's fixes are placed.
fn granularity(path: &str, file: Option<&FixedFile<'_>>, symbols: &[ShownSymbol]) -> Granularity {
    let has_fixed_symbol = symbols.iter().any(|symbol| symbol.fix_count > 0);
    if syntax_limit(path, file).is_some() && !has_fixed_symbol {
        Granularity::File
    } else {
        Granularity::Symbol
    }
}

/// What kept the file, or one of its fixed versions, from being parsed.
fn syntax_limit(path: &str, file: Option<&FixedFile<'_>>) -> Option<SyntaxLimit> {
    if languages::for_path(path).is_none() {
        return Some(SyntaxLimit::NoGrammar);
    }
    file?.limit
}

fn shown_fix(fix: &Fix, clock: &Clock) -> ShownFix {
    ShownFix {
        commit: fix.commit,
        date: timestamp(fix.time),
        days_ago: clock.age(fix.time),
        subject: fix.subject.clone(),
        tests: fix.tests.clone(),
    }
}
