//! Tells an editor without a status display why nothing shows, or what bends the counts.
//!
//! Each repository gets one short message at most, when the first of its files is open and counted.
//! After that only a lasting failure is told, so that a rebase or a new clone raises no messages.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use tower_lsp_server::ls_types::MessageType;

use super::document::{Document, TextOrigin};
use super::document_set::DocumentSet;
use super::notices;
use super::workspace::{NO_REPOSITORY, Workspace};
use crate::lsp::protocol::editor::Editor;

#[derive(Default)]
pub struct Introductions {
    /// The repositories, and the workspace folders without any, that have had their turn.
    introduced: FxHashSet<PathBuf>,
}

impl Introductions {
    pub fn make_due(
        &mut self,
        workspace: &mut Workspace,
        documents: &DocumentSet,
        editor: &Editor,
    ) {
        if editor.support().takes_status {
            return;
        }
        for repository in workspace.repositories_mut() {
            if let Some(reason) = repository.take_alarm(documents) {
                editor.show_popup(MessageType::WARNING, reason);
            }
        }
        for document in documents.iter() {
            if matches!(document.origin(), TextOrigin::Editor { .. })
                && let Some(message) = self.introduce(document, workspace)
            {
                editor.show_popup(MessageType::INFO, &message);
            }
        }
    }

    fn introduce(&mut self, document: &Document, workspace: &Workspace) -> Option<String> {
        if document.is_outside_any_repository() {
            let folder = workspace.folder_without_repositories(document.disk_path()?)?;
            let is_first = self.introduced.insert(folder.to_owned());
            return is_first.then(|| NO_REPOSITORY.to_owned());
        }
        let file = document.file()?;
        // Git starts an editor, and so a server, for each commit message.
        if self.introduced.contains(&file.root) || file.path.starts_with(".git/") {
            return None;
        }
        let complete = workspace.repository_of(document)?.complete_view()?;
        self.introduced.insert(file.root.clone());
        let weightiest = notices::of_counts(complete).into_iter().next()?;
        Some(weightiest.message)
    }
}
