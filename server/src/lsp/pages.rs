//! Keeps fix-history pages as read-only files in the repository's cache folder, which any editor can open.

use std::fs;
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};
use rustc_hash::FxBuildHasher;
use tempfile::{NamedTempFile, TempDir};
use tower_lsp_server::ls_types::Uri;

use super::page::{self, Topic};
use crate::paths;
use crate::threads::lock;
use crate::view::View;

/// How many of the latest pages follow a change of the config.
const FOLLOWED: usize = 8;
const KEPT_FOR: Duration = Duration::from_secs(30 * 86_400);

#[derive(Clone, PartialEq, Eq)]
pub struct Page {
    pub root: PathBuf,
    pub path: String,
    pub uri: Uri,
    pub topic: Topic,
}

#[derive(Default)]
pub struct Pages {
    latest: Mutex<Vec<Page>>,
    /// For when the cache cannot be written.
    temporary: Mutex<Option<TempDir>>,
}

impl Page {
    /// A folder of its own, so that the file's name, which the editor's tab shows, can be short.
    fn relative_file(&self) -> PathBuf {
        let (name, key) = match &self.topic {
            Topic::File => (paths::file_name(&self.path).to_owned(), None),
            Topic::Symbol(symbol) => (
                symbol.name.clone(),
                Some((&symbol.qualified_name, symbol.signature)),
            ),
            Topic::Fix(commit) => (commit.short(), None),
        };
        let is_safe = |c: &char| c.is_alphanumeric() || "._-".contains(*c);
        let name: String = name.chars().filter(is_safe).take(50).collect();
        let folder = format!("{:016x}", FxBuildHasher.hash_one((&self.uri, key)));
        Path::new(&folder).join(format!(
            "{}.{}",
            if name.is_empty() { "history" } else { &name },
            page::EXTENSION
        ))
    }
}

fn write_read_only(file: &Path, text: &str) -> io::Result<()> {
    if fs::read(file).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    // Windows does not replace a read-only file.
    if cfg!(windows) {
        let _ = fs::set_permissions(file, draft.as_file().metadata()?.permissions());
    }
    let mut permissions = draft.persist(file)?.metadata()?.permissions();
    permissions.set_readonly(true);
    fs::set_permissions(file, permissions)
}

fn remove_old(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

impl Pages {
    fn temporary_folder(&self) -> io::Result<PathBuf> {
        let mut temporary = lock(&self.temporary);
        let folder = match temporary.take() {
            Some(folder) => folder,
            None => TempDir::with_prefix("fixlens-")?,
        };
        Ok(temporary.insert(folder).path().to_owned())
    }

    fn store(&self, view: &View, page: &Page) -> io::Result<PathBuf> {
        let text = page::render(view, &page.path, &page.uri, &page.topic);
        let write_in = |folder: PathBuf| {
            remove_old(&folder);
            let file = std::path::absolute(folder.join(page.relative_file()))?;
            write_read_only(&file, &text).map(|()| file)
        };
        let cached = view
            .scope
            .facts
            .store
            .folder()
            .and_then(|folder| write_in(folder.join("pages")).ok());
        cached.map_or_else(|| write_in(self.temporary_folder()?), Ok)
    }

    pub fn write(&self, view: &View, page: Page) -> Result<PathBuf> {
        let file = self
            .store(view, &page)
            .context("cannot write the fix history to the cache or a temporary folder")?;
        let mut latest = lock(&self.latest);
        latest.retain(|other| *other != page);
        latest.insert(0, page);
        latest.truncate(FOLLOWED);
        Ok(file)
    }

    /// Brings a repository's latest pages up to date, so that an entry marked "not a fix" leaves its page.
    pub fn rewrite(&self, view: &View) {
        let latest = lock(&self.latest).clone();
        for page in latest
            .iter()
            .filter(|page| view.scope.repo().root() == Some(&page.root))
        {
            let _ = self.store(view, page);
        }
    }

    pub fn remove_temporary(&self) {
        lock(&self.temporary).take();
    }
}
