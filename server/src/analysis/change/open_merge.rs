//! Narrows an uncommitted change to its resolution, while a merge is being concluded.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::merge::{ChangesSinceFork, IncomingLines, MergeResolution, MergeSide};
use super::pending::{PendingFile, scope_at};
use super::source::ChangeSource;
use crate::git;
use crate::history::Scope;
use crate::model::Change;

/// A merge that is not committed yet. Its first parent is HEAD.
pub struct OpenMerge {
    pub resolution: MergeResolution,
    /// What the other sides did to each file that the resolution decides.
    incoming: FxHashMap<String, IncomingLines>,
}

impl OpenMerge {
    /// `None` unless the change is uncommitted and git is merging. `--rev` asks for a plain
    /// comparison with that revision.
    pub fn read(scope: &Scope, folder: &str, source: &ChangeSource) -> Result<Option<OpenMerge>> {
        let Some(head) = &scope.head else {
            return Ok(None);
        };
        if !source.is_uncommitted() || scope.options.rev.is_some() {
            return Ok(None);
        }
        let mut parents = git::merge_heads(scope.repo())?;
        if parents.is_empty() {
            return Ok(None);
        }
        parents.insert(0, head.id);

        let mut sides = Vec::new();
        for &parent in &parents {
            let files = source.read(&scope_at(scope, Some(parent))?, folder)?.files;
            sides.push(MergeSide { parent, files });
        }
        let forked = ChangesSinceFork::read(scope, &parents)?;
        let mut resolution = MergeResolution::new(scope, sides, &forked);
        if matches!(source, ChangeSource::Staged) {
            for path in scope.repo().index()?.conflicted_paths() {
                resolution.leave_open(&path);
            }
        }

        let mut incoming = FxHashMap::default();
        for file in &resolution.sides()[0].files {
            if resolution.decides(&file.path) {
                incoming.insert(file.path.clone(), forked.incoming_lines(scope, 0, file));
            }
        }
        Ok(Some(OpenMerge {
            resolution,
            incoming,
        }))
    }

    /// Turns the files that differ from HEAD into those that the resolution decides. A file that
    /// stays as HEAD has it is among them if that throws away the other side's edits.
    pub fn narrow(&self, head: &Scope, files: &mut Vec<PendingFile>) {
        files.retain(|file| self.resolution.decides(&file.path));
        let listed: FxHashSet<String> = files.iter().map(|file| file.path.clone()).collect();
        for path in self.resolution.paths() {
            let blob = head.blob(path);
            if blob.is_some() && !listed.contains(path) {
                files.push(PendingFile::from(Change {
                    path: path.to_owned(),
                    renamed_from: None,
                    old: blob,
                    new: blob,
                    is_link: false,
                }));
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
    }

    pub fn incoming_lines(&self, path: &str) -> Option<&IncomingLines> {
        self.incoming.get(path)
    }
}
