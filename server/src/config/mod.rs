//! `.fixlens.toml`: its keys, their defaults, and errors that name the line.

mod analyses;
mod values;

use anyhow::{Result, anyhow};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::{Shape, text};
pub use analyses::{Risk, Systems};
pub use values::{CommitPrefix, Count, Globs, Pattern, Positive, Share};

pub const FILE_NAME: &str = ".fixlens.toml";

/// Settings of fixlens for one repository.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The base branch. Default: the first of origin/HEAD, main, master and HEAD that exists.
    pub base: Option<String>,
    pub fixes: Fixes,
    pub paths: Paths,
    pub shapes: Shapes,
    pub thresholds: Thresholds,
    pub risk: Risk,
    pub systems: Systems,
    /// The text that this was read from, which keys whatever is derived from it.
    #[serde(skip)]
    pub source: String,
}

/// Which commits are fixes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fixes {
    /// Commits that always count, by hash or prefix.
    pub always: Vec<CommitPrefix>,
    /// Commits that never count, by hash or prefix.
    pub never: Vec<CommitPrefix>,
    /// Regular expressions; a commit whose message matches one is a candidate.
    pub patterns: Vec<Pattern>,
    /// Regular expressions; a commit whose message matches one is no candidate.
    pub exclude: Vec<Pattern>,
    /// Branches whose commits stay separate fixes, besides the base, main, develop, release* and the like.
    pub long_lived_branches: Globs,
}

impl Fixes {
    /// What `patterns` and `exclude` say of a message, which is read only if there are any; `exclude` wins.
    pub fn by_pattern(&self, message: impl FnOnce() -> String) -> Option<bool> {
        let message = (!self.patterns.is_empty() || !self.exclude.is_empty()).then(message)?;
        let matches =
            |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.0.is_match(&message));
        if matches(&self.exclude) {
            Some(false)
        } else {
            matches(&self.patterns).then_some(true)
        }
    }
}

/// Which files are looked at.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Paths {
    /// Files that get no counts and appear in no list.
    pub ignore: Globs,
}

/// The shape of changes to matching files, whatever their names suggest. The first key that matches wins.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Shapes {
    /// Product code. A change to its comments or layout still does not count.
    pub code_fix: Globs,
    /// Tests, fixtures and benchmarks.
    pub test_only: Globs,
    /// Documentation and examples.
    pub doc_only: Globs,
    /// Configuration and assets.
    pub config_other: Globs,
    /// Generated and vendored files.
    pub generated: Globs,
}

impl Shapes {
    pub fn of(&self, path: &str) -> Option<Shape> {
        [
            (&self.code_fix, Shape::CodeFix),
            (&self.test_only, Shape::TestOnly),
            (&self.doc_only, Shape::DocOnly),
            (&self.config_other, Shape::ConfigOther),
            (&self.generated, Shape::Generated),
        ]
        .into_iter()
        .find_map(|(globs, shape)| globs.matches(path).then_some(shape))
    }
}

/// The numbers behind counts and flags.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Thresholds {
    /// How many days of history count. Default: 180.
    pub window_days: Count,
    /// The age in days at which a fix weighs half. Default: 90.
    pub half_life_days: Positive,
    /// The mass at which a file is a bug magnet. Default: 3.0.
    pub magnet_mass: Positive,
    /// A commit that changes more product files than this is a sweep. Default: 20.
    pub sweep_files: Count,
    /// A branch with more commits than this is long-lived. Default: 20.
    pub branch_commits: Count,
    /// The fixes that make a file bug-prone for coding agents. Default: 3.
    pub bug_prone_fixes: Count,
}

impl Default for Thresholds {
    fn default() -> Thresholds {
        Thresholds {
            window_days: Count(180),
            half_life_days: Positive(90.0),
            magnet_mass: Positive(3.0),
            sweep_files: Count(20),
            branch_commits: Count(20),
            bug_prone_fixes: Count(3),
        }
    }
}

impl Config {
    /// Reads the file's bytes as any editor saves them. An error is one line: file, line and cause.
    pub fn parse(bytes: &[u8]) -> Result<Config> {
        let text = decode(bytes)?;
        let config: Config = toml::from_str(&text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            // The span of a wrong item is its whole list.
            let item = error
                .message()
                .strip_prefix('"')
                .and_then(|rest| rest.split('"').next());
            let offset = item
                .and_then(|item| text.get(span.clone())?.find(item))
                .unwrap_or(0);
            error_at(
                &text[..text.floor_char_boundary(span.start + offset)],
                &plain_cause(error.message()),
            )
        })?;
        Ok(Config {
            source: text,
            ..config
        })
    }

    /// `error` as a fault of the value of `base`, which only the repository can check.
    pub fn wrong_base(&self, error: &anyhow::Error) -> anyhow::Error {
        let above = self
            .source
            .split_inclusive('\n')
            .take_while(|line| !line.trim_start().starts_with("base"));
        error_at(&above.collect::<String>(), &error.to_string())
    }
}

/// UTF-8, or the UTF-16 that Notepad and PowerShell write, which has a byte order mark.
fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    match text
        .split_once(char::REPLACEMENT_CHARACTER)
        .filter(|_| is_malformed)
    {
        Some((before, _)) => Err(error_at(
            before,
            "the file is not UTF-8; save it with that encoding",
        )),
        None => Ok(text.into_owned()),
    }
}

/// An error at the end of the text `before`, with the key that it concerns if that is on the same line.
fn error_at(before: &str, cause: &str) -> anyhow::Error {
    let line = before.rsplit('\n').next().unwrap_or(before);
    let key = line
        .split_once('=')
        .map(|(key, _)| format!("{}: ", key.trim()))
        .unwrap_or_default();
    anyhow!(
        "{FILE_NAME}:{}: {}",
        before.matches('\n').count() + 1,
        text::plain(&(key + cause))
    )
}

/// The parser's message in the words of the file rather than of Rust.
fn plain_cause(message: &str) -> String {
    let words = [
        ("unknown field", "unknown key"),
        ("expected i64", "expected a whole number"),
        ("expected f64", "expected a number"),
        ("expected a sequence", "expected a list in [brackets]"),
        ("expected struct", "expected the section"),
    ];
    let cause = message.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_escape = cause.contains("escaped value") || cause.contains("unicode value");
    let hint = if is_escape {
        "; put text with backslashes in 'single quotes'"
    } else {
        ""
    };
    words
        .iter()
        .fold(cause, |cause, (rust, plain)| cause.replace(rust, plain))
        + hint
}
