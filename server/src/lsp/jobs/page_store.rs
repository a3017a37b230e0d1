//! Writes fix-history pages as read-only files, which any editor can open.

use std::fs;
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};
use rustc_hash::FxBuildHasher;
use tempfile::{NamedTempFile, TempDir};

use super::page_record::{PAGES_FOLDER, PageRecord};
use crate::ledger::View;
use crate::model::DAY;
use crate::paths;
use crate::render::history_entries;
use crate::render::history_page::{self, PageTopic};
use crate::threads::lock;

/// Older pages are deleted whenever one is written.
const MAX_AGE: Duration = Duration::from_secs(30 * DAY as u64);
/// In UTF-8, a name of this length stays within the 255 bytes that file systems allow.
const MAX_NAME_CHARS: usize = 50;

/// Pages go to the repository's cache folder or, if that cannot be written, to a temporary one.
#[derive(Default)]
pub struct PageStore {
    temporary_folder: Mutex<Option<TempDir>>,
}

impl PageStore {
    /// Returns the path of the page.
    pub fn write(&self, view: &View, record: &PageRecord) -> Result<PathBuf> {
        let text = render(view, record);
        let page = relative_path(view, record);
        if let Some(cache) = view.scope.facts.index_folder() {
            match write_in(cache, &page, record, &text) {
                Ok(file) => return Ok(file),
                Err(error) => tracing::debug!("cannot write a page to the cache: {error}"),
            }
        }
        self.temporary_folder()
            .and_then(|folder| write_in(&folder, &page, record, &text))
            .context("cannot write the fix history to the cache or a temporary folder")
    }

    pub fn remove_temporary_folder(&self) {
        // Dropping a `TempDir` deletes its folder.
        *lock(&self.temporary_folder) = None;
    }

    fn temporary_folder(&self) -> io::Result<PathBuf> {
        let mut slot = lock(&self.temporary_folder);
        let folder = match slot.take() {
            Some(folder) => folder,
            None => TempDir::with_prefix("fixlens-")?,
        };
        Ok(slot.insert(folder).path().to_owned())
    }
}

/// Writes a page again, in the place where the editor has it open. The entries that have been
/// marked as not a fix stay on it.
pub fn rewrite(page: &Path, view: &View, record: &PageRecord) -> io::Result<()> {
    let mut text = render(view, record);
    match fs::read_to_string(page) {
        Ok(old) => text = history_entries::keep_marked(&old, &text, &view.scope.config),
        Err(error) => tracing::debug!("{} is written anew: {error}", page.display()),
    }
    write_with_record(page, record, &text)
}

fn render(view: &View, record: &PageRecord) -> String {
    history_page::render(view, &record.path, record.file_uri.as_str(), &record.topic)
}

fn write_in(parent: &Path, page: &Path, record: &PageRecord, text: &str) -> io::Result<PathBuf> {
    let folder = parent.join(PAGES_FOLDER);
    fs::create_dir_all(&folder)?;
    if let Err(error) = remove_old_pages(&folder) {
        tracing::debug!("cannot remove old pages from {}: {error}", folder.display());
    }
    let file = std::path::absolute(folder.join(page))?;
    write_with_record(&file, record, text)?;
    Ok(file)
}

/// The record comes first, since it is read as soon as the editor has loaded the page.
fn write_with_record(page: &Path, record: &PageRecord, text: &str) -> io::Result<()> {
    let json = serde_json::to_string(record)?;
    write_read_only(&PageRecord::file_beside(page), &json)?;
    write_read_only(page, text)
}

fn remove_old_pages(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let age = entry.metadata()?.modified()?.elapsed();
        if age.is_ok_and(|age| age > MAX_AGE) {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}

/// Such as `3f9c…/settle.fixlens`. The folder tells pages apart, so that the file's name, which
/// the editor's tab shows, can be short.
fn relative_path(view: &View, record: &PageRecord) -> PathBuf {
    let mut key = None;
    if let PageTopic::Symbol(symbol) = &record.topic {
        key = view.file(&record.path).map(|file| file.key_of(symbol));
    }
    let folder = format!("{:016x}", FxBuildHasher.hash_one((&record.file_uri, key)));
    let name = match &record.topic {
        PageTopic::File => safe_name(paths::file_name(view.scope.current_path(&record.path))),
        PageTopic::Symbol(symbol) => safe_name(&symbol.name),
        PageTopic::Fix(commit) => commit.short(),
    };
    Path::new(&folder).join(format!("{name}{}", history_page::FILE_SUFFIX))
}

fn safe_name(name: &str) -> String {
    let safe: String = name
        .chars()
        .filter(|character| character.is_alphanumeric() || "._-".contains(*character))
        .take(MAX_NAME_CHARS)
        .collect();
    if safe.is_empty() {
        return "history".to_owned();
    }
    safe
}

fn write_read_only(file: &Path, text: &str) -> io::Result<()> {
    if fs::read(file).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    let mut permissions = draft.as_file().metadata()?.permissions();
    // Windows does not replace a read-only file.
    if cfg!(windows) && file.exists() {
        fs::set_permissions(file, permissions.clone())?;
    }
    draft.persist(file)?;
    permissions.set_readonly(true);
    fs::set_permissions(file, permissions)
}
