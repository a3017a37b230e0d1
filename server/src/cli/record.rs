//! The flags of `fixlens record`, and how it is run.

use anyhow::Result;

use super::global::GlobalArgs;
use super::output::Exit;
use super::progress;
use crate::analysis::record::record;
use crate::render;

/// Where fixes landed in the 30 days after a change
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fixlens record 4f2a9c1\n  fixlens record v1.2.0..v1.3.0")]
pub struct RecordArgs {
    #[arg(value_name = "COMMIT|RANGE")]
    range: String,
    /// How many files and commits to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 0)]
    limit: usize,
}

impl RecordArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let scope = global.scope()?;
        let answer = progress::during(&scope, || record(&scope, &self.range, self.limit))?;
        global.print(&answer, || render::record::text(&answer, &scope.clock))
    }
}
