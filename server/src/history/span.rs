//! The commits of a span of time, and which of them changed which file.
//!
//! Paths here are those of this repository. A library's commit to `src/app.py` counts as one to
//! `packages/pay/src/app.py`, if that is where a subtree merge put the library.

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::branches::{Branch, BranchIndex};
use super::early_messages::{MessageQueue, WantedMessages};
use super::file_edit::FileEdit;
use super::graph::{Graph, Node};
use super::imports::ImportIndex;
use super::scope::Scope;
use super::subtree::{under_folder, without_folder};
use super::walk::OnCommit;
use crate::facts::{CommitInfo, Facts};
use crate::model::{Change, Completeness, Shape};
use crate::threads::failures::{self, PassingFailure};

/// The deletions of a file that no more commits touched are found again faster than remembered.
const FEW_COMMITS: usize = 8;
/// Commits differ widely in size, so many small tasks keep every worker busy until the end.
const MIN_TASKS: usize = 256;

type CommitsByPath = DashMap<String, Arc<[Node]>, FxBuildHasher>;

/// The commits of a span of time that the head reaches. Opening a history reads only the commits
/// themselves; their messages and trees are read on demand.
pub struct History<'a> {
    pub scope: &'a Scope,
    pub graph: Graph,
    since: i64,
    /// The commits, without merges, that are dated from `since` on or descend from one that is.
    /// They are all that can have changed a file between the span's start and the head.
    towards_head: Vec<Node>,
    branches: OnceLock<BranchIndex>,
    imports: OnceLock<ImportIndex>,
    /// The commits that touched each path, once [`History::read_changes`] has read them all.
    complete_index: OnceLock<FxHashMap<String, Arc<[Node]>>>,
    /// The commits that touched each path that was searched for by itself.
    searched: CommitsByPath,
    /// The commits that deleted each path that was asked about.
    deletions: CommitsByPath,
}

impl<'a> History<'a> {
    /// The commits of the scope's window.
    pub fn of(scope: &'a Scope) -> History<'a> {
        History::since(scope, scope.since())
    }

    /// The commits from the time `since` up to the scope's moment.
    pub fn since(scope: &'a Scope, since: i64) -> History<'a> {
        History::walk(scope, since, &mut |_commit| {})
    }

    /// Like [`History::of`]. Walking the graph takes one thread, so `workers` meanwhile classify
    /// the `wanted` messages.
    pub fn with_messages(
        scope: &'a Scope,
        wanted: WantedMessages,
        workers: &rayon::Scope<'a>,
    ) -> History<'a> {
        let since = scope.since();
        let mut messages = MessageQueue::new(&scope.facts, workers, wanted);
        let history = History::walk(scope, since, &mut |commit| {
            if commit.time >= since {
                messages.offer(commit);
            }
        });
        messages.flush();
        history
    }

    fn walk(scope: &'a Scope, since: i64, on_commit: OnCommit<'_>) -> History<'a> {
        let graph = match &scope.head {
            Some(head) => Graph::walk_telling(&scope.facts, head.id, since, on_commit),
            None => Graph::default(),
        };
        tracing::debug!(commits = graph.nodes().len(), since, "walked the history");
        History {
            scope,
            since,
            towards_head: commits_towards_head(&graph, since),
            graph,
            branches: OnceLock::new(),
            imports: OnceLock::new(),
            complete_index: OnceLock::new(),
            searched: DashMap::default(),
            deletions: DashMap::default(),
        }
    }

    pub fn facts(&self) -> &'a Facts {
        &self.scope.facts
    }

    pub fn commit(&self, node: Node) -> &CommitInfo {
        self.graph.commit(node)
    }

    /// Whether the commit is dated in this history's span.
    pub fn is_in_span(&self, node: Node) -> bool {
        (self.since..=self.scope.clock.until()).contains(&self.commit(node).time)
    }

    /// The commits of the span, without merges, parents before children.
    pub fn commits(&self) -> Vec<Node> {
        let mut commits = self.towards_head.clone();
        commits.retain(|node| self.is_in_span(*node));
        commits
    }

    /// The pull request or topic branch that a commit was written on.
    pub fn branch(&self, node: Node) -> Option<&Branch> {
        let index = self
            .branches
            .get_or_init(|| BranchIndex::build(self.scope, &self.graph, self.imports()));
        index.get(node)
    }

    /// The commits of the same pull request or topic branch, `node` among them. There are none for
    /// a commit that was made on a long-lived branch.
    pub fn branch_members(&self, node: Node) -> &[Node] {
        match self.branch(node) {
            Some(branch) => &branch.members,
            None => &[],
        }
    }

    /// The folder that the commit's repository was merged in under. It is empty for most commits.
    pub fn imported_under(&self, node: Node) -> &str {
        self.imports().folder(node)
    }

    /// Whether two commits were made in separate repositories, so that neither's renames and
    /// deletions apply to the other's files.
    pub fn are_unrelated(&self, one: Node, other: Node) -> bool {
        self.imports().are_unrelated(&self.graph, one, other)
    }

    /// Finds the imports now. Otherwise the first worker to need them keeps all others waiting.
    pub fn find_imports(&self) {
        self.imports();
    }

    fn imports(&self) -> &ImportIndex {
        self.imports
            .get_or_init(|| ImportIndex::build(self.facts(), &self.graph))
    }

    /// Like [`Facts::changes`], with an imported commit's paths under its folder.
    pub fn changes(&self, node: Node) -> Option<Arc<[Change]>> {
        let changes = self.facts().changes(self.commit(node))?;
        Some(moved_under(self.imported_under(node), changes.clone()))
    }

    /// Like [`History::changes`], with each rename as one change.
    pub fn changes_with_renames(&self, node: Node) -> Option<Arc<[Change]>> {
        let changes = self.facts().changes_with_renames(self.commit(node))?;
        Some(moved_under(self.imported_under(node), changes))
    }

    /// One of [`History::changes`], with the paths that the commit's own tree has.
    pub fn as_committed(&self, node: Node, change: &Change) -> Change {
        let folder = self.imported_under(node);
        change.with_paths(|path| without_folder(folder, path).unwrap_or(path).to_owned())
    }

    /// Applies `work` to each node on all cores, counts the progress, and keeps the order.
    pub fn map_parallel<T: Send>(&self, nodes: &[Node], work: impl Fn(Node) -> T + Sync) -> Vec<T> {
        let progress = &self.facts().progress;
        progress.add_steps(nodes.len());
        // Packs store older objects as deltas against newer ones, so newest first reads fastest.
        let mut results: Vec<T> = nodes
            .par_iter()
            .rev()
            .with_max_len(nodes.len().div_ceil(MIN_TASKS).max(1))
            .map(|node| {
                let result = work(*node);
                progress.advance();
                result
            })
            .collect();
        results.reverse();
        results
    }

    /// The nodes for which `is_wanted` holds, asked on all cores.
    pub fn filter_parallel(
        &self,
        nodes: &[Node],
        is_wanted: impl Fn(Node) -> bool + Sync,
    ) -> Vec<Node> {
        let mut wanted = Vec::new();
        for (node, answer) in nodes.iter().zip(self.map_parallel(nodes, is_wanted)) {
            if answer {
                wanted.push(*node);
            }
        }
        wanted
    }

    /// Classifies every message of the span now, on all cores, instead of one by one later.
    pub fn read_messages(&self) {
        let nodes: Vec<Node> = self
            .graph
            .nodes()
            .filter(|node| self.is_in_span(*node))
            .collect();
        self.map_parallel(&nodes, |node| {
            self.facts().message_facts(self.commit(node));
        });
    }

    /// Reads every commit's changed files, after which any path's commits are known at once.
    pub fn read_changes(&self) {
        let changes_by_commit = self.map_parallel(&self.towards_head, |node| self.changes(node));
        self.complete_index.get_or_init(|| {
            let mut index: FxHashMap<&str, Vec<Node>> = FxHashMap::default();
            for (node, changes) in self.towards_head.iter().zip(&changes_by_commit) {
                let Some(changes) = changes else {
                    continue;
                };
                for change in changes.iter() {
                    index.entry(&change.path).or_default().push(*node);
                }
            }
            index
                .into_iter()
                .map(|(path, nodes)| (path.to_owned(), nodes.into()))
                .collect()
        });
    }

    /// The commits, without merges, that added, changed or deleted `path`, parents before children.
    /// Commits after an explicit as-of date are included, since paths are followed to the head.
    pub fn commits_touching(&self, path: &str) -> Arc<[Node]> {
        if let Some(index) = self.complete_index.get() {
            return index.get(path).cloned().unwrap_or_default();
        }
        if let Some(nodes) = self.searched.get(path) {
            return nodes.clone();
        }
        self.search_for(&[path.to_owned()]);
        self.commits_touching(path)
    }

    /// Like [`History::commits_touching`], for several paths.
    pub fn commits_touching_any(&self, paths: &[String]) -> Vec<Node> {
        self.search_for(paths);
        let mut nodes = Vec::new();
        for path in paths {
            nodes.extend(self.commits_touching(path).iter());
        }
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    /// Finds the commits of all `paths` in one search, after which each one's are known at once.
    pub fn search_for(&self, paths: &[String]) {
        let mut unsearched = paths.to_vec();
        unsearched.retain(|path| !self.searched.contains_key(path));
        if unsearched.is_empty() || self.complete_index.get().is_some() {
            return;
        }
        let suspects = self.commits_that_may_touch(&unsearched);
        for path in unsearched {
            let nodes = self.filter_touching(&suspects, std::slice::from_ref(&path));
            self.searched.insert(path, nodes.into());
        }
    }

    /// The commits that touched one of `paths` in their own tree, and all that were imported. The
    /// search for the first need not wait for the imports to be found.
    fn commits_that_may_touch(&self, paths: &[String]) -> Vec<Node> {
        let touches_own_tree = |node| self.facts().touches(self.commit(node), paths);
        let (imports, touching) = rayon::join(
            || self.imports(),
            || self.filter_parallel(&self.towards_head, touches_own_tree),
        );
        let mut nodes = self.towards_head.clone();
        nodes.retain(|node| {
            touching.binary_search(node).is_ok() || imports.imported_by(*node).is_some()
        });
        nodes
    }

    /// The commits among `nodes` that touched one of `paths`.
    pub fn filter_touching(&self, nodes: &[Node], paths: &[String]) -> Vec<Node> {
        self.filter_parallel(nodes, |node| self.touches(node, paths))
    }

    fn touches(&self, node: Node, paths: &[String]) -> bool {
        let folder = self.imported_under(node);
        if folder.is_empty() {
            return self.facts().touches(self.commit(node), paths);
        }
        let within = paths.iter().filter_map(|path| without_folder(folder, path));
        let own_paths: Vec<String> = within.map(str::to_owned).collect();
        !own_paths.is_empty() && self.facts().touches(self.commit(node), &own_paths)
    }

    /// The commits that deleted `path` or renamed it to something else, parents before children.
    pub fn commits_removing(&self, path: &str) -> Arc<[Node]> {
        if let Some(nodes) = self.deletions.get(path) {
            return nodes.clone();
        }
        let touching = self.commits_that_may_rename(path);
        let mut removing = Vec::new();
        for &node in touching.iter() {
            if self
                .unpaired_change(node, path)
                .is_some_and(|change| change.new.is_none())
            {
                removing.push(node);
            }
        }
        let removing: Arc<[Node]> = removing.into();
        if touching.len() > FEW_COMMITS {
            self.deletions.insert(path.to_owned(), removing.clone());
        }
        removing
    }

    /// `paths`, followed by the names that those files had earlier in the span.
    pub fn with_earlier_names(&self, paths: &[String]) -> Vec<String> {
        let mut names = paths.to_vec();
        let mut next = 0;
        while let Some(path) = names.get(next).cloned() {
            next += 1;
            for &node in self.commits_that_may_rename(&path).iter() {
                if let Some(change) = self.change_of(node, &path)
                    && let Some(earlier) = change.renamed_from
                    && !names.contains(&earlier)
                {
                    names.push(earlier);
                }
            }
        }
        names
    }

    /// Searching all commits for one path is slow. So unless they have been read anyway, a file
    /// that is there both before the span and at the head is taken to have stayed in place. Only an
    /// imported repository can have had another file at that path.
    fn commits_that_may_rename(&self, path: &str) -> Arc<[Node]> {
        let needs_search = self.complete_index.get().is_none();
        if needs_search && self.scope.blob(path).is_some() && self.existed_before_span(path) {
            let mut imported = self.towards_head.clone();
            imported.retain(|node| self.imports().imported_by(*node).is_some());
            return self.filter_touching(&imported, &[path.to_owned()]).into();
        }
        self.commits_touching(path)
    }

    fn existed_before_span(&self, path: &str) -> bool {
        let in_span = self
            .graph
            .mainline()
            .filter(|node| self.commit(*node).time >= self.since);
        if let Some(oldest) = in_span.last()
            && let Some(parent) = self.commit(oldest).parents.first()
            && let Some(before) = self.facts().commit_info(parent)
        {
            return self.scope.repo().file_at(&before.tree, path).is_some();
        }
        false
    }

    /// What a commit did to the file that had `path` before it, or that it put there.
    pub fn change_of(&self, node: Node, path: &str) -> Option<Change> {
        let unpaired = self.unpaired_change(node, path)?;
        if unpaired.old.is_some() && unpaired.new.is_some() {
            let folder = self.imported_under(node);
            return Some(unpaired.with_paths(|path| under_folder(folder, path)));
        }
        // An addition or a deletion can be one half of a rename.
        let changes = self.changes_with_renames(node)?;
        if let Some(change) = Change::find(&changes, path) {
            return Some(change.clone());
        }
        changes
            .iter()
            .find(|change| change.old_path() == path)
            .cloned()
    }

    /// The change is as the commit has it, without the folder of an import.
    fn unpaired_change(&self, node: Node, path: &str) -> Option<&Change> {
        let path = without_folder(self.imported_under(node), path)?;
        Change::find(self.facts().changes(self.commit(node))?, path)
    }

    /// A commit's `changes` that edit existing product code, beyond its comments and
    /// layout. With `only`, other paths are not read.
    pub fn code_edits(
        &self,
        node: Node,
        changes: &[Change],
        only: Option<&[String]>,
    ) -> Vec<FileEdit> {
        let mut edits = Vec::new();
        for change in changes {
            let is_wanted = only.is_none_or(|paths| paths.contains(&change.path));
            if !is_wanted || !self.scope.is_product_edit(change) {
                continue;
            }
            let delta = self.scope.delta(change);
            if delta.shape == Shape::CodeFix {
                edits.push(FileEdit::new(node, change.clone(), delta));
            }
        }
        edits
    }

    /// How much of the span this clone holds. Ask after the work, which finds what is missing.
    pub fn completeness(&self) -> Completeness {
        if !self.scope.repo().missing().is_empty() {
            // What says so must not be stored as final, even if it missed no object itself.
            failures::report(PassingFailure::MissingObject);
            return Completeness::Partial;
        }
        for node in self.graph.nodes() {
            let commit = self.commit(node);
            if commit.is_boundary && commit.time >= self.scope.clock.window_start() {
                return Completeness::Shallow;
            }
        }
        Completeness::Complete
    }
}

fn moved_under(folder: &str, changes: Arc<[Change]>) -> Arc<[Change]> {
    if folder.is_empty() {
        return changes;
    }
    changes
        .iter()
        .map(|change| change.with_paths(|path| under_folder(folder, path)))
        .collect()
}

fn commits_towards_head(graph: &Graph, since: i64) -> Vec<Node> {
    let mut is_included: Vec<bool> = Vec::new();
    let mut commits = Vec::new();
    for node in graph.nodes() {
        let commit = graph.commit(node);
        let include = commit.time >= since
            || graph
                .parents(node)
                .any(|parent| is_included[parent as usize]);
        is_included.push(include);
        if include && !commit.is_merge() {
            commits.push(node);
        }
    }
    commits
}
