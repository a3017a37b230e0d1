//! Keeps a repository's last settings that worked, to stand in while `.fixlens.toml` or the
//! tracker's export is wrong.

use std::path::Path;

use tower_lsp_server::ls_types::MessageType;

use crate::history::RepositorySettings;
use crate::lsp::jobs::indexing::CheckedRepository;
use crate::lsp::protocol::editor::Editor;

#[derive(Default)]
pub struct LastGoodConfig {
    config: Option<RepositorySettings>,
    /// What the user has been told is wrong.
    reported_error: Option<String>,
}

impl LastGoodConfig {
    pub fn get(&self) -> Option<RepositorySettings> {
        self.config.clone()
    }

    /// Keeps a good config, and tells the user once about a wrong one.
    pub fn update(&mut self, checked: &CheckedRepository, root: &Path, editor: &Editor) {
        let Some(error) = &checked.config_error else {
            self.config = Some(checked.scope.settings());
            self.reported_error = None;
            return;
        };
        if self.reported_error.as_ref() == Some(error) {
            return;
        }
        let kept = match self.config {
            Some(_) => "last good",
            None => "default",
        };
        let message = format!(
            "{error}. Until that is mended, {} is counted with the {kept} settings.",
            root.display()
        );
        tracing::warn!("{message}");
        editor.show_popup(MessageType::ERROR, &message);
        self.reported_error = Some(error.clone());
    }
}
