//! All the fixes that a change undoes, by its own edits or in its merges, and which of them its
//! author acknowledges.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::acknowledgement::Acknowledgements;
use super::dropped;
use super::open_merge::OpenMerge;
use super::pending::PendingChange;
use super::source::ChangeSource;
use super::undone::{UndoneEntry, describe, judge};
use crate::analysis::range::CommitRange;
use crate::git;
use crate::history::Scope;
use crate::model::Id;

#[derive(Default)]
pub struct UndoneList {
    /// Those that nobody acknowledges come first, and then they go by path and line.
    pub entries: Vec<UndoneEntry>,
    /// What could not be checked or used.
    pub note: Option<String>,
}

impl UndoneList {
    /// `given` are the acknowledgements that come from outside the change's own commits.
    pub fn find(
        scope: &Scope,
        source: &ChangeSource,
        change: &PendingChange,
        open_merge: Option<&OpenMerge>,
        given: &Acknowledgements,
    ) -> Result<UndoneList> {
        let mut list = UndoneList::default();
        let mut commits = Vec::new();
        if let ChangeSource::Range(spec) = source {
            let range = CommitRange::parse(scope, spec)?;
            commits = range.commits(scope).unwrap_or_else(|error| {
                list.note = Some(format!("Only the last commit's message is read: {error}."));
                vec![range.tip]
            });
            list.add_dropped_by_merges(scope, &commits, range.tip);
        }
        let base = &change.base;
        list.entries.extend(match open_merge {
            Some(merge) => dropped::by_open_merge(scope, &merge.resolution)?,
            None => describe(base, &change.files, judge(base, &change.files, |_| true)),
        });
        if list.entries.is_empty() {
            return Ok(list);
        }

        let mut acknowledgements = given.clone();
        acknowledgements.add_messages_of(base, &commits);
        if source.is_uncommitted()
            && let Some(reverted) = git::revert_head(scope.repo())
        {
            acknowledgements.add_reverted(reverted);
        }
        list.drop_repeats();
        list.mark_acknowledged(base, &acknowledgements);
        list.entries
            .sort_by_key(|entry| (entry.acknowledged, entry.path.clone(), entry.line));
        Ok(list)
    }

    /// A fix that both lands and is dropped within a range does not show between its two ends.
    fn add_dropped_by_merges(&mut self, scope: &Scope, commits: &[Id], tip: Id) {
        let mut merges = Vec::new();
        for id in commits {
            merges.extend(scope.facts.commit_info(id).filter(|it| it.is_merge()));
        }
        let dropped_by_merge: Vec<_> = merges
            .par_iter()
            .map(|merge| dropped::by_commit(scope, merge.id, &merge.parents, tip))
            .collect();
        for (merge, dropped) in merges.iter().zip(dropped_by_merge) {
            match dropped {
                Ok(entries) => self.entries.extend(entries),
                Err(error) => {
                    let merge = merge.id.short();
                    self.note = Some(format!("The merge {merge} is not checked: {error}."));
                }
            }
        }
    }

    /// Several comparisons can find the same fix. Those of merges come first and are kept, since
    /// they also say where it was dropped.
    fn drop_repeats(&mut self) {
        let mut listed = FxHashSet::default();
        let mut listed_commits = FxHashSet::default();
        self.entries.retain(|entry| {
            // A commit's group depends on the parent from which its branch is seen.
            let is_new_commit = listed_commits.insert((entry.commit, entry.path.clone()));
            listed.insert((entry.fix.group, entry.path.clone())) && is_new_commit
        });
    }

    fn mark_acknowledged(&mut self, scope: &Scope, acknowledgements: &Acknowledgements) {
        let mut groups = FxHashSet::default();
        for entry in &self.entries {
            if acknowledgements.cover(scope, &entry.fix) {
                groups.insert(entry.fix.group);
            }
        }
        for entry in &mut self.entries {
            entry.acknowledged = groups.contains(&entry.fix.group);
        }
        if self.entries.iter().any(|entry| !entry.acknowledged) {
            self.note = self.note.take().or(acknowledgements.first_mistake());
        }
    }
}

/// How many fixes the entries are about. A fix that is undone in three files counts once.
pub fn count_fixes<'a>(entries: impl Iterator<Item = &'a UndoneEntry>) -> usize {
    let groups: FxHashSet<Id> = entries.map(|entry| entry.fix.group).collect();
    groups.len()
}
