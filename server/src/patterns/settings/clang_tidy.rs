//! Reads the settings of clang-tidy.

use serde_json::Value;

use super::file::{SettingsFile, split_words, strings_in};
use super::search::SettingsFiles;
use super::state::{CheckSetting, CheckState, SettingsAddition};
use crate::patterns::catalogue::StaticCheck;

const CONFIG_NAME: &str = ".clang-tidy";

pub(super) fn setting(files: &SettingsFiles, check: &StaticCheck) -> Option<CheckSetting> {
    let Some(file) = files.named(CONFIG_NAME).next() else {
        let runner = files.running("clang-tidy").next()?;
        return Some(runner.says(CheckState::Unknown));
    };
    let state = match file.data() {
        Some(config) => state_in_config(config, &check.rule),
        None => CheckState::Unknown,
    };
    Some(file.says(state))
}

pub(super) fn addition(file: &SettingsFile, rule: &str) -> SettingsAddition {
    let path = if file.name() == CONFIG_NAME {
        file.path()
    } else {
        CONFIG_NAME
    };
    SettingsAddition::new(path, format!("Checks: '{rule}'"))
}

/// `Checks` is a list of globs, such as `-*,cert-*`. The last one that covers the rule decides, and
/// one with a minus switches it off.
fn state_in_config(config: &Value, rule: &str) -> CheckState {
    let globs = strings_in(&config["Checks"])
        .into_iter()
        .flat_map(split_words);
    if let Some(glob) = globs.filter(|glob| covers(glob, rule)).last() {
        return CheckState::on_if(!glob.starts_with('-'));
    }
    // Whether the static analyzer runs by default depends on the version.
    if rule.starts_with("clang-analyzer") || config["InheritParentConfig"] == true {
        return CheckState::Unknown;
    }
    CheckState::Off
}

fn covers(glob: &str, rule: &str) -> bool {
    let name = glob.trim_start_matches('-');
    match name.strip_suffix('*') {
        Some(start) => rule.starts_with(start),
        None => rule == name,
    }
}
