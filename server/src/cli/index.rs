//! The flags of `fixlens index`, and how it is run.

use anyhow::Result;

use super::global::GlobalArgs;
use super::output::Exit;
use super::progress;
use crate::analysis::index::summarize;
use crate::render;

/// Build or update the index; every other command does so by itself
#[derive(clap::Args)]
pub struct IndexArgs {}

impl IndexArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let view = progress::view_of(global.scope()?);
        let answer = summarize(&view);
        global.print(&answer, || render::index::text(&answer, &view.scope.clock))
    }
}
