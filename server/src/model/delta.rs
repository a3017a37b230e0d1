//! What two versions of a file differ in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

use super::symbol::Symbol;

/// What two versions of a file differ in, judged by their contents alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delta {
    pub shape: Shape,
    /// Why `edits` could not be worked out, if so.
    pub limit: Option<SyntaxLimit>,
    pub edits: Vec<SymbolEdit>,
    /// Product code outside every function and type changed.
    pub changes_top_level_code: bool,
    /// Tests inside the file changed.
    pub inline_tests: bool,
    /// The newer version has syntax errors near the change, in the parts that were parsed.
    pub has_syntax_errors: bool,
    /// A hash of the changed lines, equal for a cherry-picked copy.
    pub patch_hash: u64,
}

impl Delta {
    /// A change of which only the [`Shape`] is known. If it is in product code, it counts as lying
    /// outside every function and type.
    pub fn without_edits(shape: Shape, limit: Option<SyntaxLimit>) -> Delta {
        Delta {
            shape,
            limit,
            edits: Vec::new(),
            changes_top_level_code: shape == Shape::CodeFix,
            inline_tests: false,
            has_syntax_errors: false,
            patch_hash: 0,
        }
    }
}

/// What a change to a file is only in. A commit takes the first of its files' shapes.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schemars(description = "What a change to a file is only in. \
    A commit takes the first of its files' shapes, in this order.")]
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
    /// The name in JSON and in the config: `code_fix`.
    pub fn name(self) -> &'static str {
        self.into()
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

/// Why a file's symbols could not be read, so that it has file-level numbers only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
pub enum SyntaxLimit {
    #[strum(to_string = "there is no grammar for this kind of file")]
    NoGrammar,
    #[strum(to_string = "the file is over the size limit")]
    Size,
    #[strum(to_string = "its brackets nest beyond the limit")]
    Nesting,
    #[strum(to_string = "parsing it takes more work than the limit allows")]
    ParseWork,
    #[strum(to_string = "the notebook is not Python, or is not saved one line of code to a line")]
    Notebook,
    #[strum(to_string = "its contents are missing from this clone")]
    Missing,
    /// The analysis panicked.
    #[strum(to_string = "reading its syntax failed")]
    Failed,
}

/// A symbol that a change added (no `old`), removed (no `new`), renamed, moved or rewrote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SymbolEdit {
    pub old: Option<Symbol>,
    pub new: Option<Symbol>,
    /// The symbol's own tokens differ. Comments, layout and the symbols nested in it do not count.
    pub code_changed: bool,
    /// The symbol is a function, and a method of an anonymous class or object in it changed.
    pub member_changed: bool,
}

impl SymbolEdit {
    /// The symbol as the change left it, when it existed before and its own product code changed.
    pub fn changed(&self) -> Option<&Symbol> {
        if !self.code_changed || self.old.is_none() {
            return None;
        }
        self.new
            .as_ref()
            .filter(|new| new.kind.holds_fixes() && !new.is_test)
    }
}
