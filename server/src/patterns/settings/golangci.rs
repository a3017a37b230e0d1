//! Reads the settings of golangci-lint, in the formats of its versions 1 and 2.

use serde_json::Value;

use super::file::{SettingsFile, strings_in};
use super::search::SettingsFiles;
use super::state::{CheckSetting, CheckState, SettingsAddition};
use crate::patterns::catalogue::StaticCheck;

const CONFIG_NAME_START: &str = ".golangci.";

pub(super) fn setting(files: &SettingsFiles, check: &StaticCheck) -> Option<CheckSetting> {
    let Some(file) = files.named(CONFIG_NAME_START).next() else {
        let runner = files.running("golangci-lint").next()?;
        return Some(runner.says(default_state(check)));
    };
    let state = match file.data() {
        Some(config) => state_in_linters(&config["linters"], check),
        None => CheckState::Unknown,
    };
    Some(file.says(state))
}

pub(super) fn addition(file: &SettingsFile, rule: &str) -> SettingsAddition {
    let yaml = format!("linters:\n  enable:\n    - {rule}");
    if !file.name().starts_with(CONFIG_NAME_START) {
        return SettingsAddition::new(".golangci.yml", yaml);
    }
    if file.name().ends_with(".toml") {
        return SettingsAddition::new(file.path(), format!("[linters]\nenable = [\"{rule}\"]"));
    }
    SettingsAddition::new(file.path(), yaml)
}

/// Version 2 has `default`, where version 1 has `enable-all`, `disable-all` and `presets`.
fn state_in_linters(linters: &Value, check: &StaticCheck) -> CheckState {
    let rule = check.rule.as_str();
    if strings_in(&linters["disable"]).contains(&rule) {
        return CheckState::Off;
    }
    if strings_in(&linters["enable"]).contains(&rule) {
        return CheckState::On;
    }
    if linters["default"] == "all" || linters["enable-all"] == true {
        return CheckState::On;
    }
    // Which linters these groups hold depends on the version.
    if linters["default"] == "fast" || linters.get("presets").is_some() {
        return CheckState::Unknown;
    }
    if linters["default"] == "none" || linters["disable-all"] == true {
        return CheckState::Off;
    }
    default_state(check)
}

fn default_state(check: &StaticCheck) -> CheckState {
    CheckState::on_if(check.is_in_set("standard"))
}
