//! What a coding agent needs to know of the files that it is about to edit, in few tokens.

use schemars::JsonSchema;
use serde::Serialize;

use super::frame::Frame;
use super::show::{activity_of, change_count, changes_in_window, why_silent};
use crate::ledger::{Activity, FixedFile, View};
use crate::model::Age;

/// How many symbols a profile names at most.
const MAX_SYMBOLS: usize = 3;
/// The bytes that their names may take in all, which keeps a profile under 150 tokens.
const MAX_NAME_BYTES: usize = 180;
/// A file with this many changes in the window is churn-heavy.
const MANY_CHANGES: usize = 10;
/// In a quiet repository no file gets that many. There, half as many are enough if they are at
/// least one in this many of all commits.
const ONE_IN_COMMITS: usize = 5;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Profiles")]
pub struct ProfileListing {
    /// In the order asked.
    pub targets: Vec<FileProfile>,
    #[serde(flatten)]
    pub frame: Frame,
    pub truncated: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Target")]
pub struct FileProfile {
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

/// The profile of each of `paths`. `truncated` says that the caller has left other paths out.
pub fn profiles(view: &View, paths: &[String], truncated: bool) -> ProfileListing {
    let activity = activity_of(view, paths);
    let all_commits = view.totals().commits;
    let targets = paths
        .iter()
        .map(|path| file_profile(view, path, &activity, all_commits))
        .collect();
    ProfileListing {
        targets,
        frame: Frame::of(view),
        truncated,
    }
}

/// Whether a file has been fixed often enough to tell an agent unasked.
pub fn has_many_fixes(view: &View, file: &FixedFile<'_>) -> bool {
    file.tally.count() >= view.scope.config.thresholds.bug_prone_fixes.get() as usize
}

fn file_profile(view: &View, path: &str, activity: &Activity, all_commits: usize) -> FileProfile {
    let file = view.file(path);
    let changes = changes_in_window(&view.scope, path, activity);
    let risk_type = if file.as_ref().is_some_and(|file| is_bug_prone(view, file)) {
        RiskType::BugProne
    } else if is_churn_heavy(changes, all_commits) {
        RiskType::ChurnHeavy
    } else {
        RiskType::Stable
    };
    let mut profile = FileProfile {
        path: view.scope.current_path(path).to_owned(),
        risk_type: Some(risk_type),
        change_count: change_count(view, path, file.as_ref(), activity),
        defect_profile: None,
        note: None,
    };
    if let Some(file) = &file {
        profile.defect_profile = Some(defect_profile(view, file));
        return profile;
    }
    match why_silent(view, path) {
        Ok(reason) => profile.note = Some(reason),
        // One wrong path must not cost the agent the answers for the others.
        Err(not_a_file) => {
            profile.risk_type = None;
            profile.note = Some(not_a_file.to_string());
        }
    }
    profile
}

fn is_bug_prone(view: &View, file: &FixedFile<'_>) -> bool {
    file.tally.magnet().is_some() || has_many_fixes(view, file)
}

fn is_churn_heavy(changes: usize, all_commits: usize) -> bool {
    let is_large_share = changes * ONE_IN_COMMITS >= all_commits;
    changes >= MANY_CHANGES || (changes >= MANY_CHANGES / 2 && is_large_share)
}

fn defect_profile(view: &View, file: &FixedFile<'_>) -> DefectProfile {
    DefectProfile {
        fix_count: file.tally.count(),
        window: view.scope.clock.window(),
        last_fix_days_ago: file.tally.last_fix(),
        bug_magnet: file.tally.magnet().is_some(),
        top_symbols: top_symbol_names(file),
    }
}

/// The distinct names of the most-fixed symbols. One that is too long makes way for the next.
fn top_symbol_names(file: &FixedFile<'_>) -> Vec<String> {
    let mut names = Vec::new();
    let mut bytes = 0;
    for fixed in file.ranked_symbols() {
        let name = &fixed.symbol.name;
        if bytes + name.len() > MAX_NAME_BYTES || names.contains(name) {
            continue;
        }
        bytes += name.len();
        names.push(name.clone());
        if names.len() == MAX_SYMBOLS {
            break;
        }
    }
    names
}
