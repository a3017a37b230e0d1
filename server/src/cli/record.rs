//! `fixlens record`

use anyhow::Result;

use super::output::{self, blocks, footer};
use super::table::table;
use super::{Exit, Global, progress};
use crate::analysis::record::{FixedAfter, Mention, Record, Relation, record};
use crate::model::Id;
use crate::model::text::{count, plain};

/// Where fixes landed in the 30 days after a change
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fixlens record 4f2a9c1\n  fixlens record v1.2.0..v1.3.0")]
pub struct Args {
    #[arg(value_name = "COMMIT|RANGE")]
    range: String,
    /// How many files and commits to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 0)]
    limit: usize,
}

fn heading(record: &Record, as_of: &str) -> String {
    format!(
        "{} {}\n{} of {} had a fix within 30 days{}{as_of}.\n",
        record.commit.short(),
        plain(&record.subject),
        record.files_fixed_within_30d,
        count(record.files_changed, "changed file"),
        if record.is_30d_over {
            ""
        } else {
            " so far; they are not over"
        },
    )
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let scope = global.scope()?;
        let record = progress::during(&scope, || record(&scope, &self.range, self.limit))?;
        let file = |file: &FixedAfter| {
            [
                file.path.clone(),
                file.fixes
                    .iter()
                    .map(Id::short)
                    .collect::<Vec<_>>()
                    .join(" "),
            ]
        };
        let mention = |by: &Mention| {
            let relation = if by.relation == Relation::Revert {
                "revert"
            } else {
                "fix"
            };
            [
                by.commit.short(),
                by.date.chars().take(10).collect(),
                relation.to_owned(),
                by.subject.clone(),
            ]
        };
        output::answer(global, &record, |record| {
            let caveat = record
                .files
                .first()
                .map(|_| "This says where fixes landed, not that the change caused them.\n");
            let unnamed = record
                .named_by
                .is_empty()
                .then_some("No revert or fix names it.\n");
            blocks([
                heading(record, &scope.clock.as_of_suffix()) + unnamed.unwrap_or_default(),
                table(["file", "fixes"], record.files.iter().map(file)),
                table(
                    ["named by", "date", "relation", "subject"],
                    record.named_by.iter().map(mention),
                ),
                caveat.unwrap_or_default().to_owned() + &footer(&record.frame, record.truncated),
            ])
        })
    }
}
