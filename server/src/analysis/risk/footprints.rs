//! Who changed which of the head's product files, and when. It reads trees alone, so a long span is cheap.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::history::{History, Node, Scope};
use crate::model::{Change, Id};
use crate::store::Keep;

#[derive(Serialize, Deserialize)]
pub struct Footprint {
    pub commit: Id,
    pub time: i64,
    /// An index in [`Footprints::authors`].
    pub author: u32,
}

/// Indexes in [`Footprints::commits`], ascending.
#[derive(Default, Serialize, Deserialize)]
pub struct Trail {
    pub added: Option<u32>,
    /// Without sweeps.
    pub edits: Vec<u32>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Footprints {
    /// Every commit of the span but the merges.
    pub commits: Vec<Footprint>,
    /// `Name <email>`, before any mailmap.
    pub authors: Vec<String>,
    pub files: BTreeMap<String, Trail>,
}

/// The head's paths of the product files that a commit added (`true`) or edited.
fn steps(history: &History<'_>, node: Node) -> Vec<(String, bool)> {
    let changes = history
        .facts()
        .paired(history.commit(node))
        .unwrap_or_default();
    let is_sweep = crate::verdicts::sweep(history.scope, history.commit(node), &changes).is_some();
    let counts = |change: &&Change| {
        (change.old.is_none() || !is_sweep) && history.scope.is_product_change(change)
    };
    let follow = |change: &Change| {
        Some((
            crate::tracking::follow_path(history, node, change)?,
            change.old.is_none(),
        ))
    };
    changes.iter().filter(counts).filter_map(follow).collect()
}

impl Footprints {
    pub fn since(scope: &Scope, since: i64) -> Footprints {
        let key = scope.key("footprints", &since);
        scope.facts.store.get(&key).unwrap_or_else(|| {
            let footprints = Footprints::read(&History::since(scope, since));
            if scope.repo().missing().is_empty() {
                scope.facts.store.put(&key, Keep::FewRecent, &footprints);
            }
            footprints
        })
    }

    fn read(history: &History<'_>) -> Footprints {
        history.read_changes();
        let nodes = history.commits();
        let author = |node| {
            history
                .scope
                .repo()
                .commit(&history.commit(node).id)
                .map(|commit| commit.author)
        };
        let read = history.map_parallel(&nodes, |node| {
            (author(node).unwrap_or_default(), steps(history, node))
        });
        let (mut all, mut known) = (Footprints::default(), FxHashMap::default());
        for ((at, node), (author, steps)) in (0..).zip(nodes).zip(read) {
            let author = *known.entry(author).or_insert_with_key(|author| {
                all.authors.push(author.clone());
                all.authors.len() as u32 - 1
            });
            all.commits.push(Footprint {
                commit: history.commit(node).id,
                time: history.commit(node).time,
                author,
            });
            for (path, is_added) in steps {
                let trail = all.files.entry(path).or_default();
                if is_added {
                    trail.added = trail.added.or(Some(at))
                } else {
                    trail.edits.push(at)
                }
            }
        }
        all.files.retain(|path, trail| {
            trail.edits.dedup();
            history.scope.is_product(path)
        });
        all
    }

    pub fn get<'a>(&'a self, commits: &'a [u32]) -> impl Iterator<Item = &'a Footprint> {
        commits
            .iter()
            .filter_map(|at| self.commits.get(*at as usize))
    }
}
