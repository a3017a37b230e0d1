//! Reads ordinary objects straight from git's packs.
//!
//! A pack stores most objects as a *delta*: the instructions that make it out of a *base*, which
//! may be a delta too. gix remembers only the objects that it was asked for, so it unpacks the
//! bases of a much-changed file again for each version. This reader remembers the bases as well.
//!
//! It is only a short cut. Whatever it does not give, such as a loose, large or damaged object, is
//! left to gix, which also reports what is wrong.

mod delta;
mod object;
mod object_cache;
mod pack;

use std::cmp::Reverse;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use object::UnpackedObject;
use object_cache::ObjectCache;
use pack::Pack;

/// Packs are searched one by one. Git joins them once they are 50, but a partial clone can have
/// thousands, of which the smaller ones are left to gix and its index of all packs.
const MAX_PACKS: usize = 50;

/// The packs that a repository had at one moment.
pub(super) struct Packs {
    /// The largest first, since it holds the most objects.
    listed: Vec<ListedPack>,
    hash: gix::hash::Kind,
    cache: ObjectCache,
}

/// A pack is opened only when a search comes to it.
struct ListedPack {
    index_file: PathBuf,
    index_bytes: u64,
    opened: OnceLock<Option<Pack>>,
}

impl Packs {
    /// The packs in each of the folders of objects.
    pub fn list(object_folders: &[PathBuf], hash: gix::hash::Kind) -> Packs {
        let mut listed = Vec::new();
        for folder in object_folders {
            if let Err(error) = list_folder(&folder.join("pack"), &mut listed)
                && error.kind() != ErrorKind::NotFound
            {
                tracing::debug!("cannot list the packs of {}: {error}", folder.display());
            }
        }
        listed.sort_by_key(|pack| Reverse(pack.index_bytes));
        listed.truncate(MAX_PACKS);
        Packs {
            listed,
            hash,
            cache: ObjectCache::new(),
        }
    }

    /// `None` says nothing about whether the repository has the object.
    pub fn read(&self, id: &gix::oid) -> Option<UnpackedObject> {
        let (pack, offset) = self.find(id)?;
        match pack.unpack(offset, &self.cache) {
            Ok(object) => Some(object),
            Err(error) => {
                tracing::debug!("{id} is left to gix, as {error:#}");
                None
            }
        }
    }

    /// `false` says nothing about whether the repository has the object.
    pub fn contains(&self, id: &gix::oid) -> bool {
        self.find(id).is_some()
    }

    fn find(&self, id: &gix::oid) -> Option<(&Pack, u64)> {
        for (number, listed) in self.listed.iter().enumerate() {
            if let Some(pack) = listed.opened.get_or_init(|| self.open(number))
                && let Some(offset) = pack.offset_of(id)
            {
                return Some((pack, offset));
            }
        }
        None
    }

    fn open(&self, number: usize) -> Option<Pack> {
        let index_file = &self.listed[number].index_file;
        match Pack::open(index_file, self.hash, number) {
            Ok(pack) => Some(pack),
            Err(error) => {
                tracing::debug!("cannot open {}: {error:#}", index_file.display());
                None
            }
        }
    }
}

fn list_folder(folder: &Path, listed: &mut Vec<ListedPack>) -> io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if path.extension().is_some_and(|extension| extension == "idx") {
            listed.push(ListedPack {
                index_file: path,
                index_bytes: entry.metadata()?.len(),
                opened: OnceLock::new(),
            });
        }
    }
    Ok(())
}
