//! `fixlens lore`

use std::path::PathBuf;

use anyhow::Result;

use super::output::{self, blocks, footer};
use super::{Exit, Global, progress};
use crate::analysis::lore::{LIMIT, Request, lore};

/// What a folder's history teaches, as tables for its AGENTS.md
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fixlens lore src/parser\n  fixlens lore src/parser --since v2.0 --grep cache"
)]
pub struct Args {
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
    /// How many findings to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = LIMIT)]
    limit: usize,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (scope, folder) = match &self.dir {
            Some(dir) => global.scope_at(dir)?,
            None => (global.scope()?, String::new()),
        };
        let (since, grep) = (self.since.as_deref(), self.grep.as_deref());
        let request = Request {
            folder: &folder,
            since,
            grep,
            prs: self.prs,
            limit: self.limit,
        };
        let lore = progress::during(&scope, || lore(&scope, &request))?;
        output::answer(global, &lore, |lore| {
            blocks([lore.markdown(), footer(&lore.frame, lore.truncated)])
        })
    }
}
