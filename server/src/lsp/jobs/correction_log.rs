//! Writes the user's corrections to `.fixlens.toml`, and remembers them so that each can be undone.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::fix_lists::{self, Correction, FixList};
use crate::config::FILE_NAME;
use crate::git::{self, Repo};
use crate::history::RepositorySettings;
use crate::model::Id;
use crate::threads::lock;
use crate::user_file;

#[derive(Default)]
pub struct CorrectionLog {
    /// By the repository's root, oldest first.
    edits: Mutex<FxHashMap<PathBuf, Vec<ConfigEdit>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ConfigChange {
    Made,
    NotNeeded,
}

struct ConfigEdit {
    correction: Correction,
    before: ConfigContent,
    after: ConfigContent,
}

#[derive(Clone, PartialEq, Eq)]
struct ConfigContent {
    bytes: Vec<u8>,
    /// Without a file there can still be content: a sparse checkout may have left the config out,
    /// and its settings must not be lost.
    is_on_disk: bool,
}

impl ConfigContent {
    fn on_disk(bytes: Vec<u8>) -> ConfigContent {
        ConfigContent {
            bytes,
            is_on_disk: true,
        }
    }
}

impl ConfigEdit {
    fn new(correction: &Correction, before: ConfigContent) -> Result<ConfigEdit> {
        let after = fix_lists::with_correction(&before.bytes, correction)?;
        Ok(ConfigEdit {
            correction: correction.clone(),
            before,
            after: ConfigContent::on_disk(after),
        })
    }

    fn adds(&self, list: FixList, commit: Id) -> bool {
        let mut commits = self.correction.commits.iter();
        self.correction.list == list && commits.any(|added| added.id == commit)
    }
}

impl CorrectionLog {
    pub fn apply(&self, repo: &Repo, root: &Path, correction: &Correction) -> Result<ConfigChange> {
        let mut log = lock(&self.edits);
        let mut made = None;
        user_file::update(&config_path(root)?, |old| {
            let before = match old {
                Some(bytes) => ConfigContent::on_disk(bytes.to_vec()),
                None => ConfigContent {
                    bytes: RepositorySettings::read_config(repo)?.source.into_bytes(),
                    is_on_disk: false,
                },
            };
            let edit = made.insert(ConfigEdit::new(correction, before)?);
            Ok(edit.after.bytes.clone())
        })?;
        match made {
            Some(edit) if edit.before != edit.after => {
                log.entry(root.to_owned()).or_default().push(edit);
                Ok(ConfigChange::Made)
            }
            _ => Ok(ConfigChange::NotNeeded),
        }
    }

    /// Undoes the latest correction that put `commit` into `list`, if this server made one.
    ///
    /// While only corrections have changed the file, the later ones are made again on the text from
    /// before this one. So undoing all of them, in any order, gives back the very same bytes.
    pub fn undo(&self, root: &Path, list: FixList, commit: Id) -> Result<ConfigChange> {
        let mut log = lock(&self.edits);
        let edits = log.entry(root.to_owned()).or_default();
        let Some(index) = edits.iter().rposition(|edit| edit.adds(list, commit)) else {
            return Ok(ConfigChange::NotNeeded);
        };
        let undone = &edits[index];
        let mut made_again = None;
        user_file::update_or_remove(&config_path(root)?, |current| {
            made_again = None;
            let Some(current) = current else {
                return Ok(None);
            };
            if !lead_to(&edits[index..], current) {
                return undo_beside_other_edits(undone, current);
            }
            let later = made_again.insert(make_again(&edits[index + 1..], &undone.before)?);
            let content = later.last().map_or(&undone.before, |edit| &edit.after);
            Ok(content.is_on_disk.then(|| content.bytes.clone()))
        })?;
        edits.remove(index);
        if let Some(later) = made_again {
            edits.truncate(index);
            edits.extend(later);
        }
        Ok(ConfigChange::Made)
    }
}

/// Takes commits out of a list that they entered by hand or through another server.
pub fn unlist(root: &Path, list: FixList, commits: &[Id]) -> Result<ConfigChange> {
    let mut change = ConfigChange::NotNeeded;
    user_file::update_or_remove(&config_path(root)?, |current| {
        let Some(current) = current else {
            return Ok(None);
        };
        let new = fix_lists::without_commits(current, list, commits)?;
        if new != current {
            change = ConfigChange::Made;
        }
        Ok(Some(new))
    })?;
    Ok(change)
}

/// Whether nothing but `edits` has changed the file, from the first of them up to `current`.
fn lead_to(edits: &[ConfigEdit], current: &[u8]) -> bool {
    edits.windows(2).all(|pair| pair[0].after == pair[1].before)
        && edits.last().is_some_and(|last| last.after.bytes == current)
}

fn make_again(edits: &[ConfigEdit], start: &ConfigContent) -> Result<Vec<ConfigEdit>> {
    let mut made: Vec<ConfigEdit> = Vec::new();
    for edit in edits {
        let before = made.last().map_or(start, |previous| &previous.after);
        made.push(ConfigEdit::new(&edit.correction, before.clone())?);
    }
    Ok(made)
}

/// `None` if the file is to be removed, because the edit created it and nothing else is left.
fn undo_beside_other_edits(edit: &ConfigEdit, current: &[u8]) -> Result<Option<Vec<u8>>> {
    let before = &edit.before;
    let restored = fix_lists::without_correction(current, &edit.correction, &before.bytes)?;
    if !before.is_on_disk && restored.trim_ascii() == before.bytes.trim_ascii() {
        return Ok(None);
    }
    Ok(Some(restored))
}

/// A repository's config may be a link, and must not make the server write elsewhere.
fn config_path(root: &Path) -> Result<PathBuf> {
    let file = root.join(FILE_NAME);
    if fs::symlink_metadata(&file).is_err() {
        return Ok(file);
    }
    match git::real_path(&file) {
        Ok(real) if real.starts_with(root) && real.is_file() => Ok(real),
        _ => bail!("{FILE_NAME} is not a file of this repository; edit it by hand"),
    }
}
