//! What an index that is up to date holds, and whether it was saved.

use serde::Serialize;

use super::frame::Frame;
use crate::ledger::{Totals, View};

#[derive(Serialize)]
pub struct IndexSummary {
    #[serde(flatten)]
    pub totals: Totals,
    #[serde(flatten)]
    pub frame: Frame,
}

pub fn summarize(view: &View) -> IndexSummary {
    let totals = view.totals();
    let mut frame = Frame::of(view);
    if let Some(cause) = view.scope.facts.index_failure() {
        frame = frame.noting(Some(format!(
            "The index was not saved ({cause}); choose another folder with --cache-dir."
        )));
    }
    if totals.commits == 0 {
        frame = frame.noting(Some(view.why_empty("this repository")));
    }
    IndexSummary { totals, frame }
}
