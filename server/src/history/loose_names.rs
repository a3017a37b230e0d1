//! Finds a path of the head that the file system spells differently.
//!
//! On macOS and Windows, the folder that git calls `Src` can be `src` on disk. And macOS may give
//! the `é` of a name as an `e` and an accent, where git has one character.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::git::Repo;
use crate::model::Id;

pub(super) struct LooseNames {
    head_tree: Id,
    /// The head's files and folders by their loose names, or `None` for a name that several have.
    /// Listing them is slow, so that waits until the head lacks a path.
    paths: OnceLock<FxHashMap<String, Option<String>>>,
}

impl LooseNames {
    pub fn of_tree(head_tree: Id) -> LooseNames {
        LooseNames {
            head_tree,
            paths: OnceLock::new(),
        }
    }

    /// The one path of the head that is another spelling of `path`.
    pub fn find(&self, repo: &Repo, path: &str) -> Option<&str> {
        let ignores_case = repo.ignores_case();
        if !ignores_case && path.is_ascii() {
            return None;
        }
        let paths = self.paths.get_or_init(|| self.list(repo));
        paths.get(&loose_name(path, ignores_case))?.as_deref()
    }

    fn list(&self, repo: &Repo) -> FxHashMap<String, Option<String>> {
        let ignores_case = repo.ignores_case();
        let mut paths = FxHashMap::default();
        for (file, _blob) in repo.files(self.head_tree).unwrap_or_default() {
            let folders = file.match_indices('/').map(|(slash, _)| &file[..slash]);
            for path in folders.chain([file.as_str()]) {
                let known = paths
                    .entry(loose_name(path, ignores_case))
                    .or_insert_with(|| Some(path.to_owned()));
                if known.as_deref() != Some(path) {
                    *known = None;
                }
            }
        }
        paths
    }
}

fn loose_name(path: &str, ignores_case: bool) -> String {
    let composed: String = path.nfc().collect();
    if ignores_case {
        composed.to_lowercase()
    } else {
        composed
    }
}
