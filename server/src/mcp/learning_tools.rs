//! The tools that learn from past fixes: checks to add, and lessons to write down.

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::limits::list_length;
use super::runner::{ToolCall, unless_empty};
use crate::analysis::lore::{self, Lore};
use crate::patterns::{self, PatternsAnswer, TriedAnswer};
use crate::syntax::rules::RuleSet;

/// The descriptions of `limit` below state this number.
const DEFAULT_EVIDENCE: usize = 30;

#[derive(Deserialize, JsonSchema)]
pub struct PatternsInput {
    /// How many of the newest fixes to read; 100 by default, 200 at most.
    commits: Option<usize>,
    /// How many of them to list as evidence; 30 by default, 200 at most.
    limit: Option<usize>,
}

pub fn patterns(call: &ToolCall, input: PatternsInput) -> Result<PatternsAnswer> {
    let request = bounded_request(input.commits, input.limit);
    Ok(patterns::patterns(&call.view(), &request))
}

#[derive(Deserialize, JsonSchema)]
pub struct TryRuleInput {
    /// The YAML text of an ast-grep rule, with `language` and `rule`.
    rule: String,
    /// How many of the newest fixes to read; 100 by default, 200 at most.
    commits: Option<usize>,
    /// How many hits to list; 30 by default, 200 at most.
    limit: Option<usize>,
}

pub fn try_rule(call: &ToolCall, input: TryRuleInput) -> Result<TriedAnswer> {
    let rules = RuleSet::parse(input.rule.as_bytes()).context("cannot use the rule")?;
    let request = bounded_request(input.commits, input.limit);
    Ok(patterns::try_rules(&call.view(), &rules, &request))
}

fn bounded_request(commits: Option<usize>, limit: Option<usize>) -> patterns::PatternsRequest {
    patterns::PatternsRequest {
        commits: list_length(commits, patterns::DEFAULT_COMMITS),
        limit: list_length(limit, DEFAULT_EVIDENCE),
        max_hits: patterns::DEFAULT_MAX_HITS,
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct LoreInput {
    /// A folder, relative to the repository root or absolute. Default: the whole repository.
    #[serde(alias = "dir")]
    path: Option<String>,
    /// A date such as 2026-03-01, or a revision. Default: a year back.
    since: Option<String>,
    /// Only commits whose message or pull request holds this text.
    grep: Option<String>,
    /// Also read pull requests' descriptions from GitHub, through gh.
    #[serde(default)]
    prs: bool,
    /// How many findings to list; 15 by default, 200 at most. 0 adds those of low confidence.
    limit: Option<usize>,
}

pub fn lore(call: &ToolCall, input: LoreInput) -> Result<Lore> {
    let folder = call.path_or_root(input.path.as_deref())?;
    let since = unless_empty(input.since);
    let request = lore::LoreOptions {
        folder: &folder,
        since: since.as_deref(),
        grep: input.grep.as_deref(),
        prs: input.prs,
        limit: list_length(input.limit, lore::DEFAULT_LIMIT),
        with_low_confidence: input.limit == Some(0),
    };
    lore::lore(call.scope(), &request)
}
