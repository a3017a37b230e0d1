//! Where fixes landed after a change, for a terminal.

use super::layout::{day_of, list_footer, paragraphs, printable_line, short_hashes};
use super::table::{Heading, Table};
use crate::analysis::record::{ChangeRecord, FixedAfter, Mention, PERIOD_DAYS, Relation};
use crate::model::Clock;
use crate::model::text::count;

pub fn text(record: &ChangeRecord, clock: &Clock) -> String {
    let mut ending = String::new();
    if !record.files.is_empty() {
        ending += "This says where fixes landed, not that the change caused them.\n";
    }
    ending += &list_footer(&record.frame, record.truncated);
    paragraphs(&[
        summary(record, clock),
        files_table(&record.files),
        mentions_table(&record.named_by),
        ending,
    ])
}

fn summary(record: &ChangeRecord, clock: &Clock) -> String {
    let mut text = printable_line(&format!("{} {}", record.commit.short(), record.subject));
    text += &format!(
        "{} of {} had a fix within {PERIOD_DAYS} days",
        record.files_fixed_within_30d,
        count(record.files_changed, "changed file")
    );
    if !record.is_30d_over {
        text += ", which have not yet passed";
    }
    text += &format!("{}.\n", clock.as_of_suffix());
    if record.named_by.is_empty() {
        text += "No revert or fix names it.\n";
    }
    text
}

fn files_table(files: &[FixedAfter]) -> String {
    let mut table = Table::new([Heading::Left("file"), Heading::Left("fixes")]);
    for file in files {
        table.add_row([file.path.clone(), short_hashes(&file.fixes)]);
    }
    table.text()
}

fn mentions_table(mentions: &[Mention]) -> String {
    let mut table = Table::new([
        Heading::Left("named by"),
        Heading::Left("date"),
        Heading::Left("relation"),
        Heading::Left("subject"),
    ]);
    for mention in mentions {
        let relation = match mention.relation {
            Relation::Revert => "revert",
            Relation::Fix => "fix",
        };
        table.add_row([
            mention.commit.short(),
            day_of(&mention.date),
            relation.to_owned(),
            mention.subject.clone(),
        ]);
    }
    table.text()
}
