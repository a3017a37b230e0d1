//! Every change of the window, fix or not, placed on the head's product files and their symbols.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{History, Node, Scope, Touch};
use crate::facts::MAX_COMMIT_FILES;
use crate::model::{Change, Delta, Id, Shape, Symbol};
use crate::store::Keep;

/// A commit, other than a merge, that changed product files.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Modification {
    pub commit: Id,
    pub time: i64,
    pub is_sweep: bool,
}

/// The commits that changed a file's code, as indexes in [`Activity::commits`], ascending. Creating it is no change.
#[derive(Default, Serialize, Deserialize)]
pub struct FileActivity {
    pub commits: Vec<u32>,
    /// Each changed symbol as it is at the head, by line and column.
    pub symbols: BTreeMap<(u32, u32), (Symbol, Vec<u32>)>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Activity {
    /// Parents before children. The first may be from just before the window: see [`Activity::within`].
    pub commits: Vec<Modification>,
    pub files: BTreeMap<String, FileActivity>,
}

fn add(commits: &mut Vec<u32>, commit: u32) {
    if commits.last() != Some(&commit) {
        commits.push(commit);
    }
}

impl Activity {
    /// The activity of every file, or of `only` those and their earlier names.
    pub fn of(scope: &Scope, only: Option<&[String]>) -> Activity {
        let key = scope.key("activity", &only);
        scope.facts.store.get(&key).unwrap_or_else(|| {
            let activity = Activity::read(&History::of(scope), only);
            if scope.repo().missing().is_empty() {
                scope.facts.store.put(
                    &key,
                    if only.is_some() {
                        Keep::ManyRecent
                    } else {
                        Keep::FewRecent
                    },
                    &activity,
                );
            }
            activity
        })
    }

    /// Those of `commits` that are in the scope's window.
    pub fn within<'a>(
        &'a self,
        scope: &'a Scope,
        commits: &'a [u32],
    ) -> impl Iterator<Item = &'a Modification> {
        commits
            .iter()
            .filter_map(|at| self.commits.get(*at as usize))
            .filter(|commit| scope.clock.in_window(commit.time))
    }

    fn read(history: &History<'_>, only: Option<&[String]>) -> Activity {
        history.read_changes();
        let names = only.map(|paths| history.lineage(paths));
        let nodes = names.as_ref().map_or_else(
            || history.commits(),
            |names| history.among(&history.commits(), names),
        );
        let read = history.each(&nodes, |node| touches(history, node, names.as_deref()));
        let mut activity = Activity::default();
        let (mut commits, mut all) = (Vec::new(), Vec::new());
        for (node, (touches, is_sweep)) in nodes
            .iter()
            .zip(&read)
            .filter(|(_, read)| !read.0.is_empty())
        {
            commits.extend(touches.iter().map(|_| activity.commits.len() as u32));
            all.extend(touches);
            let note = history.note(*node);
            activity.commits.push(Modification {
                commit: note.id,
                time: note.time,
                is_sweep: *is_sweep,
            });
        }
        for (commit, placement) in commits.into_iter().zip(history.follow(&all)) {
            if let Some(path) = placement.path {
                add(&mut activity.files.entry(path).or_default().commits, commit);
            }
            for (path, symbol) in placement.symbols.into_iter().flatten() {
                let file = activity.files.entry(path).or_default();
                add(&mut file.commits, commit);
                add(
                    &mut file
                        .symbols
                        .entry((symbol.line, symbol.column))
                        .or_insert_with(|| (symbol, Vec::new()))
                        .1,
                    commit,
                );
            }
        }
        activity
            .files
            .retain(|path, _| history.scope.is_product(path));
        activity
    }
}

/// What a commit changed in product code, and whether it is a sweep.
fn touches(history: &History<'_>, node: Node, only: Option<&[String]>) -> (Vec<Touch>, bool) {
    let changes = history
        .facts()
        .paired(history.note(node))
        .unwrap_or_default();
    let is_wanted = |change: &&Change| {
        only.is_none_or(|paths| paths.contains(&change.path))
            && change.edited().is_some()
            && history.scope.is_product_change(change)
    };
    let examine = |change: &Change| match changes.len() > MAX_COMMIT_FILES && only.is_none() {
        true => Arc::new(Delta::bare(Shape::CodeFix, None)),
        false => history.scope.examine(change),
    };
    let touches = changes
        .iter()
        .filter(is_wanted)
        .map(|change| Touch::new(node, change.clone(), examine(change)));
    (
        touches
            .filter(|touch| touch.delta.shape == Shape::CodeFix)
            .collect(),
        history.sweep(node, &changes).is_some(),
    )
}
