//! The first-parent commits of a branch, each as one change: whether it is a fix, and which systems it touched.
//!
//! Only trees and messages are read, so a clone without blobs gives the same answer.

use std::collections::BTreeSet;
use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use crate::history::{History, Node, Scope};
use crate::message;
use crate::model::{Age, Change, Id, timestamp};
use crate::verdicts::LandingJudge;

/// The system of the files in no folder.
pub const ROOT: &str = ".";

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Cited {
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

/// A commit of the base branch, or all of a merged pull request.
#[derive(Serialize)]
pub struct Landed {
    #[serde(flatten)]
    pub cited: Cited,
    /// The systems in which it corrected code that existed before.
    pub fixed_systems: Vec<String>,
    /// It is too wide to say anything of one system, as a fix or as a change.
    pub sweep: bool,
    /// Every file that it changed.
    pub files: Vec<String>,
    #[serde(skip)]
    pub time: i64,
    /// The commits that a merge brought in.
    #[serde(skip)]
    pub brought: Vec<Id>,
    #[serde(skip)]
    pub changes: std::sync::Arc<[Change]>,
}

/// A named system of the config that holds `path`, else its folder down to `depth`.
pub fn system_of<'a>(scope: &'a Scope, depth: u32, path: &'a str) -> &'a str {
    let named = scope
        .config
        .systems
        .named
        .iter()
        .find(|(_, files)| files.matches(path));
    let folder = || {
        path.match_indices('/')
            .take(depth as usize)
            .last()
            .map_or(ROOT, |(at, _)| &path[..at])
    };
    named.map_or_else(folder, |(name, _)| name)
}

struct Reader<'a> {
    history: &'a History<'a>,
    depth: u32,
    judge: LandingJudge<'a>,
}

impl Reader<'_> {
    fn systems<'c>(&self, changes: impl Iterator<Item = &'c Change>) -> Vec<String> {
        let names = changes.map(|change| system_of(self.history.scope, self.depth, &change.path));
        names
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(str::to_owned)
            .collect()
    }

    fn landed(&self, node: Node, brought: Range<Node>) -> Option<Landed> {
        let (history, note) = (self.history, self.history.commit(node));
        let changes = history.facts().changes(note)?.clone();
        let merge = history.facts().message_facts(note).merge.as_deref();
        let subject = merge.map_or(&note.subject, |merge| &merge.title).clone();
        let brought: Vec<Node> = brought
            .filter(|node| !history.commit(*node).is_merge())
            .collect();
        let product: Vec<&Change> = changes
            .iter()
            .filter(|change| history.scope.is_product_change(change))
            .collect();
        let edits = || {
            product
                .iter()
                .copied()
                .filter(|change| change.edited().is_some())
        };
        let sweep = crate::verdicts::sweep(history.scope, history.commit(node), &changes).is_some()
            && crate::verdicts::listed_verdict(history.scope, note) != Some(true);
        let fix = edits().next().is_some() && !sweep && self.judge.is_fix(node, &subject, &brought);
        Some(Landed {
            cited: Cited {
                commit: note.id,
                date: timestamp(note.time),
                days_ago: history.scope.clock.age(note.time),
                pull_request: merge
                    .and_then(|merge| merge.request)
                    .or_else(|| message::squashed_request(&subject)),
                subject,
                fix,
                systems: self.systems(product.iter().copied()),
            },
            fixed_systems: self.systems(edits().filter(|_| fix)),
            sweep,
            files: changes.iter().map(|change| change.path.clone()).collect(),
            time: note.time,
            brought: brought
                .iter()
                .map(|node| history.commit(*node).id)
                .collect(),
            changes,
        })
    }
}

/// The changes of the history's span, newest first.
pub fn read(history: &History<'_>, depth: u32) -> Vec<Landed> {
    history.read_messages();
    let reader = Reader {
        history,
        depth,
        judge: LandingJudge::new(history),
    };
    let graph = &history.graph;
    let mut nodes: Vec<Node> = graph
        .mainline()
        .filter(|node| history.is_in_span(*node))
        .collect();
    nodes.reverse();
    // What a merge brought in is numbered between its first parent and itself.
    let after_parent = |node: Node| {
        graph
            .commit(node)
            .parents
            .first()
            .and_then(|id| graph.find(id))
            .map_or(0, |at| at + 1)
    };
    history
        .map_parallel(&nodes, |node| reader.landed(node, after_parent(node)..node))
        .into_iter()
        .flatten()
        .rev()
        .collect()
}
