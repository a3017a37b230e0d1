//! What the settings say about one check, and what would switch it on.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "State")]
pub enum CheckState {
    On,
    /// Only running the tool would tell.
    Unknown,
    Off,
}

impl CheckState {
    pub(super) fn on_if(condition: bool) -> CheckState {
        if condition {
            CheckState::On
        } else {
            CheckState::Off
        }
    }
}

/// A check's state in a project that uses its linter.
pub struct CheckSetting {
    pub state: CheckState,
    /// The file that says so, or that would hold the setting.
    pub file: String,
}

/// The lines that switch a check on.
pub struct SettingsAddition {
    /// The file to change or create.
    pub file: String,
    pub lines: String,
}

impl SettingsAddition {
    pub(super) fn new(file: &str, lines: String) -> SettingsAddition {
        SettingsAddition {
            file: file.to_owned(),
            lines,
        }
    }
}
