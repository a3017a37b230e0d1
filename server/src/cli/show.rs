//! `fixlens show`

use std::path::PathBuf;

use anyhow::Result;

use super::output::{self, blocks, footer};
use super::table::table;
use super::{Exit, Global, progress};
use crate::analysis::show::{ShownFix, ShownSymbol, show};

/// One file: its fixes, and its functions' counts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixlens show src/app.py")]
pub struct Args {
    path: PathBuf,
    /// How many fixes and functions to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 0)]
    limit: usize,
}

fn symbol_row(symbol: &ShownSymbol) -> [String; 5] {
    let last = symbol
        .last_fix_days_ago
        .map(|age| age.to_string())
        .unwrap_or_default();
    [
        symbol.fix_count.to_string(),
        symbol.change_count.to_string(),
        last,
        symbol.line.to_string(),
        symbol.qualified_name.clone(),
    ]
}

fn fix_row(fix: &ShownFix) -> [String; 3] {
    [
        fix.commit.short(),
        fix.date.chars().take(10).collect(),
        fix.subject.clone(),
    ]
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (view, path) = global.view_at(&self.path)?;
        let shown = progress::during(&view.scope, || show(&view, &path, self.limit))?;
        output::answer(global, &shown, |shown| {
            let fixed = shown.symbols.iter().filter(|symbol| symbol.fix_count > 0);
            blocks([
                shown
                    .line
                    .as_ref()
                    .map(|line| format!("{line}\n"))
                    .unwrap_or_default(),
                table(
                    [">fixes", ">changes", "last fix", ">line", "function"],
                    fixed.map(symbol_row),
                ),
                table(["commit", "date", "fix"], shown.fixes.iter().map(fix_row)),
                footer(&shown.frame, shown.truncated),
            ])
        })
    }
}
