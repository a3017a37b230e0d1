//! Every change of the window, fix or not, entered under the head's product files and symbols.
//!
//! Releases and sweeps are left out, because they say nothing about the code that they touch.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::facts::MAX_COMMIT_FILES;
use crate::history::{FileEdit, History, Node, Scope};
use crate::model::{Delta, Id, NamePosition, Shape, Symbol};
use crate::store::Keep;
use crate::tracking::{Placement, follow};
use crate::verdicts::{FilesToRead, is_release, sweep_reason};

#[derive(Default, Serialize, Deserialize)]
pub struct Activity {
    /// Parents before children. The first may be from just before the window, so count them
    /// through [`Activity::within`].
    pub commits: Vec<Modification>,
    pub files: BTreeMap<String, FileActivity>,
}

/// A commit, other than a merge, a release or a sweep, that changed product code.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Modification {
    pub commit: Id,
    pub time: i64,
}

/// The commits that changed a file's code, as ascending indexes in [`Activity::commits`]. Creating
/// the file is no change.
#[derive(Default, Serialize, Deserialize)]
pub struct FileActivity {
    pub commits: Vec<u32>,
    /// The changed symbols, by their positions at the head.
    pub symbols: BTreeMap<NamePosition, SymbolActivity>,
}

#[derive(Serialize, Deserialize)]
pub struct SymbolActivity {
    /// As it is at the head.
    pub symbol: Symbol,
    /// Ascending indexes in [`Activity::commits`].
    pub commits: Vec<u32>,
}

/// What one commit changed in product code.
struct CommitEdits {
    modification: Modification,
    edits: Vec<FileEdit>,
}

impl Activity {
    pub fn of_all_files(scope: &Scope) -> Activity {
        Activity::stored_or_read(scope, FilesToRead::All, Keep::FewRecent)
    }

    /// The activity of `paths` alone, under their earlier names too.
    pub fn of_files(scope: &Scope, paths: &[String]) -> Activity {
        Activity::stored_or_read(scope, FilesToRead::Only(paths), Keep::ManyRecent)
    }

    fn stored_or_read(scope: &Scope, files: FilesToRead<'_>, keep: Keep) -> Activity {
        let key = scope.key("activity", &files.only_paths());
        scope
            .facts
            .memo(&key, keep, || Activity::read(&History::of(scope), files))
    }

    /// Those of `commits`, which are indexes in [`Activity::commits`], that are in the window.
    pub fn within<'a>(
        &'a self,
        scope: &'a Scope,
        commits: &'a [u32],
    ) -> impl Iterator<Item = &'a Modification> {
        let all = commits.iter().map(|index| &self.commits[*index as usize]);
        all.filter(|commit| scope.clock.in_window(commit.time))
    }

    fn read(history: &History<'_>, files: FilesToRead<'_>) -> Activity {
        history.read_changes();
        let names = files
            .only_paths()
            .map(|paths| history.with_earlier_names(paths));
        let mut nodes = history.commits();
        let mut files_then = FilesToRead::All;
        if let Some(names) = &names {
            nodes = history.filter_touching(&nodes, names);
            files_then = FilesToRead::Only(names);
        }
        let mut commits =
            history.map_parallel(&nodes, |node| read_commit(history, node, files_then));
        commits.retain(|commit| !commit.edits.is_empty());

        let edits: Vec<&FileEdit> = commits.iter().flat_map(|commit| &commit.edits).collect();
        let mut placements = follow(history, &edits).into_iter();
        let mut activity = Activity::default();
        for (index, commit) in commits.iter().enumerate() {
            activity.commits.push(commit.modification);
            for placement in placements.by_ref().take(commit.edits.len()) {
                activity.enter(index as u32, placement);
            }
        }
        activity
            .files
            .retain(|path, _| history.scope.is_product(path));
        activity
    }

    fn enter(&mut self, commit: u32, placement: Placement) {
        if let Some(path) = placement.path {
            push_once(&mut self.files.entry(path).or_default().commits, commit);
        }
        for at_head in placement.symbols.into_iter().flatten() {
            let file = self.files.entry(at_head.path).or_default();
            push_once(&mut file.commits, commit);
            let position = at_head.symbol.name_position();
            let no_activity = SymbolActivity {
                symbol: at_head.symbol,
                commits: Vec::new(),
            };
            let symbol = file.symbols.entry(position).or_insert(no_activity);
            push_once(&mut symbol.commits, commit);
        }
    }
}

fn read_commit(history: &History<'_>, node: Node, files: FilesToRead<'_>) -> CommitEdits {
    let scope = history.scope;
    let commit = history.commit(node);
    let changes = history.changes_with_renames(node).unwrap_or_default();
    let mut edits = if sweep_reason(scope, commit, &changes).is_some() {
        Vec::new()
    } else if changes.len() > MAX_COMMIT_FILES && files.is_all() {
        // These are too many files to parse, so each counts by its path alone.
        let no_syntax_limit = None;
        let unread = Arc::new(Delta::without_edits(Shape::CodeFix, no_syntax_limit));
        let product = changes
            .iter()
            .filter(|change| scope.is_product_edit(change));
        product
            .map(|change| FileEdit::new(node, change.clone(), unread.clone()))
            .collect()
    } else {
        history.code_edits(node, &changes, files.only_paths())
    };
    if !edits.is_empty() && is_release(scope, commit, &changes) {
        edits.clear();
    }
    let modification = Modification {
        commit: commit.id,
        time: commit.time,
    };
    CommitEdits {
        modification,
        edits,
    }
}

/// Commits are entered in order, so a repeat can only be of the last one.
fn push_once(commits: &mut Vec<u32>, commit: u32) {
    if commits.last() != Some(&commit) {
        commits.push(commit);
    }
}
