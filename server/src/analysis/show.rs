//! One file and its functions.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::Serialize;

use super::frame::{Frame, truncate};
use crate::history::Scope;
use crate::ledger::{Activity, Fix, FixedFile, View};
use crate::model::{
    Age, Completeness, Id, Kind, Limit, Numbers, Shape, Symbol, Tally, text, timestamp,
};
use crate::paths;
use crate::syntax::{Language, ParseExtent};
use crate::tracking::place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Granularity {
    Symbol,
    File,
}

#[derive(Serialize, JsonSchema)]
pub struct Shown {
    pub path: String,
    #[serde(flatten)]
    pub numbers: Numbers,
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

#[derive(Serialize, JsonSchema)]
pub struct ShownFix {
    pub commit: Id,
    pub date: String,
    pub days_ago: Age,
    pub subject: String,
    pub tests: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownSymbol {
    pub name: String,
    pub qualified_name: String,
    pub kind: Kind,
    /// From 1.
    pub line: u32,
    pub end_line: u32,
    pub fix_count: usize,
    pub change_count: usize,
    pub last_fix_days_ago: Option<Age>,
    pub fixes: Vec<Id>,
}

/// Why a path that the head lacks has no history; an error when it is no file at all.
pub fn why_unknown(view: &View, path: &str) -> Result<String> {
    let (scope, name) = (&view.scope, text::plain(path));
    let on_disk = scope.repo().root().map(|root| paths::on_disk(root, path));
    if scope.is_folder(path) || on_disk.as_ref().is_some_and(|file| file.is_dir()) {
        bail!(
            "{} is a folder; `fixlens top` lists a folder's files",
            if path.is_empty() { "." } else { &name }
        );
    }
    match (
        &scope.options.rev,
        on_disk.is_some_and(|file| file.exists()),
    ) {
        _ if view.completeness() == Completeness::Partial && scope.is_behind_missing_tree(path) => {
            Ok(format!("{name} cannot be looked up."))
        }
        (None, true) => Ok(format!("{name} is not committed, so it has no history.")),
        (None, false) => bail!("there is no file {name} in this repository; check the path"),
        (Some(rev), _) => bail!(
            "there is no file {name} at {}; check the path",
            text::plain(rev)
        ),
    }
}

/// Why a file shows no fix.
pub fn why_silent(view: &View, path: &str) -> Result<String> {
    let name = text::plain(path);
    Ok(match view.scope.path_shape(path) {
        _ if view.scope.blob(path).is_none() => why_unknown(view, path)?,
        _ if view.scope.is_ignored(path) => format!("{name} is ignored in .fixlens.toml."),
        Shape::CodeFix => view.why_empty(path),
        shape => format!(
            "{name} is among the {}, and only fixes to product code count.",
            shape.description()
        ),
    })
}

/// Where the head's `symbols` of a file are in the working copy.
pub fn in_working_copy(scope: &Scope, path: &str, symbols: &[&Symbol]) -> Vec<Option<Symbol>> {
    let edited = scope
        .working_copy(path)
        .filter(|text| scope.repo().blob_id(text) != scope.blob(path));
    match edited.and_then(|new| Some((scope.facts.text(scope.blob(path)).ok()?, new))) {
        Some((old, new)) => place(path, symbols, &old, &new, ParseExtent::WholeOnError),
        None => symbols
            .iter()
            .map(|symbol| Some((*symbol).clone()))
            .collect(),
    }
}

/// `path`, and the files that its fixed functions came from.
pub fn sources(path: &str, file: Option<&FixedFile<'_>>) -> Vec<String> {
    let earlier = file
        .into_iter()
        .flat_map(|file| &file.parts)
        .map(|(_, part)| part.change.path.clone());
    let mut paths: Vec<String> = earlier.chain([path.to_owned()]).collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}

/// The functions of a file that were fixed or changed in the window, most fixes first.
pub fn symbols(
    view: &View,
    path: &str,
    file: Option<&FixedFile<'_>>,
    activity: &Activity,
) -> Vec<ShownSymbol> {
    type Row<'a> = (&'a Symbol, Option<Tally>, &'a [&'a Fix], usize);
    let mut rows: BTreeMap<(u32, u32), Row<'_>> = BTreeMap::new();
    for (at, (symbol, commits)) in activity
        .files
        .get(path)
        .into_iter()
        .flat_map(|file| &file.symbols)
    {
        rows.insert(
            *at,
            (
                symbol,
                None,
                &[],
                activity.within(&view.scope, commits).count(),
            ),
        );
    }
    for fixed in file.into_iter().flat_map(|file| &file.symbols) {
        let at = (fixed.symbol.line, fixed.symbol.column);
        let changes = rows.get(&at).map_or(0, |row| row.3).max(fixed.fixes.len());
        rows.insert(at, (fixed.symbol, Some(fixed.tally), &fixed.fixes, changes));
    }
    rows.retain(|_, row| row.3 > 0);
    let placed = in_working_copy(
        &view.scope,
        path,
        &rows.values().map(|row| row.0).collect::<Vec<_>>(),
    );
    let shown = |((_, tally, fixes, change_count), now): (Row<'_>, Option<Symbol>)| {
        let Symbol {
            name,
            qualified_name,
            kind,
            line,
            end_line,
            ..
        } = now?;
        let (last_fix_days_ago, fix_count) = (tally.map(|tally| tally.last_fix()), fixes.len());
        let fixes = fixes.iter().map(|fix| fix.commit).collect();
        Some(ShownSymbol {
            name,
            qualified_name,
            kind,
            line: line + 1,
            end_line: end_line + 1,
            fix_count,
            change_count,
            last_fix_days_ago,
            fixes,
        })
    };
    let mut symbols: Vec<ShownSymbol> = rows.into_values().zip(placed).filter_map(shown).collect();
    symbols.sort_by_key(|symbol| std::cmp::Reverse((symbol.fix_count, symbol.change_count)));
    symbols
}

/// How finely a file's fixes are placed, and why when that falls short of functions.
pub fn granularity(
    path: &str,
    file: Option<&FixedFile<'_>>,
    symbols: &[ShownSymbol],
) -> (Granularity, Option<String>) {
    let cause =
        Language::of(path).map_or(Some(Limit::NoGrammar), |_| file.and_then(|file| file.limit));
    let granularity = if cause.is_some() && symbols.iter().all(|symbol| symbol.fix_count == 0) {
        Granularity::File
    } else {
        Granularity::Symbol
    };
    let degraded = cause
        .filter(|_| file.is_some())
        .map(|cause| match granularity {
            Granularity::File => format!("File-level numbers only: {cause}."),
            Granularity::Symbol => {
                format!("Some fixes count for the file only: in one version, {cause}.")
            }
        });
    (granularity, degraded)
}

/// How often a file's code changed in the window; a fix is a change too.
pub fn change_count(
    view: &View,
    path: &str,
    file: Option<&FixedFile<'_>>,
    activity: &Activity,
) -> usize {
    let changes = activity.files.get(path).map_or(0, |file| {
        activity.within(&view.scope, &file.commits).count()
    });
    changes.max(file.map_or(0, |file| file.fixes.len()))
}

pub fn show(view: &View, path: &str, limit: usize) -> Result<Shown> {
    let (scope, file) = (&view.scope, view.file(path));
    let why = if file.is_none() {
        Some(why_silent(view, path)?)
    } else {
        None
    };
    let is_read = scope.blob(path).is_some() && scope.is_product(path);
    let activity = if is_read {
        Activity::of(scope, Some(&sources(path, file.as_ref())))
    } else {
        Activity::default()
    };
    let mut symbols = symbols(view, path, file.as_ref(), &activity);
    let shown = |fix: &&Fix| ShownFix {
        commit: fix.commit,
        date: timestamp(fix.time),
        days_ago: scope.clock.age(fix.time),
        subject: fix.subject.clone(),
        tests: fix.tests.clone(),
    };
    let mut fixes: Vec<ShownFix> = file
        .iter()
        .flat_map(|file| &file.fixes)
        .map(shown)
        .collect();
    let (granularity, degraded) = granularity(path, file.as_ref(), &symbols);
    Ok(Shown {
        path: path.to_owned(),
        numbers: Numbers::of(file.as_ref().map(|file| file.tally)),
        raw_fix_count: view.raw_fix_count(path),
        change_count: change_count(view, path, file.as_ref(), &activity),
        line: file.as_ref().map(FixedFile::line),
        granularity,
        frame: Frame::of(view).noting(why.or(degraded)),
        truncated: truncate(&mut fixes, limit) | truncate(&mut symbols, limit),
        fixes,
        symbols,
    })
}
