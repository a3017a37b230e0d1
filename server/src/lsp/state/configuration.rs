//! The server's flags and the editor's settings, as they stand.

use serde_json::Value;
use tower_lsp_server::ls_types::MessageType;

use crate::history::Options;
use crate::lsp::protocol::editor::Editor;
use crate::lsp::protocol::settings::{self, EditorSettings};

pub struct ServerConfiguration {
    flags: Options,
    settings: EditorSettings,
    /// What was wrong with the last settings, so that the user is told once.
    complaints: Vec<String>,
}

/// Whether a message of the editor has given any setting another value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SettingsUpdate {
    Unchanged,
    Changed,
}

impl ServerConfiguration {
    pub fn new(flags: Options) -> ServerConfiguration {
        ServerConfiguration {
            flags,
            settings: EditorSettings::default(),
            complaints: Vec::new(),
        }
    }

    pub fn settings(&self) -> EditorSettings {
        self.settings
    }

    /// What repositories are opened with.
    pub fn options(&self) -> Options {
        self.settings.overrule(&self.flags)
    }

    /// Takes what the editor sent, and tells the user once about each wrong setting.
    pub fn update(&mut self, sent: &Value, editor: &Editor) -> SettingsUpdate {
        if !settings::names_any(sent) {
            return SettingsUpdate::Unchanged;
        }
        let before = self.settings;
        let complaints = self.settings.update(sent);
        for complaint in &complaints {
            if !self.complaints.contains(complaint) {
                editor.show_popup(MessageType::WARNING, complaint);
            }
        }
        self.complaints = complaints;
        tracing::debug!("{:?}", self.settings);
        if self.settings == before {
            SettingsUpdate::Unchanged
        } else {
            SettingsUpdate::Changed
        }
    }
}
