//! Reads the settings of Clippy: the lints of `Cargo.toml`, crate attributes, and command options.

use serde_json::Value;

use super::file::SettingsFile;
use super::search::SettingsFiles;
use super::state::{CheckSetting, CheckState, SettingsAddition};
use crate::patterns::catalogue::StaticCheck;

/// Clippy comes with the toolchain, so every Cargo project counts as using it.
pub(super) fn setting(files: &SettingsFiles, check: &StaticCheck) -> Option<CheckSetting> {
    let nearest_manifest = files.named("Cargo.toml").next()?;
    for name in check.rule_and_sets() {
        for file in files.iter() {
            let Some(state) = level_in_file(file, name) else {
                continue;
            };
            // The file that says "off" is where the rule would be added. A command's `-A`, or the
            // `allow` of a whole group, is no such place.
            let is_place_for_rule = *name == check.rule && !file.holds_commands();
            if state == CheckState::On || is_place_for_rule {
                return Some(file.says(state));
            }
        }
    }
    let manifest = files
        .named("Cargo.toml")
        .find(|file| has_clippy_lints(file))
        .unwrap_or(nearest_manifest);
    let is_run = files.running("clippy").next().is_some();
    Some(manifest.says(CheckState::on_if(is_run && check.is_in_set("all"))))
}

pub(super) fn addition(file: &SettingsFile, rule: &str) -> SettingsAddition {
    if file.name().ends_with(".rs") {
        return SettingsAddition::new(file.path(), format!("#![warn(clippy::{rule})]"));
    }
    let level = format!("{rule} = \"warn\"");
    if file.name() != "Cargo.toml" {
        return SettingsAddition::new("Cargo.toml", format!("[lints.clippy]\n{level}"));
    }
    if file.data().is_some_and(keeps_lints_in_workspace) {
        return SettingsAddition::new(file.path(), format!("[workspace.lints.clippy]\n{level}"));
    }
    SettingsAddition::new(file.path(), format!("[lints.clippy]\n{level}"))
}

/// The level that the file gives a lint or a group of lints, if it mentions it.
fn level_in_file(file: &SettingsFile, name: &str) -> Option<CheckState> {
    if file.name() != "Cargo.toml" {
        return last_level_in_code(file, name);
    }
    let Some(manifest) = file.data() else {
        return Some(CheckState::Unknown);
    };
    level_in_lints(&manifest["lints"], name)
        .or_else(|| level_in_lints(&manifest["workspace"]["lints"], name))
}

/// An entry is `todo = "warn"` or `todo = { level = "warn" }`.
fn level_in_lints(lints: &Value, name: &str) -> Option<CheckState> {
    let entry = lints["clippy"].get(name)?;
    let level = entry.get("level").unwrap_or(entry).as_str()?;
    Some(CheckState::on_if(level != "allow"))
}

fn last_level_in_code(file: &SettingsFile, name: &str) -> Option<CheckState> {
    let code = file.code();
    let mention = format!("clippy::{name}");
    let mut last_level = None;
    for (start, _) in code.match_indices(&mention) {
        let before = &code[..start];
        let after = &code[start + mention.len()..];
        if after.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
            continue; // It is the start of a longer name.
        }
        if !file.name().ends_with(".rs") {
            last_level = Some(level_of_option(before));
        } else if let Some(level) = level_of_attribute(before) {
            last_level = Some(level);
        }
    }
    last_level
}

/// The level of the option that ends `before`, such as `-D` or `--allow=`.
fn level_of_option(before: &str) -> CheckState {
    let option = before.trim_end_matches(|c: char| c.is_whitespace() || "\"',=".contains(c));
    CheckState::on_if(!option.ends_with("-A") && !option.ends_with("allow"))
}

/// The level of the attribute that is still open at the end of `before`, such as `#![warn(`. `None`
/// unless it applies to the product code of the whole crate.
fn level_of_attribute(before: &str) -> Option<CheckState> {
    let (_, attribute) = before.rsplit_once('#')?;
    let is_open_crate_attribute = attribute.starts_with("![") && !attribute.contains(']');
    if !is_open_crate_attribute || attribute.starts_with("![cfg_attr(test") {
        return None;
    }
    let is_allowed = attribute.contains("allow(") || attribute.contains("expect(");
    Some(CheckState::on_if(!is_allowed))
}

fn has_clippy_lints(file: &SettingsFile) -> bool {
    let Some(manifest) = file.data() else {
        return false;
    };
    manifest["lints"]["clippy"].is_object() || manifest["workspace"]["lints"]["clippy"].is_object()
}

/// Whether the manifest is that of a workspace, and has no table of lints for its own package.
fn keeps_lints_in_workspace(manifest: &Value) -> bool {
    let has_own_lints = match manifest["lints"].as_object() {
        Some(tools) => tools.values().any(Value::is_object),
        None => false,
    };
    manifest.get("workspace").is_some() && !has_own_lints
}
