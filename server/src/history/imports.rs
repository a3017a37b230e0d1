//! Finds the commits that were made in another repository, and the folder that their files are in.
//!
//! A commit has the same layout as its first parent. So the commits fall into a few *lines*, each
//! named by the oldest commit that first parents lead to, and only a merge of one line into another
//! can be an import. An ordinary branch is on the line that it started from, and costs nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, MergedCommits, Node};
use super::subtree::{MergeTrees, MergedFiles, under_folder};
use super::walk::have_common_ancestor;
use crate::facts::Facts;
use crate::store::{Keep, Key};

#[derive(Default)]
pub(super) struct ImportIndex {
    imports: Vec<Import>,
    /// For each imported commit, the index of the innermost import that brought it.
    import_of: FxHashMap<Node, usize>,
    /// The lines that shared no commit with the repository until they were imported.
    unrelated_lines: FxHashSet<Node>,
}

/// A merge that brought in commits of another repository, for the first time or again.
struct Import {
    merge: Node,
    /// The line that it merged.
    line: Node,
    /// Where that repository's root lies, from the root of this one.
    folder: String,
}

impl ImportIndex {
    pub fn build(facts: &Facts, graph: &Graph) -> ImportIndex {
        let lines = first_parent_lines(graph);
        let mut index = ImportIndex::default();
        let mut found: Vec<(&MergedCommits, Import)> = Vec::new();
        for merged in graph.merged() {
            let Some(tip) = merged.nodes.clone().last() else {
                continue;
            };
            let line = lines[tip as usize];
            if line == lines[merged.merge as usize] {
                continue;
            }
            let files = merged_files(facts, graph, merged.merge, tip);
            let is_unrelated =
                merged.nodes.contains(&line) && is_unrelated(facts, graph, merged, &files);
            if is_unrelated {
                index.unrelated_lines.insert(line);
            }
            // A pull that changes nothing goes to the same folder as the one before it.
            let earlier = found.iter().rfind(|(_, import)| import.line == line);
            let folder = files
                .folder
                .or_else(|| Some(earlier?.1.folder.clone()))
                .unwrap_or_default();
            if is_unrelated || !folder.is_empty() {
                let merge = merged.merge;
                tracing::debug!(merge = %graph.commit(merge).id, folder, "found an import");
                let import = Import {
                    merge,
                    line,
                    folder,
                };
                found.push((merged, import));
            }
        }
        // A library can have imported another. The outer import is later, and must be known first.
        for (merged, mut import) in found.into_iter().rev() {
            import.folder = under_folder(index.folder(import.merge), &import.folder);
            for node in merged.nodes.clone() {
                index.import_of.insert(node, index.imports.len());
            }
            index.imports.push(import);
        }
        index
    }

    /// The folder under which this repository has the commit's files. It is empty for most commits.
    pub fn folder(&self, node: Node) -> &str {
        self.get(node).map_or("", |import| &import.folder)
    }

    /// The merge that imported a commit. `None` for one that was made in this repository.
    pub fn imported_by(&self, node: Node) -> Option<Node> {
        Some(self.get(node)?.merge)
    }

    /// Whether two commits were made in repositories that knew nothing of each other at the time.
    pub fn are_unrelated(&self, graph: &Graph, one: Node, other: Node) -> bool {
        let mut has_unrelated_line = false;
        for (node, counterpart) in [(one, other), (other, one)] {
            let Some(import) = self.get(node) else {
                continue;
            };
            let is_same_import = self.imported_by(counterpart) == Some(import.merge);
            if is_same_import || graph.reaches(counterpart, import.line) {
                return false;
            }
            has_unrelated_line |= self.unrelated_lines.contains(&import.line);
        }
        has_unrelated_line
    }

    fn get(&self, node: Node) -> Option<&Import> {
        Some(&self.imports[*self.import_of.get(&node)?])
    }
}

/// By node, the oldest commit of the graph that its first parents lead to.
fn first_parent_lines(graph: &Graph) -> Vec<Node> {
    let mut lines: Vec<Node> = Vec::new();
    for node in graph.nodes() {
        lines.push(match graph.first_parent(node) {
            Some(parent) => lines[parent as usize],
            None => node,
        });
    }
    lines
}

/// What `merge` did with the files of its parent `tip`.
fn merged_files(facts: &Facts, graph: &Graph, merge: Node, tip: Node) -> MergedFiles {
    let Some(mut trees) = MergeTrees::of(facts, graph.commit(merge), &graph.commit(tip).id) else {
        return MergedFiles::default();
    };
    let files = trees.merged_files(facts);
    // After `git merge -s ours`, the files may only come with the next commit.
    let next = merge + 1;
    if files.folder.is_none()
        && trees.result == trees.ours
        && graph.nodes().contains(&next)
        && graph.first_parent(next) == Some(merge)
    {
        trees.result = graph.commit(next).tree;
        let files_of_next = trees.merged_files(facts);
        if files_of_next.are_mostly_new {
            return files_of_next;
        }
    }
    files
}

/// Whether a merge that brought in a new line joined two histories without a common ancestor.
fn is_unrelated(facts: &Facts, graph: &Graph, merged: &MergedCommits, files: &MergedFiles) -> bool {
    let oldest = graph.commit(merged.nodes.start);
    if oldest.parents.is_empty() {
        return !oldest.is_boundary;
    }
    // The line starts before the graph does. The search for a common ancestor can read all of
    // history, so it is made only where the merge looks like an import.
    let repo = &facts.repo;
    if !files.are_mostly_new || !repo.shallow_boundary().is_empty() {
        return false;
    }
    let ours = graph.commit(merged.merge).parents[0];
    let theirs = graph.commit(merged.nodes.end - 1).id;
    let key = Key::new("unrelated", &(ours, theirs, repo.replacements()));
    facts.memo(&key, Keep::Always, || {
        !have_common_ancestor(facts, ours, theirs)
    })
}
