//! Finds the settings files that bear on a source file.

use super::file::{CI_FOLDERS, SettingsFile, holds_commands};
use crate::paths;
use crate::patterns::snapshot::FileSnapshot;

/// How the names of the linters' own files start. Clippy's attributes are in a crate's root.
const SETTINGS_NAME_STARTS: [&str; 14] = [
    "Cargo.toml",
    "lib.rs",
    "main.rs",
    "pyproject.toml",
    "ruff.toml",
    ".ruff.toml",
    "mypy.ini",
    ".mypy.ini",
    "setup.cfg",
    "eslint.config.",
    ".eslintrc",
    "tsconfig",
    ".golangci.",
    ".clang-tidy",
];

/// The settings that bear on one source file, the nearest first.
pub struct SettingsFiles {
    files: Vec<SettingsFile>,
}

impl SettingsFiles {
    /// Reads the settings in the file's folder, in each folder above it, and in the CI folders.
    pub(in crate::patterns) fn for_source(path: &str, snapshot: FileSnapshot<'_>) -> SettingsFiles {
        let mut folders: Vec<&str> = path
            .rmatch_indices('/')
            .map(|(at, _)| &path[..at])
            .collect();
        folders.push("");
        folders.extend(CI_FOLDERS);

        let mut files = Vec::new();
        for folder in folders {
            for name in snapshot.file_names_in(folder) {
                let path = if folder.is_empty() {
                    name
                } else {
                    format!("{folder}/{name}")
                };
                if is_settings_file(&path)
                    && let Some(bytes) = snapshot.read(&path)
                {
                    files.push(SettingsFile::new(path, &bytes));
                }
            }
        }
        SettingsFiles { files }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &SettingsFile> {
        self.files.iter()
    }

    pub(super) fn at(&self, path: &str) -> Option<&SettingsFile> {
        self.iter().find(|file| file.path() == path)
    }

    /// The files whose name starts with `start`.
    pub(super) fn named(&self, start: &str) -> impl Iterator<Item = &SettingsFile> {
        self.iter()
            .filter(move |file| file.name().starts_with(start))
    }

    /// The files whose commands run or install the tool.
    pub(super) fn running(&self, tool: &str) -> impl Iterator<Item = &SettingsFile> {
        self.iter().filter(move |file| file.runs(tool))
    }
}

fn is_settings_file(path: &str) -> bool {
    let name = paths::file_name(path);
    SETTINGS_NAME_STARTS
        .iter()
        .any(|start| name.starts_with(start))
        || holds_commands(path)
}
