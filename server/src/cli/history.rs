//! The flags of `fixlens history`, and how it is run.

use std::path::PathBuf;

use anyhow::Result;

use super::global::{GlobalArgs, ScopedPath};
use super::output::Exit;
use super::progress;
use crate::analysis::history::{DetailsWanted, HistoryQuery, HistorySpan, HistoryTarget, history};
use crate::render;

/// The fixes of a file or a function
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
        fixlens history src/app.py --symbol settle\n  \
        fixlens history src/app.py --line 40 --changes")]
pub struct HistoryArgs {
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

impl HistoryArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let ScopedPath { scope, path } = global.scope_at(&self.path)?;
        let view = progress::view_of(scope);
        let query = HistoryQuery {
            target: self.target(),
            span: self.span(),
            details: DetailsWanted::None,
            limit: self.limit,
        };
        let answer = progress::during(&view.scope, || history(&view, &path, &query))?;
        global.print(&answer, || render::history::text(&answer))
    }

    fn target(&self) -> HistoryTarget {
        if let Some(line) = self.line {
            HistoryTarget::Line(line)
        } else if let Some(name) = &self.symbol {
            HistoryTarget::Name(name.clone())
        } else {
            HistoryTarget::File
        }
    }

    fn span(&self) -> HistorySpan {
        if self.changes {
            HistorySpan::Changes
        } else if self.all {
            HistorySpan::All
        } else {
            HistorySpan::Window
        }
    }
}
