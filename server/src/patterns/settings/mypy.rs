//! Reads the settings of mypy.

use serde_json::Value;

use super::file::{SettingsFile, split_words, strings_in};
use super::search::SettingsFiles;
use super::state::{CheckSetting, CheckState, SettingsAddition};
use crate::paths;
use crate::patterns::catalogue::StaticCheck;

pub(super) fn setting(files: &SettingsFiles, check: &StaticCheck) -> Option<CheckSetting> {
    let Some(file) = files.iter().find(|file| is_config(file)) else {
        return setting_in_commands(files, check);
    };
    let state = match mypy_section(file) {
        Some(section) => state_in_section(section, check),
        None => CheckState::Unknown,
    };
    Some(file.says(state))
}

pub(super) fn addition(file: &SettingsFile, rule: &str) -> SettingsAddition {
    if file.name() == "pyproject.toml" {
        let lines = format!("[tool.mypy]\nenable_error_code = [\"{rule}\"]");
        return SettingsAddition::new(file.path(), lines);
    }
    let path = if is_config(file) {
        file.path()
    } else {
        "mypy.ini"
    };
    SettingsAddition::new(path, format!("[mypy]\nenable_error_code = {rule}"))
}

fn is_config(file: &SettingsFile) -> bool {
    if file.name() != "pyproject.toml" {
        let is_ini = matches!(paths::extension(file.path()), "ini" | "cfg");
        return is_ini && file.code().contains("[mypy]");
    }
    match file.data() {
        Some(project) => project["tool"]["mypy"].is_object(),
        None => file.code().contains("tool.mypy"),
    }
}

/// Without a config, a command that names the rule may switch it on or off.
fn setting_in_commands(files: &SettingsFiles, check: &StaticCheck) -> Option<CheckSetting> {
    // `mirrors-mypy` is the name of mypy's hook for pre-commit.
    let mut runners = files.running("mypy").chain(files.running("mirrors-mypy"));
    let runner = runners.next()?;
    if runner.words().any(|word| word.ends_with(&check.rule)) {
        return Some(runner.says(CheckState::Unknown));
    }
    Some(runner.says(default_state(check)))
}

/// The section that applies to the whole project, or `None` if the file does not parse.
fn mypy_section(file: &SettingsFile) -> Option<&Value> {
    let data = file.data()?;
    if file.name() == "pyproject.toml" {
        return Some(&data["tool"]["mypy"]);
    }
    Some(&data["mypy"])
}

fn state_in_section(section: &Value, check: &StaticCheck) -> CheckState {
    if holds_word(&section["ignore_errors"], "true") {
        return CheckState::Off;
    }
    if check.rule == "union-attr" && holds_word(&section["strict_optional"], "false") {
        return CheckState::Off; // `None` then fits every type.
    }
    if holds_word(&section["enable_error_code"], &check.rule) {
        return CheckState::On;
    }
    if holds_word(&section["disable_error_code"], &check.rule) {
        return CheckState::Off;
    }
    default_state(check)
}

/// Whether an option is the word or lists it. TOML has booleans and arrays for that, while in INI
/// every value is text, such as `True` or `a, b`.
fn holds_word(option: &Value, word: &str) -> bool {
    if let Some(flag) = option.as_bool() {
        return flag.to_string() == word;
    }
    strings_in(option)
        .into_iter()
        .flat_map(split_words)
        .any(|listed| listed.eq_ignore_ascii_case(word))
}

fn default_state(check: &StaticCheck) -> CheckState {
    CheckState::on_if(check.is_in_set("default"))
}
