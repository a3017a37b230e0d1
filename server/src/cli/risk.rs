//! The flags of `fixlens risk`, and how it is run.

use std::path::PathBuf;

use anyhow::Result;

use super::global::{GlobalArgs, ScopedPath};
use super::output::Exit;
use super::progress;
use crate::analysis::risk::{RankBy, RiskRequest, Signal, risk};
use crate::render;

/// Functions or files ranked by fixes, churn, complexity, coupling and ownership
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
        fixlens risk src/parser\n  \
        fixlens risk --by file --signal coupling")]
pub struct RiskArgs {
    /// Only this file or folder
    path: Option<PathBuf>,
    /// Rank functions or files
    #[arg(long, value_name = "symbol|file", default_value = "symbol")]
    by: RankBy,
    /// List by one signal alone: fixes, churn, complexity, coupling or ownership
    #[arg(long, value_name = "NAME")]
    signal: Option<Signal>,
    /// How many entries to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
}

impl RiskArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let ScopedPath { scope, path } = global.scope_at_or_root(self.path.as_deref())?;
        let view = progress::view_of(scope);
        let request = RiskRequest {
            path,
            by: self.by,
            signal: self.signal,
            limit: self.limit,
        };
        let answer = progress::during(&view.scope, || risk(&view, &request))?;
        global.print(&answer, || render::risk::text(&answer, &view.scope.clock))
    }
}
