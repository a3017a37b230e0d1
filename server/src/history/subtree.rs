//! Tells from trees alone where a merge put the files of the commit that it merged.
//!
//! A subtree merge takes a library's `src/app.py` and makes it `packages/pay/src/app.py`. Its
//! message need not say so, but the files that it changed are found in the library without the
//! folder.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use crate::facts::{CommitInfo, Facts};
use crate::git::Repo;
use crate::model::{Change, Id};
use crate::store::{Keep, Key};

/// An import can add thousands of files that all tell the same, so this many are looked up.
const SAMPLED_FILES: usize = 16;
/// The search for a whole tree reads this many folders, those nearest to the root first.
const MAX_SEARCHED_FOLDERS: usize = 500;

/// The trees of a merge, for one of its later parents.
#[derive(Serialize)]
pub(super) struct MergeTrees {
    /// The first parent's.
    pub ours: Id,
    pub theirs: Id,
    pub result: Id,
}

/// What a merge did with the files of a later parent.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct MergedFiles {
    /// The folder that they went to, which is empty for an ordinary merge. `None` when the trees do
    /// not tell, as when the merge changed nothing.
    pub folder: Option<String>,
    /// Most of what the merge changed are new files, as in the first import of a repository.
    pub are_mostly_new: bool,
}

/// The folder under which `commit` has the files of its `parent`. It is empty except for the merged
/// side of a subtree merge.
pub fn subtree_folder(facts: &Facts, commit: &CommitInfo, parent: &Id) -> String {
    if commit.parents.first() == Some(parent) {
        return String::new();
    }
    let Some(trees) = MergeTrees::of(facts, commit, parent) else {
        return String::new();
    };
    trees.merged_files(facts).folder.unwrap_or_default()
}

/// The path of a file at `path` within `folder`. The empty path stands for the root.
pub fn under_folder(folder: &str, path: &str) -> String {
    if folder.is_empty() || path.is_empty() {
        return [folder, path].concat();
    }
    format!("{folder}/{path}")
}

/// The reverse of [`under_folder`]. `None` when `path` lies elsewhere.
pub fn without_folder<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    if folder.is_empty() {
        return Some(path);
    }
    path.strip_prefix(folder)?.strip_prefix('/')
}

impl MergeTrees {
    /// `None` when the clone lacks a parent.
    pub fn of(facts: &Facts, merge: &CommitInfo, parent: &Id) -> Option<MergeTrees> {
        Some(MergeTrees {
            ours: facts.repo.commit(merge.parents.first()?)?.tree,
            theirs: facts.repo.commit(parent)?.tree,
            result: merge.tree,
        })
    }

    pub fn merged_files(&self, facts: &Facts) -> MergedFiles {
        let key = Key::new("merged files", self);
        facts.memo(&key, Keep::Always, || self.compare(&facts.repo))
    }

    fn compare(&self, repo: &Repo) -> MergedFiles {
        let Some(mut changes) = repo.diff_trees(Some(self.ours), self.result, None) else {
            return MergedFiles::default();
        };
        changes.retain(|change| !change.is_deletion() && !change.is_link);
        let folder = if changes.is_empty() {
            self.folder_with_their_tree(repo)
        } else {
            self.folder_of_changes(repo, &changes)
        };
        let additions = changes.iter().filter(|change| change.is_addition());
        MergedFiles {
            folder,
            are_mostly_new: 2 * additions.count() > changes.len(),
        }
    }

    /// `git subtree split --rejoin` changes no file. It merges a tree that is there already.
    fn folder_with_their_tree(&self, repo: &Repo) -> Option<String> {
        let mut pending = VecDeque::from([(String::new(), self.result)]);
        for _ in 0..MAX_SEARCHED_FOLDERS {
            let (path, tree) = pending.pop_front()?;
            if tree == self.theirs {
                return Some(path);
            }
            for child in repo.list_folder(&tree)? {
                if child.is_folder {
                    pending.push_back((under_folder(&path, &child.name), child.id));
                }
            }
        }
        None
    }

    /// Each changed file votes for every folder above it without which their tree has its path, and
    /// twice if the contents agree too. Of equals, the folder nearest to the root wins.
    fn folder_of_changes(&self, repo: &Repo, changes: &[Change]) -> Option<String> {
        let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
        let stride = changes.len().div_ceil(SAMPLED_FILES);
        for change in changes.iter().step_by(stride) {
            for (folder, rest) in ways_to_split(&change.path) {
                if let Some(blob) = repo.file_at(&self.theirs, rest) {
                    let weight = if change.new == Some(blob) { 2 } else { 1 };
                    *votes.entry(folder).or_default() += weight;
                }
            }
        }
        let (folder, _votes) = votes
            .into_iter()
            .min_by_key(|(folder, votes)| (Reverse(*votes), folder.len()))?;
        if folder.is_empty() || self.is_like_their_root(repo, folder)? {
            return Some(folder.to_owned());
        }
        None
    }

    /// Whether `folder` has at least half of the names at their root. One `docs/README.md` does not
    /// make `docs` a subtree. `None` when a tree is missing.
    fn is_like_their_root(&self, repo: &Repo, folder: &str) -> Option<bool> {
        let in_folder = repo.list_folder(&repo.folder_at(&self.result, folder)?)?;
        let at_their_root = repo.list_folder(&self.theirs)?;
        let shared = at_their_root
            .iter()
            .filter(|theirs| in_folder.iter().any(|child| child.name == theirs.name));
        Some(2 * shared.count() >= at_their_root.len())
    }
}

/// For `a/b.c` these are `("", "a/b.c")` and `("a", "b.c")`.
fn ways_to_split(path: &str) -> Vec<(&str, &str)> {
    let mut ways = vec![("", path)];
    for (slash, _) in path.match_indices('/') {
        ways.push((&path[..slash], &path[slash + 1..]));
    }
    ways
}
