//! The rows of the dashboard's lists: files with their functions, and fixes.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::Serialize;

use crate::analysis::links::{Forge, Link};
use crate::analysis::show::{self, ShownSymbol};
use crate::ledger::{Activity, Fix, FixedFile, View};
use crate::model::{Age, Id, Numbers, date, text};

pub const MAX_SUBJECT_CHARS: usize = 300;

#[derive(Serialize)]
pub struct ReportFile {
    path: String,
    #[serde(flatten)]
    numbers: Numbers,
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
    symbols: Vec<ShownSymbol>,
}

#[derive(Serialize)]
pub struct ReportFix {
    pub commit: Id,
    /// Equal for the commits that are one fix.
    group: Id,
    date: String,
    pub days_ago: Age,
    subject: String,
    tests: Vec<String>,
    links: Vec<Link>,
}

impl ReportFile {
    fn of(
        view: &View,
        activity: &Activity,
        path: &str,
        file: Option<&FixedFile<'_>>,
    ) -> ReportFile {
        let symbols = show::symbols(view, path, file, activity);
        ReportFile {
            path: path.to_owned(),
            numbers: Numbers::of(file.map(|file| file.tally)),
            raw_fix_count: view.raw_fix_count(path),
            change_count: show::change_count(view, path, file, activity),
            line: file.map(FixedFile::line),
            mostly_in: file
                .and_then(FixedFile::mostly_in)
                .map(|fixed| fixed.symbol.name.clone()),
            note: show::granularity(path, file, &symbols).1,
            fixes: file
                .iter()
                .flat_map(|file| &file.fixes)
                .map(|fix| fix.commit)
                .collect(),
            symbols,
        }
    }

    /// The commits that it and its functions refer to.
    pub fn commits(&self) -> impl Iterator<Item = &Id> {
        self.fixes
            .iter()
            .chain(self.symbols.iter().flat_map(|symbol| &symbol.fixes))
    }
}

pub fn fixed(view: &View, activity: &Activity, files: &[FixedFile<'_>]) -> Vec<ReportFile> {
    files
        .par_iter()
        .map(|file| ReportFile::of(view, activity, file.path, Some(file)))
        .collect()
}

pub fn unfixed(view: &View, activity: &Activity) -> Vec<ReportFile> {
    let paths = activity
        .files
        .par_iter()
        .map(|(path, _)| path)
        .filter(|path| view.file(path).is_none());
    let rows = paths.map(|path| ReportFile::of(view, activity, path, None));
    let mut files: Vec<ReportFile> = rows.filter(|file| !file.symbols.is_empty()).collect();
    files.sort_by_key(|file| Reverse(file.change_count));
    files
}

pub fn fixes(view: &View, forge: Option<&Forge>) -> Vec<ReportFix> {
    let row = |fix: &Fix| ReportFix {
        commit: fix.commit,
        group: fix.group,
        date: date(fix.time),
        days_ago: view.scope.clock.age(fix.time),
        subject: text::clip(&fix.subject, MAX_SUBJECT_CHARS).into_owned(),
        tests: fix.tests.clone(),
        links: forge
            .map(|forge| forge.links(&view.scope, fix))
            .unwrap_or_default(),
    };
    view.fixes().map(row).collect()
}
