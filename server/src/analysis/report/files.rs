//! The rows of the dashboard's list of files, each with its functions.

use std::cmp::Reverse;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::keys::FileOutline;
use crate::analysis::show::{self, ShownSymbol};
use crate::history::Scope;
use crate::ledger::{Activity, FixedFile, View};
use crate::model::{FixNumbers, Id, SymbolKey};

#[derive(Serialize, JsonSchema)]
pub struct ReportFile {
    path: String,
    #[serde(flatten)]
    numbers: FixNumbers,
    raw_fix_count: usize,
    change_count: usize,
    /// The sentence that every surface shows; null without a fix in the window.
    line: Option<String>,
    mostly_in: Option<String>,
    /// Why some or all of its fixes belong to no function.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    /// Newest first.
    fixes: Vec<Id>,
    /// Those that were fixed or changed, most fixes first.
    symbols: Vec<ReportSymbol>,
}

#[derive(Serialize, JsonSchema)]
struct ReportSymbol {
    /// Names it within its file, in this report and in later ones.
    key: SymbolKey,
    #[serde(flatten)]
    shown: ShownSymbol,
}

/// A row for each of the fixed `files`, in their order.
pub fn fixed_file_rows(
    view: &View,
    activity: &Activity,
    files: &[FixedFile<'_>],
) -> Vec<ReportFile> {
    files
        .par_iter()
        .map(|file| ReportFile::new(view, activity, file.path, Some(file)))
        .collect()
}

/// A row for each file without a fix in which a symbol changed, the busiest first.
pub fn unfixed_file_rows(view: &View, activity: &Activity) -> Vec<ReportFile> {
    let mut rows: Vec<ReportFile> = activity
        .files
        .par_iter()
        .filter(|(path, _)| view.file(path).is_none())
        .map(|(path, _)| ReportFile::without_fixes(view, activity, path))
        .filter(|row| !row.symbols.is_empty())
        .collect();
    rows.sort_by_key(|row| Reverse(row.change_count));
    rows
}

impl ReportFile {
    fn without_fixes(view: &View, activity: &Activity, path: &str) -> ReportFile {
        let fixed = None;
        ReportFile::new(view, activity, path, fixed)
    }

    /// `fixed` holds the file's fixes, if it has any.
    fn new(
        view: &View,
        activity: &Activity,
        path: &str,
        fixed: Option<&FixedFile<'_>>,
    ) -> ReportFile {
        let symbols = show::symbols(view, path, fixed, activity);
        let mostly_in = fixed.and_then(FixedFile::mostly_in);
        let fixes = match fixed {
            Some(file) => file.fixes.iter().map(|fix| fix.commit).collect(),
            None => Vec::new(),
        };
        ReportFile {
            path: path.to_owned(),
            numbers: FixNumbers::of(fixed.map(|file| file.tally)),
            raw_fix_count: view.raw_fix_count(path),
            change_count: show::change_count(view, path, fixed, activity),
            line: fixed.map(FixedFile::line),
            mostly_in: mostly_in.map(|function| function.symbol.name.clone()),
            note: show::granularity_note(path, fixed, &symbols),
            fixes,
            symbols: with_keys(&view.scope, path, symbols),
        }
    }

    /// The commits that it and its functions refer to.
    pub fn commits(&self) -> impl Iterator<Item = &Id> {
        let of_symbols = self.symbols.iter().flat_map(|symbol| &symbol.shown.fixes);
        self.fixes.iter().chain(of_symbols)
    }
}

fn with_keys(scope: &Scope, path: &str, symbols: Vec<ShownSymbol>) -> Vec<ReportSymbol> {
    if symbols.is_empty() {
        return Vec::new();
    }
    let outline = FileOutline::read(scope, path);
    let mut rows = Vec::new();
    for shown in symbols {
        let key = outline.key_of(&shown.at_head);
        rows.push(ReportSymbol { key, shown });
    }
    rows
}
