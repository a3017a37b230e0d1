//! Reads the options that build files and CI give a compiler or a test runner, such as `-Wall`,
//! `-fsanitize=address` and Go's `-race`.

use super::file::SettingsFile;
use super::search::SettingsFiles;
use super::state::{CheckSetting, CheckState, SettingsAddition};
use crate::patterns::catalogue::StaticCheck;

/// How many words after `sanitize=` or `SANITIZE` are taken for its list. The rest of the line is
/// other options.
const SANITIZER_LIST_WORDS: usize = 4;

pub(super) fn setting(files: &SettingsFiles, check: &StaticCheck) -> Option<CheckSetting> {
    let scripts: Vec<&SettingsFile> = files.iter().filter(|file| file.holds_commands()).collect();
    for flag in check.rule_and_sets() {
        for file in &scripts {
            if let Some(state) = state_in_file(file, flag) {
                return Some(file.says(state));
            }
        }
    }
    let build_file = scripts.iter().find(|file| is_build_file(file.name()))?;
    Some(build_file.says(CheckState::Off))
}

pub(super) fn addition(file: &SettingsFile, flag: &str) -> SettingsAddition {
    let mut flags = vec![flag];
    // GCC ignores the format warnings without `-Wformat`.
    if flag.starts_with("-Wformat-") {
        flags.insert(0, "-Wformat");
    }
    let name = file.name();
    let line = if name == "meson.build" {
        let quoted = flags.join("', '");
        format!("add_project_arguments('{quoted}', language: 'c')")
    } else if name == "CMakeLists.txt" || name.ends_with(".cmake") {
        format!("add_compile_options({})", flags.join(" "))
    } else {
        format!("CFLAGS += {}", flags.join(" "))
    };
    SettingsAddition::new(file.path(), line)
}

/// As for a compiler, the last mention of the flag decides.
fn state_in_file(file: &SettingsFile, flag: &str) -> Option<CheckState> {
    let mentions = file.words().filter_map(|word| state_in_word(word, flag));
    if let Some(state) = mentions.last() {
        return Some(state);
    }
    let sanitizer = flag.strip_prefix("-fsanitize=")?;
    if lists_sanitizer(file.code(), sanitizer) {
        return Some(CheckState::On);
    }
    None
}

fn state_in_word(word: &str, flag: &str) -> Option<CheckState> {
    // The option may follow a variable's name directly, as in `CFLAGS=-Wall`.
    let option = &word[word.find('-')?..];
    if option == flag {
        return Some(CheckState::On);
    }
    let warning = flag.strip_prefix("-W")?;
    if option.strip_prefix("-Werror=") == Some(warning) {
        return Some(CheckState::On);
    }
    if option.strip_prefix("-Wno-") == Some(warning) {
        return Some(CheckState::Off);
    }
    None
}

/// Whether the sanitizer is in a list such as `-fsanitize=undefined,address` or `SANITIZE=address`.
fn lists_sanitizer(code: &str, sanitizer: &str) -> bool {
    for marker in ["sanitize=", "SANITIZE"] {
        for rest in code.split(marker).skip(1) {
            let list = &rest[..rest.find(['"', '\'', '\n']).unwrap_or(rest.len())];
            let mut words = list.split([',', ' ', '=']).take(SANITIZER_LIST_WORDS);
            if words.any(|word| word == sanitizer) {
                return true;
            }
        }
    }
    false
}

fn is_build_file(name: &str) -> bool {
    name == "CMakeLists.txt" || name == "meson.build" || name.to_lowercase().contains("makefile")
}
