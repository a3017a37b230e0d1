//! Files that were renamed in git's index, as by `git mv`, and not yet in a commit.
//!
//! History knows such a file by its path at the head, and the user by its new one. The index of a
//! large repository is slow to read, so it is read only once a path needs explaining.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::{Context, Result};

use crate::facts::Facts;
use crate::model::Id;

pub(super) struct StagedRenames {
    head_tree: Id,
    /// The new paths, by the paths at the head.
    new_paths: OnceLock<BTreeMap<String, String>>,
}

impl StagedRenames {
    pub fn since(head_tree: Id) -> StagedRenames {
        StagedRenames {
            head_tree,
            new_paths: OnceLock::new(),
        }
    }

    pub fn is_read(&self) -> bool {
        self.new_paths.get().is_some()
    }

    pub fn new_path(&self, facts: &Facts, old_path: &str) -> Option<&str> {
        self.all(facts).get(old_path).map(String::as_str)
    }

    pub fn old_path(&self, facts: &Facts, new_path: &str) -> Option<&str> {
        let (old, _new) = self.all(facts).iter().find(|(_, new)| *new == new_path)?;
        Some(old)
    }

    fn all(&self, facts: &Facts) -> &BTreeMap<String, String> {
        self.new_paths.get_or_init(|| {
            self.read(facts).unwrap_or_else(|error| {
                tracing::info!("uncommitted renames are not followed: {error:#}");
                BTreeMap::new()
            })
        })
    }

    fn read(&self, facts: &Facts) -> Result<BTreeMap<String, String>> {
        let mut new_paths = BTreeMap::new();
        let index = facts.repo.index()?;
        if index.is_known_to_hold(self.head_tree) {
            return Ok(new_paths);
        }
        let staged = facts.repo.staged(&index, Some(self.head_tree));
        let staged = staged.context("this clone lacks a tree of the head")?;
        for change in facts.detect_renames(&staged) {
            if let Some(old_path) = change.renamed_from {
                new_paths.insert(old_path, change.path);
            }
        }
        Ok(new_paths)
    }
}
