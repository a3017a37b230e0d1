//! What the index holds, for a terminal.

use super::layout::{footer, last_window};
use crate::analysis::index::IndexSummary;
use crate::model::Clock;
use crate::model::text::count;

pub fn text(index: &IndexSummary, clock: &Clock) -> String {
    format!(
        "{}, {} and {} in {}.\n{}",
        count(index.totals.commits, "commit"),
        count(index.totals.candidates, "candidate"),
        count(index.totals.fixes, "fix"),
        last_window(clock),
        footer(&index.frame)
    )
}
