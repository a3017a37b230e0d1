//! The flags of `fixlens change`, and how it is run.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::global::GlobalArgs;
use super::output::{self, Exit};
use super::progress;
use crate::analysis::change::{Acknowledgements, ChangeReview, ChangeSource, review_acknowledging};
use crate::analysis::gate::Gate;
use crate::history::Scope;
use crate::model::text;
use crate::render;

/// A diff is held in memory whole, and standard input may never end.
const MAX_DIFF_BYTES: u64 = 256 << 20;

/// The earlier fixes that a change touches or undoes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
        fixlens change\n  \
        fixlens change --staged --fail-on undo\n  \
        fixlens change origin/main..HEAD --format markdown")]
pub struct ChangeArgs {
    /// A commit, or A..B for what B adds to A [default: the working tree]
    #[arg(group = "source")]
    range: Option<String>,
    /// What is staged
    #[arg(long, alias = "cached", group = "source")]
    staged: bool,
    /// A unified diff that applies to HEAD, or to --rev; - for stdin
    #[arg(long, value_name = "FILE", group = "source")]
    diff: Option<PathBuf>,
    /// Exit 1 when this holds
    #[arg(
        long,
        value_name = "undo|magnet|overlap",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    fail_on: Vec<Gate>,
    /// Acknowledge that this fix is undone on purpose; may be repeated
    #[arg(long, value_name = "HASH", value_delimiter = ',')]
    allow: Vec<String>,
    /// The message of the commit to be made, as a commit-msg hook gets it
    #[arg(long, value_name = "FILE")]
    message: Option<PathBuf>,
    /// Markdown for a comment, SARIF 2.1.0, or annotations for GitHub Actions
    #[arg(long)]
    format: Option<ReviewFormat>,
    /// How many undone fixes, files, and places in each file to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 0)]
    limit: usize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ReviewFormat {
    Text,
    Json,
    Markdown,
    Sarif,
    Github,
}

impl ChangeArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let scope = global.scope()?;
        let here = global.folder();
        let source = self.source(&here)?;
        let folder = scope
            .resolve_path(&here, Path::new("."))
            .unwrap_or_else(|error| {
                tracing::debug!("the paths of a diff start at the root: {error:#}");
                String::new()
            });
        let given = self.acknowledgements(&scope, &here)?;
        let full_review = progress::during(&scope, || {
            review_acknowledging(&scope, &folder, &source, &given)
        })?;
        let failures = self.gate_failures(&full_review, &source);
        let answer = full_review.cut(self.limit);

        // `--fail-on` holds even if the answer cannot be printed, as when `head` closed the pipe.
        let printed = output::print(&self.formatted(&answer, global)?);
        if failures.is_empty() {
            return printed;
        }
        for failure in &failures {
            output::warn(failure);
        }
        Ok(Exit::Failed)
    }

    fn acknowledgements(&self, scope: &Scope, here: &Path) -> Result<Acknowledgements> {
        let mut given = Acknowledgements::default();
        for name in &self.allow {
            given.allow(scope, name).context("--allow")?;
        }
        if let Some(file) = &self.message {
            let draft = File::open(here.join(file))
                .and_then(read_past_limit)
                .with_context(|| format!("cannot read the message {}", file.display()))?;
            given.add_draft(scope, &text::decode(&draft))?;
        }
        Ok(given)
    }

    /// What to say about each condition of `--fail-on` that holds.
    fn gate_failures(&self, review: &ChangeReview, source: &ChangeSource) -> Vec<String> {
        let mut failures = Vec::new();
        for &gate in &self.fail_on {
            let Some(cause) = gate.why_tripped(review) else {
                continue;
            };
            failures.push(format!("--fail-on {cause}."));
            if gate == Gate::Undo {
                failures.push(self.how_to_acknowledge(review, source));
            }
        }
        failures
    }

    /// Names only the ways that work where the check runs: a pre-commit hook sees no message.
    fn how_to_acknowledge(&self, review: &ChangeReview, source: &ChangeSource) -> String {
        let hashes = review.unacknowledged_hashes();
        let trailer = format!("Undoes: {}", hashes.join(", "));
        let flag = format!("--allow {}", hashes.join(","));
        let remedy = match source {
            _ if self.message.is_some() => format!(
                "add the line `{trailer}` to the message, as `git commit --trailer \"{trailer}\"` \
                 does"
            ),
            ChangeSource::Range(_) => {
                format!("add the line `{trailer}` to a message of the range, or pass {flag}")
            }
            ChangeSource::Staged | ChangeSource::WorkingTree => format!(
                "pass {flag}, or get past a hook with \
                 `git commit --no-verify --trailer \"{trailer}\"`"
            ),
            ChangeSource::Diff(_) => format!("pass {flag}"),
        };
        format!("Restore what was lost. If it is meant to go, {remedy}.")
    }

    fn source(&self, here: &Path) -> Result<ChangeSource> {
        if let Some(range) = &self.range {
            Ok(ChangeSource::Range(range.clone()))
        } else if let Some(file) = &self.diff {
            Ok(ChangeSource::Diff(read_diff(here, file)?))
        } else if self.staged {
            Ok(ChangeSource::Staged)
        } else {
            Ok(ChangeSource::WorkingTree)
        }
    }

    fn formatted(&self, review: &ChangeReview, global: &GlobalArgs) -> Result<String> {
        let format = match self.format {
            Some(format) => format,
            None if global.json => ReviewFormat::Json,
            None => ReviewFormat::Text,
        };
        Ok(match format {
            ReviewFormat::Text => render::review::text(review),
            ReviewFormat::Json => output::json(review)?,
            ReviewFormat::Markdown => render::review_comment::comment(review),
            ReviewFormat::Sarif => render::annotations::sarif(review, &self.fail_on),
            ReviewFormat::Github => render::annotations::github(review, &self.fail_on),
        })
    }
}

fn read_diff(here: &Path, file: &Path) -> Result<Vec<u8>> {
    let read = if file == Path::new("-") {
        read_past_limit(io::stdin())
    } else {
        File::open(here.join(file)).and_then(read_past_limit)
    };
    let diff = read.with_context(|| format!("cannot read the diff {}", file.display()))?;
    ensure!(
        diff.len() as u64 <= MAX_DIFF_BYTES,
        "the diff is over {} MiB; name its commits instead",
        MAX_DIFF_BYTES >> 20
    );
    Ok(diff)
}

/// Reads one byte more than is allowed at most, which is enough to tell that a diff is too long.
fn read_past_limit(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_DIFF_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
