//! Which commits a revert took out, or brought back.

use rustc_hash::FxHashMap;

use super::{History, Node, Ruling, Touch};
use crate::model::Change;

/// `subject` without the number that a squash merge appends.
fn unnumbered(subject: &str) -> &str {
    subject
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" (#"))
        .map_or(subject, |(title, _)| title)
}

impl History<'_> {
    /// Each commit that is reverted at the head, with its revert.
    pub fn reverted(&self) -> FxHashMap<Node, Node> {
        let mut reverted = FxHashMap::default();
        // Newest first, so that a revert which was itself reverted takes nothing out.
        for revert in self
            .graph
            .nodes()
            .rev()
            .filter(|node| self.holds(*node) && !self.note(*node).is_merge())
        {
            if !reverted.contains_key(&revert) {
                reverted.extend(
                    self.victims(revert)
                        .into_iter()
                        .map(|victim| (victim, revert)),
                );
            }
        }
        reverted
    }

    /// The commits that a revert names; a merge stands for those that it brought in.
    fn victims(&self, revert: Node) -> Vec<Node> {
        let said = self.facts().message_facts(self.note(revert));
        let is_earlier = |node: &Node| *node != revert && self.graph.reaches(revert, *node);
        let mut named: Vec<Node> = said
            .reverts
            .iter()
            .filter_map(|hash| self.graph.find_prefix(hash, revert))
            .filter(is_earlier)
            .collect();
        // A rebase or a squash leaves the hash dangling, but not the subject. An older commit's hash is not dangling.
        let is_older = || {
            said.reverts.iter().any(|hash| {
                self.scope.repo().resolve(hash).is_ok_and(|old| {
                    self.facts()
                        .commit_info(&old.id)
                        .is_some_and(|old| old.time < self.scope.since())
                })
            })
        };
        if let Some(subject) = said
            .reverted_subject
            .as_deref()
            .filter(|_| named.is_empty() && !is_older())
        {
            let has_subject = |node: &Node| {
                let note = self.note(*node);
                let title = note
                    .is_merge()
                    .then(|| self.facts().message_facts(note).merge.as_ref())
                    .flatten()
                    .map(|merge| &merge.title);
                [Some(&note.subject), title]
                    .into_iter()
                    .flatten()
                    .any(|own| own == subject || unnumbered(own) == subject)
            };
            named.extend((0..revert).rev().filter(has_subject).find(is_earlier));
        }
        let brought = self
            .graph
            .merges
            .iter()
            .filter(|(merge, _)| named.contains(merge))
            .flat_map(|(_, range)| range.clone());
        if named.is_empty() {
            named
        } else {
            brought.chain(named.iter().copied()).collect()
        }
    }

    /// Adds to `reverted` the fixes that a revert undid file for file without naming them.
    pub(super) fn add_unnamed_victims(
        &self,
        rulings: &[Ruling],
        reverted: &mut FxHashMap<Node, Node>,
    ) {
        for revert in self
            .commits()
            .into_iter()
            .filter(|node| self.facts().message_facts(self.note(*node)).is_revert)
        {
            let is_open =
                !reverted.contains_key(&revert) && !reverted.values().any(|known| *known == revert);
            let Some(changes) = is_open
                .then(|| self.facts().changes(self.note(revert)))
                .flatten()
            else {
                continue;
            };
            let is_undone = |Touch { change: fix, .. }: &Touch| {
                Change::find(changes, &fix.path)
                    .is_some_and(|undo| (undo.old, undo.new) == (fix.new, fix.old))
            };
            let is_victim = |fix: &&Ruling| {
                fix.dropped.is_none()
                    && fix.touches.iter().all(is_undone)
                    && self.graph.reaches(revert, fix.node)
            };
            reverted.extend(
                rulings
                    .iter()
                    .rfind(is_victim)
                    .map(|fix| (fix.node, revert)),
            );
        }
    }

    /// The commit that `node` brings back by reverting its revert.
    pub(super) fn reapplied(&self, node: Node) -> Option<Node> {
        let victim = |revert: Node| {
            self.victims(revert)
                .into_iter()
                .rfind(|victim| !self.note(*victim).is_merge())
        };
        victim(victim(node)?)
    }
}
