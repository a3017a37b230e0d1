//! Git's index, read as it is: no lock is taken, and no filter, hook or monitor is run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use gix::index::entry::{Flags, Mode, Stage, Stat, stat};
use gix::index::fs::Metadata;
use gix::index::{Entry, File};

use super::handles::from_gix;
use super::objects::ObjectDatabase;
use super::tree_diff;
use crate::model::{Change, Id};
use crate::paths;

/// Which of a file's times and numbers are compared with the index: git's defaults.
const STAT_OPTIONS: stat::Options = stat::Options {
    trust_ctime: true,
    check_stat: true,
    use_nsec: false,
    use_stdev: false,
};

pub struct GitIndex {
    file: File,
    root: PathBuf,
}

/// A tracked file that may differ from what is staged. Only its contents can tell.
#[derive(PartialEq, Eq)]
pub struct TouchedFile {
    pub path: String,
    pub exists: bool,
}

/// Verifying hashes the whole file, which a reader that wants only a few names can do without.
#[derive(PartialEq, Eq)]
pub(super) enum IndexChecksum {
    Verify,
    Skip,
}

impl GitIndex {
    pub(super) fn open(
        root: &Path,
        path: &Path,
        hash: gix::hash::Kind,
        checksum: IndexChecksum,
    ) -> Result<GitIndex> {
        let skip_checksum = checksum == IndexChecksum::Skip;
        let file = File::at_or_default(path, hash, skip_checksum, Default::default()).map_err(
            |error| anyhow!("cannot read git's index: {error}; see what `git status` says"),
        )?;
        Ok(GitIndex {
            file,
            root: root.to_owned(),
        })
    }

    /// The files in which the index differs from `tree`, in path order; `None` when a tree is
    /// missing. Of a conflict, our side is taken.
    pub(super) fn changes_since(
        &self,
        objects: &ObjectDatabase,
        tree: Option<Id>,
    ) -> Option<Vec<Change>> {
        // Each committed file counts as deleted until it turns up in the index.
        let mut changes: BTreeMap<String, Change> = BTreeMap::new();
        if let Some(tree) = tree {
            for mut committed in tree_diff::diff(objects, None, tree, None)? {
                committed.old = committed.new.take();
                changes.insert(committed.path.clone(), committed);
            }
        }
        for staged in self.staged_files(objects)? {
            if let Some(change) = changes.get_mut(&staged.path) {
                change.new = staged.new;
            } else {
                changes.insert(staged.path.clone(), staged);
            }
        }
        changes.retain(|_, change| change.old != change.new);
        Some(changes.into_values().collect())
    }

    /// Whether git has noted that the index holds just this tree, as it does after a commit or a
    /// checkout. Staging anything drops that note.
    pub fn is_known_to_hold(&self, tree: Id) -> bool {
        let noted = self.file.tree();
        noted.is_some_and(|root| root.num_entries.is_some() && from_gix(&root.id) == tree)
    }

    /// The tracked regular files whose size or times do not show them to be as staged.
    pub fn touched_files(&self) -> Vec<TouchedFile> {
        let mut touched = Vec::new();
        for entry in self.file.entries() {
            let is_unwatched = entry
                .flags
                .intersects(Flags::SKIP_WORKTREE | Flags::ASSUME_VALID);
            if is_link(entry) || is_unwatched {
                continue;
            }
            let path = self.path_of(entry);
            match self.metadata_on_disk(&path) {
                Some(on_disk) if self.looks_as_staged(entry, &on_disk) => {}
                Some(_) => touched.push(TouchedFile { path, exists: true }),
                None => touched.push(TouchedFile {
                    path,
                    exists: false,
                }),
            }
        }
        // A conflict has an entry for each side.
        touched.dedup();
        touched
    }

    pub(super) fn is_empty(&self) -> bool {
        self.file.entries().is_empty()
    }

    /// The path and blob of each file of this name, in any folder.
    pub(super) fn files_named(&self, name: &str) -> Vec<(String, Id)> {
        let mut files = Vec::new();
        for entry in self.file.entries() {
            let folder = entry.path(&self.file).strip_suffix(name.as_bytes());
            if matches!(folder, Some([] | [.., b'/'])) {
                files.push((self.path_of(entry), from_gix(&entry.id)));
            }
        }
        files
    }

    /// Whether a sparse checkout keeps the file off the disk, by itself or with its folder.
    pub fn is_left_out(&self, path: &str) -> bool {
        for entry in self.file.entries() {
            // The entry of a whole folder ends in a slash.
            if entry.flags.contains(Flags::SKIP_WORKTREE)
                && paths::is_within(path, self.path_of(entry).trim_end_matches('/'))
            {
                return true;
            }
        }
        false
    }

    /// Whether a file has the size that it had when it was staged, for all that the index knows.
    pub fn has_same_size(&self, path: &str) -> bool {
        let Some(entry) = self.file.entry_by_path(paths::encode(path).as_ref().into()) else {
            return false;
        };
        // An entry that was made from a tree, as by `git read-tree`, has no size yet.
        if entry.stat.size == 0 && !entry.id.is_empty_blob() {
            return true;
        }
        // The index keeps only the low 32 bits of a size.
        self.metadata_on_disk(path)
            .is_some_and(|on_disk| on_disk.len() as u32 == entry.stat.size)
    }

    /// The files whose conflict is not resolved yet.
    pub fn conflicted_paths(&self) -> Vec<String> {
        let entries = self.file.entries().iter();
        let conflicted = entries.filter(|entry| entry.stage() != Stage::Unconflicted);
        let mut paths: Vec<String> = conflicted.map(|entry| self.path_of(entry)).collect();
        paths.dedup();
        paths
    }

    /// Every file that a commit would hold now, as an addition.
    fn staged_files(&self, objects: &ObjectDatabase) -> Option<Vec<Change>> {
        let mut files = Vec::new();
        for entry in self.file.entries() {
            if entry.flags.contains(Flags::INTENT_TO_ADD) {
                continue;
            }
            let path = self.path_of(entry);
            let id = from_gix(&entry.id);
            if entry.mode.is_sparse() {
                // A sparse index has one entry for a whole folder that is not checked out.
                for mut file in tree_diff::diff(objects, None, id, None)? {
                    file.path.insert_str(0, &path);
                    files.push(file);
                }
            } else if matches!(entry.stage(), Stage::Unconflicted | Stage::Ours) {
                files.push(Change {
                    path,
                    renamed_from: None,
                    old: None,
                    new: Some(id),
                    is_link: is_link(entry),
                });
            }
        }
        Some(files)
    }

    fn path_of(&self, entry: &Entry) -> String {
        paths::decode(entry.path(&self.file)).into_owned()
    }

    /// `None` when the file is gone, or a folder has taken its place.
    fn metadata_on_disk(&self, path: &str) -> Option<Metadata> {
        match Metadata::from_path_no_follow(&paths::on_disk(&self.root, path)) {
            Ok(metadata) if metadata.is_dir() => None,
            Ok(metadata) => Some(metadata),
            Err(error) => {
                tracing::debug!("{path} counts as deleted: {error}");
                None
            }
        }
    }

    fn looks_as_staged(&self, entry: &Entry, on_disk: &Metadata) -> bool {
        // A file written in the same second as the index can have changed since with equal times.
        let is_racy = entry.stat.is_racy(self.file.timestamp(), STAT_OPTIONS);
        if is_racy || entry.stage() != Stage::Unconflicted {
            return false;
        }
        Stat::from_fs(on_disk).is_ok_and(|stat| entry.stat.matches(&stat, STAT_OPTIONS))
    }
}

/// A symbolic link or a submodule.
fn is_link(entry: &Entry) -> bool {
    entry.mode == Mode::SYMLINK || entry.mode == Mode::COMMIT
}
