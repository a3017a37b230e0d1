//! The commits of a file or a function, for a terminal.

use super::layout::{day_of, list_footer, optional_line, paragraphs};
use super::table::{Heading, Table};
use crate::analysis::history::HistoryListing;

pub fn text(history: &HistoryListing) -> String {
    paragraphs(&[
        optional_line(history.line.as_deref()),
        commits_table(history),
        list_footer(&history.frame, history.truncated),
    ])
}

fn commits_table(history: &HistoryListing) -> String {
    let mut table = Table::new([
        Heading::Left("commit"),
        Heading::Left("date"),
        Heading::Left("kind"),
        Heading::Left("subject"),
    ]);
    for entry in &history.commits {
        let kind = if entry.fix { "fix" } else { "change" };
        let mut subject = entry.subject.clone();
        if entry.path != history.path {
            subject += &format!("  (in {})", entry.path);
        }
        table.add_row([
            entry.commit.short(),
            day_of(&entry.date),
            kind.to_owned(),
            subject,
        ]);
    }
    table.text()
}
