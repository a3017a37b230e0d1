//! One settings file.
//!
//! A linter's own settings are data, and are parsed: see [`SettingsFile::data`]. Build scripts, CI
//! steps and `eslint.config.js` are programs, which fixlens never runs, so only their words are
//! read: see [`SettingsFile::words`].

use std::cell::OnceCell;

use anyhow::Result;
use ini::Ini;
use serde_json::{Map, Value};

use super::state::{CheckSetting, CheckState};
use crate::model::text;
use crate::paths;

/// Every file in these folders holds commands for the whole repository.
pub(super) const CI_FOLDERS: [&str; 6] = [
    ".github/workflows",
    ".circleci",
    ".cargo",
    ".ci",
    "ci",
    "cmake",
];
const COMMAND_FILE_NAMES: [&str; 19] = [
    "Makefile",
    "makefile",
    "GNUmakefile",
    "Makefile.am",
    "CMakeLists.txt",
    "meson.build",
    "configure.ac",
    "justfile",
    "Justfile",
    "Taskfile.yml",
    "tox.ini",
    "noxfile.py",
    "package.json",
    ".pre-commit-config.yaml",
    ".gitlab-ci.yml",
    ".travis.yml",
    "azure-pipelines.yml",
    "Jenkinsfile",
    ".bazelrc",
];
/// These count anywhere after the first dot, as in `config.mak.dev`.
const COMMAND_FILE_EXTENSIONS: [&str; 3] = ["mk", "mak", "cmake"];
/// Besides white space, these end a word of a command or of a list.
const WORD_SEPARATORS: &str = "\"'`,;:[]{}()<>";

pub(super) struct SettingsFile {
    path: String,
    text: String,
    /// The text without the lines that are comments.
    code: String,
    data: OnceCell<Option<Value>>,
}

impl SettingsFile {
    pub fn new(path: String, bytes: &[u8]) -> SettingsFile {
        let text = text::decode(bytes).into_owned();
        let code_lines: Vec<&str> = text.lines().filter(|line| !is_comment(line)).collect();
        SettingsFile {
            path,
            code: code_lines.join("\n"),
            text,
            data: OnceCell::new(),
        }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn name(&self) -> &str {
        paths::file_name(&self.path)
    }

    /// The text without the lines that are comments.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// A setting that this file decides.
    pub fn says(&self, state: CheckState) -> CheckSetting {
        CheckSetting {
            state,
            file: self.path.clone(),
        }
    }

    /// The file's TOML, JSON, YAML or INI as one kind of value. `None` if it does not parse, which
    /// is logged, and which makes the state of its checks unknown.
    pub fn data(&self) -> Option<&Value> {
        let data = self.data.get_or_init(|| match self.parse() {
            Ok(data) => Some(data),
            Err(error) => {
                // This is no warning, because the file is read again for each fix.
                tracing::debug!("{} does not parse: {error:#}", self.path);
                None
            }
        });
        data.as_ref()
    }

    fn parse(&self) -> Result<Value> {
        match paths::extension(&self.path) {
            "toml" => Ok(toml::from_str(&self.text)?),
            "json" => parse_json(&self.text),
            // The INI parser refuses an indented comment, which Python's allows.
            "ini" | "cfg" => parse_ini(&self.code),
            // A bare `.eslintrc` is either JSON with comments or YAML.
            _ if self.name() == ".eslintrc" && self.text.trim_start().starts_with(['{', '/']) => {
                parse_json(&self.text)
            }
            _ => parse_yaml(&self.text),
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        split_words(&self.code)
    }

    /// Whether it holds commands: of CI, of pre-commit or of a build.
    pub fn holds_commands(&self) -> bool {
        holds_commands(&self.path)
    }

    /// Whether a command runs or installs the tool. For `ruff`, that is also a word such as
    /// `bin/ruff` or `astral-sh/ruff-action@v3`.
    pub fn runs(&self, tool: &str) -> bool {
        if !self.holds_commands() {
            return false;
        }
        self.words()
            .flat_map(|word| word.split(['/', '@']))
            .filter_map(|part| part.strip_prefix(tool))
            .any(|rest| rest.is_empty() || rest.starts_with('-'))
    }
}

/// `#!` starts an attribute in Rust, and not a comment.
fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("//") || (line.starts_with('#') && !line.starts_with("#!"))
}

fn parse_json(text: &str) -> Result<Value> {
    let options = jsonc_parser::ParseOptions::default();
    Ok(jsonc_parser::parse_to_serde_value(text, &options)?)
}

/// An object of sections, each an object of strings.
fn parse_ini(text: &str) -> Result<Value> {
    let options = ini::ParseOption {
        enabled_quote: false,
        enabled_escape: false,
        enabled_indented_mutiline_value: true,
        ..ini::ParseOption::default()
    };
    let mut sections = Map::new();
    for (name, properties) in &Ini::load_from_str_opt(text, options)? {
        if let Some(name) = name {
            sections.insert(name.to_owned(), properties.iter().collect());
        }
    }
    Ok(Value::Object(sections))
}

fn parse_yaml(text: &str) -> Result<Value> {
    let mut options = serde_saphyr::Options::default();
    // ESLint's level `off` is a word, and not YAML 1.1's way to write `false`.
    options.strict_booleans = true;
    Ok(serde_saphyr::from_str_with_options(text, options)?)
}

/// The words of commands, without a comment at the end of a line.
pub(super) fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .map(|line| line.split_once(" #").map_or(line, |(code, _)| code))
        .flat_map(|code| code.split(|c: char| c.is_whitespace() || WORD_SEPARATORS.contains(c)))
        .filter(|word| !word.is_empty())
}

pub(super) fn holds_commands(path: &str) -> bool {
    let name = paths::file_name(path);
    let mut extensions = name.split('.').skip(1);
    COMMAND_FILE_NAMES.contains(&name)
        || extensions.any(|extension| COMMAND_FILE_EXTENSIONS.contains(&extension))
        || CI_FOLDERS
            .iter()
            .any(|folder| paths::is_within(path, folder))
}

/// The strings of a setting that is one string or a list of them. A missing setting has none.
pub(super) fn strings_in(setting: &Value) -> Vec<&str> {
    match setting {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        _ => Vec::new(),
    }
}
