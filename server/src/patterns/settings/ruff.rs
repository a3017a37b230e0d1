//! Reads the settings of Ruff.

use serde_json::Value;

use super::file::{SettingsFile, strings_in};
use super::search::SettingsFiles;
use super::state::{CheckSetting, CheckState, SettingsAddition};
use crate::patterns::catalogue::StaticCheck;

pub(super) fn setting(files: &SettingsFiles, check: &StaticCheck) -> Option<CheckSetting> {
    // An option on the command line overrides every file.
    for file in files.running("ruff") {
        if best_specificity(&selectors_in_commands(file), &check.rule).is_some() {
            return Some(file.says(CheckState::On));
        }
    }
    let Some(file) = nearest_config(files) else {
        let runner = files.running("ruff").next()?;
        return Some(runner.says(default_state(check)));
    };
    let state = match ruff_table(file) {
        Some(table) => state_in_table(table, check),
        None => CheckState::Unknown,
    };
    Some(file.says(state))
}

pub(super) fn addition(file: &SettingsFile, rule: &str) -> SettingsAddition {
    let selection = format!("extend-select = [\"{rule}\"]");
    if file.name() == "pyproject.toml" {
        return SettingsAddition::new(file.path(), format!("[tool.ruff.lint]\n{selection}"));
    }
    let path = if is_ruff_toml(file) {
        file.path()
    } else {
        "ruff.toml"
    };
    SettingsAddition::new(path, format!("[lint]\n{selection}"))
}

/// The selectors that commands pass to `--select` and `--extend-select`. Each starts with a capital
/// letter, and so the first other word ends the list.
fn selectors_in_commands(file: &SettingsFile) -> Vec<&str> {
    let mut selectors = Vec::new();
    let mut is_in_list = false;
    for word in file.words().flat_map(|word| word.split('=')) {
        if word == "-" {
            continue; // It marks an item of a YAML list of arguments.
        }
        if is_in_list && word.starts_with(char::is_uppercase) {
            selectors.push(word);
        } else {
            is_in_list = word == "--select" || word == "--extend-select";
        }
    }
    selectors
}

/// The length of the longest selector that names the rule. Ruff lets the more specific one win, so
/// `select = ["S110"]` beats `ignore = ["S"]`.
fn best_specificity(selectors: &[&str], rule: &str) -> Option<usize> {
    selectors
        .iter()
        .filter_map(|selector| specificity(selector, rule))
        .max()
}

/// The length of the selector (0 for `ALL`), or `None` if it does not name the rule.
/// `S1` names `S110`, but `S` does not name `SIM115`. Only `PL` goes on with a letter, as in `PLW`.
fn specificity(selector: &str, rule: &str) -> Option<usize> {
    if selector == "ALL" {
        return Some(0);
    }
    let rest = rule.strip_prefix(selector)?;
    if rest.starts_with(char::is_alphabetic) && selector != "PL" {
        return None;
    }
    Some(selector.len())
}

/// The config in the deepest folder. Within one folder, Ruff's own file beats `pyproject.toml`.
fn nearest_config(files: &SettingsFiles) -> Option<&SettingsFile> {
    let own = files.iter().find(|file| is_ruff_toml(file));
    let project = files.iter().find(|file| is_project_with_ruff(file));
    match (own, project) {
        (Some(own), Some(project)) if depth(project) > depth(own) => Some(project),
        _ => own.or(project),
    }
}

fn is_ruff_toml(file: &SettingsFile) -> bool {
    matches!(file.name(), "ruff.toml" | ".ruff.toml")
}

fn is_project_with_ruff(file: &SettingsFile) -> bool {
    if file.name() != "pyproject.toml" {
        return false;
    }
    match file.data() {
        Some(project) => project["tool"].get("ruff").is_some(),
        None => file.code().contains("tool.ruff"),
    }
}

fn depth(file: &SettingsFile) -> usize {
    file.path().matches('/').count()
}

/// `None` if the file does not parse.
fn ruff_table(file: &SettingsFile) -> Option<&Value> {
    let data = file.data()?;
    if is_ruff_toml(file) {
        return Some(data);
    }
    Some(&data["tool"]["ruff"])
}

fn state_in_table(table: &Value, check: &StaticCheck) -> CheckState {
    let selected = best_specificity(&selectors(table, "select"), &check.rule);
    let ignored = best_specificity(&selectors(table, "ignore"), &check.rule);
    if selected.is_some() || ignored.is_some() {
        // `None` is less than any number, and in a tie `ignore` wins.
        return CheckState::on_if(selected > ignored);
    }
    if lint_option(table, "select").is_array() {
        return CheckState::Off; // The list replaces the default rules.
    }
    if table.get("extend").is_some() {
        return CheckState::Unknown; // It builds on another file.
    }
    default_state(check)
}

/// The selectors of a list such as `select`, together with those of `extend-select`.
fn selectors<'a>(table: &'a Value, list: &str) -> Vec<&'a str> {
    let mut selectors = strings_in(lint_option(table, list));
    selectors.extend(strings_in(lint_option(table, &format!("extend-{list}"))));
    selectors
}

/// An option of the `lint` table, which older configs have at the top level.
fn lint_option<'a>(table: &'a Value, key: &str) -> &'a Value {
    table["lint"].get(key).unwrap_or(&table[key])
}

fn default_state(check: &StaticCheck) -> CheckState {
    if check.is_in_set("default") {
        CheckState::On
    } else if check.is_in_set("newer") {
        CheckState::Unknown // Only newer versions of Ruff have it on by default.
    } else {
        CheckState::Off
    }
}
