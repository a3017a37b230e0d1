//! One file's fixed functions and its fixes, for a terminal.

use super::layout::{day_of, list_footer, optional_line, paragraphs};
use super::table::{Heading, Table};
use crate::analysis::show::{FileReport, ShownFix, ShownSymbol};

pub fn text(file: &FileReport) -> String {
    paragraphs(&[
        optional_line(file.line.as_deref()),
        fixed_functions_table(&file.symbols),
        fixes_table(&file.fixes),
        list_footer(&file.frame, file.truncated),
    ])
}

fn fixed_functions_table(symbols: &[ShownSymbol]) -> String {
    let mut table = Table::new([
        Heading::Right("fixes"),
        Heading::Right("changes"),
        Heading::Left("last fix"),
        Heading::Right("line"),
        Heading::Left("function"),
    ]);
    for symbol in symbols {
        let Some(last_fix) = symbol.last_fix_days_ago else {
            continue; // It was changed, but not fixed.
        };
        table.add_row([
            symbol.fix_count.to_string(),
            symbol.change_count.to_string(),
            last_fix.to_string(),
            symbol.line.to_string(),
            symbol.display_name.clone(),
        ]);
    }
    table.text()
}

fn fixes_table(fixes: &[ShownFix]) -> String {
    let mut table = Table::new([
        Heading::Left("commit"),
        Heading::Left("date"),
        Heading::Left("fix"),
    ]);
    for fix in fixes {
        table.add_row([fix.commit.short(), day_of(&fix.date), fix.subject.clone()]);
    }
    table.text()
}
