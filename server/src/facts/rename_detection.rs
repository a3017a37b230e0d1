//! Pairs the files that a commit deleted with those that it added.
//!
//! The surest pairs are made first, and each file is in one pair at most: the same contents and
//! name, then the same contents, then similar contents and the same name, then similar contents.

use std::cell::OnceCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::diff::LineFingerprint;
use crate::git::Repo;
use crate::model::{Change, Id};
use crate::paths;

/// The share of its text that a renamed file keeps, as in git.
pub(super) const MIN_SIMILARITY: f32 = 0.5;
/// Each deleted file is compared with each added one, so a group of more files is left alone.
const MAX_FILES_IN_GROUP: usize = 1_000;
/// With more unpaired files than this, none is read, and only unedited files are paired.
const MAX_FILES_TO_READ: usize = 20_000;

/// A rename, as two indexes into a list of changes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct RenamePair {
    pub deleted: usize,
    pub added: usize,
}

pub(super) fn find_renames(repo: &Repo, changes: &[Change]) -> Vec<RenamePair> {
    let mut finder = RenameFinder::new(repo, changes);
    for group in finder.unpaired_by(|change| (only_blob(change), file_name(change))) {
        finder.pair_in_order(&group);
    }
    for group in finder.unpaired_by(only_blob) {
        finder.pair_in_order(&group);
    }
    if finder.unpaired().file_count() <= MAX_FILES_TO_READ {
        for group in finder.unpaired_by(file_name) {
            finder.pair_by_similarity(&group);
        }
        finder.pair_by_similarity(&finder.unpaired());
    }
    finder.renames
}

struct RenameFinder<'a> {
    repo: &'a Repo,
    changes: &'a [Change],
    renames: Vec<RenamePair>,
    /// For each change, whether it is in one of `renames`.
    is_paired: Vec<bool>,
    /// For each change, its file's lines, which are read on first use.
    fingerprints: Vec<OnceCell<Option<LineFingerprint>>>,
}

/// Deletions and additions that may be paired with each other, as indexes into the changes.
#[derive(Default)]
struct UnpairedFiles {
    deleted: Vec<usize>,
    added: Vec<usize>,
}

impl UnpairedFiles {
    fn file_count(&self) -> usize {
        self.deleted.len() + self.added.len()
    }
}

impl<'a> RenameFinder<'a> {
    fn new(repo: &'a Repo, changes: &'a [Change]) -> RenameFinder<'a> {
        RenameFinder {
            repo,
            changes,
            renames: Vec::new(),
            is_paired: vec![false; changes.len()],
            fingerprints: changes.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    fn unpaired(&self) -> UnpairedFiles {
        let mut files = UnpairedFiles::default();
        for (index, change) in self.changes.iter().enumerate() {
            if self.is_paired[index] {
                continue;
            }
            if change.is_deletion() {
                files.deleted.push(index);
            } else if change.is_addition() {
                files.added.push(index);
            }
        }
        files
    }

    /// The unpaired files, in groups that agree in `key`.
    fn unpaired_by<K: Eq + Hash>(&self, key: impl Fn(&'a Change) -> K) -> Vec<UnpairedFiles> {
        let files = self.unpaired();
        let mut groups: FxHashMap<K, UnpairedFiles> = FxHashMap::default();
        for index in files.deleted {
            let group = groups.entry(key(&self.changes[index])).or_default();
            group.deleted.push(index);
        }
        for index in files.added {
            let group = groups.entry(key(&self.changes[index])).or_default();
            group.added.push(index);
        }
        groups.into_values().collect()
    }

    /// Pairs files that nothing tells apart: the first deleted with the first added, and so on.
    fn pair_in_order(&mut self, group: &UnpairedFiles) {
        for (&deleted, &added) in group.deleted.iter().zip(&group.added) {
            self.accept(RenamePair { deleted, added });
        }
    }

    /// Pairs the files that are similar enough, the most similar first.
    fn pair_by_similarity(&mut self, group: &UnpairedFiles) {
        if group.file_count() > MAX_FILES_IN_GROUP {
            return;
        }
        let mut similar: Vec<(f32, RenamePair)> = Vec::new();
        for &deleted in &group.deleted {
            for &added in &group.added {
                let pair = RenamePair { deleted, added };
                let similarity = self.similarity(pair, group);
                if similarity >= MIN_SIMILARITY {
                    similar.push((similarity, pair));
                }
            }
        }
        similar.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        for (_, pair) in similar {
            self.accept(pair);
        }
    }

    fn similarity(&self, pair: RenamePair, group: &UnpairedFiles) -> f32 {
        let before = self.fingerprint(pair.deleted);
        let after = self.fingerprint(pair.added);
        if let Some(before) = before
            && let Some(after) = after
        {
            return before.similarity(after);
        }
        // Without contents, the only file of a name that left is the only one of it that came.
        let is_only_pair = group.file_count() == 2;
        let has_same_name =
            file_name(&self.changes[pair.deleted]) == file_name(&self.changes[pair.added]);
        if is_only_pair && has_same_name {
            MIN_SIMILARITY
        } else {
            0.0
        }
    }

    /// `None` for a link, and for a blob that is missing or too large.
    fn fingerprint(&self, index: usize) -> Option<&LineFingerprint> {
        let change = &self.changes[index];
        if change.is_link {
            return None;
        }
        let fingerprint = self.fingerprints[index].get_or_init(|| {
            let text = self.repo.blob(&only_blob(change)?).content()?;
            Some(LineFingerprint::of(&text))
        });
        fingerprint.as_ref()
    }

    /// Takes `pair` for a rename, unless one of its files is in a pair already.
    fn accept(&mut self, pair: RenamePair) {
        if self.is_paired[pair.deleted] || self.is_paired[pair.added] {
            return;
        }
        self.is_paired[pair.deleted] = true;
        self.is_paired[pair.added] = true;
        self.renames.push(pair);
    }
}

/// The contents of an added or a deleted file.
fn only_blob(change: &Change) -> Option<Id> {
    change.new.or(change.old)
}

fn file_name(change: &Change) -> &str {
    paths::file_name(&change.path)
}
