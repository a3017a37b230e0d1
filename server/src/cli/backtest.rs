//! `fixlens backtest`

use anyhow::Result;

use super::output::{self, blocks, footer};
use super::table::table;
use super::{Exit, Global, progress};
use crate::analysis::backtest::{Ranking, backtest};
use crate::model::text::count;

/// Check the ranking against the fixes that came after it, in this repository
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixlens backtest --cut 2026-01-01")]
pub struct Args {
    /// Rank from history up to this date or commit [default: one window ago]
    #[arg(long, value_name = "DATE|REV")]
    cut: Option<String>,
}

fn row(ranking: &Ranking) -> [String; 4] {
    let cell =
        |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share));
    [
        ranking.name.to_owned(),
        cell(ranking.top_files),
        cell(ranking.top_lines),
        cell(ranking.top_function_lines),
    ]
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let scope = global.scope()?;
        let cut = self.cut.as_deref();
        output::answer(
            global,
            &progress::during(&scope, || backtest(&scope, cut))?,
            |test| {
                let Some(summary) = &test.summary else {
                    return footer(&test.frame, false);
                };
                let title = format!(
                    "Ranked from history up to {}: {} and {}.\nSince then{}: {} in those files, {} in those functions.\n",
                    test.cut,
                    count(test.files, "file"),
                    count(test.functions, "function"),
                    scope.clock.as_of_suffix(),
                    count(test.later_fixes, "fix"),
                    test.later_function_fixes,
                );
                let headings = [
                    "ranking",
                    ">top 10% of files",
                    ">top 20% of lines, by file",
                    ">by function",
                ];
                blocks([
                    title,
                    table(headings, test.rankings.iter().map(row)),
                    format!("{summary}\n"),
                    footer(&test.frame, false),
                ])
            },
        )
    }
}
