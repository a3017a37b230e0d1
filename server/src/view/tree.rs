//! The head's files and attributes, read a folder at a time.

use std::sync::Arc;

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Scope;
use crate::git::Attributes;
use crate::model::{Id, Shape};

pub struct Tree {
    root: Option<Id>,
    folders: DashMap<String, Option<Arc<Folder>>, FxBuildHasher>,
    /// Each path's shape by name and attributes, and whether a header may overrule it.
    pub(super) shapes: DashMap<String, (Shape, bool), FxBuildHasher>,
}

struct Folder {
    /// Each name's object, and whether that is a folder.
    entries: FxHashMap<String, (Id, bool)>,
    attributes: Attributes,
}

impl Tree {
    pub fn new(root: Option<Id>) -> Tree {
        Tree {
            root,
            folders: DashMap::with_hasher_and_shard_amount(FxBuildHasher, 8),
            shapes: DashMap::default(),
        }
    }
}

impl Scope {
    fn entry(&self, path: &str) -> Option<(Id, bool)> {
        if path.is_empty() {
            return Some((self.tree.root?, true));
        }
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        self.folder(folder)?.entries.get(name).copied()
    }

    fn folder(&self, path: &str) -> Option<Arc<Folder>> {
        if let Some(known) = self.tree.folders.get(path) {
            return known.clone();
        }
        let children = self
            .entry(path)
            .filter(|entry| entry.1)
            .and_then(|(id, _)| self.repo().children(&id));
        let folder = children.map(|children| {
            let entries: FxHashMap<_, _> = children
                .into_iter()
                .map(|(name, id, is_folder)| (name, (id, is_folder)))
                .collect();
            let text = entries
                .get(".gitattributes")
                .and_then(|(id, _)| self.repo().blob(id).content());
            Arc::new(Folder {
                attributes: text
                    .map(|text| Attributes::parse(&text))
                    .unwrap_or_default(),
                entries,
            })
        });
        self.tree.folders.insert(path.to_owned(), folder.clone());
        folder
    }

    /// The blob of a file of the head.
    pub fn blob(&self, path: &str) -> Option<Id> {
        self.entry(path)
            .filter(|entry| !entry.1)
            .map(|entry| entry.0)
    }

    /// Whether the head has this folder; the empty path is the root.
    pub fn is_folder(&self, path: &str) -> bool {
        path.is_empty() || self.entry(path).is_some_and(|entry| entry.1)
    }

    /// Whether a tree on the way to `path` is missing from this clone.
    pub fn is_hidden(&self, path: &str) -> bool {
        let mut folders = path
            .match_indices('/')
            .map(|(at, _)| &path[..at])
            .chain([""]);
        self.head.is_some()
            && folders.any(|folder| self.is_folder(folder) && self.folder(folder).is_none())
    }

    /// What the nearest `linguist-*` attributes say: whether the file is generated, and whether it is documentation.
    pub(super) fn attributes(&self, path: &str) -> (Option<bool>, Option<bool>) {
        let splits = path
            .match_indices('/')
            .map(|(at, _)| (&path[..at], &path[at + 1..]));
        let mut said = (None, None);
        for (folder, rest) in [("", path)].into_iter().chain(splits) {
            let Some(folder) = self.folder(folder) else {
                break;
            };
            said.0 = folder.attributes.says(rest, Shape::Generated).or(said.0);
            said.1 = folder.attributes.says(rest, Shape::DocOnly).or(said.1);
        }
        said
    }
}
