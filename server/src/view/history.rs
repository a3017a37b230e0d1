//! The commits of a window, and which of them touched which file. Everything costly is worked out on demand.

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::branches::Branches;
use super::follow_symbol::Sighting;
use super::{Branch, Graph, Node, Origin, Scope};
use crate::facts::{CommitInfo, Facts};
use crate::model::{Change, Completeness, Symbol};

pub struct History<'a> {
    pub scope: &'a Scope,
    pub graph: Graph,
    since: i64,
    /// The commits, without merges, that are recent or descend from one that is.
    live: Vec<Node>,
    branches: OnceLock<Branches>,
    pub(super) own_candidacy: Vec<OnceLock<Option<Origin>>>,
    /// Who touched each path, once every commit has been read.
    all_touches: OnceLock<FxHashMap<String, Arc<[Node]>>>,
    some_touches: DashMap<String, Arc<[Node]>, FxBuildHasher>,
    departures: DashMap<String, Arc<[Node]>, FxBuildHasher>,
    /// Where symbols ended up, from a commit that they were seen in.
    pub(super) arrivals: DashMap<Sighting, Option<(String, Symbol)>, FxBuildHasher>,
}

impl<'a> History<'a> {
    /// The commits of the scope's window.
    pub fn of(scope: &'a Scope) -> History<'a> {
        History::since(scope, scope.since())
    }

    pub fn since(scope: &'a Scope, since: i64) -> History<'a> {
        let graph = scope
            .head
            .as_ref()
            .map(|head| Graph::walk(&scope.facts, head.id, since))
            .unwrap_or_default();
        let mut is_live: Vec<bool> = Vec::new();
        for node in graph.nodes() {
            is_live.push(
                graph.note(node).time >= since
                    || graph.parents(node).any(|parent| is_live[parent as usize]),
            );
        }
        History {
            live: graph
                .nodes()
                .filter(|node| is_live[*node as usize] && !graph.note(*node).is_merge())
                .collect(),
            own_candidacy: graph.nodes().map(|_| OnceLock::new()).collect(),
            branches: OnceLock::new(),
            all_touches: OnceLock::new(),
            some_touches: DashMap::default(),
            departures: DashMap::default(),
            arrivals: DashMap::default(),
            scope,
            graph,
            since,
        }
    }

    pub fn facts(&self) -> &'a Facts {
        &self.scope.facts
    }

    pub fn note(&self, node: Node) -> &CommitInfo {
        self.graph.note(node)
    }

    /// Whether the commit is dated in this history's span.
    pub fn holds(&self, node: Node) -> bool {
        (self.since..=self.scope.clock.until()).contains(&self.note(node).time)
    }

    /// The commits of the span, without merges; parents before children.
    pub fn commits(&self) -> Vec<Node> {
        self.live
            .iter()
            .copied()
            .filter(|node| self.holds(*node))
            .collect()
    }

    /// The pull request or topic branch that a commit was written on.
    pub fn branch(&self, node: Node) -> Option<&Branch> {
        self.branches
            .get_or_init(|| Branches::of(self.scope, &self.graph))
            .get(node)
    }

    /// Applies `work` to each node on all cores, newest first within each share, as packs are laid out.
    pub fn each<T: Send>(&self, nodes: &[Node], work: impl Fn(Node) -> T + Sync) -> Vec<T> {
        let progress = &self.facts().progress;
        progress.expect(nodes.len());
        let counted = |node: &Node| (work(*node), progress.advance()).0;
        let mut results: Vec<T> = nodes.par_iter().rev().map(counted).collect();
        results.reverse();
        results
    }

    /// Reads every message.
    pub fn read_messages(&self) {
        let nodes: Vec<Node> = self
            .graph
            .nodes()
            .filter(|node| self.holds(*node))
            .collect();
        self.each(&nodes, |node| {
            _ = self.facts().message_facts(self.note(node))
        });
    }

    /// Reads every commit's changed files, after which any path's commits are known at once.
    pub fn read_changes(&self) {
        let changes = self.each(&self.live, |node| self.facts().changes(self.note(node)));
        let mut touches: FxHashMap<&str, Vec<Node>> = FxHashMap::default();
        for (node, changes) in self.live.iter().zip(changes) {
            for change in changes.into_iter().flat_map(|changes| changes.iter()) {
                touches.entry(&change.path).or_default().push(*node);
            }
        }
        let _ = self.all_touches.set(
            touches
                .into_iter()
                .map(|(path, nodes)| (path.to_owned(), nodes.into()))
                .collect(),
        );
    }

    /// Like [`History::touching`], if that takes no reading.
    fn known_touching(&self, path: &str) -> Option<Arc<[Node]>> {
        match self.all_touches.get() {
            Some(all) => Some(all.get(path).cloned().unwrap_or_default()),
            None => self.some_touches.get(path).map(|nodes| nodes.clone()),
        }
    }

    /// The commits, without merges, that added, changed or deleted `path`; parents before children.
    /// Those after an explicit as-of date are among them, since paths are followed to the head.
    pub fn touching(&self, path: &str) -> Arc<[Node]> {
        self.known_touching(path).unwrap_or_else(|| {
            let nodes: Arc<[Node]> = self.among(&self.live, &[path.to_owned()]).into();
            self.some_touches.insert(path.to_owned(), nodes.clone());
            nodes
        })
    }

    /// The commits that deleted or renamed `path`. Of a file of the head, only those already read are known.
    pub(super) fn departures(&self, path: &str) -> Arc<[Node]> {
        if let Some(nodes) = self.departures.get(path) {
            return nodes.clone();
        }
        let touching = self
            .known_touching(path)
            .or_else(|| self.scope.blob(path).is_none().then(|| self.touching(path)));
        let change = |node: Node| Change::find(self.facts().changes(self.note(node))?, path);
        let leaves = |node: &Node| change(*node).is_some_and(|change| change.new.is_none());
        let nodes: Arc<[Node]> = touching
            .iter()
            .flat_map(|nodes| nodes.iter().copied())
            .filter(leaves)
            .collect();
        if touching.is_some_and(|nodes| nodes.len() > 8) {
            self.departures.insert(path.to_owned(), nodes.clone());
        }
        nodes
    }

    /// Those of `nodes` that touched one of `paths`.
    pub fn among(&self, nodes: &[Node], paths: &[String]) -> Vec<Node> {
        let touched = self.each(nodes, |node| self.facts().touches(self.note(node), paths));
        nodes
            .iter()
            .zip(touched)
            .filter_map(|(node, touched)| touched.then_some(*node))
            .collect()
    }

    /// What a commit did to the file that had `path` before it, or that it added there.
    pub fn change_of(&self, node: Node, path: &str) -> Option<Change> {
        let plain = Change::find(self.facts().changes(self.note(node))?, path)?;
        if plain.old.is_some() && plain.new.is_some() {
            return Some(plain.clone());
        }
        let paired = self.facts().paired(self.note(node))?;
        Change::find(&paired, path)
            .or_else(|| paired.iter().find(|change| change.old_path() == path))
            .cloned()
    }

    /// `paths`, and the names that those files had earlier in the span.
    pub fn lineage(&self, paths: &[String]) -> Vec<String> {
        let start = self
            .graph
            .mainline()
            .filter(|node| self.note(*node).time >= self.since)
            .last();
        let before =
            start.and_then(|node| self.facts().commit_info(self.note(node).parents.first()?));
        let was_there = |path: &str| {
            before
                .as_ref()
                .is_some_and(|note| self.scope.repo().file_at(&note.tree, path).is_some())
        };
        let (mut names, mut next) = (paths.to_vec(), 0);
        while let Some(path) = names.get(next).cloned() {
            next += 1;
            let nodes = self
                .known_touching(&path)
                .or_else(|| (!was_there(&path)).then(|| self.touching(&path)));
            for node in nodes.iter().flat_map(|nodes| nodes.iter()) {
                let earlier = self
                    .change_of(*node, &path)
                    .and_then(|change| change.renamed_from);
                names.extend(earlier.filter(|earlier| !names.contains(earlier)));
            }
        }
        names
    }

    /// How much of the span this clone holds, going by what has been read so far.
    pub fn completeness(&self) -> Completeness {
        let is_cut = |node: Node| {
            self.note(node).is_boundary && self.note(node).time >= self.scope.clock.window_start()
        };
        match () {
            () if !self.scope.repo().missing().is_empty() => Completeness::Partial,
            () if self.graph.nodes().any(is_cut) => Completeness::Shallow,
            () => Completeness::Complete,
        }
    }
}
