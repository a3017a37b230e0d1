//! The coding agents that the hook serves, and where each keeps its settings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::event::HookTrigger;

#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Agent {
    Claude,
    Codex,
}

impl Agent {
    /// The file that holds the agent's hooks for the project at `root`.
    pub fn project_settings(self, root: &Path) -> PathBuf {
        root.join(self.folder_name()).join(self.file_name())
    }

    /// The file that holds the agent's hooks for all of this user's projects.
    pub fn user_settings(self) -> Result<PathBuf> {
        if let Some(folder) = std::env::var_os(self.folder_variable())
            && !folder.is_empty()
        {
            return Ok(PathBuf::from(folder).join(self.file_name()));
        }
        let home = dirs::home_dir().context("this user has no home folder; leave out --user")?;
        Ok(home.join(self.folder_name()).join(self.file_name()))
    }

    /// The pattern of tool names before which the agent is to run the hook.
    pub fn tool_matcher(self, trigger: HookTrigger) -> &'static str {
        match (self, trigger) {
            (Agent::Claude, HookTrigger::Edit) => "Edit|MultiEdit|Write|NotebookEdit",
            (Agent::Claude, HookTrigger::ReadOrEdit) => "Read|Edit|MultiEdit|Write|NotebookEdit",
            (Agent::Codex, HookTrigger::Edit) => "apply_patch|Edit|Write",
            (Agent::Codex, HookTrigger::ReadOrEdit) => "Bash|apply_patch|Edit|Write",
        }
    }

    /// The tool with which the agent reads files.
    pub fn reading_tool(self) -> &'static str {
        match self {
            Agent::Claude => "Read",
            Agent::Codex => "Bash",
        }
    }

    fn folder_name(self) -> &'static str {
        match self {
            Agent::Claude => ".claude",
            Agent::Codex => ".codex",
        }
    }

    fn file_name(self) -> &'static str {
        match self {
            Agent::Claude => "settings.json",
            Agent::Codex => "hooks.json",
        }
    }

    /// The environment variable with which a user moves the agent's folder.
    fn folder_variable(self) -> &'static str {
        match self {
            Agent::Claude => "CLAUDE_CONFIG_DIR",
            Agent::Codex => "CODEX_HOME",
        }
    }
}
