//! The flags of `fixlens backports`, and how it is run.

use anyhow::Result;

use super::global::GlobalArgs;
use super::output::Exit;
use super::progress;
use crate::analysis::backports::backports;
use crate::render;

/// The fixes of HEAD that a release branch lacks
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
        fixlens backports release/2.1\n  \
        fixlens backports v2.1.3 --rev main --json")]
pub struct BackportsArgs {
    /// The release branch, or any other revision
    branch: String,
    /// How many fixes to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 0)]
    limit: usize,
}

impl BackportsArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let scope = global.scope()?;
        let answer = progress::during(&scope, || backports(&scope, &self.branch, self.limit))?;
        global.print(&answer, || render::backports::text(&answer))
    }
}
