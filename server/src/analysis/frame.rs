//! What every answer says about itself: its moment, its window, and what it lacks.

use schemars::JsonSchema;
use serde::Serialize;

use crate::ledger::View;
use crate::model::{Clock, Completeness, date};

/// The version of every JSON answer. Fields may be added; none is removed or changes its meaning.
pub const SCHEMA: u32 = 1;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Frame {
    /// The last day of the window, unless that is today.
    pub as_of: Option<String>,
    pub window_days: u32,
    /// How much of the window's history this clone holds.
    pub history: Completeness,
    /// The day of the newest commit, if that is old enough to bend the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quiet_since: Option<String>,
    /// Why the answer is empty or incomplete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Frame {
    /// If the history is incomplete or quiet, the note starts out as a warning about that.
    pub fn new(clock: &Clock, history: Completeness) -> Frame {
        Frame {
            as_of: clock.as_of_date(),
            window_days: clock.window_days,
            history,
            quiet_since: clock.quiet_since().map(date),
            note: history.warning().map(str::to_owned),
        }
        .noting(clock.quiet_note())
    }

    pub fn of(view: &View) -> Frame {
        Frame::new(&view.scope.clock, view.completeness())
    }

    /// Puts a sentence, if there is one, before the others in the note. None is said twice.
    pub fn noting(mut self, sentence: Option<String>) -> Frame {
        let Some(sentence) = sentence else {
            return self;
        };
        self.note = match self.note {
            Some(others) if others.contains(&sentence) => Some(others),
            Some(others) if sentence.contains(&others) => Some(sentence),
            Some(others) => Some(format!("{sentence} {others}")),
            None => Some(sentence),
        };
        self
    }
}

/// Cuts a list to `limit` items, and says whether that left any out. A limit of 0 keeps them all.
pub fn truncate<T>(items: &mut Vec<T>, limit: usize) -> bool {
    if limit == 0 || items.len() <= limit {
        return false;
    }
    items.truncate(limit);
    true
}
