//! The tools that tell where bugs live: the ranking, its backtest, systems and pull requests.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::limits::{MAX_LIST_LENGTH, at_most, list_length};
use super::runner::ToolCall;
use crate::analysis::backtest::{self, Backtest};
use crate::analysis::frame::truncate;
use crate::analysis::pr::{self, PullRequest};
use crate::analysis::risk::{self, RankBy, RiskRanking, Signal};
use crate::analysis::systems::{self, FocusItem, SystemsAnswer};

// The descriptions of the inputs below state these three numbers.
const DEFAULT_LIMIT: usize = 10;
const DEFAULT_DIFF_LINES: usize = 400;
const MAX_DIFF_LINES: usize = 2_000;

#[derive(Deserialize, JsonSchema)]
pub struct ListInput {
    /// Only this file or folder.
    path: Option<String>,
    /// Functions (`symbol`, the default) or whole files.
    by: Option<RankBy>,
    /// How many entries to list; 10 by default, 200 at most.
    limit: Option<usize>,
}

pub fn by_all_signals(call: &ToolCall, input: ListInput) -> Result<RiskRanking> {
    rank(call, input, None)
}

pub fn by_churn(call: &ToolCall, input: ListInput) -> Result<RiskRanking> {
    rank(call, input, Some(Signal::Churn))
}

pub fn by_complexity(call: &ToolCall, input: ListInput) -> Result<RiskRanking> {
    rank(call, input, Some(Signal::Complexity))
}

pub fn by_coupling(call: &ToolCall, input: ListInput) -> Result<RiskRanking> {
    rank(call, input, Some(Signal::Coupling))
}

pub fn by_ownership(call: &ToolCall, input: ListInput) -> Result<RiskRanking> {
    rank(call, input, Some(Signal::Ownership))
}

/// Ranks by one `signal` alone or, without one, by all together.
fn rank(call: &ToolCall, input: ListInput, signal: Option<Signal>) -> Result<RiskRanking> {
    let request = risk::RiskRequest {
        path: call.path_or_root(input.path.as_deref())?,
        by: input.by.unwrap_or_default(),
        signal,
        limit: list_length(input.limit, DEFAULT_LIMIT),
    };
    risk::risk(&call.view(), &request)
}

#[derive(Deserialize, JsonSchema)]
pub struct BacktestInput {
    /// Rank from history up to this date (2026-03-01) or commit. Default: one window ago.
    cut: Option<String>,
}

pub fn backtest(call: &ToolCall, input: BacktestInput) -> Result<Backtest> {
    backtest::backtest(call.scope(), input.cut.as_deref())
}

pub fn systems(call: &ToolCall, mut request: systems::SystemsRequest) -> Result<SystemsAnswer> {
    for typed in &mut request.focus {
        let mut item = FocusItem::parse(call.scope(), typed);
        item.path = call.path(&item.path)?;
        *typed = item.to_string();
    }
    // Here a limit that is left out arrives as 0.
    if request.limit == 0 {
        request.limit = DEFAULT_LIMIT;
    }
    request.limit = request.limit.min(MAX_LIST_LENGTH);

    let mut answer = systems::systems(call.scope(), &request)?;
    for system in &mut answer.systems {
        answer.truncated |= truncate(&mut system.fixes, MAX_LIST_LENGTH);
    }
    if let Some(focus) = &mut answer.focus {
        answer.truncated |= truncate(&mut focus.regression_candidates, MAX_LIST_LENGTH);
        for function in &mut focus.functions {
            answer.truncated |= truncate(&mut function.fixes, MAX_LIST_LENGTH);
        }
    }
    Ok(answer)
}

#[derive(Deserialize, JsonSchema)]
pub struct PullRequestInput {
    number: u32,
    /// Only the diff of files whose path holds this text.
    file: Option<String>,
    /// Cut the diff after this many lines; 400 by default, 2000 at most.
    max_lines: Option<usize>,
    /// Only the description.
    #[serde(default)]
    no_diff: bool,
}

pub fn pull_request(call: &ToolCall, input: PullRequestInput) -> Result<PullRequest> {
    let max_lines = input.max_lines.unwrap_or(DEFAULT_DIFF_LINES);
    let request = pr::PullRequestOptions {
        number: input.number,
        file: input.file,
        max_lines: at_most(max_lines, MAX_DIFF_LINES),
        no_diff: input.no_diff,
    };
    let mut answer = pr::pull_request(call.scope(), &request)?;
    answer.truncated |= truncate(&mut answer.files, MAX_LIST_LENGTH);
    Ok(answer)
}
