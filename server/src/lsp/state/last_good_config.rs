//! Keeps a repository's last settings that worked, to stand in while `.fixlens.toml` or the
//! tracker's export is wrong.

use std::path::Path;

use tower_lsp_server::ls_types::MessageType;

use crate::history::RepositorySettings;
use crate::lsp::jobs::indexing::CheckedRepository;
use crate::lsp::protocol::editor::Editor;
use crate::lsp::protocol::extensions::{Notice, NoticeKind};

#[derive(Default)]
pub struct LastGoodConfig {
    config: Option<RepositorySettings>,
    /// What the user has been told is wrong.
    notice: Option<Notice>,
}

impl LastGoodConfig {
    pub fn get(&self) -> Option<RepositorySettings> {
        self.config.clone()
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    /// Keeps a good config, and tells the user once about a wrong one.
    pub fn update(&mut self, checked: &CheckedRepository, root: &Path, editor: &Editor) {
        let Some(error) = &checked.config_error else {
            self.config = Some(checked.scope.settings());
            self.notice = None;
            return;
        };
        let kept = match self.config {
            Some(_) => "last good",
            None => "default",
        };
        let message = format!(
            "{error}. Until that is mended, {} is counted with the {kept} settings.",
            root.display()
        );
        let notice = Notice::new(NoticeKind::WrongConfig, &message);
        if self.notice.as_ref() == Some(&notice) {
            return;
        }
        tracing::warn!("{message}");
        // An editor that takes the status shows the notice, and can add a button.
        if !editor.support().takes_status {
            editor.show_popup(MessageType::ERROR, &message);
        }
        self.notice = Some(notice);
    }
}
