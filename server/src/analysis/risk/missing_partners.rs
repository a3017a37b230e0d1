//! Finds the files that a change may have forgotten, because they usually change with its files.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::coupling::{CouplingGraph, Partner};
use super::file_log::FileLog;
use super::location::CodeLocation;
use crate::history::Scope;
use crate::verdicts::FilesToRead;

/// A file that usually changes with one of a change's files, and is not in that change.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MissingPartner {
    #[serde(flatten)]
    pub partner: Partner,
    /// The changed file that it usually goes with.
    pub changes_with: String,
}

/// The usual partners of the `changed` files that are not among them, the most usual first.
pub fn missing_partners(scope: &Scope, changed: &[&str]) -> Vec<MissingPartner> {
    if changed.is_empty() {
        return Vec::new();
    }
    let log = FileLog::since(scope, scope.since());
    let wanted: Vec<String> = changed.iter().map(|path| path.to_string()).collect();
    let graph = CouplingGraph::of_files(scope, &log, FilesToRead::Only(&wanted));
    let changed_paths: FxHashSet<&str> = changed.iter().copied().collect();

    let mut missing = Vec::new();
    for &path in changed {
        for partner in graph.partners(CodeLocation::file(path)) {
            if !changed_paths.contains(partner.member.path.as_str()) {
                missing.push(MissingPartner {
                    partner,
                    changes_with: path.to_owned(),
                });
            }
        }
    }
    missing.sort_by(|a, b| most_usual_first(&a.partner, &b.partner));

    // A partner of several changed files is listed once, with the file that it follows most.
    let mut listed = FxHashSet::default();
    let mut distinct = Vec::new();
    for candidate in missing {
        let is_first = listed.insert(candidate.partner.member.path.clone());
        if is_first {
            distinct.push(candidate);
        }
    }
    distinct
}

fn most_usual_first(a: &Partner, b: &Partner) -> Ordering {
    let by_confidence = b.confidence.total_cmp(&a.confidence);
    by_confidence.then(b.support.cmp(&a.support))
}
