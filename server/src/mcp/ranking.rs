//! The tools that tell where bugs live: each signal, the ranking, its backtest, systems and pull requests.

use anyhow::Result;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{Json, tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Server, bounded};
use crate::analysis::backtest::{self, Backtest};
use crate::analysis::frame::truncate;
use crate::analysis::pr::{self, PullRequest};
use crate::analysis::risk::{self, By, Risk, Signal};
use crate::analysis::systems::{self, Systems};
use crate::model::text::clip;

const MAX_DIFF_LINES: usize = 2_000;
/// Lines can be of any length, and a description too.
const MAX_TEXT_CHARS: usize = 100_000;

#[derive(Deserialize, JsonSchema)]
struct ListInput {
    /// Only this file or folder.
    path: Option<String>,
    /// Functions (`symbol`, the default) or whole files.
    by: Option<By>,
    /// How many entries to list; 10 by default, 200 at most.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct BacktestInput {
    /// Rank from history up to this date (2026-03-01) or commit. Default: one window ago.
    cut: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct PullRequestInput {
    number: u32,
    /// Only the diff of files whose path holds this text.
    file: Option<String>,
    /// Cut the diff after this many lines; 400 by default, 2000 at most.
    max_lines: Option<usize>,
    /// Only the description.
    #[serde(default)]
    no_diff: bool,
}

fn judge_systems(call: &Call, mut request: systems::Request) -> Result<Systems> {
    request.focus = request
        .focus
        .iter()
        .map(|file| call.path(file))
        .collect::<Result<_>>()?;
    request.limit = bounded(Some(request.limit).filter(|limit| *limit > 0), 10);
    let (mut answer, most) = (
        systems::systems(&call.scope, &request)?,
        bounded(Some(0), 0),
    );
    let candidates = answer
        .focus
        .iter_mut()
        .map(|focus| &mut focus.regression_candidates);
    for commits in answer
        .systems
        .iter_mut()
        .map(|system| &mut system.fixes)
        .chain(candidates)
    {
        answer.truncated |= truncate(commits, most);
    }
    Ok(answer)
}

fn read_pull_request(call: &Call, input: PullRequestInput) -> Result<PullRequest> {
    let PullRequestInput {
        number,
        file,
        max_lines,
        no_diff,
    } = input;
    let max_lines = max_lines.map_or(400, |lines| {
        if lines == 0 {
            MAX_DIFF_LINES
        } else {
            lines.min(MAX_DIFF_LINES)
        }
    });
    let mut answer = pr::pull_request(
        &call.scope,
        &pr::Request {
            number,
            file,
            max_lines,
            no_diff,
        },
    )?;
    answer.truncated |= truncate(&mut answer.files, bounded(Some(0), 0));
    for text in answer.diff.iter_mut().chain([&mut answer.body]) {
        if let std::borrow::Cow::Owned(short) = clip(text, MAX_TEXT_CHARS) {
            (*text, answer.truncated) = (short, true);
        }
    }
    Ok(answer)
}

impl Server {
    async fn list(&self, input: ListInput, signal: Option<Signal>) -> Result<Json<Risk>, String> {
        let list = move |call: &Call| {
            let path = input
                .path
                .map(|typed| call.path(&typed))
                .transpose()?
                .unwrap_or_default();
            let (by, limit) = (input.by.unwrap_or_default(), bounded(input.limit, 10));
            risk::risk(
                &call.view(),
                &risk::Request {
                    path,
                    by,
                    signal,
                    limit,
                },
            )
        };
        self.answer(list).await
    }
}

#[tool_router(router = ranking_tools, vis = "pub(super)")]
impl Server {
    /// Where to review, test or refactor first: functions or files ranked by past fixes, churn, complexity, coupling
    /// and ownership together, each with the signals that fired and a one-line reason.
    #[tool(title = "Where bugs live")]
    async fn where_bugs_live(
        &self,
        Parameters(input): Parameters<ListInput>,
    ) -> Result<Json<Risk>, String> {
        self.list(input, None).await
    }

    /// The functions or files that change most, recent changes weighing more. Busy is not the same as fragile:
    /// compare each entry's changes with its fixes.
    #[tool(title = "Churn hotspots")]
    async fn churn_hotspots(
        &self,
        Parameters(input): Parameters<ListInput>,
    ) -> Result<Json<Risk>, String> {
        self.list(input, Some(Signal::Churn)).await
    }

    /// The most complex functions or files: cyclomatic complexity, statements and nesting, estimated from syntax.
    #[tool(title = "Complexity hotspots")]
    async fn analyze_hotspots(
        &self,
        Parameters(input): Parameters<ListInput>,
    ) -> Result<Json<Risk>, String> {
        self.list(input, Some(Signal::Complexity)).await
    }

    /// Clusters of functions or files that change together, with support (shared commits) and confidence (their
    /// share). Use it to find what else a change usually needs.
    #[tool(title = "Co-change clusters")]
    async fn co_change_clusters(
        &self,
        Parameters(input): Parameters<ListInput>,
    ) -> Result<Json<Risk>, String> {
        self.list(input, Some(Signal::Coupling)).await
    }

    /// Code that few people know: bus factor, the main author, their share and whether they are still active. It
    /// tells whom to ask, and nothing about anyone's defects.
    #[tool(title = "Ownership map")]
    async fn ownership_map(
        &self,
        Parameters(input): Parameters<ListInput>,
    ) -> Result<Json<Risk>, String> {
        self.list(input, Some(Signal::Ownership)).await
    }

    /// How far to trust where_bugs_live in this repository: it ranks from history before a cut, and reports the share
    /// of later fixes that the top held, beside each signal and size alone.
    #[tool(title = "Backtest the ranking")]
    async fn backtest(
        &self,
        Parameters(input): Parameters<BacktestInput>,
    ) -> Result<Json<Backtest>, String> {
        self.answer(move |call| backtest::backtest(&call.scope, input.cut.as_deref()))
            .await
    }

    /// Which folders are fragile and which only busy, each with fixes to read before believing the verdict. With
    /// `focus`, those files' systems and the commits that lately touched the files; with `keywords`, similar fixes.
    #[tool(title = "Fragile and busy systems")]
    async fn systems(
        &self,
        Parameters(input): Parameters<systems::Request>,
    ) -> Result<Json<Systems>, String> {
        self.answer(move |call| judge_systems(call, input)).await
    }

    /// A pull request's description and diff: from GitHub through the user's `gh`, else from its merge or squash commit.
    #[tool(title = "Read a pull request", annotations(open_world_hint = true))]
    async fn get_pull_request(
        &self,
        Parameters(input): Parameters<PullRequestInput>,
    ) -> Result<Json<PullRequest>, String> {
        self.answer(move |call| read_pull_request(call, input))
            .await
    }
}
