//! Rules on one commit of any age, by the rules of the ledger, without reading the years since.

use serde::{Deserialize, Serialize};

use super::describe::{InlineTests, describe_fix};
use super::records::Fix;
use crate::history::{History, Scope};
use crate::model::{DAY, Id};
use crate::store::Keep;
use crate::tracking::LoggedChange;
use crate::verdicts::{Candidates, FilesToRead, rule};

/// History is read from this long before an old commit, to see the rest of its pull request.
const BRANCH_LEAD_TIME: i64 = 30 * DAY;

#[derive(Serialize, Deserialize)]
struct RuledFix {
    fix: Fix,
    /// The new blob of each file in which it counts.
    fixed_blobs: Vec<Option<Id>>,
}

/// The fix that a change in a file's log is part of. `None` if it does not count as one. Beyond
/// the window, a later revert is not looked for.
pub fn fix_of_any_age(scope: &Scope, logged: &LoggedChange) -> Option<Fix> {
    if logged.time > scope.clock.until() {
        return None;
    }
    let key = scope.key("fix of any age", &(logged.commit, logged.merged_by));
    let ruled = scope.facts.memo(&key, Keep::ManyRecent, || {
        if logged.time >= scope.since() {
            return rule_on(&History::of(scope), logged.commit);
        }
        let landing = logged.merged_by.unwrap_or(logged.commit);
        let landing = scope.facts.commit_info(&landing)?;
        let then = scope.rewound_to(&landing);
        let history = History::since(&then, logged.time - BRANCH_LEAD_TIME);
        rule_on(&history, logged.commit)
    })?;
    if !ruled.fixed_blobs.contains(&logged.change.new) {
        return None;
    }
    Some(ruled.fix)
}

fn rule_on(history: &History<'_>, commit: Id) -> Option<RuledFix> {
    let node = history.graph.find(&commit)?;
    let candidates = Candidates::new(history);
    if !candidates.contains(node) {
        return None;
    }
    let ruling = rule(&candidates, &[node], FilesToRead::All).pop()?;
    if !ruling.counts() {
        return None;
    }
    Some(RuledFix {
        fix: describe_fix(&candidates, &ruling, InlineTests::Anywhere),
        fixed_blobs: ruling.edits.iter().map(|edit| edit.change.new).collect(),
    })
}
