//! Which candidates count: each fix once, and no sweep, revert victim or repair of unshipped work.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::{History, Node, Origin, Touch};
use crate::facts::MAX_COMMIT_FILES;
use crate::model::{Change, Limit, Shape};
use crate::paths;

/// How many earlier fixes that look alike are tried as a fix's original.
const MAX_ALIKE: usize = 8;

/// What shows one commit to be a copy of another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Likeness {
    /// Its message names the original.
    Source,
    /// It changes the same lines of the same functions.
    Patch,
    /// It has the same subject and author date, which outlast a resolved conflict.
    Authorship,
}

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

impl History<'_> {
    /// Why a commit is a sweep, if it is one.
    pub fn sweep(&self, node: Node, changes: &[Change]) -> Option<Dropped> {
        if self
            .scope
            .listed_sweeps
            .binary_search(&self.note(node).id)
            .is_ok()
        {
            return Some(Dropped::Listed);
        }
        let limit = self.scope.config.thresholds.sweep_files.0 as usize;
        let product = || {
            changes
                .iter()
                .filter(|change| self.scope.is_product_change(change))
        };
        let files = (changes.len() > limit)
            .then(|| product().count())
            .filter(|files| *files > limit)?;
        // Files that only a header shows to be generated come in batches, so a few of them tell.
        let is_generated = |change: &Change| self.scope.has_generated_header(change);
        let has_generated =
            files <= MAX_COMMIT_FILES && product().step_by(files.div_ceil(3)).any(is_generated);
        let is_sweep = !has_generated
            || product()
                .filter(|change| !is_generated(change))
                .nth(limit)
                .is_some();
        is_sweep.then_some(Dropped::Sweep(files))
    }

    fn fixed_files(&self, node: Node, only: Option<&[String]>) -> Result<Vec<Touch>, Dropped> {
        let changes = self
            .facts()
            .paired(self.note(node))
            .ok_or(Dropped::Unknown)?;
        let is_forced = self.candidacy(node) == Some(Origin::Always);
        if let Some(sweep) = self.sweep(node, &changes).filter(|_| !is_forced) {
            return Err(sweep);
        }
        let is_wanted = |change: &&Change| only.is_none_or(|paths| paths.contains(&change.path));
        let edits = changes
            .iter()
            .filter(is_wanted)
            .filter(|change| change.edited().is_some() && self.scope.is_product_change(change));
        let touches =
            edits.map(|change| Touch::new(node, change.clone(), self.scope.examine(change)));
        let mut touches: Vec<Touch> = touches
            .filter(|touch| touch.delta.shape == Shape::CodeFix)
            .collect();
        touches.first().ok_or(Dropped::NoCode)?;
        touches.retain_mut(|touch| is_forced || self.keep_shipped(touch));
        if touches.is_empty() {
            Err(Dropped::Repair)
        } else {
            Ok(touches)
        }
    }

    /// Rules on `candidates`, which are in order. With `only`, their other files are not read.
    pub fn rule(&self, candidates: &[Node], only: Option<&[String]>) -> Vec<Ruling> {
        let mut rulings = self.each(candidates, |node| match self.fixed_files(node, only) {
            Ok(touches) => Ruling {
                node,
                touches,
                dropped: None,
            },
            Err(dropped) => Ruling {
                node,
                touches: Vec::new(),
                dropped: Some(dropped),
            },
        });
        let mut reverted = self.reverted();
        self.add_unnamed_victims(&rulings, &mut reverted);
        for twins in self.twins(&rulings) {
            let nodes: Vec<Node> = twins.iter().map(|at| rulings[*at].node).collect();
            // Reverting one copy of a change takes out the others that are in the same history.
            let revert_of = |node: Node| {
                nodes
                    .iter()
                    .filter_map(|twin| reverted.get(twin))
                    .find(|revert| self.graph.reaches(**revert, node))
            };
            let mut original = None;
            for (at, node) in twins.iter().zip(&nodes) {
                let dropped = revert_of(*node)
                    .map(|revert| Dropped::RevertedBy(*revert))
                    .or(original.map(Dropped::CopyOf));
                rulings[*at].dropped =
                    dropped.filter(|_| self.candidacy(*node) != Some(Origin::Always));
                original = original.or(rulings[*at].dropped.is_none().then_some(*node));
            }
        }
        rulings
    }

    /// The indexes of the rulings that stand, in sets that are one change and its cherry-picked copies, oldest first.
    fn twins(&self, rulings: &[Ruling]) -> Vec<Vec<usize>> {
        let mut standing: Vec<usize> = (0..rulings.len())
            .filter(|at| rulings[*at].dropped.is_none())
            .collect();
        standing.sort_by_key(|at| self.note(rulings[*at].node).time);
        let (mut sets, mut by_mark) = (
            Vec::<Vec<usize>>::new(),
            FxHashMap::<(Likeness, u64), Vec<usize>>::default(),
        );
        for at in standing {
            let node = rulings[at].node;
            let is_copy = |likeness: Likeness, other: Node| {
                // Without a trailer, the same change made twice in a row was needed twice.
                let is_apart = || !self.graph.reaches(node.max(other), node.min(other));
                let is_recommitted =
                    |node: Node| self.note(node).time != self.note(node).author_time;
                match likeness {
                    Likeness::Source => true,
                    Likeness::Patch => is_apart(),
                    Likeness::Authorship => {
                        (is_recommitted(node) || is_recommitted(other)) && is_apart()
                    }
                }
            };
            let fits = |mark: &(Likeness, u64)| {
                let mut recent = by_mark.get(mark)?.iter().rev().take(MAX_ALIKE).copied();
                recent.find(|set| {
                    sets[*set]
                        .iter()
                        .all(|other| is_copy(mark.0, rulings[*other].node))
                })
            };
            let marks = self.marks(&rulings[at]);
            let set = marks.iter().find_map(fits).unwrap_or(sets.len());
            sets.resize_with(sets.len().max(set + 1), Vec::new);
            sets[set].push(at);
            marks
                .into_iter()
                .for_each(|mark| by_mark.entry(mark).or_default().push(set));
        }
        sets
    }

    /// Hashes of what a fix shares with its copies.
    fn marks(&self, Ruling { node, touches, .. }: &Ruling) -> [(Likeness, u64); 3] {
        let note = self.note(*node);
        let picked = self.facts().message_facts(note).picked_from.as_deref();
        let source = picked.and_then(|hash| self.graph.find_prefix(hash, self.graph.nodes().end));
        let source = match (source.or_else(|| self.reapplied(*node)), picked) {
            (None, Some(absent)) => mark(absent),
            (source, _) => mark(source.unwrap_or(*node)),
        };
        let authorship = mark((
            &note.subject,
            note.author_time,
            touches.iter().map(places).collect::<Vec<_>>(),
        ));
        let patch = |touch: &Touch| match touch.delta.limit {
            Some(Limit::Missing | Limit::Size | Limit::Failed) => {
                mark((&touch.change.path, authorship))
            }
            _ => mark((&touch.change.path, places(touch), touch.delta.patch)),
        };
        let patch = mark(touches.iter().map(patch).collect::<Vec<_>>());
        [
            (Likeness::Source, source),
            (Likeness::Patch, patch),
            (Likeness::Authorship, authorship),
        ]
    }
}

/// The names of the symbols that a fix changed in a file, else the file's: they outlast a move.
fn places(touch: &Touch) -> Vec<&str> {
    let symbols: Vec<&str> = touch
        .symbols
        .iter()
        .map(|(old, _)| &old.qualified_name[..])
        .collect();
    if symbols.is_empty() {
        vec![paths::file_name(&touch.change.path)]
    } else {
        symbols
    }
}

fn mark(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}
