//! Commits, the files they change, and what two versions of a file differ in.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Id, Symbol, text};

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: Id,
    pub tree: Id,
    pub parents: Vec<Id>,
    /// Committer time.
    pub time: i64,
    /// `Name <email>`, before any mailmap.
    pub author: String,
    pub author_time: i64,
    pub message: String,
    /// The edge of a shallow clone: what it changed is unknown.
    pub is_boundary: bool,
}

impl Commit {
    /// The first line, cut to a length that any surface can show.
    pub fn subject(&self) -> String {
        text::clip(
            self.message
                .trim_start()
                .lines()
                .next()
                .unwrap_or("")
                .trim(),
            300,
        )
        .into_owned()
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

/// One file of a commit. An added file has no `old`, a deleted one no `new`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    /// The earlier path, once renames have been paired.
    pub renamed_from: Option<String>,
    pub old: Option<Id>,
    pub new: Option<Id>,
    /// A symbolic link or a submodule.
    pub is_link: bool,
}

impl Change {
    pub fn old_path(&self) -> &str {
        self.renamed_from.as_deref().unwrap_or(&self.path)
    }

    /// Both versions, when the file existed before and after and its contents differ.
    pub fn edited(&self) -> Option<(Id, Id)> {
        self.old.zip(self.new).filter(|(old, new)| old != new)
    }

    /// The change to `path` among `changes`, which are sorted by path.
    pub fn find<'a>(changes: &'a [Change], path: &str) -> Option<&'a Change> {
        changes
            .binary_search_by(|change| change.path.as_str().cmp(path))
            .ok()
            .map(|at| &changes[at])
    }
}

/// What a change to a file is only in. A commit takes the first of its files' shapes, in this order.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    CodeFix,
    TestOnly,
    ConfigOther,
    CommentOnly,
    FormatOnly,
    Generated,
    DocOnly,
    Empty,
}

impl Shape {
    pub fn name(self) -> &'static str {
        match self {
            Shape::CodeFix => "code_fix",
            Shape::TestOnly => "test_only",
            Shape::ConfigOther => "config_other",
            Shape::CommentOnly => "comment_only",
            Shape::FormatOnly => "format_only",
            Shape::Generated => "generated",
            Shape::DocOnly => "doc_only",
            Shape::Empty => "empty",
        }
    }

    /// Completes "it changes only …".
    pub fn description(self) -> &'static str {
        match self {
            Shape::CodeFix => "product code",
            Shape::TestOnly => "tests",
            Shape::ConfigOther => "configuration or assets",
            Shape::CommentOnly => "comments",
            Shape::FormatOnly => "layout",
            Shape::Generated => "generated or vendored files",
            Shape::DocOnly => "documentation",
            Shape::Empty => "names or modes, if anything",
        }
    }
}

/// Why a file has file-level numbers only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    NoGrammar,
    Size,
    Nesting,
    ParseTime,
    Missing,
    Failed,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Limit::NoGrammar => "there is no grammar for this kind of file",
            Limit::Size => "the file is over the size limit",
            Limit::Nesting => "its brackets nest beyond the limit",
            Limit::ParseTime => "parsing it runs past the time limit",
            Limit::Missing => "its contents are missing from this clone",
            Limit::Failed => "reading its syntax failed",
        })
    }
}

/// A symbol that a change added (no `old`), removed (no `new`), renamed, moved or rewrote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SymbolEdit {
    pub old: Option<Symbol>,
    pub new: Option<Symbol>,
    /// Its own tokens differ; those of symbols nested in it, comments and layout aside.
    pub code_changed: bool,
    /// It is a function, and a method of an anonymous class or object in it changed.
    pub member_changed: bool,
}

impl SymbolEdit {
    /// The symbol as the change left it, when it existed before and its own product code changed.
    pub fn changed(&self) -> Option<&Symbol> {
        let new = self
            .new
            .as_ref()
            .filter(|new| new.kind.holds_fixes() && !new.is_test)?;
        (self.code_changed && self.old.is_some()).then_some(new)
    }
}

/// What two versions of a file differ in, judged by their contents alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delta {
    pub shape: Shape,
    pub limit: Option<Limit>,
    pub edits: Vec<SymbolEdit>,
    /// Product code outside every function and type changed.
    pub loose_code: bool,
    /// Tests inside the file changed.
    pub inline_tests: bool,
    /// The newer version has syntax errors near the change.
    pub broken: bool,
    /// A hash of the changed lines, equal for a cherry-picked copy.
    pub patch: u64,
}

impl Delta {
    pub fn bare(shape: Shape, limit: Option<Limit>) -> Delta {
        let loose_code = shape == Shape::CodeFix;
        let edits = Vec::new();
        Delta {
            shape,
            limit,
            edits,
            loose_code,
            inline_tests: false,
            broken: false,
            patch: 0,
        }
    }
}

/// How much of the window's history this clone holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Completeness {
    #[default]
    Complete,
    Shallow,
    Partial,
}

impl Completeness {
    /// Cause and remedy, when something is missing.
    pub fn warning(self) -> Option<&'static str> {
        match self {
            Completeness::Complete => None,
            Completeness::Shallow => Some(
                "This clone is shallow, so older fixes may be missing; `git fetch --unshallow` brings them.",
            ),
            Completeness::Partial => Some(
                "This clone is partial: some objects are missing, so some fixes count by path alone or not at all; `git fetch --refetch --no-filter` brings them.",
            ),
        }
    }
}
