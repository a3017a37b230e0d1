//! What a search asks, and what it answers.

use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::frame::Frame;
use crate::model::{Age, Id};

pub struct SearchRequest {
    /// Words, an error message, a stack trace or the text of an issue.
    pub text: String,
    /// Search fixes of any age.
    pub all: bool,
    /// Only fixes to this file or folder, given by its repository path.
    pub path: Option<String>,
    /// Only fixes to the function or type with this name, bare or qualified.
    pub symbol: Option<String>,
    /// How many fixes and how many files to list, or 0 for all.
    pub limit: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct SearchAnswer {
    #[serde(flatten)]
    pub frame: Frame,
    /// The most similar first.
    pub fixes: Vec<SimilarFix>,
    /// The places to look first.
    pub files: Vec<LikelyFile>,
    pub truncated: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct SimilarFix {
    pub commit: Id,
    pub subject: String,
    pub date: String,
    pub days_ago: Age,
    /// The sentence of its message that says why it was made.
    pub explanation: Option<String>,
    /// The files that it fixed, as they are named today.
    pub paths: Vec<String>,
    /// The functions and types that it fixed, as they are named today.
    pub functions: Vec<RepairedFunction>,
    /// The test files that came with it.
    pub tests: Vec<String>,
    /// The commit's page at the forge.
    pub url: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct RepairedFunction {
    pub path: String,
    /// The qualified name, as the language writes it.
    pub name: String,
    /// The line of the name at the head, from 1.
    pub line: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct LikelyFile {
    pub path: String,
    /// A frame of the stack trace lies in it.
    pub in_trace: bool,
    /// How many of the similar fixes changed it, whether they are listed or not.
    pub similar_fixes: usize,
}
