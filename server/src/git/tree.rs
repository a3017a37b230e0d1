//! Reads the entries of trees, and looks up paths in them.

use std::cmp::Ordering;

use gix::objs::Kind;

use super::objects::ObjectDatabase;
use crate::model::Id;
use crate::paths;

/// A file, link or folder directly in a tree.
pub struct TreeChild {
    pub name: String,
    pub id: Id,
    pub is_folder: bool,
}

/// What a path leads to.
pub(super) enum ObjectAtPath {
    File(Id),
    Folder(Id),
}

/// `None` when the tree is missing.
pub(super) fn children(objects: &ObjectDatabase, tree: &Id) -> Option<Vec<TreeChild>> {
    let data = objects.read(tree, Kind::Tree)?;
    let children = RawEntries::new(&data, objects).map(|entry| TreeChild {
        name: paths::decode(entry.name).into_owned(),
        id: entry.id(),
        is_folder: entry.is_folder(),
    });
    Some(children.collect())
}

/// The empty path leads to `root` itself, and a submodule's path to nothing.
pub(super) fn look_up(objects: &ObjectDatabase, root: &Id, path: &str) -> Option<ObjectAtPath> {
    let path = paths::encode(path);
    let mut found = ObjectAtPath::Folder(*root);
    for name in path.split(|byte| *byte == b'/') {
        if name.is_empty() {
            continue;
        }
        let ObjectAtPath::Folder(folder) = found else {
            return None;
        };
        let data = objects.read(&folder, Kind::Tree)?;
        let entry = RawEntries::new(&data, objects)
            .find(|entry| entry.name == name && !entry.is_submodule())?;
        found = if entry.is_folder() {
            ObjectAtPath::Folder(entry.id())
        } else {
            ObjectAtPath::File(entry.id())
        };
    }
    Some(found)
}

/// The entries of a tree object that are still to be read. Each is `MODE NAME\0ID`, with the id in
/// binary. A malformed entry ends the tree.
#[derive(Clone)]
pub(super) struct RawEntries<'a> {
    rest: &'a [u8],
    id_bytes: usize,
}

impl<'a> RawEntries<'a> {
    pub fn new(data: &'a [u8], objects: &ObjectDatabase) -> RawEntries<'a> {
        RawEntries {
            rest: data,
            id_bytes: objects.hash().len_in_bytes(),
        }
    }

    pub fn peek(&self) -> Option<RawEntry<'a>> {
        self.clone().next()
    }

    /// Skips the entries with which both trees go on, comparing bytes and decoding nothing.
    pub fn skip_shared(&mut self, other: &mut RawEntries<'_>) {
        // Most trees differ in one entry, after which the rest is equal.
        if self.rest == other.rest {
            self.rest = &[];
            other.rest = &[];
        }
        while let Some(length) = self.next_length()
            && other.rest.starts_with(&self.rest[..length])
        {
            self.rest = &self.rest[length..];
            other.rest = &other.rest[length..];
        }
    }

    fn next_length(&self) -> Option<usize> {
        let length = memchr::memchr(0, self.rest)? + 1 + self.id_bytes;
        if length > self.rest.len() {
            return None;
        }
        Some(length)
    }
}

impl<'a> Iterator for RawEntries<'a> {
    type Item = RawEntry<'a>;

    fn next(&mut self) -> Option<RawEntry<'a>> {
        let (entry, rest) = self.rest.split_at(self.next_length()?);
        let nul = entry.len() - self.id_bytes - 1;
        let space = entry[..nul].iter().position(|byte| *byte == b' ')?;
        self.rest = rest;
        Some(RawEntry {
            mode: &entry[..space],
            name: &entry[space + 1..nul],
            id: &entry[nul + 1..],
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct RawEntry<'a> {
    /// In octal digits.
    mode: &'a [u8],
    pub name: &'a [u8],
    id: &'a [u8],
}

impl RawEntry<'_> {
    pub fn id(&self) -> Id {
        Id::from_bytes(self.id)
    }

    /// Some old tools wrote the mode with a leading zero.
    pub fn is_folder(&self) -> bool {
        matches!(self.mode, b"40000" | b"040000")
    }

    /// A symbolic link or a submodule.
    pub fn is_link(&self) -> bool {
        self.mode == b"120000" || self.is_submodule()
    }

    /// The order of entries in a tree. Git sorts a folder as if its name ended in a slash.
    pub fn order(&self, other: &RawEntry<'_>) -> Ordering {
        self.sort_name().cmp(other.sort_name())
    }

    fn is_submodule(&self) -> bool {
        self.mode == b"160000"
    }

    fn sort_name(&self) -> impl Iterator<Item = &u8> {
        let ending: &[u8] = if self.is_folder() { b"/" } else { b"" };
        self.name.iter().chain(ending)
    }
}
