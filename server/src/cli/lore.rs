//! The flags of `fixlens lore`, and how it is run.

use std::path::PathBuf;

use anyhow::Result;

use super::global::{GlobalArgs, ScopedPath};
use super::output::Exit;
use super::progress;
use crate::analysis::lore::{DEFAULT_LIMIT, LoreOptions, lore};
use crate::render;
use crate::render::layout::{list_footer, paragraphs};

/// What a folder's history teaches, as tables for its AGENTS.md
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
        fixlens lore src/parser\n  \
        fixlens lore src/parser --since v2.0 --grep cache")]
pub struct LoreArgs {
    /// The folder [default: the whole repository]
    dir: Option<PathBuf>,
    /// Read the commits from this date on, or after this revision [default: a year back]
    #[arg(long, value_name = "DATE|REV")]
    since: Option<String>,
    /// Only commits whose message or pull request holds this text, in any case
    #[arg(long, value_name = "TEXT")]
    grep: Option<String>,
    /// Read pull requests' descriptions too, through gh
    #[arg(long)]
    prs: bool,
    /// How many findings to list; 0 for all, with those of low confidence
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LIMIT)]
    limit: usize,
}

impl LoreArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let ScopedPath {
            scope,
            path: folder,
        } = global.scope_at_or_root(self.dir.as_deref())?;
        let request = LoreOptions {
            folder: &folder,
            since: self.since.as_deref(),
            grep: self.grep.as_deref(),
            prs: self.prs,
            limit: self.limit,
            with_low_confidence: self.limit == 0,
        };
        let answer = progress::during(&scope, || lore(&scope, &request))?;
        global.print(&answer, || {
            // The note of an empty answer already says how to see more.
            let has_more = answer.truncated && !answer.findings.is_empty();
            let footer = list_footer(&answer.frame, has_more);
            paragraphs(&[render::lore::markdown(&answer), footer])
        })
    }
}
