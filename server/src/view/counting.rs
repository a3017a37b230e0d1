//! Which candidates count: each fix once, and no sweep, revert victim or repair of unshipped work.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::{History, Node, Origin, Touch};
use crate::model::{Change, Limit, Shape};

/// Why a candidate does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dropped {
    /// What it changed is not in this clone.
    Unknown,
    /// It changes this many product files.
    Sweep(usize),
    /// It is in `.git-blame-ignore-revs`.
    Listed,
    /// It changes no product code that existed before.
    NoCode,
    /// It only repairs lines that its own branch added.
    Repair,
    RevertedBy(Node),
    CopyOf(Node),
}

pub struct Ruling {
    pub node: Node,
    /// The files that it fixed.
    pub touches: Vec<Touch>,
    pub dropped: Option<Dropped>,
}

/// `subject` without the number that a squash merge appends.
fn unnumbered(subject: &str) -> &str {
    subject.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (#")).map_or(subject, |(title, _)| title)
}

impl History<'_> {
    /// Why a commit is a sweep, if it is one.
    pub fn sweep(&self, node: Node, changes: &[Change]) -> Option<Dropped> {
        if self.scope.listed_sweeps.binary_search(&self.note(node).id).is_ok() {
            return Some(Dropped::Listed);
        }
        let limit = self.scope.config.thresholds.sweep_files.0 as usize;
        let files = || changes.iter().filter(|change| self.scope.is_product_change(change)).count();
        (changes.len() > limit).then(files).filter(|files| *files > limit).map(Dropped::Sweep)
    }

    fn fixed_files(&self, node: Node, only: Option<&[String]>) -> Result<Vec<Touch>, Dropped> {
        let changes = self.facts().paired(self.note(node)).ok_or(Dropped::Unknown)?;
        let is_forced = self.candidacy(node) == Some(Origin::Always);
        if let Some(sweep) = self.sweep(node, &changes).filter(|_| !is_forced) {
            return Err(sweep);
        }
        let is_wanted = |change: &&Change| only.is_none_or(|paths| paths.contains(&change.path));
        let edits = changes
            .iter()
            .filter(is_wanted)
            .filter(|change| change.edited().is_some() && self.scope.is_product_change(change));
        let touches = edits.map(|change| Touch::new(node, change.clone(), self.scope.examine(change)));
        let mut touches: Vec<Touch> = touches.filter(|touch| touch.delta.shape == Shape::CodeFix).collect();
        touches.first().ok_or(Dropped::NoCode)?;
        touches.retain_mut(|touch| is_forced || self.keep_shipped(touch));
        if touches.is_empty() { Err(Dropped::Repair) } else { Ok(touches) }
    }

    /// Rules on `candidates`, which are in order. With `only`, their other files are not read.
    pub fn rule(&self, candidates: &[Node], only: Option<&[String]>) -> Vec<Ruling> {
        let mut rulings = self.each(candidates, |node| match self.fixed_files(node, only) {
            Ok(touches) => Ruling { node, touches, dropped: None },
            Err(dropped) => Ruling { node, touches: Vec::new(), dropped: Some(dropped) },
        });
        let reverted = self.reverted();
        for twins in self.twins(&rulings) {
            let nodes: Vec<Node> = twins.iter().map(|at| rulings[*at].node).collect();
            // Reverting one copy of a change takes out the others that are in the same history.
            let revert_of = |node: Node| {
                nodes.iter().filter_map(|twin| reverted.get(twin)).find(|revert| self.graph.reaches(**revert, node))
            };
            let mut original = None;
            for (at, node) in twins.iter().zip(&nodes) {
                let dropped =
                    revert_of(*node).map(|revert| Dropped::RevertedBy(*revert)).or(original.map(Dropped::CopyOf));
                rulings[*at].dropped = dropped.filter(|_| self.candidacy(*node) != Some(Origin::Always));
                original = original.or(rulings[*at].dropped.is_none().then_some(*node));
            }
        }
        rulings
    }

    /// The indexes of the rulings that stand, in sets that are one change and its cherry-picked copies, oldest first.
    fn twins(&self, rulings: &[Ruling]) -> Vec<Vec<usize>> {
        let mut standing: Vec<usize> = (0..rulings.len()).filter(|at| rulings[*at].dropped.is_none()).collect();
        standing.sort_by_key(|at| self.note(rulings[*at].node).time);
        let (mut sets, mut by_mark) = (Vec::<Vec<usize>>::new(), FxHashMap::<(u8, u64), Vec<usize>>::default());
        for at in standing {
            let (node, note) = (rulings[at].node, self.note(rulings[at].node));
            let source = self.facts().said(note).picked_from.as_deref();
            let source = source.map(|hash| {
                self.graph
                    .find_prefix(hash, self.graph.nodes().end)
                    .map_or(hash.to_owned(), |node| self.note(node).id.to_string())
            });
            let marks = [
                (0, mark(source.unwrap_or_else(|| note.id.to_string()))),
                (1, self.patch(&rulings[at])),
                (2, mark((&note.subject, note.author_time, paths(&rulings[at])))),
            ];
            // Without a trailer, the same change made twice in a row was needed twice.
            let is_apart =
                |other: &usize| !self.graph.reaches(node.max(rulings[*other].node), node.min(rulings[*other].node));
            let fits = |mark: &(u8, u64)| {
                by_mark
                    .get(mark)?
                    .iter()
                    .rev()
                    .take(8)
                    .find(|set| mark.0 == 0 || sets[**set].iter().all(is_apart))
                    .copied()
            };
            let set = marks.iter().find_map(fits).unwrap_or(sets.len());
            sets.resize_with(sets.len().max(set + 1), Vec::new);
            sets[set].push(at);
            marks.into_iter().for_each(|mark| by_mark.entry(mark).or_default().push(set));
        }
        sets
    }

    /// A hash of what a fix changed. Without contents, its subject stands in for them.
    fn patch(&self, ruling: &Ruling) -> u64 {
        let patch = |touch: &Touch| match touch.delta.limit {
            Some(Limit::Missing | Limit::Size | Limit::Failed) => {
                mark((&self.note(ruling.node).subject, self.note(ruling.node).author_time))
            }
            _ => touch.delta.patch,
        };
        mark((paths(ruling), ruling.touches.iter().map(patch).collect::<Vec<_>>()))
    }

    /// Each commit that is reverted at the head, with its revert.
    pub fn reverted(&self) -> FxHashMap<Node, Node> {
        let mut reverted = FxHashMap::default();
        // Newest first, so that a revert which was itself reverted takes nothing out.
        for revert in self.graph.nodes().rev().filter(|node| self.holds(*node) && !self.note(*node).is_merge()) {
            if !reverted.contains_key(&revert) {
                reverted.extend(self.victims(revert).into_iter().map(|victim| (victim, revert)));
            }
        }
        reverted
    }

    /// The commits that a revert names; a merge stands for those that it brought in.
    fn victims(&self, revert: Node) -> Vec<Node> {
        let said = self.facts().said(self.note(revert));
        let is_earlier = |node: &Node| *node != revert && self.graph.reaches(revert, *node);
        let mut named: Vec<Node> =
            said.reverts.iter().filter_map(|hash| self.graph.find_prefix(hash, revert)).filter(is_earlier).collect();
        // A rebase or a squash leaves the hash dangling, but not the subject. An older commit's hash is not dangling.
        let is_older = || {
            said.reverts.iter().any(|hash| {
                self.scope
                    .repo()
                    .resolve(hash)
                    .is_ok_and(|old| self.facts().note(&old.id).is_some_and(|old| old.time < self.scope.since()))
            })
        };
        if let Some(subject) = said.reverted_subject.as_deref().filter(|_| named.is_empty() && !is_older()) {
            let has_subject = |node: &Node| {
                let note = self.note(*node);
                let title =
                    note.is_merge().then(|| self.facts().said(note).merge.as_ref()).flatten().map(|merge| &merge.title);
                [Some(&note.subject), title]
                    .into_iter()
                    .flatten()
                    .any(|own| own == subject || unnumbered(own) == subject)
            };
            named.extend((0..revert).rev().filter(has_subject).find(is_earlier));
        }
        let brought =
            self.graph.merges.iter().filter(|(merge, _)| named.contains(merge)).flat_map(|(_, range)| range.clone());
        if named.is_empty() { named } else { brought.chain(named.iter().copied()).collect() }
    }
}

fn paths(ruling: &Ruling) -> Vec<&str> {
    ruling.touches.iter().map(|touch| crate::model::path::file_name(&touch.change.path)).collect()
}

fn mark(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}
