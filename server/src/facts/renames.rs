//! Pairs the files that a commit deleted with those that it added.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{CommitInfo, Facts};
use crate::diff::Profile;
use crate::git::Blob;
use crate::model::{Change, Id};
use crate::paths;
use crate::store::{Keep, Key};

/// The share of its text that a renamed file keeps, as in git.
const SIMILAR: f32 = 0.5;
/// With more edited candidates than this, only files of the same name are compared.
const MAX_FILES: usize = 1_000;
/// With more than this, only unedited files are paired.
const MAX_NAMESAKES: usize = 20_000;

struct Pairing<'a> {
    facts: &'a Facts,
    changes: &'a [Change],
    /// Indexes of a deleted and an added file.
    pairs: Vec<(usize, usize)>,
    is_paired: Vec<bool>,
    profiles: Vec<OnceCell<Option<Profile>>>,
    is_certain: Cell<bool>,
}

impl<'a> Pairing<'a> {
    /// The unpaired deletions and additions.
    fn free(&self) -> (Vec<usize>, Vec<usize>) {
        let is_free = |at: &usize| {
            !self.is_paired[*at] && self.changes[*at].old.zip(self.changes[*at].new).is_none()
        };
        (0..self.changes.len())
            .filter(is_free)
            .partition(|at| self.changes[*at].new.is_none())
    }

    fn groups<K: Eq + std::hash::Hash>(
        &self,
        key: impl Fn(&'a Change) -> K,
    ) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut groups: FxHashMap<K, (Vec<usize>, Vec<usize>)> = FxHashMap::default();
        let (deleted, added) = self.free();
        deleted
            .into_iter()
            .for_each(|at| groups.entry(key(&self.changes[at])).or_default().0.push(at));
        added
            .into_iter()
            .for_each(|at| groups.entry(key(&self.changes[at])).or_default().1.push(at));
        groups.into_values().collect()
    }

    fn pair(&mut self, deleted: usize, added: usize) {
        if !self.is_paired[deleted] && !self.is_paired[added] {
            (self.is_paired[deleted], self.is_paired[added]) = (true, true);
            self.pairs.push((deleted, added));
        }
    }

    fn pair_in_order(&mut self, groups: Vec<(Vec<usize>, Vec<usize>)>) {
        for (deleted, added) in groups
            .into_iter()
            .flat_map(|(deleted, added)| deleted.into_iter().zip(added))
        {
            self.pair(deleted, added);
        }
    }

    fn profile(&self, at: usize) -> Option<&Profile> {
        let read = || match self
            .facts
            .repo
            .blob(&blob(&self.changes[at]).filter(|_| !self.changes[at].is_link)?)
        {
            Blob::Content(text) => Some(Profile::of(&text)),
            Blob::TooLarge => None,
            Blob::Missing => {
                self.is_certain.set(false);
                None
            }
        };
        self.profiles[at].get_or_init(read).as_ref()
    }

    fn pair_similar(&mut self, deleted: &[usize], added: &[usize]) {
        let name = |at: usize| paths::file_name(&self.changes[at].path);
        let score = |old: usize, new: usize| match (self.profile(old), self.profile(new)) {
            (Some(before), Some(after)) => before.similarity(after),
            // Without contents, the only file of a name that left and the only one that came are the same.
            _ if deleted.len() == 1 && added.len() == 1 && name(old) == name(new) => SIMILAR,
            _ => 0.0,
        };
        let pairs = deleted
            .iter()
            .flat_map(|old| added.iter().map(|new| (score(*old, *new), *old, *new)));
        let mut similar: Vec<_> = pairs.filter(|pair| pair.0 >= SIMILAR).collect();
        similar.sort_by(|a, b| b.0.total_cmp(&a.0));
        similar
            .into_iter()
            .for_each(|(_, old, new)| self.pair(old, new));
    }

    fn run(&mut self) {
        self.pair_in_order(self.groups(|change| (blob(change), paths::file_name(&change.path))));
        self.pair_in_order(self.groups(blob));
        let (deleted, added) = self.free();
        if deleted.len() + added.len() > MAX_NAMESAKES {
            return;
        }
        for (deleted, added) in self.groups(|change| paths::file_name(&change.path)) {
            if deleted.len() + added.len() <= MAX_FILES {
                self.pair_similar(&deleted, &added);
            }
        }
        let (deleted, added) = self.free();
        if deleted.len() + added.len() <= MAX_FILES {
            self.pair_similar(&deleted, &added);
        }
    }
}

fn blob(change: &Change) -> Option<Id> {
    change.new.or(change.old)
}

impl Facts {
    /// Indexes of the deleted and the added side of each rename, and whether all contents were at hand.
    fn pairs(&self, changes: &[Change]) -> (Vec<(usize, usize)>, bool) {
        let (is_paired, profiles) = (
            vec![false; changes.len()],
            changes.iter().map(|_| OnceCell::new()).collect(),
        );
        let mut pairing = Pairing {
            facts: self,
            changes,
            pairs: Vec::new(),
            is_paired,
            profiles,
            is_certain: Cell::new(true),
        };
        pairing.run();
        (pairing.pairs, pairing.is_certain.get())
    }

    /// Like [`Facts::changes`], with each rename as one change.
    pub fn paired(&self, note: &CommitInfo) -> Option<Arc<[Change]>> {
        let changes = self.changes(note)?;
        if !changes.iter().any(|change| change.old.is_none())
            || !changes.iter().any(|change| change.new.is_none())
        {
            return Some(changes.clone());
        }
        if let Some(paired) = self.paired.get(&note.id) {
            return Some(paired.clone());
        }
        let key = Key::new("renames", &(note.parents.first(), note.tree));
        let pairs = self.store.get(&key).unwrap_or_else(|| {
            let (pairs, is_certain) = self.pairs(changes);
            if is_certain {
                self.store.put(&key, Keep::Always, &pairs);
            }
            pairs
        });
        let paired: Arc<[Change]> = join(changes, &pairs).into();
        self.paired.insert(note.id, paired.clone());
        Some(paired)
    }

    /// The files that differ between two trees, with each rename as one change.
    pub fn paired_between(&self, old: Option<Id>, new: Id) -> Option<Vec<Change>> {
        Some(self.pair(&self.repo.diff_trees(old, new, None)?))
    }

    /// `changes`, with each rename as one change.
    pub fn pair(&self, changes: &[Change]) -> Vec<Change> {
        join(changes, &self.pairs(changes).0)
    }

    /// The name in the tree `to` of a file that has `path` in `from` only, by likeness alone.
    pub fn renamed_between(&self, from: Id, to: Id, path: &str) -> Option<String> {
        self.remember(
            &Key::new("renamed", &(from, to, path)),
            Keep::ManyRecent,
            || {
                let mut changes = self.repo.diff_trees(Some(from), to, None)?;
                changes.retain(|change| change.old.zip(change.new).is_none());
                changes.retain(|change| {
                    if change.new.is_none() {
                        change.path == path
                    } else {
                        paths::extension(&change.path) == paths::extension(path)
                    }
                });
                let (pairs, is_certain) = self.pairs(&changes);
                let found = pairs.first().map(|(_, added)| changes[*added].path.clone());
                (is_certain || found.is_some()).then_some(found)
            },
        )?
    }

    /// Whether two blobs share enough text to be versions of one file.
    pub fn are_similar(&self, one: Id, other: Id) -> bool {
        let profile = |id: &Id| self.repo.blob(id).content().map(|text| Profile::of(&text));
        let compare = || Some(profile(&one)?.similarity(&profile(&other)?) >= SIMILAR);
        one == other
            || self
                .remember(&Key::new("similar", &(one, other)), Keep::Always, compare)
                .unwrap_or(false)
    }
}

fn join(changes: &[Change], pairs: &[(usize, usize)]) -> Vec<Change> {
    let mut joined: Vec<Option<Change>> = changes.iter().cloned().map(Some).collect();
    for (deleted, added) in pairs {
        let source = joined.get_mut(*deleted).and_then(Option::take);
        if let (Some(source), Some(Some(target))) = (source, joined.get_mut(*added)) {
            (target.renamed_from, target.old) = (Some(source.path), source.old);
        }
    }
    joined.into_iter().flatten().collect()
}
