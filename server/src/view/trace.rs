//! Traces a file or a symbol back through all of history, to the commit that added it.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Scope;
use super::follow_symbol::{Side, wanted};
use crate::diff;
use crate::model::{Change, Commit, Id, Shape, Symbol, SymbolEdit};

/// A commit that changed the code, name or place of what is traced.
#[derive(Clone, Debug)]
pub struct Step {
    pub commit: Id,
    pub time: i64,
    pub subject: String,
    /// Its path after the commit.
    pub path: String,
    pub is_addition: bool,
}

/// What is traced, as it is in one commit.
#[derive(Clone)]
struct Target {
    path: String,
    blob: Id,
    symbol: Option<Symbol>,
}

/// The target in one parent, and whether it differs there.
type Earlier = (Target, bool);

struct Tracer<'a> {
    scope: &'a Scope,
}

impl Tracer<'_> {
    /// The change from `parent` to the target's file; `None` when trees are missing.
    fn change(&self, commit: &Commit, parent: &Commit, target: &Target) -> Option<Change> {
        let facts = &self.scope.facts;
        if let Some(old) = facts.repo.file_at(&parent.tree, &target.path) {
            return Some(Change {
                path: target.path.clone(),
                renamed_from: None,
                old: Some(old),
                new: Some(target.blob),
                is_link: false,
            });
        }
        let changes = match commit.parents[0] == parent.id {
            true => facts.paired(&*facts.commit_info(&commit.id)?)?,
            false => facts.paired_between(Some(parent.tree), commit.tree)?.into(),
        };
        Change::find(&changes, &target.path).cloned()
    }

    fn earlier(&self, commit: &Commit, parent: &Commit, target: &Target) -> Option<Earlier> {
        let change = self.change(commit, parent, target)?;
        let is_moved = change.renamed_from.is_some();
        let before = |symbol: Option<Symbol>| {
            Some(Target {
                path: change.old_path().to_owned(),
                blob: change.old?,
                symbol,
            })
        };
        let delta = self.scope.facts.delta(&change, false);
        let Some(symbol) = &target.symbol else {
            return Some((
                before(None)?,
                is_moved
                    || !matches!(
                        delta.shape,
                        Shape::CommentOnly | Shape::FormatOnly | Shape::Empty
                    ),
            ));
        };
        let side = Side {
            path: &target.path,
            blob: change.new,
            of: |edit| edit.new.as_ref(),
        };
        match side.edit(&self.scope.facts, &delta, symbol, true) {
            Some(SymbolEdit {
                old: Some(old),
                code_changed,
                member_changed,
                ..
            }) => Some((
                before(Some(old.clone()))?,
                is_moved
                    || *code_changed
                    || *member_changed
                    || old.qualified_name != symbol.qualified_name,
            )),
            Some(SymbolEdit { new, .. }) if !commit.is_merge() => {
                let moves = self
                    .scope
                    .facts
                    .moves_into(&*self.scope.facts.commit_info(&commit.id)?, &change);
                let moved = moves
                    .iter()
                    .find(|moved| moved.to == target.path && Some(&moved.new) == new.as_ref())?;
                let blob = self.scope.repo().file_at(&parent.tree, &moved.from)?;
                Some((
                    Target {
                        path: moved.from.clone(),
                        blob,
                        symbol: Some(moved.old.clone()),
                    },
                    true,
                ))
            }
            Some(_) => None,
            None => Some((before(Some(symbol.clone()))?, is_moved)),
        }
    }

    /// Hashes of the target's lines.
    fn lines(&self, target: &Target) -> Option<FxHashSet<u64>> {
        let (facts, text) = (
            &self.scope.facts,
            self.scope.facts.text(Some(target.blob)).ok()?,
        );
        let source = match &target.symbol {
            Some(symbol) => {
                let namesakes = facts
                    .locate(&target.path, target.blob, &[wanted(symbol)])
                    .ok()?;
                namesakes
                    .iter()
                    .find(|other| other.same_key(symbol))?
                    .source(&text)
            }
            None => &text,
        };
        Some(
            source
                .split(|byte| *byte == b'\n')
                .map(diff::hash)
                .collect(),
        )
    }

    /// Whether a merge wrote a line of the target that none of its parents has, as in settling a conflict.
    fn adds_to(&self, target: &Target, parents: &[(Commit, Target)]) -> Option<bool> {
        let theirs: Vec<_> = parents
            .iter()
            .map(|(_, earlier)| self.lines(earlier))
            .collect::<Option<_>>()?;
        Some(
            self.lines(target)?
                .iter()
                .any(|line| theirs.iter().all(|lines| !lines.contains(line))),
        )
    }

    /// The parents to go on with, and whether this commit itself changed the target.
    fn step(&self, commit: &Commit, target: &Target) -> (Vec<(Commit, Target)>, bool) {
        let repo = self.scope.repo();
        let parents: Vec<Commit> = commit
            .parents
            .iter()
            .filter_map(|id| repo.commit(id))
            .collect();
        if let Some(same) = parents
            .iter()
            .find(|parent| repo.file_at(&parent.tree, &target.path) == Some(target.blob))
        {
            return (vec![(same.clone(), target.clone())], false);
        }
        let mut sides = Vec::new();
        for parent in parents {
            match self.earlier(commit, &parent, target) {
                Some((earlier, false)) => return (vec![(parent, earlier)], false),
                Some((earlier, true)) => sides.push((parent, earlier)),
                None => {}
            }
        }
        // A merge that combines both sides' changes adds none of its own.
        let is_own =
            !commit.is_boundary && (sides.len() < 2 || self.adds_to(target, &sides) == Some(true));
        (sides, is_own)
    }
}

/// Every commit that changed the code, name or place of a file of the head, or of a symbol in it; newest first.
pub fn trace(scope: &Scope, path: &str, symbol: Option<&Symbol>) -> Vec<Step> {
    let head = scope
        .head
        .as_ref()
        .and_then(|head| scope.repo().commit(&head.id));
    let start = head.zip(scope.blob(path)).map(|(head, blob)| {
        (
            head,
            Target {
                path: path.to_owned(),
                blob,
                symbol: symbol.cloned(),
            },
        )
    });
    let (mut queue, mut met) = (
        BinaryHeap::new(),
        FxHashMap::<Id, Option<(Commit, Target)>>::default(),
    );
    let (mut next, mut steps) = (Vec::from_iter(start), Vec::new());
    loop {
        for (commit, target) in next {
            met.entry(commit.id).or_insert_with(|| {
                queue.push((commit.time, commit.id));
                Some((commit, target))
            });
        }
        let Some((commit, target)) = queue.pop().and_then(|(_, id)| met.get_mut(&id)?.take())
        else {
            return steps;
        };
        let (earlier, is_own) = Tracer { scope }.step(&commit, &target);
        if is_own && commit.time <= scope.clock.until() {
            let is_addition = earlier.is_empty();
            steps.push(Step {
                commit: commit.id,
                time: commit.time,
                subject: commit.subject(),
                path: target.path,
                is_addition,
            });
        }
        next = earlier;
    }
}
