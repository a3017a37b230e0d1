//! How well each ranking foresaw the later fixes, for a terminal.

use super::layout::{footer, paragraphs, printable_line};
use super::table::{Heading, Table};
use crate::analysis::backtest::{Backtest, RankingResult};
use crate::model::Clock;
use crate::model::text::count;

pub fn text(backtest: &Backtest, clock: &Clock) -> String {
    let Some(summary) = &backtest.summary else {
        return footer(&backtest.frame);
    };
    paragraphs(&[
        introduction(backtest, clock),
        rankings_table(&backtest.rankings),
        printable_line(summary),
        footer(&backtest.frame),
    ])
}

fn introduction(backtest: &Backtest, clock: &Clock) -> String {
    format!(
        "Ranked from history up to {}: {} and {}.\n\
         Since then{}: {} in those files, {} in those functions.\n",
        backtest.cut,
        count(backtest.files, "file"),
        count(backtest.functions, "function"),
        clock.as_of_suffix(),
        count(backtest.later_fixes, "fix"),
        backtest.later_function_fixes,
    )
}

fn rankings_table(rankings: &[RankingResult]) -> String {
    let mut table = Table::new([
        Heading::Left("ranking"),
        Heading::Right("top 10% of files"),
        Heading::Right("top 20% of lines, by file"),
        Heading::Right("by function"),
    ]);
    for ranking in rankings {
        table.add_row([
            ranking.name.to_owned(),
            share_cell(ranking.top_files),
            share_cell(ranking.top_lines),
            share_cell(ranking.top_function_lines),
        ]);
    }
    table.text()
}

fn share_cell(share: Option<f64>) -> String {
    match share {
        Some(share) => format!("{:.1}%", 100.0 * share),
        None => "-".to_owned(),
    }
}
