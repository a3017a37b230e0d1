//! The flags of `fixlens show`, and how it is run.

use std::path::PathBuf;

use anyhow::Result;

use super::global::{GlobalArgs, ScopedPath};
use super::output::Exit;
use super::progress;
use crate::analysis::show::show;
use crate::render;

/// One file: its fixes, and its functions' counts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixlens show src/app.py")]
pub struct ShowArgs {
    path: PathBuf,
    /// How many fixes and functions to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 0)]
    limit: usize,
}

impl ShowArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let ScopedPath { scope, path } = global.scope_at(&self.path)?;
        let view = progress::view_of(scope);
        let answer = progress::during(&view.scope, || show(&view, &path, self.limit))?;
        global.print(&answer, || render::show::text(&answer))
    }
}
