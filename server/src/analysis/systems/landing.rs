//! Reads each first-parent commit of a branch as one change: whether it is a fix, and which systems
//! it touched.
//!
//! Only trees and messages are read, so a clone without blobs gives the same answer.
//!
//! Such a change is a *landing*. A *system* is a folder, or a set of files that the config names. A
//! *sweep* is a commit too wide to say anything about one file, such as a reformatting.

use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::membership::system_of;
use crate::history::{History, Node, Scope};
use crate::message;
use crate::model::{Age, Change, Id, timestamp};
use crate::verdicts::{ConfigVerdict, LandingJudge, listed_verdict, sweep_reason};

/// A commit of the base branch, or all of a merged pull request.
#[derive(Serialize)]
pub struct Landing {
    #[serde(flatten)]
    pub cited: CitedChange,
    /// The systems in which it corrected code that existed before.
    pub fixed_systems: Vec<String>,
    /// The change is too wide to say anything of one system, as a fix or as a change.
    pub sweep: bool,
    /// The path of every file that it changed.
    pub files: Vec<String>,
    #[serde(skip)]
    pub(super) time: i64,
    /// The commits that a merge brought in.
    #[serde(skip)]
    pub(super) merged_commits: Vec<Id>,
    #[serde(skip)]
    pub(super) file_changes: Arc<[Change]>,
}

/// A change as the lists of an answer show it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Cited")]
pub struct CitedChange {
    pub commit: Id,
    pub date: String,
    pub days_ago: Age,
    /// For a merge, its pull request's title.
    pub subject: String,
    pub pull_request: Option<u32>,
    pub fix: bool,
    /// The systems whose product code it touched.
    pub systems: Vec<String>,
}

impl Landing {
    pub(super) fn fixes_several_systems(&self) -> bool {
        self.fixed_systems.len() > 1
    }
}

impl CitedChange {
    /// The subject, with the pull request's number if it does not end in that already.
    pub fn title(&self) -> String {
        let Some(number) = self.pull_request else {
            return self.subject.clone();
        };
        if message::without_request_number(&self.subject) != self.subject {
            return self.subject.clone();
        }
        format!("{} (#{number})", self.subject)
    }
}

/// The landings of the history's span, newest first. Systems are folders down to `depth`.
pub fn read_landings(history: &History<'_>, depth: u32) -> Vec<Landing> {
    history.read_messages();
    let judge = LandingJudge::new(history);
    let mut oldest_first: Vec<Node> = history
        .graph
        .mainline()
        .filter(|node| history.is_in_span(*node))
        .collect();
    oldest_first.reverse();
    let landings = history.map_parallel(&oldest_first, |node| {
        read_landing(history, &judge, depth, node)
    });
    landings.into_iter().flatten().rev().collect()
}

/// `None` when the clone lacks the commit's tree or its parent's.
fn read_landing(
    history: &History<'_>,
    judge: &LandingJudge<'_>,
    depth: u32,
    node: Node,
) -> Option<Landing> {
    let scope = history.scope;
    let commit = history.commit(node);
    let changes = history.facts().changes(commit)?.clone();
    let merged = merged_commits(history, node);

    let merge = history.facts().message_facts(commit).merge.as_deref();
    let subject = match merge {
        Some(merge) => merge.title.clone(),
        None => commit.subject.clone(),
    };
    let pull_request = history.facts().message_facts(commit).pull_request;

    let mut product_changes: Vec<&Change> = changes.iter().collect();
    product_changes.retain(|change| scope.is_product_change(change));
    let systems = systems_of(scope, depth, &product_changes);

    // Adding or deleting a file corrects no code, so only edits make a fix.
    let mut product_edits = product_changes;
    product_edits.retain(|change| change.edited().is_some());
    // A commit that the config lists as a fix counts, however wide it is.
    let is_sweep = sweep_reason(scope, commit, &changes).is_some()
        && listed_verdict(scope, commit) != Some(ConfigVerdict::Fix);
    let is_fix = !product_edits.is_empty() && !is_sweep && judge.is_fix(node, &subject, &merged);
    let fixed_systems = if is_fix {
        systems_of(scope, depth, &product_edits)
    } else {
        Vec::new()
    };

    Some(Landing {
        cited: CitedChange {
            commit: commit.id,
            date: timestamp(commit.time),
            days_ago: scope.clock.age(commit.time),
            subject,
            pull_request,
            fix: is_fix,
            systems,
        },
        fixed_systems,
        sweep: is_sweep,
        files: changes.iter().map(|change| change.path.clone()).collect(),
        time: commit.time,
        merged_commits: merged.iter().map(|node| history.commit(*node).id).collect(),
        file_changes: changes,
    })
}

/// The commits, other than merges, that the commit at `node` brought in. The graph numbers them
/// between its first parent and itself.
fn merged_commits(history: &History<'_>, node: Node) -> Vec<Node> {
    let first = match history.graph.first_parent(node) {
        Some(parent) => parent + 1,
        None => 0,
    };
    (first..node)
        .filter(|merged| !history.commit(*merged).is_merge())
        .collect()
}

/// The systems of the changed files, each once, by name.
fn systems_of(scope: &Scope, depth: u32, changes: &[&Change]) -> Vec<String> {
    let names: BTreeSet<&str> = changes
        .iter()
        .map(|change| system_of(scope, depth, &change.path))
        .collect();
    names.into_iter().map(str::to_owned).collect()
}
