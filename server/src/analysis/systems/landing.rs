//! Reads a branch's history as changes, and says which of today's files each touched and fixed.
//!
//! Such a change is a *landing*: a pull request or topic branch, or a commit that belongs to none.
//! The ledger counts fixes in the same unit, and it alone says which landings are fixes. A *sweep*
//! is a commit too wide to say anything about one file, such as a reformatting.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::history::{History, Node};
use crate::ledger::View;
use crate::message;
use crate::model::{Age, Id, timestamp};
use crate::tracking::follow_path;
use crate::verdicts::{is_release, sweep_reason};

/// A commit of the base branch, or all of a merged pull request.
#[derive(Serialize)]
pub struct Landing {
    #[serde(flatten)]
    pub cited: CitedChange,
    /// The systems in which it corrected code that existed before.
    pub fixed_systems: Vec<String>,
    /// The change is too wide to say anything of one system, as a fix or as a change.
    pub sweep: bool,
    /// The path of every file that it changed, as it was then.
    pub files: Vec<String>,
    #[serde(skip)]
    pub(super) time: i64,
    /// When it reached the first-parent line, which can be long after it was written.
    #[serde(skip)]
    pub(super) landed_at: i64,
    /// The time of its newest commit. As in the ledger, that decides whether it is in a window.
    #[serde(skip)]
    pub(super) written_at: i64,
    /// Its commits, without merges.
    #[serde(skip)]
    pub(super) commits: Vec<Id>,
    /// Today's paths of all the files that it changed or renamed.
    #[serde(skip)]
    pub(super) paths_at_head: BTreeSet<String>,
    /// Today's paths of the product files whose systems it counts for.
    #[serde(skip)]
    pub(super) counted_paths: BTreeSet<String>,
    #[serde(skip)]
    pub(super) fixed: FixedPaths,
    /// The title that made it count as a fix.
    #[serde(skip)]
    fix_title: Option<String>,
    /// Whether it corrected systems of which neither lies within the other.
    #[serde(skip)]
    pub(super) spans_systems: bool,
}

/// A change as the lists of an answer show it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Cited")]
pub struct CitedChange {
    pub commit: Id,
    pub date: String,
    pub days_ago: Age,
    /// For a merge, its pull request's title. In a list of fixes, the title that made it count.
    pub subject: String,
    pub pull_request: Option<u32>,
    pub fix: bool,
    /// The systems whose product code it touched.
    pub systems: Vec<String>,
}

/// Where the ledger has entered a fix.
#[derive(Clone, Default)]
pub(super) struct FixedPaths {
    pub all: BTreeSet<String>,
    /// Without the files that only received a fixed function later.
    pub edited: BTreeSet<String>,
}

impl Landing {
    /// For a list of fixes. A pull request "Add retries" is there as its "Fix the timeout".
    pub(super) fn cited_as_fix(&self) -> CitedChange {
        let mut cited = self.cited.clone();
        if let Some(title) = &self.fix_title {
            cited.subject = title.clone();
        }
        cited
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

/// The landings of the history's span, newest first, and as yet without their systems. The `view`
/// has the same span.
pub fn read_landings(history: &History<'_>, view: &View) -> Vec<Landing> {
    history.read_changes();
    let mut mainline: Vec<Node> = history.graph.mainline().collect();
    mainline.reverse();
    let reader = LandingReader {
        history,
        mainline,
        fixes: fixed_paths_by_group(view),
        fix_titles: titles_by_group(view),
    };
    let commits_by_landing = reader.commits_by_landing();
    let oldest_first: Vec<Node> = commits_by_landing.keys().copied().collect();
    let landings = history.map_parallel(&oldest_first, |node| {
        reader.read(node, &commits_by_landing[&node])
    });
    landings.into_iter().flatten().rev().collect()
}

/// Every fix of the ledger, by the id that the commits of its pull request share.
fn fixed_paths_by_group(view: &View) -> FxHashMap<Id, FixedPaths> {
    let mut by_group: FxHashMap<Id, FixedPaths> = FxHashMap::default();
    for fix in view.fixes() {
        by_group.entry(fix.group).or_default();
    }
    for file in view.files() {
        for (fix, part) in &file.parts {
            let paths = by_group.entry(fix.group).or_default();
            paths.all.insert(file.path.to_owned());
            let is_moved_function = part.lines.is_some();
            if !is_moved_function {
                paths.edited.insert(file.path.to_owned());
            }
        }
    }
    by_group
}

/// As on every surface, a fix of several commits has the title of the newest.
fn titles_by_group(view: &View) -> FxHashMap<Id, String> {
    let mut titles = FxHashMap::default();
    for fix in view.fixes() {
        titles
            .entry(fix.group)
            .or_insert_with(|| fix.subject.clone());
    }
    titles
}

struct LandingReader<'a> {
    history: &'a History<'a>,
    /// The first-parent line, oldest first.
    mainline: Vec<Node>,
    fixes: FxHashMap<Id, FixedPaths>,
    fix_titles: FxHashMap<Id, String>,
}

/// What a landing changed.
#[derive(Default)]
struct ChangedPaths {
    as_committed: BTreeSet<String>,
    at_head: BTreeSet<String>,
    /// Today's paths of the product files whose contents changed outside a sweep or a release.
    product_at_head: BTreeSet<String>,
    has_sweep: bool,
}

impl LandingReader<'_> {
    /// The commits of each landing, oldest first, under the commit that stands for it: its merge,
    /// or else its newest commit.
    fn commits_by_landing(&self) -> BTreeMap<Node, Vec<Node>> {
        let history = self.history;
        let until = history.scope.clock.until();
        let mut by_group: BTreeMap<Node, Vec<Node>> = BTreeMap::new();
        for node in history.graph.nodes() {
            let commit = history.commit(node);
            if !commit.is_merge() && commit.time <= until {
                by_group.entry(self.group_of(node)).or_default().push(node);
            }
        }
        let mut by_landing = BTreeMap::new();
        for (group, commits) in by_group {
            let newest = commits[commits.len() - 1];
            let is_in_span = history.is_in_span(self.landed_with(newest))
                || commits.iter().any(|node| history.is_in_span(*node));
            if !is_in_span {
                continue;
            }
            let merge = history.branch(group).and_then(|branch| branch.merge);
            let cited = match merge {
                // One merge of several branches can stand for only one of them.
                Some(merge) if history.is_in_span(merge) && !by_landing.contains_key(&merge) => {
                    merge
                }
                _ => newest,
            };
            by_landing.insert(cited, commits);
        }
        by_landing
    }

    /// The first commit of the same pull request or topic branch, or else the commit itself.
    fn group_of(&self, node: Node) -> Node {
        *self.history.branch_members(node).first().unwrap_or(&node)
    }

    /// The first-parent commit that brought `node` in. The graph numbers what a merge brings in
    /// between its first parent and itself.
    fn landed_with(&self, node: Node) -> Node {
        let position = self.mainline.partition_point(|other| *other < node);
        *self.mainline.get(position).unwrap_or(&node)
    }

    /// `None` when the clone lacks its trees.
    fn read(&self, cited: Node, commits: &[Node]) -> Option<Landing> {
        let history = self.history;
        let commit = history.commit(cited);
        let changed = if commit.is_merge() {
            self.changed_paths(&[cited])?
        } else {
            self.changed_paths(commits)?
        };
        let group = history.commit(self.group_of(commits[0])).id;
        let fix = self.fixes.get(&group);
        let fixed = fix.cloned().unwrap_or_default();
        // A fix is a change wherever it counts, even if the rest of its pull request is a sweep.
        let mut counted_paths = changed.product_at_head;
        counted_paths.extend(fixed.all.iter().cloned());

        let message = history.facts().message_facts(commit);
        let subject = match message.merge.as_deref() {
            Some(merge) => merge.title.clone(),
            None => commit.subject.clone(),
        };
        let times = commits.iter().map(|node| history.commit(*node).time);
        Some(Landing {
            cited: CitedChange {
                commit: commit.id,
                date: timestamp(commit.time),
                days_ago: history.scope.clock.age(commit.time),
                subject,
                pull_request: message.pull_request,
                fix: fix.is_some(),
                systems: Vec::new(),
            },
            fixed_systems: Vec::new(),
            sweep: changed.has_sweep && counted_paths.is_empty(),
            files: changed.as_committed.into_iter().collect(),
            time: commit.time,
            landed_at: history.commit(self.landed_with(cited)).time,
            written_at: times.max().unwrap_or(commit.time),
            commits: commits
                .iter()
                .map(|node| history.commit(*node).id)
                .collect(),
            paths_at_head: changed.at_head,
            counted_paths,
            fixed,
            fix_title: self.fix_titles.get(&group).cloned(),
            spans_systems: false,
        })
    }

    /// What the commits changed against their first parents. `None` when the clone lacks a tree.
    fn changed_paths(&self, nodes: &[Node]) -> Option<ChangedPaths> {
        let history = self.history;
        let scope = history.scope;
        let mut changed = ChangedPaths::default();
        for &node in nodes {
            let changes = history.changes_with_renames(node)?;
            let commit = history.commit(node);
            let is_sweep = sweep_reason(scope, commit, &changes).is_some();
            let is_work = !is_sweep && !is_release(scope, commit, &changes);
            changed.has_sweep |= is_sweep;
            for change in changes.iter() {
                changed.as_committed.insert(change.old_path().to_owned());
                changed.as_committed.insert(change.path.clone());
                let Some(path) = follow_path(history, node, change) else {
                    continue;
                };
                if is_work && scope.is_product_change(change) && scope.is_product(&path) {
                    changed.product_at_head.insert(path.clone());
                }
                changed.at_head.insert(path);
            }
        }
        Some(changed)
    }
}
