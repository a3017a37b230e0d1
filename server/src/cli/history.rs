//! `fixlens history`

use std::path::PathBuf;

use anyhow::Result;

use super::output::{self, blocks, footer};
use super::table::table;
use super::{Exit, Global, progress};
use crate::analysis::history::{Entry, Span, Target, history};

/// The fixes of a file or a function
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fixlens history src/app.py --symbol settle\n  fixlens history src/app.py --line 40 --changes"
)]
pub struct Args {
    path: PathBuf,
    /// The function at this line
    #[arg(long, value_name = "N", conflicts_with = "symbol")]
    line: Option<u32>,
    /// The function with this name, bare or qualified
    #[arg(long, value_name = "NAME")]
    symbol: Option<String>,
    /// Ignore the window
    #[arg(long)]
    all: bool,
    /// List every commit that changed its code, name or place, back to the one that added it
    #[arg(long)]
    changes: bool,
    /// How many commits to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 0)]
    limit: usize,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (view, path) = global.view_at(&self.path)?;
        let target = self
            .line
            .map(Target::Line)
            .or(self.symbol.map(Target::Name))
            .unwrap_or(Target::File);
        let span = match (self.changes, self.all) {
            (true, _) => Span::Changes,
            (_, true) => Span::All,
            _ => Span::Window,
        };
        let listing = progress::during(&view.scope, || {
            history(&view, &path, &target, span, self.limit)
        })?;
        let row = |entry: &Entry| {
            let place = if entry.path == path {
                String::new()
            } else {
                format!("  (in {})", entry.path)
            };
            let kind = if entry.fix { "fix" } else { "change" };
            [
                entry.commit.short(),
                entry.date.chars().take(10).collect(),
                kind.to_owned(),
                format!("{}{place}", entry.subject),
            ]
        };
        output::answer(global, &listing, |listing| {
            blocks([
                listing
                    .line
                    .as_ref()
                    .map(|line| format!("{line}\n"))
                    .unwrap_or_default(),
                table(
                    ["commit", "date", "kind", "subject"],
                    listing.commits.iter().map(row),
                ),
                footer(&listing.frame, listing.truncated),
            ])
        })
    }
}
