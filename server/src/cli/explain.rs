//! The flags of `fixlens explain`, and how it is run.

use std::io::BufRead;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::global::GlobalArgs;
use super::output::{self, Exit};
use super::progress;
use crate::analysis::explain::{explain, explain_message};
use crate::git::Repo;
use crate::history::RepositorySettings;
use crate::model::text;
use crate::render;

/// Why a commit counts as a fix, or why not
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
        fixlens explain HEAD~3\n  \
        echo '{\"message\": \"Avoid a crash on empty input\"}' | fixlens explain --stdin")]
pub struct ExplainArgs {
    #[arg(value_name = "COMMIT", required_unless_present = "stdin")]
    commits: Vec<String>,
    /// Judge bare messages instead: a {"message": "…"} a line in, a line of JSON out
    #[arg(long, conflicts_with = "commits")]
    stdin: bool,
}

/// One line of the input of `--stdin`.
#[derive(Deserialize)]
struct MessageLine {
    message: String,
}

impl ExplainArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        if self.stdin {
            return explain_stdin(global);
        }
        let scope = global.scope()?;
        let explanations = progress::during(&scope, || explain(&scope, &self.commits))?;
        if !global.json {
            return output::print(&render::explain::text(&explanations, &scope.clock));
        }
        for explanation in &explanations {
            output::print(&output::json(explanation)?)?;
        }
        Ok(Exit::Done)
    }
}

/// Answers each line as it arrives, so that another program can ask one message at a time.
fn explain_stdin(global: &GlobalArgs) -> Result<Exit> {
    let tracker_flag = global.options().tracker;
    let settings = match Repo::discover_with_git_variables(&global.folder()) {
        Ok(repo) => RepositorySettings::read(&repo, tracker_flag.as_deref())?,
        Err(error) => {
            tracing::debug!("judging with the default config: {error:#}");
            RepositorySettings::without_repository(tracker_flag.as_deref())?
        }
    };
    for (index, line) in std::io::stdin().lock().split(b'\n').enumerate() {
        let line = line.context("cannot read standard input")?;
        let line = text::decode(&line);
        if line.trim().is_empty() {
            continue;
        }
        let message = parse_message(line.trim(), index + 1)?;
        let explanation = explain_message(&settings, &message);
        output::print(&output::json(&explanation)?)?;
    }
    Ok(Exit::Done)
}

fn parse_message(line: &str, number: usize) -> Result<String> {
    match serde_json::from_str::<MessageLine>(line) {
        Ok(parsed) => Ok(parsed.message),
        Err(error) => {
            // The parser's own words would speak of its line 1.
            tracing::debug!("line {number} does not parse: {error}");
            bail!(r#"line {number} of the input is not of the form {{"message": "…"}}"#)
        }
    }
}
