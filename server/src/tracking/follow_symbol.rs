//! Follows one symbol to the head, commit by commit, through renames, rewrites and moves.

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::file_step::change_in_place;
use super::resemblance::{
    is_alike, is_variant, most_alike, namesakes, plainly_same, wanted, with_renamed_container,
};
use super::symbol_step::{Direction, Signature, SymbolFate, SymbolStep};
use crate::facts::{Facts, GeneratedHeader};
use crate::history::{FileEdit, History, Node, under_folder};
use crate::model::{Change, Delta, Id, Symbol};

/// A symbol as it is at the head, with its file.
#[derive(Clone)]
pub struct SymbolAtHead {
    pub path: String,
    pub symbol: Symbol,
}

impl SymbolAtHead {
    pub(super) fn new(path: &str, symbol: &Symbol) -> SymbolAtHead {
        SymbolAtHead {
            path: path.to_owned(),
            symbol: symbol.clone(),
        }
    }
}

pub(super) struct SymbolFollower<'a> {
    history: &'a History<'a>,
    /// Twenty fixes to one function share most of their way to the head, so it is walked once.
    results: DashMap<Checkpoint, Option<SymbolAtHead>, FxBuildHasher>,
}

/// What is known of the symbol so far.
#[derive(Clone, PartialEq, Eq, Hash)]
struct SymbolCursor {
    path: String,
    symbol: Symbol,
    /// The last version of its file that it was seen in.
    blob: Option<Id>,
    /// The cursor has been through this commit and all of that commit's history.
    origin: Node,
    /// The same holds for each of these commits, which took it to another path.
    relocations: Vec<Node>,
    is_deleted: bool,
    /// Commits since `blob` were skipped unparsed, so `symbol` may be out of date.
    is_stale: bool,
}

/// A point on the way to the head at which a result can be shared. It holds all that the rest of
/// the way depends on, so that the result is the same whoever found it first.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Checkpoint {
    cursor: SymbolCursor,
    file_at_head: Option<String>,
}

/// Why the walk through the commits of one path paused.
#[derive(PartialEq, Eq)]
enum Pause {
    /// The cursor stands at a commit through which other fixes of the symbol pass, too.
    AtCheckpoint,
    /// The symbol went to another path, whose commits come next.
    Relocated,
    NoMoreCommits,
}

impl<'a> SymbolFollower<'a> {
    pub fn new(history: &'a History<'a>) -> SymbolFollower<'a> {
        SymbolFollower {
            history,
            results: DashMap::default(),
        }
    }

    /// What became of a `symbol` that `edit` left. `file_at_head` is where the edit's file is now.
    /// `None` when the symbol was deleted.
    pub fn follow(
        &self,
        edit: &FileEdit,
        symbol: &Symbol,
        file_at_head: Option<&str>,
    ) -> Option<SymbolAtHead> {
        let mut cursor = SymbolCursor {
            path: edit.change.path.clone(),
            symbol: symbol.clone(),
            blob: edit.change.new,
            origin: edit.node,
            relocations: Vec::new(),
            is_deleted: false,
            is_stale: false,
        };
        let mut checkpoints = Vec::new();
        let mut pause = Pause::AtCheckpoint;
        let result = loop {
            if pause == Pause::NoMoreCommits {
                break self.find_at_head(cursor, file_at_head);
            }
            if pause == Pause::AtCheckpoint {
                let checkpoint = Checkpoint {
                    cursor: cursor.clone(),
                    file_at_head: file_at_head.map(str::to_owned),
                };
                if let Some(known) = self.results.get(&checkpoint) {
                    break known.clone();
                }
                checkpoints.push(checkpoint);
            }
            pause = self.walk_commits_of_path(&mut cursor);
        };
        for checkpoint in checkpoints {
            self.results.insert(checkpoint, result.clone());
        }
        result
    }

    /// Takes the cursor through the commits to its present path that it has not been through.
    fn walk_commits_of_path(&self, cursor: &mut SymbolCursor) -> Pause {
        let graph = &self.history.graph;
        let path = cursor.path.clone();
        let commits = self.history.commits_touching(&path);
        // This only saves time: `has_passed` would turn down each of the commits that it skips.
        let passed_all_below = cursor
            .passed()
            .filter(|node| graph.reaches_all_below(*node))
            .max();
        let first_unpassed = commits.partition_point(|node| Some(*node) <= passed_all_below);

        let mut relocation: Option<Node> = None;
        for &node in &commits[first_unpassed..] {
            let has_passed = cursor.passed().any(|passed| graph.reaches(passed, node));
            // A branch that has not seen the symbol leave this path can still rename it here.
            let has_seen_it_leave = relocation.is_some_and(|left| graph.reaches(node, left));
            let is_unrelated = cursor
                .passed()
                .all(|passed| self.history.are_unrelated(passed, node));
            if has_passed || has_seen_it_leave || is_unrelated {
                continue;
            }
            let Some(change) = self.history.change_of(node, &path) else {
                continue;
            };
            if change.old_path() != path {
                continue; // Another file was renamed to this path.
            }
            let path_after = self.apply_change(cursor, node, &change);
            if relocation.is_some() {
                continue;
            }
            if path_after != path {
                relocation = Some(node);
                cursor.path = path_after;
            } else if cursor.is_current_in(change.new)
                && cursor.relocations.is_empty()
                && graph.reaches_all_below(node)
            {
                cursor.origin = node;
                return Pause::AtCheckpoint;
            }
        }
        match relocation {
            Some(node) => {
                cursor.relocations.push(node);
                Pause::Relocated
            }
            None => Pause::NoMoreCommits,
        }
    }

    /// Takes the cursor across one commit's change, and returns the symbol's path after it.
    fn apply_change(&self, cursor: &mut SymbolCursor, node: Node, change: &Change) -> String {
        if !may_touch_declarations(self.history.facts(), change, &[&cursor.symbol]) {
            cursor.is_stale = true;
            return change.path.clone();
        }
        self.refresh(cursor, change.old_path(), change.old);
        let delta = self
            .history
            .facts()
            .file_delta(change, GeneratedHeader::Respect);
        if cursor.is_deleted {
            cursor.revive_if_restored(&delta, change.new);
            return change.path.clone();
        }
        let is_concurrent = !self.history.graph.reaches(node, cursor.origin);
        let signature = if is_concurrent {
            Signature::MayDiffer
        } else {
            Signature::MustMatch
        };
        let step = SymbolStep {
            facts: self.history.facts(),
            commit: Some(self.history.commit(node)),
            change: &self.history.as_committed(node, change),
            delta: &delta,
            direction: Direction::Forward,
        };
        match step.take(&cursor.symbol, signature) {
            SymbolFate::Edited { counterpart, .. } => {
                cursor.symbol = counterpart.clone();
                cursor.blob = change.new;
            }
            SymbolFate::Moved(moved) => {
                let path = under_folder(self.history.imported_under(node), &moved.to);
                cursor.symbol = moved.new;
                cursor.blob = self
                    .history
                    .change_of(node, &path)
                    .and_then(|target| target.new);
                return path;
            }
            SymbolFate::Absent => cursor.is_deleted = true,
            SymbolFate::Untouched => {
                // A concurrent branch can rename a type without knowing this member of it.
                if is_concurrent
                    && let Some(renamed) = with_renamed_container(&cursor.symbol, &delta.edits)
                {
                    cursor.symbol = renamed;
                }
            }
        }
        change.path.clone()
    }

    /// Brings a stale cursor up to the version `blob`, by the line that declares its symbol.
    fn refresh(&self, cursor: &mut SymbolCursor, path: &str, blob: Option<Id>) {
        let Some(blob) = blob else {
            return;
        };
        if !cursor.is_stale || cursor.is_deleted {
            return;
        }
        let mut declared_alike = namesakes(self.history.facts(), path, blob, &cursor.symbol);
        declared_alike.retain(|other| other.declaration == cursor.symbol.declaration);
        if let Some(found) = best_of_same_declaration(&cursor.symbol, &declared_alike) {
            cursor.symbol = found.clone();
            cursor.blob = Some(blob);
            cursor.is_stale = false;
        }
    }

    /// Finds the symbol of a cursor that has been through every commit.
    fn find_at_head(
        &self,
        mut cursor: SymbolCursor,
        file_at_head: Option<&str>,
    ) -> Option<SymbolAtHead> {
        let scope = self.history.scope;
        let path = match scope.blob(&cursor.path) {
            Some(_) => cursor.path.clone(),
            None => file_at_head?.to_owned(),
        };
        let blob = scope.blob(&path)?;
        self.refresh(&mut cursor, &path, Some(blob));
        let symbol = &cursor.symbol;
        let Ok(namesakes) = scope.facts.locate(&path, blob, &[wanted(symbol)]) else {
            return None; // The file has file-level numbers only.
        };
        if cursor.is_deleted {
            // A merge can keep what one of its sides deleted.
            let kept = plainly_same(symbol, &namesakes)?;
            return Some(SymbolAtHead::new(&path, kept));
        }
        let same_key = namesakes.iter().filter(|other| other.same_key(symbol));
        if let Some(same) = most_alike(symbol, same_key) {
            return Some(SymbolAtHead::new(&path, same));
        }
        if let Some(changed) = self.changed_by_a_merge(&cursor, &path, blob) {
            return Some(SymbolAtHead::new(&path, &changed));
        }
        let variants = namesakes.iter().filter(|other| is_variant(symbol, other));
        let variant = most_alike(symbol, variants)?;
        Some(SymbolAtHead::new(&path, variant))
    }

    /// No commit accounts for what a merge changed in settling a conflict. So this compares the
    /// version that the symbol was last seen in directly with the head's.
    fn changed_by_a_merge(&self, cursor: &SymbolCursor, path: &str, blob: Id) -> Option<Symbol> {
        let facts = self.history.facts();
        let change = change_in_place(path, cursor.blob, Some(blob));
        let step = SymbolStep {
            facts,
            commit: None,
            change: &change,
            delta: &facts.file_delta(&change, GeneratedHeader::Respect),
            direction: Direction::Forward,
        };
        match step.take(&cursor.symbol, Signature::MayDiffer) {
            SymbolFate::Edited { counterpart, .. } => Some(counterpart.clone()),
            _ => None,
        }
    }
}

impl SymbolCursor {
    /// The commits whose whole history the cursor has been through.
    fn passed(&self) -> impl Iterator<Item = Node> + '_ {
        std::iter::once(self.origin).chain(self.relocations.iter().copied())
    }

    /// Whether `symbol` is exactly as the version `blob` has it.
    fn is_current_in(&self, blob: Option<Id>) -> bool {
        self.blob == blob && !self.is_stale && !self.is_deleted
    }

    /// A change that adds the same code again undoes the symbol's deletion.
    fn revive_if_restored(&mut self, delta: &Delta, new_blob: Option<Id>) {
        let additions = delta.edits.iter().filter(|edit| edit.old.is_none());
        let added: Vec<Symbol> = additions.filter_map(|edit| edit.new.clone()).collect();
        if let Some(restored) = plainly_same(&self.symbol, &added) {
            self.symbol = restored.clone();
            self.blob = new_blob;
            self.is_deleted = false;
        }
    }
}

/// A change that neither removes nor adds the line that declares a symbol can at most edit its
/// body, and need not be parsed. A small file is parsed anyway, since that costs little.
pub(super) fn may_touch_declarations(facts: &Facts, change: &Change, symbols: &[&Symbol]) -> bool {
    if change.edited().is_none() {
        return true;
    }
    let Some(changed) = facts.changed_lines(change) else {
        return true;
    };
    changed.is_in_small_file()
        || symbols.iter().any(|symbol| {
            changed.removed.binary_search(&symbol.declaration).is_ok()
                || changed.added.binary_search(&symbol.declaration).is_ok()
        })
}

/// Several classes can declare a method with the same line, such as `def close(self):`. This
/// prefers the one in the same class, and takes another only if it is alone or has similar code.
fn best_of_same_declaration<'s>(symbol: &Symbol, others: &'s [Symbol]) -> Option<&'s Symbol> {
    if let Some(found) = most_alike(symbol, others.iter().filter(|other| other.same_key(symbol))) {
        return Some(found);
    }
    if let Some(found) = most_alike(
        symbol,
        others.iter().filter(|other| other.same_name(symbol)),
    ) {
        return Some(found);
    }
    most_alike(symbol, others.iter()).filter(|found| others.len() == 1 || is_alike(symbol, found))
}
