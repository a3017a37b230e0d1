//! The tools that learn from past fixes, with a prompt for each.

use anyhow::Result;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{PromptMessage, Role};
use rmcp::{Json, prompt, prompt_router, tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Server, bounded};
use crate::analysis::lore::{self, Lore};
use crate::model::text::plain;
use crate::patterns::{self, Patterns};

const EVIDENCE: usize = 30;

#[derive(Deserialize, JsonSchema)]
struct PatternsInput {
    /// How many of the newest fixes to read; 100 by default, 200 at most.
    commits: Option<usize>,
    /// How many of them to list as evidence; 30 by default, 200 at most.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct LoreInput {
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
    /// How many findings to list; 25 by default, 200 at most.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct Folder {
    /// The folder whose AGENTS.md is to be written. Default: the whole repository.
    path: Option<String>,
}

fn find_patterns(call: &Call, input: &PatternsInput) -> Patterns {
    let (commits, limit) = (
        bounded(input.commits, patterns::COMMITS),
        bounded(input.limit, EVIDENCE),
    );
    patterns::patterns(
        &call.view(),
        &patterns::Request {
            commits,
            limit,
            max_hits: patterns::MAX_HITS,
        },
    )
}

fn find_lore(call: &Call, input: &LoreInput) -> Result<Lore> {
    let folder = input
        .path
        .as_deref()
        .map(|path| call.path(path))
        .transpose()?
        .unwrap_or_default();
    let (since, grep) = (
        input.since.as_deref().filter(|since| !since.is_empty()),
        input.grep.as_deref(),
    );
    let limit = bounded(input.limit, lore::LIMIT);
    lore::lore(
        &call.scope,
        &lore::Request {
            folder: &folder,
            since,
            grep,
            prs: input.prs,
            limit,
        },
    )
}

#[tool_router(router = learning_tools, vis = "pub(super)")]
impl Server {
    /// Which static check would have prevented the recent fixes. Gives each fix a likely cause, the classes that
    /// recur, what the project's linters already check, and at most two checks, each tried on the fixes and on
    /// today's code. Causes are read from syntax and can be wrong: read the commits before acting.
    #[tool(title = "Checks that would have prevented past fixes")]
    async fn patterns(
        &self,
        Parameters(input): Parameters<PatternsInput>,
    ) -> Result<Json<Patterns>, String> {
        self.answer(move |call| Ok(find_patterns(call, &input)))
            .await
    }

    /// What a folder's history teaches: pitfalls, anti-patterns, decisions, entry points and contracts. Each finding
    /// quotes the sentence that explains a commit, with the function that it concerns today.
    #[tool(
        title = "Lessons from a folder's history",
        annotations(open_world_hint = true)
    )]
    async fn lore(&self, Parameters(input): Parameters<LoreInput>) -> Result<Json<Lore>, String> {
        self.answer(move |call| find_lore(call, &input)).await
    }
}

#[prompt_router(router = "learning_prompts", vis = "pub(super)")]
impl Server {
    /// Find the static check that would have prevented recent fixes.
    #[prompt]
    fn propose_checks(&self) -> Vec<PromptMessage> {
        let task = "Call patterns. For each pattern, read three of its commits with `git show` and confirm that they \
            share a cause; read some unclassified fixes too. Where a class is checked and still shipped, find out why the \
            check missed it. For each proposal, read the sample hits and run the real tool with the proposed setting. \
            Recommend at most two checks, each with the fixes it would have caught, its false alarms and the lines to \
            add. Recommending nothing is a valid answer. Change no settings until the user agrees.";
        vec![PromptMessage::new_text(Role::User, task)]
    }

    /// Draft a folder's AGENTS.md from its history.
    #[prompt]
    fn write_lore(&self, Parameters(folder): Parameters<Folder>) -> Vec<PromptMessage> {
        let place = folder
            .path
            .map(|path| format!(" with the path {}", plain(&path)))
            .unwrap_or_default();
        let task = format!(
            "Call lore{place}. A finding quotes what was true when its commit was written, so check each against the \
             function it names. Keep those that tell a newcomer something true that the code does not show, and reword \
             each as one rule in the present tense, citing its commit. Show the user the tables, by section, and edit \
             AGENTS.md only once they agree."
        );
        vec![PromptMessage::new_text(Role::User, task)]
    }
}
