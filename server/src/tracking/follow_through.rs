//! Follows files through a given run of commits, and keeps every name that they have on the way.
//!
//! `follow_path` says where a file is at the head. This is for a question about a past period, in
//! which a file counts even if it has been deleted since.

use rustc_hash::FxHashMap;

use crate::history::{History, Node};

/// What became of some files in a run of commits.
pub struct FollowedFiles<'a> {
    /// For every path that one of the files had, the path that it started with.
    pub original_paths: FxHashMap<String, &'a str>,
    /// The commits that touched one of the files, in order.
    pub commits: Vec<Node>,
}

/// Follows the files at `paths` through `nodes`, in which parents must come before children.
pub fn follow_through<'a>(
    history: &History<'_>,
    nodes: &[Node],
    paths: &[&'a str],
) -> FollowedFiles<'a> {
    let mut original_paths = FxHashMap::default();
    for &path in paths {
        original_paths.insert(path.to_owned(), path);
    }
    let changes_by_commit = history.map_parallel(nodes, |node| history.changes_with_renames(node));
    let mut commits = Vec::new();
    for (&node, changes) in nodes.iter().zip(changes_by_commit) {
        let Some(changes) = changes else {
            continue; // This clone lacks the commit's trees.
        };
        let mut touches_a_file = false;
        for change in changes.iter() {
            if let Some(&original) = original_paths.get(change.old_path()) {
                original_paths.insert(change.path.clone(), original);
                touches_a_file = true;
            }
        }
        if touches_a_file {
            commits.push(node);
        }
    }
    FollowedFiles {
        original_paths,
        commits,
    }
}
