//! Finds the counted fixes that came to a change's files after it.

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use crate::history::Node;
use crate::model::{Change, Id};
use crate::tracking::follow_through;
use crate::verdicts::{Candidates, FilesToRead, rule};

#[derive(Serialize, JsonSchema)]
pub struct FixedAfter {
    /// The file's path as the change left it.
    pub path: String,
    /// Newest first.
    pub fixes: Vec<Id>,
}

/// The files of `changes` that one of the `later` commits fixed, most fixes first.
pub(super) fn fixed_files(
    candidates: &Candidates<'_>,
    later: &[Node],
    changes: &[Change],
) -> Vec<FixedAfter> {
    let history = candidates.history();
    let surviving: Vec<&str> = changes
        .iter()
        .filter(|change| change.new.is_some())
        .map(|change| change.path.as_str())
        .collect();
    let followed = follow_through(history, later, &surviving);
    let paths: Vec<String> = followed.original_paths.keys().cloned().collect();
    let rulings = rule(
        candidates,
        &candidates.among(&followed.commits),
        FilesToRead::Only(&paths),
    );

    let mut fixes_by_file: FxHashMap<&str, Vec<Id>> = FxHashMap::default();
    let mut counted = FxHashSet::default();
    for ruling in rulings.iter().rev() {
        if !ruling.counts() {
            continue;
        }
        // The commits of a pull request are one fix, for which the newest stands.
        let first_of_branch = history
            .branch_members(ruling.node)
            .first()
            .unwrap_or(&ruling.node);
        for edit in &ruling.edits {
            let Some(&path) = followed.original_paths.get(&edit.change.path) else {
                continue;
            };
            let is_new_fix = counted.insert((path, first_of_branch));
            if is_new_fix {
                fixes_by_file
                    .entry(path)
                    .or_default()
                    .push(history.commit(ruling.node).id);
            }
        }
    }

    let mut files: Vec<FixedAfter> = fixes_by_file
        .into_iter()
        .map(|(path, fixes)| FixedAfter {
            path: path.to_owned(),
            fixes,
        })
        .collect();
    files.sort_by(|a, b| {
        b.fixes
            .len()
            .cmp(&a.fixes.len())
            .then_with(|| a.path.cmp(&b.path))
    });
    files
}
