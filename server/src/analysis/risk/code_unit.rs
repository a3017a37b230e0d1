//! The thing that is ranked: a file or a function, with the values of its signals.

use schemars::JsonSchema;
use serde::Serialize;

use super::coupling::Partner;
use super::ownership::Ownership;
use crate::model::{Complexity, Symbol, SyntaxLimit, Tally};

pub struct CodeUnit<'a> {
    pub path: &'a str,
    /// The function; `None` for a whole file.
    pub symbol: Option<&'a Symbol>,
    pub lines: u32,
    /// `None` without a fix in the window.
    pub fixes: Option<Tally>,
    pub churn: Churn,
    /// The error says why the file was not parsed.
    pub complexity: Result<Complexity, SyntaxLimit>,
    /// The highest cyclomatic complexity of one function in it.
    pub peak_cyclomatic: u32,
    /// What usually changes with it, the most usual first.
    pub partners: Vec<Partner>,
    /// `None` when no person has changed it lately.
    pub ownership: Option<Ownership>,
    pub file: FileContext,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Churn {
    /// Commits in the window that changed its code, releases and sweeps aside.
    pub change_count: usize,
    /// The same, each fading with age like a fix.
    pub weighted: f64,
}

/// What is known of the file that a unit is, or is in.
#[derive(Clone, Copy, Serialize)]
pub struct FileContext {
    pub lines: u32,
    /// The file's fixes, each fading with age: 1 today, 0.5 after one half-life.
    pub fix_mass: f64,
    /// The commits of the window that changed its code, each fading with age like a fix.
    #[serde(rename = "churn")]
    pub weighted_changes: f64,
    /// The commits that edited it before the window, as far back as ownership looks.
    pub earlier_changes: usize,
    /// How new the file is: 1 if it was added today, fading with age like a fix.
    #[serde(rename = "novelty")]
    pub newness: f64,
}
