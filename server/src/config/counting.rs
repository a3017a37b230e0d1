//! The sections that decide what counts: `[fixes]`, `[paths]`, `[shapes]` and `[thresholds]`.
//!
//! Doc comments here are what editors show from the JSON schema. `expecting` and `rename` give a
//! section the name that it has in errors and in the schema.

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{CommitPrefix, Count, Globs, MessagePattern, Positive};
use crate::model::Shape;

/// Which commits are fixes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "struct Fixes")]
#[schemars(rename = "Fixes")]
pub struct FixesConfig {
    /// Commits that always count, by hash or prefix.
    pub always: Vec<CommitPrefix>,
    /// Commits that never count, by hash or prefix.
    pub never: Vec<CommitPrefix>,
    /// Regular expressions; a commit whose message matches one is a candidate.
    pub patterns: Vec<MessagePattern>,
    /// Regular expressions; a commit whose message matches one is no candidate.
    pub exclude: Vec<MessagePattern>,
    #[schemars(
        description = "Branches whose commits stay separate fixes, besides the base, \
        main, develop, release* and the like."
    )]
    pub long_lived_branches: Globs,
}

impl FixesConfig {
    /// Whether `never` lists the commit with this hash, which may itself be abbreviated.
    pub fn lists_as_never(&self, hash: &str) -> bool {
        self.never.iter().any(|prefix| prefix.agrees_with(hash))
    }

    /// Whether the patterns take a commit for a fix: `Some(true)` if one of `patterns` matches its
    /// message, `Some(false)` if one of `exclude` does, and `None` if they have no say.
    /// `exclude` wins. The message is read only if there is something to match it against.
    pub fn by_pattern(&self, read_message: impl FnOnce() -> String) -> Option<bool> {
        if self.patterns.is_empty() && self.exclude.is_empty() {
            return None;
        }
        let message = read_message();
        if self.exclude.iter().any(|pattern| pattern.matches(&message)) {
            return Some(false);
        }
        if self
            .patterns
            .iter()
            .any(|pattern| pattern.matches(&message))
        {
            return Some(true);
        }
        None
    }
}

/// Which files are looked at.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "struct Paths")]
#[schemars(rename = "Paths")]
pub struct PathsConfig {
    /// Files that get no counts and appear in no list.
    pub ignore: Globs,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[schemars(
    description = "The shape of changes to matching files, whatever their names \
    suggest. The first key that matches wins."
)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "struct Shapes")]
#[schemars(rename = "Shapes")]
pub struct ShapesConfig {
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

impl ShapesConfig {
    /// The shape that this section gives to `path`, if any.
    pub fn of(&self, path: &str) -> Option<Shape> {
        let keys = [
            (&self.code_fix, Shape::CodeFix),
            (&self.test_only, Shape::TestOnly),
            (&self.doc_only, Shape::DocOnly),
            (&self.config_other, Shape::ConfigOther),
            (&self.generated, Shape::Generated),
        ];
        for (globs, shape) in keys {
            if globs.matches(path) {
                return Some(shape);
            }
        }
        None
    }
}

/// Few pull requests are longer, so a longer branch is checked for signs of being long-lived.
const SHORT_BRANCH_COMMITS: Count = Count(20);

/// The numbers behind counts and flags.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "struct Thresholds")]
#[schemars(rename = "Thresholds")]
pub struct ThresholdsConfig {
    /// How many days of history count. Default: 180.
    pub window_days: Count,
    /// The age in days at which a fix weighs half. Default: 90.
    pub half_life_days: Positive,
    /// The mass at which a file is a bug magnet. Default: 3.0.
    pub magnet_mass: Positive,
    /// A commit that changes more product files than this is a sweep. Default: 20.
    pub sweep_files: Count,
    /// A branch with more commits than this is long-lived. Default: length alone does not decide.
    #[schemars(with = "Count")]
    pub branch_commits: Option<Count>,
    /// The fixes that make a file bug-prone for coding agents. Default: 3.
    pub bug_prone_fixes: Count,
}

impl ThresholdsConfig {
    /// Up to this many commits, a branch is small enough for its title to speak of all of them.
    pub fn short_branch_commits(&self) -> usize {
        self.branch_commits.unwrap_or(SHORT_BRANCH_COMMITS).get() as usize
    }
}

impl Default for ThresholdsConfig {
    fn default() -> ThresholdsConfig {
        ThresholdsConfig {
            window_days: Count(180),
            half_life_days: Positive(90.0),
            magnet_mass: Positive(3.0),
            sweep_files: Count(20),
            branch_commits: None,
            bug_prone_fixes: Count(3),
        }
    }
}
