//! The tools that tell of past fixes: of files, of one function, and under a change.

use anyhow::{Result, bail, ensure};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{Json, tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Server, bounded};
use crate::analysis::change::{Review, Source, review};
use crate::analysis::frame::truncate;
use crate::analysis::history::{Listing, Span, Target, history};
use crate::analysis::profile::{Profiles, profiles};

const MAX_TARGETS: usize = 200;

#[derive(Deserialize, JsonSchema)]
struct RiskInput {
    /// Files, relative to the repository root or absolute; 200 at most.
    targets: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct HistoryInput {
    /// A file, relative to the repository root or absolute.
    path: String,
    /// A function or type in it, bare or qualified. Without one, the whole file.
    symbol: Option<String>,
    /// Instead of a name: the function at this line, from 1.
    line: Option<u32>,
    /// Also fixes older than the window.
    #[serde(default)]
    all: bool,
    /// How many fixes to list; 20 by default, 200 at most.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct ChangeInput {
    /// A commit, or A..B for what B adds to A. With neither this nor a diff: the uncommitted changes.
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
struct ChangeRisk {
    fix_history: FixHistory,
}

#[derive(Serialize, JsonSchema)]
struct FixHistory {
    /// What `fixlens change --json` gives.
    overlap: Review,
}

fn change_risk(call: &Call, input: ChangeInput) -> Result<ChangeRisk> {
    let given = |text: Option<String>| text.filter(|text| !text.is_empty());
    let source = match (given(input.range), given(input.diff), input.staged) {
        (None, None, false) => Source::WorkingTree,
        (None, None, true) => Source::Staged,
        (Some(range), None, false) => Source::Range(range),
        (None, Some(diff), false) => Source::Diff(diff.into_bytes()),
        _ => bail!("give only one of range, diff and staged"),
    };
    let overlap = review(&call.scope, &call.path(".").unwrap_or_default(), &source)?
        .cut(bounded(input.limit, 20));
    Ok(ChangeRisk {
        fix_history: FixHistory { overlap },
    })
}

fn risk(call: &Call, mut targets: Vec<String>) -> Result<Profiles> {
    ensure!(
        !targets.is_empty(),
        "targets is empty; name at least one file"
    );
    let truncated = truncate(&mut targets, MAX_TARGETS);
    let paths: Vec<String> = targets
        .iter()
        .map(|target| call.path(target))
        .collect::<Result<_>>()?;
    Ok(profiles(&call.view(), &paths, truncated))
}

fn fix_history(call: &Call, input: HistoryInput) -> Result<Listing> {
    let name = input
        .symbol
        .filter(|name| !name.is_empty())
        .map(Target::Name);
    let target = input
        .line
        .map(Target::Line)
        .or(name)
        .unwrap_or(Target::File);
    let (path, span) = (
        call.path(&input.path)?,
        if input.all { Span::All } else { Span::Window },
    );
    history(&call.view(), &path, &target, span, bounded(input.limit, 20))
}

#[tool_router(router = fix_tools, vis = "pub(super)")]
impl Server {
    /// Call before editing files. Says of each whether it is bug-prone (fixed again and again), churn-heavy (only
    /// busy) or stable, with how often and how lately it was bug-fixed, and in which functions.
    #[tool(title = "Fix counts of files")]
    async fn get_risk(
        &self,
        Parameters(input): Parameters<RiskInput>,
    ) -> Result<Json<Profiles>, String> {
        self.answer(move |call| risk(call, input.targets)).await
    }

    /// Call before committing, or to review a change. Says which lines of earlier bug fixes it replaces or deletes,
    /// which fixed files and functions it touches, and which tests came with those fixes.
    #[tool(title = "Fixes under a change")]
    async fn get_change_risk(
        &self,
        Parameters(input): Parameters<ChangeInput>,
    ) -> Result<Json<ChangeRisk>, String> {
        self.answer(move |call| change_risk(call, input)).await
    }

    /// The bug fixes of a file or one function, newest first: commit, date, subject and the tests that came with
    /// each. Read them before changing bug-prone code; `git show COMMIT` gives a fix's diff.
    #[tool(title = "Fix history")]
    async fn get_fix_history(
        &self,
        Parameters(input): Parameters<HistoryInput>,
    ) -> Result<Json<Listing>, String> {
        self.answer(move |call| fix_history(call, input)).await
    }
}
