//! Applies an event's edits, in memory, to the files on disk.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::planned_edit::{EditAction, PlannedEdit};
use super::scopes::{EventScopes, LocatedFile};
use crate::history::Scope;
use crate::languages::notebook;
use crate::model::text;

/// The files of one repository that an event leaves behind. Those that it deletes are not here.
pub struct EditedRepository {
    pub scope: Scope,
    pub root: PathBuf,
    pub files: Vec<EditedText>,
}

pub struct EditedText {
    /// The path that it has now, and `path` the one that it will have.
    pub old_path: String,
    pub path: String,
    /// What is on disk, if anything is.
    pub before: Option<String>,
    pub after: String,
}

/// Fails if one of the edits does not apply, because the agent's tool then refuses the call.
pub fn apply_edits(
    edits: &[PlannedEdit],
    scopes: &mut EventScopes<'_>,
) -> Result<Vec<EditedRepository>> {
    let mut repositories: Vec<EditedRepository> = Vec::new();
    for edit in edits {
        let file = match scopes.locate(&edit.file) {
            Ok(file) => file,
            Err(error) => {
                tracing::debug!("the edit of {} is not read: {error:#}", edit.file);
                continue;
            }
        };
        let new_path = path_afterwards(edit, &file, scopes);
        let known = repositories.iter().position(|one| one.root == file.root);
        let index = known.unwrap_or(repositories.len());
        if known.is_none() {
            repositories.push(EditedRepository {
                scope: file.scope,
                root: file.root,
                files: Vec::new(),
            });
        }
        repositories[index].apply(&edit.action, &file.path, new_path)?;
    }
    Ok(repositories)
}

/// `None` if the file is deleted or leaves its repository.
fn path_afterwards(
    edit: &PlannedEdit,
    file: &LocatedFile,
    scopes: &EventScopes<'_>,
) -> Option<String> {
    if matches!(edit.action, EditAction::Delete) {
        return None;
    }
    let Some(named) = &edit.moved_to else {
        return Some(file.path.clone());
    };
    match file.scope.resolve_path(&file.root, &scopes.on_disk(named)) {
        Ok(path) => Some(path),
        Err(error) => {
            tracing::debug!("{} is as good as deleted: {error:#}", file.path);
            None
        }
    }
}

impl EditedRepository {
    fn apply(&mut self, action: &EditAction, path: &str, new_path: Option<String>) -> Result<()> {
        // A patch may edit one file twice.
        let mut file = match self.files.iter().position(|file| file.path == path) {
            Some(index) => self.files.remove(index),
            None => self.read(path),
        };
        let Some(new_path) = new_path else {
            return Ok(());
        };
        match action.apply(&file.after) {
            Ok(text) => file.after = text,
            Err(cause) => bail!("the edit of {path} does not apply: {cause}"),
        }
        file.path = new_path;
        self.files.push(file);
        Ok(())
    }

    /// The file as the agent sees it, not yet edited.
    fn read(&self, path: &str) -> EditedText {
        let mut before = None;
        if let Some(mut bytes) = self.scope.on_disk(path) {
            // Decoding leaves only the code of a notebook, but an agent edits its JSON.
            if !notebook::is_notebook(path) {
                bytes = self.scope.facts.decode(path, bytes);
            }
            before = Some(text::decode(&bytes).into_owned());
        }
        EditedText {
            old_path: path.to_owned(),
            path: path.to_owned(),
            after: before.clone().unwrap_or_default(),
            before,
        }
    }
}
