//! The kinds of work, other than a fix, that a type, a scope or an emoji can name.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkKind {
    Feature,
    Refactor,
    Performance,
    Chore,
    Style,
    Docs,
    Tests,
    Tooling,
    Dependencies,
    Types,
}

impl WorkKind {
    /// `name` is in lower case: a word, an emoji, or an emoji's code such as `sparkles`.
    pub fn named(name: &str) -> Option<WorkKind> {
        let kind =
            match name {
                "feat" | "feature" | "features" | "enh" | "enhancement" | "new" | "✨"
                | "sparkles" => WorkKind::Feature,
                "refactor" | "refactoring" | "refact" | "ref" | "cleanup" | "cln" | "depr"
                | "♻" | "recycle" => WorkKind::Refactor,
                "perf" | "performance" | "⚡" | "zap" => WorkKind::Performance,
                "chore" | "maint" | "mnt" | "internal" | "nfc" | "task" => WorkKind::Chore,
                "style" | "sty" | "lint" | "lints" | "clippy" | "ruff" | "pmd" | "checkstyle"
                | "spelling" | "typo" | "typos" | "🎨" | "🚨" | "✏" | "art" | "pencil2" => {
                    WorkKind::Style
                }
                "doc" | "docs" | "documentation" | "readme" | "changelog" | "javadoc"
                | "docs-infra" | "📝" | "📚" | "memo" => WorkKind::Docs,
                "test" | "tests" | "testing" | "tst" | "e2e" | "bench" | "✅"
                | "white_check_mark" => WorkKind::Tests,
                "ci" | "build" | "bld" | "cmake" | "makefile" | "meson" | "💚" | "👷"
                | "green_heart" => WorkKind::Tooling,
                "deps" | "dep" | "deps-dev" | "dependencies" | "release" | "⬆" | "🔖"
                | "arrow_up" => WorkKind::Dependencies,
                "types" | "typ" | "typing" | "typings" => WorkKind::Types,
                _ => return None,
            };
        Some(kind)
    }

    /// Completes "the subject is marked as …".
    pub fn describe(self) -> &'static str {
        match self {
            WorkKind::Feature => "a feature",
            WorkKind::Refactor => "a refactoring",
            WorkKind::Performance => "performance work",
            WorkKind::Chore => "a chore",
            WorkKind::Style => "style, lint or spelling",
            WorkKind::Docs => "documentation",
            WorkKind::Tests => "tests",
            WorkKind::Tooling => "build or CI work",
            WorkKind::Dependencies => "a version bump",
            WorkKind::Types => "type annotations",
        }
    }
}

/// Whether a word for a kind of work could also name a module. These never do, or name a folder
/// that holds just that kind of work.
pub fn may_name_module(word: &str) -> bool {
    const NEVER_MODULES: &[&str] = &[
        "feat", "chore", "refactor", "docs", "ci", "deps", "types", "typing", "typings",
    ];
    !NEVER_MODULES
        .iter()
        .any(|never| word.eq_ignore_ascii_case(never))
}
