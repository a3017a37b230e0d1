//! Trees: lookups, listings and diffs.
//!
//! Entries are compared as raw bytes. Tree diffs are the largest share of an index, and nearly all
//! entries are equal, so none is decoded until it differs.

use std::cmp::Ordering;

use gix::objs::Kind;

use super::Repo;
use crate::model::{Change, Id};
use crate::paths;

/// Deeper folders are ignored; git itself refuses trees nested a few times as deep.
const MAX_DEPTH: usize = 512;

#[derive(Clone, Copy)]
struct Entry<'a> {
    mode: &'a [u8],
    name: &'a [u8],
    id: &'a [u8],
}

impl Entry<'_> {
    fn is_tree(&self) -> bool {
        matches!(self.mode, b"40000" | b"040000")
    }

    fn is_link(&self) -> bool {
        matches!(self.mode, b"120000" | b"160000")
    }

    fn id(&self) -> Id {
        Id::from_bytes(self.id)
    }

    /// Git sorts a folder as if its name ended in a slash.
    fn order(&self, other: &Entry<'_>) -> Ordering {
        let slash = |entry: &Entry<'_>| entry.is_tree().then_some(&b'/');
        self.name
            .iter()
            .chain(slash(self))
            .cmp(other.name.iter().chain(slash(other)))
    }
}

/// The length of the first entry of `data`: `mode name\0id`.
fn entry_length(data: &[u8], hash_length: usize) -> Option<usize> {
    Some(memchr::memchr(0, data)? + 1 + hash_length).filter(|length| *length <= data.len())
}

/// The first entry of `data`, and the rest.
fn split_entry(data: &[u8], hash_length: usize) -> Option<(Entry<'_>, &[u8])> {
    let (raw, rest) = data.split_at(entry_length(data, hash_length)?);
    let (label, id) = raw.split_at(raw.len() - hash_length);
    let space = label.iter().position(|byte| *byte == b' ')?;
    Some((
        Entry {
            mode: &label[..space],
            name: &label[space + 1..label.len() - 1],
            id,
        },
        rest,
    ))
}

struct Differ<'a> {
    repo: &'a Repo,
    /// When given, only these files are compared.
    only: Option<&'a [String]>,
    changes: Vec<Change>,
}

impl Differ<'_> {
    fn trees(
        &mut self,
        old: Option<Id>,
        new: Option<Id>,
        prefix: &str,
        depth: usize,
    ) -> Option<()> {
        if old == new || depth > MAX_DEPTH {
            return Some(());
        }
        let read =
            |id: Option<Id>| id.map_or(Some(Vec::new()), |id| self.repo.object(&id, Kind::Tree));
        let (new, old) = (read(new)?, read(old)?);
        let (mut old, mut new) = (&old[..], &new[..]);
        let hash_length = self.repo.hash.len_in_bytes();
        loop {
            while let Some(length) = entry_length(old, hash_length)
                && new.starts_with(&old[..length])
            {
                (old, new) = (&old[length..], &new[length..]);
            }
            let (mut left, mut right) =
                (split_entry(old, hash_length), split_entry(new, hash_length));
            match left.zip(right).map(|(left, right)| left.0.order(&right.0)) {
                Some(Ordering::Less) => right = None,
                Some(Ordering::Greater) => left = None,
                _ if left.is_none() && right.is_none() => return Some(()),
                _ => {}
            }
            old = left.map_or(old, |left| left.1);
            new = right.map_or(new, |right| right.1);
            self.entries(
                left.map(|left| left.0),
                right.map(|right| right.0),
                prefix,
                depth,
            )?;
        }
    }

    fn entries(
        &mut self,
        old: Option<Entry<'_>>,
        new: Option<Entry<'_>>,
        prefix: &str,
        depth: usize,
    ) -> Option<()> {
        let entry = new.or(old)?;
        let path = [prefix, &paths::decode(entry.name)].concat();
        if self
            .only
            .is_some_and(|only| !only.iter().any(|file| paths::is_within(file, &path)))
        {
            return Some(());
        }
        let (old, new) = (old.map(|old| old.id()), new.map(|new| new.id()));
        if entry.is_tree() {
            return self.trees(old, new, &(path + "/"), depth + 1);
        }
        self.changes.push(Change {
            path,
            renamed_from: None,
            old,
            new,
            is_link: entry.is_link(),
        });
        Some(())
    }
}

impl Repo {
    /// The files that differ between two trees, in path order; `None` when a tree is missing.
    pub fn diff_trees(
        &self,
        old: Option<Id>,
        new: Id,
        only: Option<&[String]>,
    ) -> Option<Vec<Change>> {
        let mut differ = Differ {
            repo: self,
            only,
            changes: Vec::new(),
        };
        differ.trees(old, Some(new), "", 0)?;
        differ.changes.sort_by(|a, b| a.path.cmp(&b.path));
        Some(differ.changes)
    }

    /// Every regular file of a tree, with its blob.
    pub fn files(&self, tree: Id) -> Option<Vec<(String, Id)>> {
        let files = self
            .diff_trees(None, tree, None)?
            .into_iter()
            .filter(|file| !file.is_link);
        Some(
            files
                .filter_map(|file| Some((file.path, file.new?)))
                .collect(),
        )
    }

    /// The files and folders directly in a tree: name, id, and whether it is a folder.
    pub fn children(&self, tree: &Id) -> Option<Vec<(String, Id, bool)>> {
        let data = self.object(tree, Kind::Tree)?;
        let child = |entry: Entry<'_>| {
            (
                paths::decode(entry.name).into_owned(),
                entry.id(),
                entry.is_tree(),
            )
        };
        Some(self.entries(&data).map(child).collect())
    }

    /// The blob at `path` in `tree`.
    pub fn file_at(&self, tree: &Id, path: &str) -> Option<Id> {
        self.entry_at(tree, path)
            .filter(|entry| !entry.1)
            .map(|entry| entry.0)
    }

    /// The tree at `path` in `tree`; the empty path is the tree itself.
    pub fn folder_at(&self, tree: &Id, path: &str) -> Option<Id> {
        self.entry_at(tree, path)
            .filter(|entry| entry.1)
            .map(|entry| entry.0)
    }

    fn entry_at(&self, tree: &Id, path: &str) -> Option<(Id, bool)> {
        let path = paths::encode(path);
        let mut names = path
            .split(|byte| *byte == b'/')
            .filter(|name| !name.is_empty());
        names.try_fold((*tree, true), |(tree, is_tree), name| {
            let data = is_tree.then(|| self.object(&tree, Kind::Tree))??;
            let entry = self
                .entries(&data)
                .find(|entry| entry.name == name && entry.mode != b"160000")?;
            Some((entry.id(), entry.is_tree()))
        })
    }

    fn entries<'a>(&self, mut data: &'a [u8]) -> impl Iterator<Item = Entry<'a>> + use<'a> {
        let hash_length = self.hash.len_in_bytes();
        std::iter::from_fn(move || {
            let (entry, rest) = split_entry(data, hash_length)?;
            data = rest;
            Some(entry)
        })
    }
}
