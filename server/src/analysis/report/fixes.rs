//! The rows of the dashboard's list of fixes.

use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::links::links_of_fix;
use crate::forge::{Forge, Link};
use crate::ledger::View;
use crate::model::{Age, Id, date, text};

/// A subject can be of any length, and the page holds every one.
const MAX_SUBJECT_CHARS: usize = 300;

#[derive(Serialize, JsonSchema)]
pub struct ReportFix {
    pub commit: Id,
    /// Equal for the commits that are one fix.
    group: Id,
    date: String,
    pub days_ago: Age,
    subject: String,
    tests: Vec<String>,
    links: Vec<Link>,
}

/// A row for every commit that counts, newest first.
pub fn fix_rows(view: &View, forge: Option<&Forge>) -> Vec<ReportFix> {
    let mut rows = Vec::new();
    for fix in view.fixes() {
        rows.push(ReportFix {
            commit: fix.commit,
            group: fix.group,
            date: date(fix.time),
            days_ago: view.scope.clock.age(fix.time),
            subject: clip_subject(&fix.subject),
            tests: fix.tests.clone(),
            links: links_of_fix(forge, &view.scope, fix),
        });
    }
    rows
}

pub fn clip_subject(subject: &str) -> String {
    text::clip(subject, MAX_SUBJECT_CHARS).into_owned()
}
