//! Keeps a repository's last config that worked, to stand in while `.fixlens.toml` is wrong.

use std::path::Path;
use std::sync::Arc;

use tower_lsp_server::ls_types::MessageType;

use crate::config::Config;
use crate::lsp::jobs::indexing::CheckedRepository;
use crate::lsp::protocol::editor::Editor;

#[derive(Default)]
pub struct LastGoodConfig {
    config: Option<Arc<Config>>,
    /// What the user has been told is wrong.
    reported_error: Option<String>,
}

impl LastGoodConfig {
    pub fn get(&self) -> Option<Arc<Config>> {
        self.config.clone()
    }

    /// Keeps a good config, and tells the user once about a wrong one.
    pub fn update(&mut self, checked: &CheckedRepository, root: &Path, editor: &Editor) {
        let Some(error) = &checked.config_error else {
            self.config = Some(checked.scope.config.clone());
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
