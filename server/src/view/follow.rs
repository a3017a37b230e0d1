//! Follows what a commit changed to the files and symbols of the head.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::follow_symbol::{at_a_glance, wanted};
use super::{History, Node};
use crate::model::{Change, Delta, Limit, Symbol};
use crate::syntax::Wanted;

/// What one commit changed in one file.
pub struct Touch {
    pub node: Node,
    pub change: Change,
    pub delta: Arc<Delta>,
    /// Each symbol whose own product code changed, before and after.
    pub symbols: Vec<(Symbol, Symbol)>,
}

impl Touch {
    pub fn new(node: Node, change: Change, delta: Arc<Delta>) -> Touch {
        let changed = delta
            .edits
            .iter()
            .filter_map(|edit| Some((edit.old.clone()?, edit.changed()?.clone())));
        Touch {
            node,
            change,
            symbols: changed.collect(),
            delta,
        }
    }
}

/// Where a [`Touch`] is at the head.
pub struct Placement {
    /// The file's path; `None` when it was deleted, or all the changed code has left it.
    pub path: Option<String>,
    /// For each of the touch's symbols, its file and what it is now, unless it was deleted.
    pub symbols: Vec<Option<(String, Symbol)>>,
    /// Why the file's symbols could not be read, then or now.
    pub limit: Option<Limit>,
}

impl History<'_> {
    /// The head's path of the file that a commit left as `change`; `None` when it has been deleted.
    pub fn follow_path(&self, node: Node, change: &Change) -> Option<String> {
        let (mut path, mut passed) = (change.path.clone(), vec![node]);
        change.new?;
        loop {
            let blob = self.scope.blob(&path);
            // A rename applies to a commit unless it is one of its ancestors.
            let is_later =
                |other: &Node| !passed.iter().any(|node| self.graph.reaches(*node, *other));
            let left = self.departures(&path).iter().copied().find(is_later);
            match left.and_then(|other| Some((other, self.change_of(other, &path)?))) {
                Some((other, renamed)) if renamed.new.is_some() => {
                    path = renamed.path;
                    passed.push(other);
                }
                // A file of the same name is the same file only if the deletion was undone.
                Some((_, deleted)) => {
                    return self
                        .facts()
                        .are_similar(deleted.old?, blob?)
                        .then_some(path);
                }
                None if blob.is_some() => return Some(path),
                // A merge renamed it, or a commit from before the window.
                None => {
                    let last = *passed.last()?;
                    let landing = self
                        .graph
                        .mainline()
                        .take_while(|other| *other > last)
                        .last();
                    let lacks_it = |merge: &Node| {
                        self.scope
                            .repo()
                            .file_at(&self.note(*merge).tree, &path)
                            .is_none()
                    };
                    let renamed_in = |tree| {
                        self.facts()
                            .renamed_between(self.note(last).tree, tree, &path)
                    };
                    // What holds at the merge holds for every later head too.
                    let Some(merge) = landing.filter(lacks_it) else {
                        return renamed_in(self.scope.head.as_ref()?.tree);
                    };
                    path = renamed_in(self.note(merge).tree)?;
                    passed.push(merge);
                }
            }
        }
    }

    pub fn follow(&self, touches: &[&Touch]) -> Vec<Placement> {
        let paths: Vec<Option<String>> = touches
            .par_iter()
            .map(|touch| self.follow_path(touch.node, &touch.change))
            .collect();
        let is_current = |touch: &Touch, path: &str| self.scope.blob(path) == touch.change.new;
        let mut sought: FxHashMap<&str, Vec<Wanted>> = FxHashMap::default();
        for (touch, path) in touches.iter().zip(&paths) {
            if let Some(path) = path
                .as_deref()
                .filter(|path| !touch.symbols.is_empty() && !is_current(touch, path))
            {
                sought
                    .entry(path)
                    .or_default()
                    .extend(touch.symbols.iter().map(|(_, symbol)| wanted(symbol)));
            }
        }
        let locate = |(path, mut wanted): (&str, Vec<Wanted>)| {
            wanted.sort_unstable();
            wanted.dedup();
            Some((
                path.to_owned(),
                self.facts().locate(path, self.scope.blob(path)?, &wanted),
            ))
        };
        let found: FxHashMap<String, Result<Vec<Symbol>, Limit>> =
            sought.into_par_iter().filter_map(locate).collect();
        let place = |(touch, path): (&&Touch, &Option<String>)| {
            let there = path.as_ref().and_then(|path| found.get(path));
            let limit = there.and_then(|found| found.as_ref().err().copied());
            let find = |symbol: &Symbol| match (path, there) {
                (Some(path), _) if is_current(touch, path) => Some((path.clone(), symbol.clone())),
                (_, Some(Err(_))) => None,
                (Some(path), Some(Ok(there))) if let Some(same) = at_a_glance(symbol, there) => {
                    Some((path.clone(), same.clone()))
                }
                _ => self.follow_symbol(touch, symbol, path.as_deref()),
            };
            let symbols: Vec<_> = touch
                .symbols
                .iter()
                .map(|(_, symbol)| find(symbol))
                .collect();
            let has_left = |now: &Option<(String, Symbol)>| {
                now.as_ref()
                    .is_some_and(|(now, _)| Some(now) != path.as_ref())
            };
            let is_gone =
                !touch.delta.loose_code && !symbols.is_empty() && symbols.iter().all(has_left);
            Placement {
                path: path.clone().filter(|_| !is_gone),
                symbols,
                limit: limit.or(touch.delta.limit),
            }
        };
        touches.par_iter().zip(&paths).map(place).collect()
    }
}
