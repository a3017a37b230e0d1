//! The tools whose settings fixlens reads.

use serde::Deserialize;

/// A `checks.toml` names a linter by its variant, in kebab case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Linter {
    Ruff,
    Mypy,
    Eslint,
    /// Options of the TypeScript compiler.
    #[strum(serialize = "tsc")]
    Tsconfig,
    Clippy,
    GolangciLint,
    ClangTidy,
    /// Options of the compiler or the test runner.
    #[strum(serialize = "compiler")]
    Flags,
}

impl Linter {
    /// The name of the tool that runs the check.
    pub fn tool(self) -> &'static str {
        self.into()
    }

    /// A rule's name as the tool's users write it: "ruff E722", "clippy::todo" or "-Wswitch".
    pub fn title_of(self, rule: &str) -> String {
        match self {
            Linter::Clippy => format!("clippy::{rule}"),
            Linter::Flags => rule.to_owned(),
            _ => format!("{} {rule}", self.tool()),
        }
    }
}
