//! The answer of `lore`, as every surface shows or serialises it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::section::Section;
use crate::analysis::frame::Frame;
use crate::model::Id;

#[derive(Serialize, JsonSchema)]
pub struct Lore {
    #[serde(flatten)]
    pub frame: Frame,
    pub dir: String,
    /// "since 2026-03-01"
    pub span: String,
    /// The commits that changed the folder's product code.
    pub commits: usize,
    /// Commits left out because AGENTS.md cites them.
    pub already_cited: usize,
    /// The most telling first.
    pub findings: Vec<Finding>,
    pub truncated: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub section: Section,
    pub commit: Id,
    /// Quoted from the message or pull request.
    pub finding: String,
    /// It describes the code before the commit, such as the fault that was repaired.
    pub fixed: bool,
    pub confidence: Confidence,
    /// What it concerns, as that is called today.
    pub function: Option<String>,
    /// The function as its language writes it.
    pub display_name: Option<String>,
    pub path: String,
    /// The commit's subject, without type, scope and number.
    pub headline: String,
    pub date: String,
    pub source: LessonSource,
    pub pull_request: Option<u32>,
    /// Other commits that say the same.
    pub also: Vec<Id>,
}

#[derive(
    Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Confidence {
    /// Only a subject, a sentence that explains little alone, or code that has changed since.
    Low,
    /// It gives the cause of a repaired fault, and the repair is still there.
    Medium,
    /// It gives a reason or a rule, and the code that it speaks of is still there.
    High,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Source")]
pub enum LessonSource {
    Message,
    PullRequest,
    Subject,
}
