//! Finds the repository of each file that an event names, and opens it once.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use crate::history::{Options, Scope, resolve_links};

pub struct EventScopes<'a> {
    /// The agent's working folder.
    folder: PathBuf,
    options: &'a Options,
    by_folder: FxHashMap<PathBuf, Scope>,
}

/// A file in a repository's working tree. It need not exist.
#[derive(Clone)]
pub struct LocatedFile {
    pub scope: Scope,
    pub root: PathBuf,
    /// Its path in the repository.
    pub path: String,
}

impl<'a> EventScopes<'a> {
    pub fn new(folder: PathBuf, options: &'a Options) -> EventScopes<'a> {
        EventScopes {
            folder,
            options,
            by_folder: FxHashMap::default(),
        }
    }

    /// Where the file that an agent calls `named` is on disk, with links resolved.
    pub fn on_disk(&self, named: &str) -> PathBuf {
        resolve_links(&self.folder.join(named))
    }

    pub fn locate(&mut self, named: &str) -> Result<LocatedFile> {
        let file = self.on_disk(named);
        let folder = file.ancestors().skip(1).find(|folder| folder.is_dir());
        let folder = folder.context("it is in no folder")?;
        let scope = self.scope_of(folder)?;
        let root = scope.repo().root().context("its repository is bare")?;
        Ok(LocatedFile {
            root: root.to_owned(),
            path: scope.resolve_path(folder, &file)?,
            scope,
        })
    }

    fn scope_of(&mut self, folder: &Path) -> Result<Scope> {
        if let Some(scope) = self.by_folder.get(folder) {
            return Ok(scope.clone());
        }
        let scope = Scope::open(folder, self.options)?;
        self.by_folder.insert(folder.to_owned(), scope.clone());
        Ok(scope)
    }
}
