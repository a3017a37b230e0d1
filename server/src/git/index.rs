//! The index and the working tree, read as they are: no lock is taken, and no filter, hook or monitor is run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use gix::index::entry::{Flags, Mode, Stage, Stat, stat};
use gix::index::{Entry, File};

use super::{Repo, id, real_path};
use crate::model::{Change, Id};
use crate::paths;

/// What the index holds.
pub struct Index {
    file: File,
    root: PathBuf,
}

fn is_link(entry: &Entry) -> bool {
    entry.mode == Mode::SYMLINK || entry.mode == Mode::COMMIT
}

impl Repo {
    pub fn index(&self) -> Result<Index> {
        let root = self
            .root
            .clone()
            .context("a bare repository has no uncommitted changes; name a range or a diff")?;
        // `git commit -a` shows its hooks a temporary index.
        let named =
            std::env::var_os("GIT_INDEX_FILE").and_then(|file| real_path(&root.join(file)).ok());
        let file = named
            .filter(|file| file.starts_with(&self.git_dir))
            .unwrap_or_else(|| self.git_dir.join("index"));
        let file =
            File::at_or_default(file, self.hash, false, Default::default()).map_err(|error| {
                anyhow!("cannot read git's index: {error}; see what `git status` says")
            })?;
        Ok(Index { file, root })
    }

    /// The files in which the index differs from `tree`, in path order; `None` when a tree is missing.
    /// A conflict stands as its own side.
    pub fn staged(&self, index: &Index, tree: Option<Id>) -> Option<Vec<Change>> {
        let committed = tree.map_or(Some(Vec::new()), |tree| self.diff_trees(None, tree, None))?;
        let removed = |file: Change| {
            (
                file.path.clone(),
                Change {
                    old: file.new,
                    new: None,
                    ..file
                },
            )
        };
        let mut files: BTreeMap<String, Change> = committed.into_iter().map(removed).collect();
        let mut enter = |path: String, new: Option<Id>, is_link: bool| {
            let added = || Change {
                path: path.clone(),
                renamed_from: None,
                old: None,
                new: None,
                is_link,
            };
            files.entry(path.clone()).or_insert_with(added).new = new;
        };
        for (path, entry) in index
            .entries()
            .filter(|(_, entry)| !entry.flags.contains(Flags::INTENT_TO_ADD))
        {
            if entry.mode.is_sparse() {
                let folder = self.diff_trees(None, id(&entry.id), None)?;
                folder
                    .into_iter()
                    .for_each(|file| enter(format!("{path}{}", file.path), file.new, file.is_link));
            } else if matches!(entry.stage(), Stage::Unconflicted | Stage::Ours) {
                enter(path, Some(id(&entry.id)), is_link(entry));
            }
        }
        Some(
            files
                .into_values()
                .filter(|file| file.old != file.new)
                .collect(),
        )
    }
}

impl Index {
    fn entries(&self) -> impl Iterator<Item = (String, &Entry)> {
        self.file
            .entries()
            .iter()
            .map(|entry| (paths::decode(entry.path(&self.file)).into_owned(), entry))
    }

    /// The tracked regular files whose size or times do not show them to be as staged, each with whether it exists.
    pub fn suspects(&self) -> Vec<(String, bool)> {
        let options = stat::Options {
            trust_ctime: true,
            check_stat: true,
            use_nsec: false,
            use_stdev: false,
        };
        let suspect = |(path, entry): (String, &Entry)| {
            let found =
                gix::index::fs::Metadata::from_path_no_follow(&paths::on_disk(&self.root, &path))
                    .ok();
            let found = found.filter(|found| !found.is_dir());
            let is_clean = entry.stage() == Stage::Unconflicted
                && !entry.stat.is_racy(self.file.timestamp(), options)
                && found
                    .iter()
                    .flat_map(Stat::from_fs)
                    .any(|stat| entry.stat.matches(&stat, options));
            (!is_clean).then_some((path, found.is_some()))
        };
        let is_watched = |entry: &Entry| {
            !is_link(entry)
                && !entry
                    .flags
                    .intersects(Flags::SKIP_WORKTREE | Flags::ASSUME_VALID)
        };
        let mut suspects: Vec<_> = self
            .entries()
            .filter(|(_, entry)| is_watched(entry))
            .filter_map(suspect)
            .collect();
        suspects.dedup();
        suspects
    }

    /// Whether a file that is too large to read has the size that it had when it was staged.
    pub fn has_same_size(&self, path: &str) -> bool {
        let size = std::fs::symlink_metadata(paths::on_disk(&self.root, path))
            .map(|file| file.len() as u32);
        self.file
            .entry_by_path(paths::encode(path).as_ref().into())
            .is_some_and(|entry| size.ok() == Some(entry.stat.size))
    }
}
