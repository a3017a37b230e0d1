//! The flags of `fixlens patterns`, and how it is run.

use anyhow::Result;

use super::global::GlobalArgs;
use super::output::Exit;
use super::progress;
use crate::patterns::{DEFAULT_COMMITS, DEFAULT_MAX_HITS, PatternsRequest, patterns};
use crate::render;

/// Which static check would have prevented these fixes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixlens patterns --commits 300 --window 730")]
pub struct PatternsArgs {
    /// How many of the window's newest fixes to read; 0 for all
    #[arg(long, value_name = "N", default_value_t = DEFAULT_COMMITS)]
    commits: usize,
    /// Drop a check that flags more places than this in today's code
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_HITS)]
    max_hits: usize,
    /// How many fixes to list as evidence; 0 for all
    #[arg(long, value_name = "N", default_value_t = 0)]
    limit: usize,
}

impl PatternsArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let view = progress::view_of(global.scope()?);
        let request = PatternsRequest {
            commits: self.commits,
            max_hits: self.max_hits,
            limit: self.limit,
        };
        let answer = progress::during(&view.scope, || patterns(&view, &request));
        global.print(&answer, || {
            render::patterns::text(&answer, &view.scope.clock)
        })
    }
}
