//! Puts the parts of the dashboard's data together.
//!
//! *Fix mass* is the number of fixes with each fading by age: 1 today, 0.5 after one half-life.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::files::{ReportFile, fixed_file_rows, unfixed_file_rows};
use super::finding::ReportFinding;
use super::fixes::{ReportFix, fix_rows};
use super::leads::{RiskLeads, SystemLeads};
use super::map::{MapEntry, map_entries};
use super::summary::summary;
use super::timeline::{Period, Timeline};
use super::trend::Trend;
use crate::analysis::frame::Frame;
use crate::analysis::links::forge_of;
use crate::history::Scope;
use crate::ledger::{Activity, Totals, View};
use crate::model::{Id, date, text};

#[derive(Serialize, JsonSchema)]
pub struct Report {
    pub repository: String,
    pub branch: Option<String>,
    pub commit: Option<Id>,
    /// The last day of the window, also when that is today: a page is read later than it is
    /// written.
    pub date: String,
    /// The window's length in words.
    pub window: String,
    #[serde(flatten)]
    pub frame: Frame,
    pub half_life_days: f64,
    pub magnet_mass: f64,
    pub totals: Totals,
    /// Where the fixes land; null without any.
    pub summary: Option<ReportFinding>,
    pub trend: Trend,
    /// Oldest first.
    pub periods: Vec<Period>,
    /// The wording of every age in days that appears here.
    pub ages: BTreeMap<u32, String>,
    /// The fixed files, highest mass first.
    pub files: Vec<ReportFile>,
    /// Files whose functions changed without a fix, busiest first.
    pub unfixed: Vec<ReportFile>,
    /// Every commit that counts, newest first.
    pub fixes: Vec<ReportFix>,
    pub risk: RiskLeads,
    pub systems: SystemLeads,
    /// Every product file, by path.
    pub sizes: Vec<MapEntry>,
    /// Whether the lists of files and fixes were cut to keep a page small.
    pub truncated: bool,
}

impl Report {
    pub fn of(view: &View) -> Result<Report> {
        let scope = &view.scope;
        let clock = &scope.clock;
        let activity = Activity::of_all_files(scope);
        let fixed_files = view.files();
        let product_files = scope.product_files();
        let forge = forge_of(scope);
        let fixes = fix_rows(view, forge.as_ref());
        let timeline = Timeline::of(view, &activity);
        let periods = timeline.periods();

        let mut frame = Frame::of(view);
        if fixed_files.is_empty() {
            frame = frame.noting(Some(view.why_empty("this repository")));
        }
        Ok(Report {
            repository: repository_name(scope),
            branch: branch_name(scope),
            commit: scope.head.as_ref().map(|head| head.id),
            date: date(clock.moment),
            window: clock.window(),
            frame,
            half_life_days: clock.half_life_days,
            magnet_mass: clock.magnet_mass,
            totals: view.totals(),
            summary: summary(view, &fixed_files, &product_files),
            trend: Trend::of(view, &timeline, &periods),
            periods,
            ages: ages_in_words(&fixes),
            files: fixed_file_rows(view, &activity, &fixed_files),
            unfixed: unfixed_file_rows(view, &activity),
            fixes,
            risk: RiskLeads::of(view)?,
            systems: SystemLeads::of(scope, forge.as_ref())?,
            sizes: map_entries(view, &product_files),
            truncated: false,
        })
    }

    /// Whether [`Report::shorten`] has anything left to leave out.
    pub fn can_be_shortened(&self) -> bool {
        !self.unfixed.is_empty() || self.files.len() > 1
    }

    /// Leaves out some of what matters least. While there is more than one unfixed file to four
    /// fixed ones, that is half of the unfixed. After that, it is the least-fixed third of the
    /// fixed files, with the fixes that only they refer to.
    pub fn shorten(&mut self) {
        self.truncated = true;
        if self.unfixed.len() > self.files.len() / 4 {
            self.unfixed.truncate(self.unfixed.len() / 2);
            return;
        }
        self.files.truncate(self.files.len() * 2 / 3);
        let referred_to: FxHashSet<&Id> = self.files.iter().flat_map(ReportFile::commits).collect();
        self.fixes.retain(|fix| referred_to.contains(&fix.commit));
    }
}

/// The folder of the working tree, or that of a bare repository without its `.git`.
fn repository_name(scope: &Scope) -> String {
    let folder = scope.repo().root().unwrap_or(scope.repo().common_dir());
    let Some(name) = folder.file_name() else {
        return "repository".to_owned();
    };
    let name = name.to_string_lossy();
    let name = match name.strip_suffix(".git") {
        Some(stem) if !stem.is_empty() => stem,
        _ => &name,
    };
    text::printable(name).into_owned()
}

fn branch_name(scope: &Scope) -> Option<String> {
    let branch = scope.head.as_ref()?.branch.as_deref()?;
    Some(text::printable(branch).into_owned())
}

/// The page's script looks ages up here, so that it words them as every other surface does.
fn ages_in_words(fixes: &[ReportFix]) -> BTreeMap<u32, String> {
    fixes
        .iter()
        .map(|fix| (fix.days_ago.days(), fix.days_ago.without_date()))
        .collect()
}
