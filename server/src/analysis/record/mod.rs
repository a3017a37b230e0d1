//! What followed a change: where fixes landed in the next 30 days, and which commits named it.
//! It does not claim that the change caused those fixes.

mod later_fixes;
mod mentions;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::frame::{Frame, truncate};
use super::range::CommitRange;
use crate::facts::CommitInfo;
use crate::history::{History, Node, Options, Scope};
use crate::model::{DAY, Id, timestamp};
use crate::verdicts::Candidates;
pub use later_fixes::FixedAfter;
use later_fixes::fixed_files;
use mentions::ChangeNames;
pub use mentions::{Mention, Relation};

/// How long after a change fixes are looked for. The names of the answer's fields repeat it.
pub const PERIOD_DAYS: i64 = 30;
const PERIOD: i64 = PERIOD_DAYS * DAY;
/// Keeps the window's arithmetic in range when a commit has an absurd date.
const MAX_AGE_DAYS: i64 = 1_000_000;

#[derive(Serialize, JsonSchema)]
pub struct ChangeRecord {
    /// The change's newest commit.
    pub commit: Id,
    pub subject: String,
    /// When the 30 days began.
    pub date: String,
    pub files_changed: usize,
    pub files_fixed_within_30d: usize,
    /// Whether those 30 days are over; until then the count can still grow.
    pub is_30d_over: bool,
    /// The files that were fixed, most fixes first.
    pub files: Vec<FixedAfter>,
    /// The reverts and fixes that name the change, at any age and oldest first.
    pub named_by: Vec<Mention>,
    #[serde(flatten)]
    pub frame: Frame,
    pub truncated: bool,
}

/// The record of the commit or range that `spec` names, with at most `limit` items in each list.
pub fn record(scope: &Scope, spec: &str, limit: usize) -> Result<ChangeRecord> {
    let range = CommitRange::parse(scope, spec)?;
    let changes = range.changes(scope)?;
    let names = ChangeNames::of(scope, &range)?;
    let tip = scope
        .facts
        .commit_info(&range.tip)
        .context("the commit cannot be read; `git fsck` shows what is damaged")?;

    let scope_since_tip = scope_back_to(scope, &tip)?;
    let history = History::of(&scope_since_tip);
    history.read_messages();

    let mut files = Vec::new();
    let mut named_by = Vec::new();
    let tip_node = history.graph.find(&tip.id);
    if let Some(tip_node) = tip_node {
        let candidates = Candidates::new(&history);
        let later = commits_after(&history, tip_node);
        let in_period = commits_in_period(&history, tip_node, &later);
        files = fixed_files(&candidates, &in_period, &changes);
        named_by = names.mentions_in(&candidates, &later);
    }

    let note = if changes.is_empty() {
        Some("The range changes no file.")
    } else if tip_node.is_none() {
        Some(
            "The change is not in this history, so nothing follows it; \
             --rev names a branch that holds it.",
        )
    } else if ends_in_period(scope, &tip) {
        Some("The history ends within those 30 days, so the lack of a fix says little.")
    } else {
        None
    };
    let files_fixed_within_30d = files.len();
    let mut truncated = truncate(&mut files, limit);
    truncated |= truncate(&mut named_by, limit);
    Ok(ChangeRecord {
        commit: tip.id,
        subject: tip.subject.clone(),
        date: timestamp(tip.time),
        files_changed: changes.len(),
        files_fixed_within_30d,
        is_30d_over: tip.time + PERIOD <= scope.clock.moment,
        files,
        named_by,
        frame: Frame::new(&scope.clock, history.completeness()).noting(note.map(str::to_owned)),
        truncated,
    })
}

/// Whether the history fell quiet before the 30 days after `tip` were over.
fn ends_in_period(scope: &Scope, tip: &CommitInfo) -> bool {
    let quiet_since = scope.clock.quiet_since();
    quiet_since.is_some_and(|newest| newest < tip.time + PERIOD)
}

/// The scope whose window just holds `commit`, however old that is.
fn scope_back_to(scope: &Scope, commit: &CommitInfo) -> Result<Scope> {
    let age_days = ((scope.clock.moment - commit.time) / DAY).clamp(0, MAX_AGE_DAYS);
    scope.with_options(&Options {
        window: Some(age_days as u32 + 1),
        ..scope.options.clone()
    })
}

/// The commits that are neither older than `tip` nor among its ancestors.
fn commits_after(history: &History<'_>, tip: Node) -> Vec<Node> {
    let tip_time = history.commit(tip).time;
    let mut commits = history.commits();
    commits
        .retain(|&node| history.commit(node).time >= tip_time && !history.graph.reaches(tip, node));
    commits
}

/// Those of the `later` commits that came in the 30 days after `tip`. The rest of the change's own
/// pull request is still part of the change, and is left out.
fn commits_in_period(history: &History<'_>, tip: Node, later: &[Node]) -> Vec<Node> {
    let end = history.commit(tip).time + PERIOD;
    let mut commits = Vec::new();
    for &node in later {
        if history.commit(node).time <= end && !history.branch_members(node).contains(&tip) {
            commits.push(node);
        }
    }
    commits
}
