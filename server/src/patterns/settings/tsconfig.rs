//! Reads the options of the TypeScript compiler.

use super::file::{SettingsFile, strings_in};
use super::search::SettingsFiles;
use super::state::{CheckSetting, CheckState, SettingsAddition};
use crate::paths;
use crate::patterns::catalogue::StaticCheck;

pub(super) fn setting(files: &SettingsFiles, check: &StaticCheck) -> Option<CheckSetting> {
    let nearest = files.named("tsconfig.json").next()?;
    let configs = with_bases(nearest, files);
    // `strictNullChecks` overrides `strict`, in whichever file each stands.
    for option in check.rule_and_sets() {
        for file in &configs {
            let Some(config) = file.data() else {
                return Some(file.says(CheckState::Unknown));
            };
            if let Some(value) = config["compilerOptions"].get(option) {
                return Some(file.says(CheckState::on_if(*value == true)));
            }
        }
    }
    // TypeScript 6 made `strict` the default, so its options depend on the version.
    if check.is_in_set("strict") || configs.iter().any(|file| extends_unread_config(file)) {
        return Some(nearest.says(CheckState::Unknown));
    }
    Some(nearest.says(CheckState::Off))
}

pub(super) fn addition(file: &SettingsFile, rule: &str) -> SettingsAddition {
    let lines = format!("\"compilerOptions\": {{ \"{rule}\": true }}");
    SettingsAddition::new(file.path(), lines)
}

/// The config and, if it builds on others, every `tsconfig*.json` in its folder and above.
fn with_bases<'a>(nearest: &'a SettingsFile, files: &'a SettingsFiles) -> Vec<&'a SettingsFile> {
    let mut configs = vec![nearest];
    if let Some(config) = nearest.data()
        && (config.get("extends").is_some() || config.get("references").is_some())
    {
        let others = files.named("tsconfig");
        configs.extend(others.filter(|file| paths::extension(file.path()) == "json"));
    }
    configs
}

/// Whether it extends a package, or a file that is not called `tsconfig*`.
fn extends_unread_config(file: &SettingsFile) -> bool {
    let Some(config) = file.data() else {
        return false;
    };
    strings_in(&config["extends"])
        .iter()
        .any(|base| !base.starts_with('.') || !base.contains("tsconfig"))
}
