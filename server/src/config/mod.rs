//! `.fixlens.toml`: its keys, their defaults, and errors that name the line.

mod analyses;
mod values;

use anyhow::{Result, anyhow};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Shape;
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
    /// Branches whose commits stay separate fixes, besides the base, main, master, trunk, develop and release*.
    pub long_lived_branches: Globs,
}

impl Fixes {
    /// What `patterns` and `exclude` say of a message, which is read only if there are any; `exclude` wins.
    pub fn by_pattern(&self, message: impl FnOnce() -> String) -> Option<bool> {
        let message = (!self.patterns.is_empty() || !self.exclude.is_empty()).then(message)?;
        let matches = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.0.is_match(&message));
        if matches(&self.exclude) { Some(false) } else { matches(&self.patterns).then_some(true) }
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
        let line_of = |text: &[u8]| memchr::memchr_iter(b'\n', text).count() + 1;
        let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        let text = std::str::from_utf8(bytes).map_err(|error| {
            let line = line_of(&bytes[..error.valid_up_to()]);
            anyhow!("{FILE_NAME}:{line}: the file is not UTF-8; save it with that encoding")
        })?;
        let config: Config = toml::from_str(text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start).min(bytes.len());
            let cause = error.message().split_whitespace().collect::<Vec<_>>().join(" ");
            let hint = if cause.contains("escape") || cause.contains("unicode") {
                "; put a path with backslashes in 'single quotes'"
            } else {
                ""
            };
            anyhow!("{FILE_NAME}:{}: {cause}{hint}", line_of(&bytes[..at]))
        })?;
        Ok(Config { source: text.to_owned(), ..config })
    }
}
