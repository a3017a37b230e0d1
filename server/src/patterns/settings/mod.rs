//! What a repository's linter, compiler and CI settings already check. They are read, never run.

mod javascript;
mod native;
mod python;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalogue::Check;
use super::version::Version;
use crate::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Linter {
    Ruff,
    Mypy,
    Eslint,
    Tsconfig,
    Clippy,
    GolangciLint,
    ClangTidy,
    /// Options of the compiler or the test runner.
    Flags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    On,
    /// Only running the tool would tell.
    Unknown,
    Off,
}

impl State {
    fn of(is_on: bool) -> State {
        if is_on { State::On } else { State::Off }
    }
}

/// A check's state in a project that uses its linter.
#[derive(Clone, Debug)]
pub struct Setting {
    pub state: State,
    /// The file that says so, or that would hold the setting.
    pub file: String,
}

pub struct File {
    path: String,
    /// Without the lines that are comments.
    text: String,
}

impl File {
    fn name(&self) -> &str {
        paths::file_name(&self.path)
    }

    fn toml(&self) -> Option<toml::Value> {
        self.name()
            .ends_with(".toml")
            .then(|| toml::from_str(&self.text).ok())?
    }

    /// Its words, as a list in YAML, JSON, TOML or a command would give them.
    fn words(&self) -> impl Iterator<Item = &str> {
        words(&self.text)
    }

    /// Whether it holds commands: of CI, of pre-commit or of a build.
    fn runs_tools(&self) -> bool {
        runs_tools(&self.path)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let code = text
        .lines()
        .map(|line| line.split(" #").next().unwrap_or(line));
    let words = code
        .flat_map(|line| line.split(|c: char| c.is_whitespace() || "\"'`,;:[]{}()<>".contains(c)));
    words.filter(|word| !word.is_empty())
}

/// Folders whose files apply to the whole repository.
const SHARED_FOLDERS: [&str; 6] = [
    ".github/workflows",
    ".circleci",
    ".cargo",
    ".ci",
    "ci",
    "cmake",
];

fn runs_tools(file: &str) -> bool {
    const NAMES: &str = "Makefile makefile GNUmakefile Makefile.am CMakeLists.txt meson.build configure.ac justfile \
        Justfile Taskfile.yml tox.ini noxfile.py package.json .pre-commit-config.yaml .gitlab-ci.yml .travis.yml \
        azure-pipelines.yml Jenkinsfile .bazelrc";
    let name = paths::file_name(file);
    NAMES.split_whitespace().any(|known| known == name)
        || name
            .split('.')
            .skip(1)
            .any(|part| matches!(part, "mk" | "mak" | "cmake"))
        || SHARED_FOLDERS
            .iter()
            .any(|folder| paths::is_within(file, folder))
}

fn is_settings(file: &str) -> bool {
    const STARTS: &str = "Cargo.toml clippy.toml .clippy.toml lib.rs main.rs pyproject.toml ruff.toml .ruff.toml \
        mypy.ini .mypy.ini setup.cfg eslint.config. .eslintrc tsconfig .golangci. .clang-tidy";
    runs_tools(file)
        || STARTS
            .split_whitespace()
            .any(|start| paths::file_name(file).starts_with(start))
}

/// The settings that bear on one source file, the nearest first.
pub struct Settings {
    files: Vec<File>,
}

impl Settings {
    pub fn of(source: &str, version: Version<'_>) -> Settings {
        let above = source
            .rmatch_indices('/')
            .map(|(at, _)| &source[..at])
            .chain([""])
            .chain(SHARED_FOLDERS);
        let paths = above.flat_map(|folder| {
            let names: BTreeSet<String> = version.names_in(folder).into_iter().collect();
            names.into_iter().map(move |name| {
                if folder.is_empty() {
                    name
                } else {
                    format!("{folder}/{name}")
                }
            })
        });
        let read = |path: String| {
            let is_comment = |line: &str| {
                line.starts_with("//") || line.starts_with('#') && !line.starts_with("#!")
            };
            let bytes = version.read(&path)?;
            let text = String::from_utf8_lossy(&bytes);
            let lines: Vec<&str> = text
                .lines()
                .filter(|line| !is_comment(line.trim_start()))
                .collect();
            Some(File {
                text: lines.join("\n").trim_start_matches('\u{feff}').to_owned(),
                path,
            })
        };
        Settings {
            files: paths
                .filter(|path| is_settings(path))
                .filter_map(read)
                .collect(),
        }
    }

    /// `None` when the project does not use the check's linter.
    pub fn get(&self, check: &Check) -> Option<Setting> {
        match check.linter? {
            Linter::Ruff => python::ruff(self, check),
            Linter::Mypy => python::mypy(self, check),
            Linter::Eslint => javascript::eslint(self, check),
            Linter::Tsconfig => javascript::tsconfig(self, check),
            Linter::Clippy => native::clippy(self, check),
            Linter::GolangciLint => native::golangci(self, check),
            Linter::ClangTidy => native::clang_tidy(self, check),
            Linter::Flags => native::flags(self, check),
        }
    }

    fn named(&self, start: &str) -> impl Iterator<Item = &File> {
        self.files
            .iter()
            .filter(move |file| file.name().starts_with(start))
    }

    /// The files that run or install the tool.
    fn running(&self, tool: &str) -> impl Iterator<Item = &File> {
        let is_tool = move |word: &str| {
            word.split(['/', '@'])
                .any(|part| part == tool || part.starts_with(&format!("{tool}-")))
        };
        self.files
            .iter()
            .filter(move |file| file.runs_tools() && file.words().any(is_tool))
    }

    /// Where the check would be switched on, and the lines to add there.
    pub fn addition(&self, check: &Check, setting: &Setting) -> Option<(String, String)> {
        let (rule, name) = (&check.rule, paths::file_name(&setting.file));
        let text = self
            .files
            .iter()
            .find(|file| file.path == setting.file)
            .map_or("", |file| &file.text);
        let own = |is_own: bool, usual: &str| {
            if is_own {
                setting.file.clone()
            } else {
                usual.to_owned()
            }
        };
        Some(match check.linter? {
            Linter::Ruff if name == "pyproject.toml" => (
                setting.file.clone(),
                format!("[tool.ruff.lint]\nextend-select = [\"{rule}\"]"),
            ),
            Linter::Ruff => (
                own(name.ends_with("ruff.toml"), "ruff.toml"),
                format!("[lint]\nextend-select = [\"{rule}\"]"),
            ),
            Linter::Mypy if name == "pyproject.toml" => (
                setting.file.clone(),
                format!("[tool.mypy]\nenable_error_code = [\"{rule}\"]"),
            ),
            Linter::Mypy => (
                own(text.contains("[mypy]"), "mypy.ini"),
                format!("[mypy]\nenable_error_code = {rule}"),
            ),
            Linter::Eslint => {
                let is_own = name.contains("eslint") || text.contains("eslintConfig");
                (
                    own(is_own, "eslint.config.js"),
                    format!("\"rules\": {{ \"{rule}\": \"error\" }}"),
                )
            }
            Linter::Tsconfig => (
                setting.file.clone(),
                format!("\"compilerOptions\": {{ \"{rule}\": true }}"),
            ),
            Linter::Clippy if name.ends_with(".rs") => {
                (setting.file.clone(), format!("#![warn(clippy::{rule})]"))
            }
            Linter::Clippy => {
                let table = if text.contains("[workspace") && !text.contains("[lints.") {
                    "workspace.lints"
                } else {
                    "lints"
                };
                (
                    own(name == "Cargo.toml", "Cargo.toml"),
                    format!("[{table}.clippy]\n{rule} = \"warn\""),
                )
            }
            Linter::GolangciLint if name.ends_with(".toml") => (
                setting.file.clone(),
                format!("[linters]\nenable = [\"{rule}\"]"),
            ),
            Linter::GolangciLint => (
                own(name.starts_with(".golangci"), ".golangci.yml"),
                format!("linters:\n  enable:\n    - {rule}"),
            ),
            Linter::ClangTidy => (
                own(name == ".clang-tidy", ".clang-tidy"),
                format!("Checks: '{rule}'"),
            ),
            Linter::Flags => (setting.file.clone(), native::flag_line(name, rule)),
        })
    }
}

fn said_by(file: &File, state: State) -> Setting {
    Setting {
        state,
        file: file.path.clone(),
    }
}

impl Linter {
    pub fn name(self) -> &'static str {
        match self {
            Linter::Ruff => "ruff",
            Linter::Mypy => "mypy",
            Linter::Eslint => "eslint",
            Linter::Tsconfig => "tsc",
            Linter::Clippy => "clippy",
            Linter::GolangciLint => "golangci-lint",
            Linter::ClangTidy => "clang-tidy",
            Linter::Flags => "compiler",
        }
    }

    pub fn title(self, rule: &str) -> String {
        match self {
            Linter::Clippy => format!("clippy::{rule}"),
            Linter::Flags => rule.to_owned(),
            _ => format!("{} {rule}", self.name()),
        }
    }
}
