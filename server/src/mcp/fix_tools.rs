//! The tools that tell of past fixes: of files, of one function, like a text, and under a change.

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::{MAX_LIST_LENGTH, list_length};
use super::runner::{ToolCall, unless_empty};
use crate::analysis::change::{ChangeReview, ChangeSource, review};
use crate::analysis::frame::truncate;
use crate::analysis::history::{
    DetailsWanted, HistoryListing, HistoryQuery, HistorySpan, HistoryTarget, history,
};
use crate::analysis::profile::{ProfileListing, profiles};
use crate::analysis::search::{SearchAnswer, SearchRequest, search};

/// The descriptions of `limit` below state this number.
const DEFAULT_LIMIT: usize = 20;

/// The description of a search's `limit` states this number. Similarity falls off quickly.
const DEFAULT_SEARCH_LIMIT: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct RiskInput {
    /// Files, relative to the repository root or absolute; 200 at most.
    targets: Vec<String>,
}

pub fn risk(call: &ToolCall, input: RiskInput) -> Result<ProfileListing> {
    let mut targets = input.targets;
    ensure!(
        !targets.is_empty(),
        "targets is empty; name at least one file"
    );
    let truncated = truncate(&mut targets, MAX_LIST_LENGTH);
    let paths = call.paths(&targets)?;
    Ok(profiles(&call.view(), &paths, truncated))
}

#[derive(Deserialize, JsonSchema)]
pub struct HistoryInput {
    /// A file, relative to the repository root or absolute.
    path: String,
    /// A function or type in it, bare or qualified. Without one, the whole file.
    symbol: Option<String>,
    /// Instead of a name: the function at this line, from 1.
    line: Option<u32>,
    /// Also fixes older than the window.
    #[serde(default)]
    all: bool,
    /// Also each fix's explanation and hunks.
    #[serde(default)]
    details: bool,
    /// Only the fix with this hash, of any age, with longer details.
    commit: Option<String>,
    /// How many fixes to list; 20 by default, 200 at most.
    limit: Option<usize>,
}

pub fn fix_history(call: &ToolCall, input: HistoryInput) -> Result<HistoryListing> {
    let path = call.path(&input.path)?;
    let target = if let Some(line) = input.line {
        HistoryTarget::Line(line)
    } else if let Some(name) = unless_empty(input.symbol) {
        HistoryTarget::Name(name)
    } else {
        HistoryTarget::File
    };
    let commit = unless_empty(input.commit);
    let span = if input.all || commit.is_some() {
        HistorySpan::All
    } else {
        HistorySpan::Window
    };
    let details = match commit {
        Some(hash) => DetailsWanted::OfCommit(hash),
        None if input.details => DetailsWanted::OfEach,
        None => DetailsWanted::None,
    };
    let query = HistoryQuery {
        target,
        span,
        details,
        limit: list_length(input.limit, DEFAULT_LIMIT),
    };
    history(&call.view(), &path, &query)
}

#[derive(Deserialize, JsonSchema)]
pub struct SearchInput {
    /// Words, an error message, a whole stack trace or an issue's text.
    #[serde(alias = "query")]
    text: String,
    /// Only fixes in this file or folder.
    path: Option<String>,
    /// Only fixes of this function.
    symbol: Option<String>,
    /// Also fixes older than three years.
    #[serde(default)]
    all: bool,
    /// How many fixes to list; 10 by default, 200 at most.
    limit: Option<usize>,
}

pub fn search_fixes(call: &ToolCall, input: SearchInput) -> Result<SearchAnswer> {
    let path = match unless_empty(input.path) {
        Some(sent) => unless_empty(Some(call.path(&sent)?)),
        None => None,
    };
    let request = SearchRequest {
        text: input.text,
        all: input.all,
        path,
        symbol: unless_empty(input.symbol),
        limit: list_length(input.limit, DEFAULT_SEARCH_LIMIT),
    };
    search(call.scope(), &request)
}

#[derive(Deserialize, JsonSchema)]
pub struct ChangeInput {
    /// A commit, or A..B for what B adds to A. With neither this nor a diff: the uncommitted
    /// changes.
    range: Option<String>,
    /// The text of a unified diff that applies to HEAD.
    diff: Option<String>,
    /// Only what is staged.
    #[serde(default)]
    staged: bool,
    /// How many files, and places in each, to list; 20 by default, 200 at most.
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct ChangeRisk {
    fix_history: FixHistory,
}

#[derive(Serialize, JsonSchema)]
struct FixHistory {
    /// What `fixlens change --json` gives.
    overlap: ChangeReview,
}

pub fn change_risk(call: &ToolCall, input: ChangeInput) -> Result<ChangeRisk> {
    let source = match (unless_empty(input.range), unless_empty(input.diff)) {
        (None, None) if input.staged => ChangeSource::Staged,
        (None, None) => ChangeSource::WorkingTree,
        (Some(range), None) if !input.staged => ChangeSource::Range(range),
        (None, Some(diff)) if !input.staged => ChangeSource::Diff(diff.into_bytes()),
        _ => bail!("give only one of range, diff and staged"),
    };
    let folder = call.path(".").unwrap_or_else(|error| {
        tracing::debug!("the paths of a diff start at the root: {error:#}");
        String::new()
    });
    let mut full_review = review(call.scope(), &folder, &source)?;
    // No limit hides an undone fix. If there are too many for one answer, they fill further pages.
    let undone = std::mem::take(&mut full_review.undone);
    let mut overlap = full_review.cut(list_length(input.limit, DEFAULT_LIMIT));
    overlap.undone = undone;
    Ok(ChangeRisk {
        fix_history: FixHistory { overlap },
    })
}
