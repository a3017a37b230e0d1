//! The flags of `fixlens backtest`, and how it is run.

use anyhow::Result;

use super::global::GlobalArgs;
use super::output::Exit;
use super::progress;
use crate::analysis::backtest::backtest;
use crate::render;

/// Check the ranking against the fixes that came after it, in this repository
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixlens backtest --cut 2026-01-01")]
pub struct BacktestArgs {
    /// Rank from history up to this date or commit [default: one window ago]
    #[arg(long, value_name = "DATE|REV")]
    cut: Option<String>,
}

impl BacktestArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let scope = global.scope()?;
        let answer = progress::during(&scope, || backtest(&scope, self.cut.as_deref()))?;
        global.print(&answer, || render::backtest::text(&answer, &scope.clock))
    }
}
