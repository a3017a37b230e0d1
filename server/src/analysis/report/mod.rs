//! The dashboard: everything it shows as one value, and that value as one HTML page.

mod files;
mod leads;
mod page;
mod sizes;
mod summary;
mod timeline;
mod trend;

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::frame::Frame;
use super::links::Forge;
use crate::history::Scope;
use crate::ledger::{Activity, Totals, View};
use crate::model::{Id, date, text};
use files::{ReportFile, ReportFix};
use leads::{Leads, Risky, System};
use sizes::Size;
use summary::Answer;
use timeline::{Events, Period};
use trend::Trend;

#[derive(Serialize)]
pub struct Report {
    repository: String,
    branch: Option<String>,
    commit: Option<Id>,
    /// The last day of the window, also when that is today: a page is read later than it is written.
    date: String,
    /// The window's length in words.
    window: String,
    #[serde(flatten)]
    pub frame: Frame,
    half_life_days: f64,
    magnet_mass: f64,
    totals: Totals,
    /// Where the fixes land; null without any.
    summary: Option<Answer>,
    trend: Trend,
    /// Oldest first.
    periods: Vec<Period>,
    /// The wording of every age in days that appears here.
    ages: BTreeMap<u32, String>,
    /// By mass.
    files: Vec<ReportFile>,
    /// Files whose functions changed without a fix, busiest first.
    unfixed: Vec<ReportFile>,
    /// Every commit that counts, newest first.
    fixes: Vec<ReportFix>,
    risk: Leads<Risky>,
    systems: Leads<System>,
    /// Every product file, by path.
    sizes: Vec<Size>,
    truncated: bool,
}

/// The page of a view, complete in itself.
pub fn render(view: &View) -> Result<String> {
    Report::of(view)?.into_page()
}

/// The folder of the working tree, or of a bare repository without its `.git`.
fn name_of(scope: &Scope) -> String {
    let folder = scope.repo().root().unwrap_or(scope.repo().common_dir());
    let name = folder
        .file_name()
        .map_or("repository".into(), |name| name.to_string_lossy());
    text::plain(
        name.strip_suffix(".git")
            .filter(|name| !name.is_empty())
            .unwrap_or(&name),
    )
    .into_owned()
}

impl Report {
    pub fn of(view: &View) -> Result<Report> {
        let (scope, clock) = (&view.scope, &view.scope.clock);
        let (activity, fixed, product) = (
            Activity::of(scope, None),
            view.files(),
            scope.product_files(),
        );
        let forge = Forge::of(scope);
        let (fixes, events) = (
            files::fixes(view, forge.as_ref()),
            Events::of(view, &activity),
        );
        let periods = events.periods();
        Ok(Report {
            repository: name_of(scope),
            branch: scope
                .head
                .as_ref()
                .and_then(|head| head.branch.as_deref())
                .map(|name| text::plain(name).into()),
            commit: scope.head.as_ref().map(|head| head.id),
            date: date(clock.moment),
            window: clock.window(),
            frame: Frame::of(view)
                .noting(fixed.is_empty().then(|| view.why_empty("this repository"))),
            half_life_days: clock.half_life_days,
            magnet_mass: clock.magnet_mass,
            totals: view.totals(),
            summary: summary::of(view, &fixed, &product),
            trend: Trend::of(view, &events, &periods),
            periods,
            ages: fixes
                .iter()
                .map(|fix| (fix.days_ago.0, fix.days_ago.to_string()))
                .collect(),
            files: files::fixed(view, &activity, &fixed),
            unfixed: files::unfixed(view, &activity),
            fixes,
            risk: leads::risk(view)?,
            systems: leads::systems(scope, forge.as_ref())?,
            sizes: sizes::of(view, &product),
            truncated: false,
        })
    }

    /// Leaves out some of what matters least; false when nothing is left to leave out.
    fn shorten(&mut self) -> bool {
        if self.unfixed.is_empty() && self.files.len() <= 1 {
            return false;
        }
        self.truncated = true;
        if self.unfixed.len() > self.files.len() / 4 {
            self.unfixed.truncate(self.unfixed.len() / 2);
            return true;
        }
        self.files.truncate(self.files.len() * 2 / 3);
        let listed: FxHashSet<&Id> = self.files.iter().flat_map(ReportFile::commits).collect();
        self.fixes.retain(|fix| listed.contains(&fix.commit));
        true
    }
}
