//! What a coding agent needs to know of the files that it is about to edit, in few tokens.

use schemars::JsonSchema;
use serde::Serialize;

use super::frame::Frame;
use super::show::{sources, why_silent};
use crate::ledger::{Activity, FixedFile, View};
use crate::model::Age;

const TOP_SYMBOLS: usize = 3;
/// The bytes that names may take in all, which keeps a profile under 150 tokens.
const NAME_BYTES: usize = 180;
/// A file is busy with this many changes, or with half as many when they are a fifth of all commits.
const BUSY: usize = 10;

#[derive(Serialize, JsonSchema)]
pub struct Profiles {
    /// In the order asked.
    pub targets: Vec<Target>,
    #[serde(flatten)]
    pub frame: Frame,
    pub truncated: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Target {
    pub path: String,
    /// Absent when the path names no file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk_type: Option<RiskType>,
    /// How often its code changed in the window, for any reason.
    pub change_count: usize,
    /// Absent without a fix in the window.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defect_profile: Option<DefectProfile>,
    /// Why there is no profile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RiskType {
    BugProne,
    ChurnHeavy,
    Stable,
}

#[derive(Serialize, JsonSchema)]
pub struct DefectProfile {
    fix_count: usize,
    /// How far back fixes count, such as "6 months".
    window: String,
    last_fix_days_ago: Age,
    /// Present only when true.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    bug_magnet: bool,
    /// The most-fixed functions and types, three at most.
    top_symbols: Vec<String>,
}

/// Whether a file has been fixed often enough to tell an agent unasked.
pub fn has_many_fixes(view: &View, file: &FixedFile<'_>) -> bool {
    file.tally.count() >= view.scope.config.thresholds.bug_prone_fixes.0 as usize
}

fn defect_profile(view: &View, file: &FixedFile<'_>) -> DefectProfile {
    let mut top_symbols: Vec<String> = Vec::new();
    for name in file.ranked_symbols().iter().map(|fixed| &fixed.symbol.name) {
        let fits = top_symbols.iter().map(String::len).sum::<usize>() + name.len() <= NAME_BYTES;
        if fits && top_symbols.len() < TOP_SYMBOLS && !top_symbols.contains(name) {
            top_symbols.push(name.clone());
        }
    }
    DefectProfile {
        fix_count: file.tally.count(),
        window: view.scope.clock.window(),
        last_fix_days_ago: file.tally.last_fix(),
        bug_magnet: file.tally.magnet().is_some(),
        top_symbols,
    }
}

pub fn profiles(view: &View, paths: &[String], truncated: bool) -> Profiles {
    let scope = &view.scope;
    let known = paths
        .iter()
        .filter(|path| scope.blob(path).is_some() && scope.is_product(path));
    let mut read: Vec<String> = known
        .flat_map(|path| sources(path, view.file(path).as_ref()))
        .collect();
    read.sort_unstable();
    read.dedup();
    let activity = if read.is_empty() {
        Activity::default()
    } else {
        Activity::of(scope, Some(&read))
    };
    let commits = view.totals().commits;
    let target = |path: &String| {
        let file = view.file(path);
        let changes = activity
            .files
            .get(path)
            .map_or(0, |file| activity.within(scope, &file.commits).count());
        let risk_type = match &file {
            Some(file) if file.tally.magnet().is_some() || has_many_fixes(view, file) => {
                RiskType::BugProne
            }
            _ if changes >= BUSY || (changes >= BUSY / 2 && changes * 5 >= commits) => {
                RiskType::ChurnHeavy
            }
            _ => RiskType::Stable,
        };
        let why = file.is_none().then(|| why_silent(view, path));
        Target {
            path: path.clone(),
            risk_type: why.as_ref().is_none_or(Result::is_ok).then_some(risk_type),
            change_count: changes.max(file.as_ref().map_or(0, |file| file.tally.count())),
            defect_profile: file.as_ref().map(|file| defect_profile(view, file)),
            note: why.map(|why| why.unwrap_or_else(|error| error.to_string())),
        }
    };
    Profiles {
        targets: paths.iter().map(target).collect(),
        frame: Frame::of(view),
        truncated,
    }
}
