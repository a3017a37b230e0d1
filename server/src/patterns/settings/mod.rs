//! What a repository's linter, compiler and CI settings already check. They are read, never run.
//!
//! Each linter has a file here with the same two functions. `setting` gives the state of a check,
//! or `None` if the project does not use the linter. `addition` gives the lines that switch it on.

mod clang_tidy;
mod clippy;
mod compiler;
mod eslint;
mod file;
mod golangci;
mod mypy;
mod ruff;
mod search;
mod state;
mod tsconfig;

pub(super) use search::SettingsFiles;
pub use state::CheckState;
use state::{CheckSetting, SettingsAddition};

use super::catalogue::StaticCheck;
use super::linter::Linter;

/// A check of the catalogue, in a project that uses its linter.
pub(super) struct LinterRule {
    pub tool: &'static str,
    pub title: String,
    pub setting: CheckSetting,
    pub addition: SettingsAddition,
}

/// `None` when the project does not use the check's linter.
pub(super) fn setting_of(files: &SettingsFiles, check: &StaticCheck) -> Option<CheckSetting> {
    match check.linter? {
        Linter::Ruff => ruff::setting(files, check),
        Linter::Mypy => mypy::setting(files, check),
        Linter::Eslint => eslint::setting(files, check),
        Linter::Tsconfig => tsconfig::setting(files, check),
        Linter::Clippy => clippy::setting(files, check),
        Linter::GolangciLint => golangci::setting(files, check),
        Linter::ClangTidy => clang_tidy::setting(files, check),
        Linter::Flags => compiler::setting(files, check),
    }
}

/// The check's setting, and how to switch it on. `None` when the project does not use its linter.
pub(super) fn linter_rule(files: &SettingsFiles, check: &StaticCheck) -> Option<LinterRule> {
    let linter = check.linter?;
    let setting = setting_of(files, check)?;
    let file = files.at(&setting.file)?;
    let addition = match linter {
        Linter::Ruff => ruff::addition(file, &check.rule),
        Linter::Mypy => mypy::addition(file, &check.rule),
        Linter::Eslint => eslint::addition(file, &check.rule),
        Linter::Tsconfig => tsconfig::addition(file, &check.rule),
        Linter::Clippy => clippy::addition(file, &check.rule),
        Linter::GolangciLint => golangci::addition(file, &check.rule),
        Linter::ClangTidy => clang_tidy::addition(file, &check.rule),
        Linter::Flags => compiler::addition(file, &check.rule),
    };
    Some(LinterRule {
        tool: linter.tool(),
        title: check.title(),
        setting,
        addition,
    })
}
