//! The flags of `fixlens top`, and how it is run.

use std::path::PathBuf;

use anyhow::Result;

use super::global::{GlobalArgs, ScopedPath};
use super::output::Exit;
use super::progress;
use crate::analysis::top::top;
use crate::render;

const DEFAULT_LIMIT: usize = 20;

/// The most-fixed files, by mass (the default command)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixlens top src/parser --limit 5")]
pub struct TopArgs {
    /// Only files in this folder
    dir: Option<PathBuf>,
    /// How many files to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LIMIT)]
    limit: usize,
}

impl TopArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let ScopedPath {
            scope,
            path: folder,
        } = global.scope_at_or_root(self.dir.as_deref())?;
        let view = progress::view_of(scope);
        let answer = top(&view, &folder, self.limit)?;
        global.print(&answer, || render::top::text(&answer, &view.scope.clock))
    }

    /// The flags of plain `fixlens`, which takes `--limit` too.
    pub fn of_default_command(limit: Option<usize>) -> TopArgs {
        TopArgs {
            dir: None,
            limit: limit.unwrap_or(DEFAULT_LIMIT),
        }
    }
}
