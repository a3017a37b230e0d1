//! `fixlens explain`

use std::io::{BufRead, BufReader};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::output::{self, blocks};
use super::{Exit, Global, progress};
use crate::analysis::explain::{Explanation, explain, explain_message};
use crate::git::Repo;
use crate::model::text;
use crate::view::Scope;

/// People are shown no more files of one commit than this.
const MAX_FILES: usize = 40;

/// Why a commit counts as a fix, or why not
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fixlens explain HEAD~3\n  echo '{\"message\": \"Avoid a crash on empty input\"}' | fixlens explain --stdin"
)]
pub struct Args {
    #[arg(value_name = "COMMIT", required_unless_present = "stdin")]
    commits: Vec<String>,
    /// Judge bare messages instead: a {"message": "…"} a line in, a line of JSON out
    #[arg(long, conflicts_with = "commits")]
    stdin: bool,
}

#[derive(Deserialize)]
struct Bare {
    message: String,
}

fn explain_stdin(global: &Global) -> Result<Exit> {
    let config = Repo::discover(&global.folder())
        .ok()
        .map(|repo| Scope::read_config(&repo))
        .transpose()?
        .unwrap_or_default();
    for (index, line) in BufReader::new(std::io::stdin()).split(b'\n').enumerate() {
        let line = line.context("cannot read standard input")?;
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_start_matches('\u{feff}').trim();
        if !line.is_empty() {
            let bare: Bare = serde_json::from_str(line).ok().with_context(|| {
                format!(
                    "line {} of the input is not of the form {{\"message\": \"…\"}}",
                    index + 1
                )
            })?;
            output::print(&output::json(&explain_message(
                &config,
                &bare.message,
                None,
            ))?)?;
        }
    }
    Ok(Exit::Done)
}

fn for_people(explanation: &Explanation) -> String {
    let verdict = match (explanation.counted, explanation.fix, explanation.candidate) {
        (true, ..) => "Counts as a fix",
        (_, true, _) => "A fix, but not counted",
        (.., true) => "A candidate, but no fix",
        _ => "Not a fix",
    };
    let mut lines = vec![
        format!("{} {}", explanation.commit.short(), explanation.subject),
        format!("{verdict}:"),
    ];
    lines.extend(
        explanation
            .reasons
            .iter()
            .map(|reason| format!("  - {reason}")),
    );
    lines.extend(explanation.files.iter().take(MAX_FILES).map(|file| {
        let symbols = if file.symbols.is_empty() {
            String::new()
        } else {
            format!(": {}", file.qualified_symbols.join(", "))
        };
        format!("  {:<12}  {}{symbols}", file.shape.name(), file.path)
    }));
    let more = explanation.files.len().saturating_sub(MAX_FILES);
    lines.extend(
        (more > 0).then(|| format!("  and {}; --json lists all", text::count(more, "more file"))),
    );
    lines
        .iter()
        .map(|line| format!("{}\n", text::plain(line)))
        .collect()
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        if self.stdin {
            return explain_stdin(global);
        }
        let scope = global.scope()?;
        let explanations = progress::during(&scope, || explain(&scope, &self.commits))?;
        if global.json {
            return output::print(
                &explanations
                    .iter()
                    .map(output::json)
                    .collect::<Result<String>>()?,
            );
        }
        let as_of = scope
            .clock
            .as_of_date()
            .map(|date| format!("Counted as of {date}.\n"));
        output::print(&blocks(explanations.iter().map(for_people).chain(as_of)))
    }
}
