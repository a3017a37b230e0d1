//! Which part of the history is read: the last year, or all since a date or a revision.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use serde::Serialize;

use crate::history::Scope;
use crate::model::{AsOf, DAY, Id, date, text};

/// Lessons outlast fixes, so without `--window` a whole year is read.
const DEFAULT_DAYS: u32 = 365;

#[derive(Serialize)]
pub struct LorePeriod {
    /// The time of the oldest commit that may be read.
    pub start: i64,
    /// "since 2026-03-01" or "since v2.0".
    pub description: String,
    /// If the period starts at a revision, the commits that this revision does not reach.
    after_revision: Option<BTreeSet<Id>>,
}

impl LorePeriod {
    /// `since` is a date or a revision, as the user typed it.
    pub fn new(scope: &Scope, since: Option<&str>) -> Result<LorePeriod> {
        let Some(since) = since else {
            let days = scope.options.window.unwrap_or(DEFAULT_DAYS);
            let start = (scope.clock.moment / DAY - i64::from(days)) * DAY;
            return Ok(LorePeriod::since_time(start));
        };
        match since.parse() {
            Ok(AsOf::Date(time)) if since.contains(':') => Ok(LorePeriod::since_time(time)),
            // A bare date parses as the last second of its day, whose own commits count here too.
            Ok(AsOf::Date(end_of_day)) => Ok(LorePeriod::since_time(end_of_day + 1 - DAY)),
            _ => LorePeriod::since_revision(scope, since),
        }
    }

    fn since_time(start: i64) -> LorePeriod {
        LorePeriod {
            start,
            description: format!("since {}", date(start)),
            after_revision: None,
        }
    }

    fn since_revision(scope: &Scope, name: &str) -> Result<LorePeriod> {
        let repo = scope.repo();
        let shown_name = text::printable(name);
        let revision = match repo.resolve(name) {
            Ok(revision) => revision,
            Err(error) => {
                tracing::debug!("cannot resolve {shown_name}: {error:#}");
                bail!(
                    "--since {shown_name} is neither a date such as 2026-03-01 nor a revision here"
                );
            }
        };
        let commits = match &scope.head {
            Some(head) => repo.commits_between(&revision.id, &head.id, usize::MAX)?,
            None => Vec::new(),
        };
        let oldest_time = commits
            .iter()
            .filter_map(|id| scope.facts.commit_info(id))
            .map(|commit| commit.time)
            .min();
        Ok(LorePeriod {
            start: oldest_time.unwrap_or(scope.clock.moment),
            description: format!("since {shown_name}"),
            after_revision: Some(commits.into_iter().collect()),
        })
    }

    /// Whether a commit that is not older than the start belongs to the period.
    pub fn includes(&self, commit: &Id) -> bool {
        match &self.after_revision {
            Some(commits) => commits.contains(commit),
            None => true,
        }
    }
}
