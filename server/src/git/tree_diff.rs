//! Finds the files that differ between two trees.
//!
//! Every commit's tree is compared with its parent's, and nearly all entries are equal. So
//! entries are compared as raw bytes, and none is decoded until it differs.

use std::cmp::Ordering;
use std::sync::Arc;

use gix::objs::Kind;

use super::objects::ObjectDatabase;
use super::tree::{RawEntries, RawEntry};
use crate::model::{Change, Id};
use crate::paths;

/// Deeper folders are ignored; git itself refuses trees nested a few times as deep.
const MAX_DEPTH: usize = 512;

/// The changes in path order; `None` when a tree is missing. With `only`, no other files are
/// compared.
pub(super) fn diff(
    objects: &ObjectDatabase,
    old: Option<Id>,
    new: Id,
    only: Option<&[String]>,
) -> Option<Vec<Change>> {
    let mut differ = TreeDiffer {
        objects,
        only,
        changes: Vec::new(),
    };
    if let Err(MissingTree) = differ.compare_trees(old, Some(new), "", 0) {
        return None;
    }
    differ.changes.sort_by(|a, b| a.path.cmp(&b.path));
    Some(differ.changes)
}

struct TreeDiffer<'a> {
    objects: &'a ObjectDatabase,
    only: Option<&'a [String]>,
    changes: Vec<Change>,
}

struct MissingTree;

impl TreeDiffer<'_> {
    /// Walks both sorted lists of entries side by side. `prefix` is empty, or ends in a slash.
    fn compare_trees(
        &mut self,
        old_tree: Option<Id>,
        new_tree: Option<Id>,
        prefix: &str,
        depth: usize,
    ) -> Result<(), MissingTree> {
        if old_tree == new_tree || depth > MAX_DEPTH {
            return Ok(());
        }
        // Packs store the older tree as a delta against the newer, so that one is read first.
        let new_data = self.read(new_tree)?;
        let old_data = self.read(old_tree)?;
        let mut old = RawEntries::new(&old_data, self.objects);
        let mut new = RawEntries::new(&new_data, self.objects);
        loop {
            old.skip_shared(&mut new);
            let order = match (old.peek(), new.peek()) {
                (Some(old_entry), Some(new_entry)) => old_entry.order(&new_entry),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return Ok(()),
            };
            // The name that sorts first is in one tree only: it was deleted, or added.
            match order {
                Ordering::Less => self.compare_entries(old.next(), None, prefix, depth)?,
                Ordering::Greater => self.compare_entries(None, new.next(), prefix, depth)?,
                Ordering::Equal => self.compare_entries(old.next(), new.next(), prefix, depth)?,
            }
        }
    }

    /// A side that does not exist is an empty tree.
    fn read(&self, tree: Option<Id>) -> Result<Arc<Vec<u8>>, MissingTree> {
        match tree {
            Some(tree) => self.objects.read(&tree, Kind::Tree).ok_or(MissingTree),
            None => Ok(Arc::default()),
        }
    }

    /// Takes the two versions of one name, which are both folders or both files.
    fn compare_entries(
        &mut self,
        old: Option<RawEntry<'_>>,
        new: Option<RawEntry<'_>>,
        prefix: &str,
        depth: usize,
    ) -> Result<(), MissingTree> {
        let Some(latest) = new.or(old) else {
            return Ok(());
        };
        let path = [prefix, &paths::decode(latest.name)].concat();
        if !self.is_wanted(&path) {
            return Ok(());
        }
        let old_id = old.map(|entry| entry.id());
        let new_id = new.map(|entry| entry.id());
        if latest.is_folder() {
            return self.compare_trees(old_id, new_id, &(path + "/"), depth + 1);
        }
        self.changes.push(Change {
            path,
            renamed_from: None,
            old: old_id,
            new: new_id,
            is_link: latest.is_link(),
        });
        Ok(())
    }

    /// Whether `path` is one of the files to compare, or a folder above one.
    fn is_wanted(&self, path: &str) -> bool {
        match self.only {
            Some(files) => files.iter().any(|file| paths::is_within(file, path)),
            None => true,
        }
    }
}
