//! Reads the settings of ESLint.
//!
//! A config in JSON or YAML is parsed. One in JavaScript is a program, so it is only searched for
//! the rule's name and for the names of presets.

use serde_json::Value;

use super::file::{SettingsFile, split_words, strings_in};
use super::search::SettingsFiles;
use super::state::{CheckSetting, CheckState, SettingsAddition};
use crate::paths;
use crate::patterns::catalogue::StaticCheck;

const SCRIPT_EXTENSIONS: [&str; 6] = ["js", "cjs", "mjs", "ts", "cts", "mts"];
/// The keys of an `.eslintrc.js` that can follow `extends`, and so end its value.
const OTHER_TOP_LEVEL_KEYS: [&str; 9] = [
    "rules",
    "env",
    "parser",
    "parserOptions",
    "plugins",
    "root",
    "overrides",
    "settings",
    "ignorePatterns",
];

pub(super) fn setting(files: &SettingsFiles, check: &StaticCheck) -> Option<CheckSetting> {
    let Some(file) = files.iter().find(|file| is_config(file)) else {
        let runner = files.running("eslint").next()?;
        return Some(runner.says(CheckState::Unknown));
    };
    if SCRIPT_EXTENSIONS.contains(&paths::extension(file.path())) {
        return Some(file.says(state_in_script(file, check)));
    }
    let state = match file.data() {
        Some(data) if file.name() == "package.json" => state_in_data(&data["eslintConfig"], check),
        Some(data) => state_in_data(data, check),
        None => CheckState::Unknown,
    };
    Some(file.says(state))
}

pub(super) fn addition(file: &SettingsFile, rule: &str) -> SettingsAddition {
    let path = if is_config(file) {
        file.path()
    } else {
        "eslint.config.js"
    };
    SettingsAddition::new(path, format!("\"rules\": {{ \"{rule}\": \"error\" }}"))
}

fn is_config(file: &SettingsFile) -> bool {
    let name = file.name();
    if name == "package.json" {
        return file.code().contains("\"eslintConfig\"");
    }
    name.starts_with("eslint.config.") || name.starts_with(".eslintrc")
}

fn state_in_data(config: &Value, check: &StaticCheck) -> CheckState {
    let mut sections = vec![config];
    if let Some(overrides) = config["overrides"].as_array() {
        sections.extend(overrides);
    }
    let mut levels = Vec::new();
    let mut presets = Vec::new();
    for section in sections {
        if let Some(entry) = section["rules"].get(&check.rule) {
            levels.push(state_of_entry(entry));
        }
        presets.extend(strings_in(&section["extends"]));
    }

    if let Some(state) = agreed_state(&levels) {
        return state;
    }
    if presets
        .iter()
        .any(|preset| names_preset_with(preset, check))
    {
        return CheckState::On;
    }
    if presets.iter().any(|preset| !is_known_preset(preset)) {
        return CheckState::Unknown;
    }
    CheckState::Off
}

/// An entry is a level, or a list of a level and options: `2`, `"off"` or `["error", "always"]`.
fn state_of_entry(entry: &Value) -> CheckState {
    match entry.get(0).unwrap_or(entry) {
        Value::String(level) => state_of_level(level),
        other => state_of_level(&other.to_string()),
    }
}

fn state_of_level(level: &str) -> CheckState {
    match level {
        "error" | "warn" | "2" | "1" => CheckState::On,
        "off" | "0" => CheckState::Off,
        _ => CheckState::Unknown,
    }
}

/// `None` without any level. Levels that disagree are for different files, and which files those
/// are is decided when ESLint runs.
fn agreed_state(levels: &[CheckState]) -> Option<CheckState> {
    let first = *levels.first()?;
    if levels.iter().all(|level| *level == first) {
        return Some(first);
    }
    Some(CheckState::Unknown)
}

/// Whether the text names a preset that holds the check.
fn names_preset_with(text: &str, check: &StaticCheck) -> bool {
    let spellings: &[&str] = match check.sets.first().map(String::as_str) {
        Some("recommended") => &[
            "eslint:recommended",
            "eslint.configs.recommended",
            "js.configs.recommended",
            "Js.configs.recommended",
            "js/recommended",
        ],
        Some("type-checked") => &[
            "recommendedTypeChecked",
            "strictTypeChecked",
            "recommended-type-checked",
            "strict-type-checked",
            "requiring-type-checking",
        ],
        Some("strict") => &["configs.strict", "typescript-eslint/strict"],
        _ => &[],
    };
    // `tseslint.configs.recommended` belongs to typescript-eslint, and is not ESLint's own preset.
    let text = text.replace("tseslint", "");
    spellings.iter().any(|spelling| text.contains(spelling))
}

/// Whether it is known which of the catalogue's checks the preset switches on.
fn is_known_preset(name: &str) -> bool {
    name.starts_with("eslint:")
        || name.starts_with("eslint/")
        || name == "@eslint/js"
        || name.contains("typescript-eslint")
        || name.contains("prettier")
}

fn state_in_script(file: &SettingsFile, check: &StaticCheck) -> CheckState {
    if let Some(state) = agreed_state(&levels_in_script(file.code(), &check.rule)) {
        return state;
    }
    let mut lines = file.code().lines();
    if let Some(line) = lines.find(|line| names_preset_with(line, check)) {
        let is_conditional = line.contains('?') || line.contains("&&");
        if is_conditional {
            return CheckState::Unknown;
        }
        return CheckState::On;
    }
    if imports_unknown_config(file) || extends_unknown_preset(file) {
        return CheckState::Unknown;
    }
    CheckState::Off
}

/// The level after each use of the rule as a key, as in `'eqeqeq': ['error', 'always']`.
fn levels_in_script(code: &str, rule: &str) -> Vec<CheckState> {
    let mut levels = Vec::new();
    for (start, _) in code.match_indices(rule) {
        let is_end_of_longer_name =
            code[..start].ends_with(|c: char| c.is_alphanumeric() || c == '-' || c == '/');
        if is_end_of_longer_name {
            continue;
        }
        let after_key = code[start + rule.len()..].trim_start_matches(['"', '\'', ' ']);
        let Some(value) = after_key.strip_prefix(':') else {
            continue;
        };
        let value = value.trim_start_matches(|c: char| c.is_whitespace() || "[\"'".contains(c));
        let level_end = value.find(|c: char| !c.is_alphanumeric());
        levels.push(state_of_level(&value[..level_end.unwrap_or(value.len())]));
    }
    levels
}

/// Whether the script names a shared config, such as `eslint-config-airbnb` or `./eslint.base.js`.
fn imports_unknown_config(file: &SettingsFile) -> bool {
    file.words().any(|word| {
        let is_local_config = word.starts_with("./") && word.contains("eslint");
        (word.contains("eslint-config") || is_local_config) && !is_known_preset(word)
    })
}

/// Whether the first `extends` of an `.eslintrc.js` names an unknown preset. In `eslint.config.js`,
/// presets are imported instead.
fn extends_unknown_preset(file: &SettingsFile) -> bool {
    // Splitting `eslint:recommended` or `plugin:react/all` into words leaves these over.
    const PREFIXES_AND_CORE_PRESETS: [&str; 4] = ["eslint", "plugin", "recommended", "all"];

    if file.name().starts_with("eslint.config") {
        return false;
    }
    let Some((_, rest)) = file.code().split_once("extends") else {
        return false;
    };
    let list = &rest[..rest.find([']', '{']).unwrap_or(rest.len())];
    split_words(list)
        .take_while(|word| !OTHER_TOP_LEVEL_KEYS.contains(word))
        .any(|word| !PREFIXES_AND_CORE_PRESETS.contains(&word) && !is_known_preset(word))
}
