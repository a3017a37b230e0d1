//! The symbols that a commit took out of one file and put into another.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::commit_info::CommitInfo;
use super::contents::{ContentFacts, GeneratedHeader};
use super::line_changes::line_hash;
use super::memory_cache::MemoryCache;
use super::renames::RenameFacts;
use crate::languages;
use crate::model::{Change, Symbol, SymbolEdit, SyntaxLimit};
use crate::store::Key;
use crate::syntax::{self, Located};
use crate::threads::catch_panic_in;

/// The files of a larger commit are judged by their paths alone, and none is searched for symbols.
pub const MAX_COMMIT_FILES: usize = 1_000;
/// With fewer other files than this, each small one is parsed, whatever lines it shares.
const FEW_FILES: usize = 4;
/// A line with fewer letters and digits, such as `} else {`, occurs in any function.
const MIN_DISTINCTIVE_CHARACTERS: usize = 8;
/// Any other file is parsed only if its change has at least one in this many of a symbol's lines.
const ONE_SHARED_LINE_IN: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SymbolMove {
    /// The path of the file that held `old`.
    pub from: String,
    pub old: Symbol,
    /// The path of the file that holds `new`.
    pub to: String,
    pub new: Symbol,
}

#[derive(Clone, Copy, Serialize)]
pub(super) enum MoveDirection {
    OutOfFile,
    IntoFile,
}

impl MoveDirection {
    /// The same move, as the other file sees it.
    fn reversed(self) -> MoveDirection {
        match self {
            MoveDirection::OutOfFile => MoveDirection::IntoFile,
            MoveDirection::IntoFile => MoveDirection::OutOfFile,
        }
    }
}

pub(super) struct MoveFacts {
    cache: Arc<Cache>,
    contents: Arc<ContentFacts>,
    renames: Arc<RenameFacts>,
    moves: MemoryCache<Key, Arc<Vec<SymbolMove>>>,
}

/// The symbols that one file lost or gained, with the version of it that holds them.
struct UnmatchedInFile<'a> {
    path: &'a str,
    text: Vec<u8>,
    symbols: Vec<Symbol>,
}

impl MoveFacts {
    pub fn new(
        cache: Arc<Cache>,
        contents: Arc<ContentFacts>,
        renames: Arc<RenameFacts>,
    ) -> MoveFacts {
        MoveFacts {
            cache,
            contents,
            renames,
            moves: MemoryCache::new(),
        }
    }

    /// The symbols that `commit` moved out of, or into, the file of `change`.
    pub fn of(
        &self,
        commit: &CommitInfo,
        change: &Change,
        direction: MoveDirection,
    ) -> Arc<Vec<SymbolMove>> {
        let parent = commit.parents.first();
        let key = Key::new("moves", &(parent, commit.tree, &change.path, direction));
        self.moves.get_or_load(&key, || {
            let found = self
                .cache
                .fact(&key, || self.find(commit, change, direction));
            Arc::new(found.unwrap_or_default())
        })
    }

    pub fn free_memory(&self) {
        self.moves.clear();
    }

    /// `None` when objects are missing.
    fn find(
        &self,
        commit: &CommitInfo,
        own_change: &Change,
        direction: MoveDirection,
    ) -> Option<Vec<SymbolMove>> {
        let changes = self.renames.changes_of(commit)?;
        let other_changes: Vec<&Change> = changes
            .iter()
            .filter(|other| other.path != own_change.path)
            .filter(|other| can_move_symbols(other, direction.reversed()))
            .collect();
        let own = self.unmatched_symbols(own_change, direction)?;
        if own.symbols.is_empty() || other_changes.len() > MAX_COMMIT_FILES {
            return Some(Vec::new());
        }

        let mut others = Vec::new();
        for change in self.worth_parsing(&other_changes, direction.reversed(), &own) {
            others.push(self.unmatched_symbols(change, direction.reversed())?);
        }
        let moves = catch_panic_in(&own_change.path, || match direction {
            MoveDirection::OutOfFile => match_symbols(&[own], &others),
            MoveDirection::IntoFile => match_symbols(&others, &[own]),
        });
        Some(moves.unwrap_or_default())
    }

    /// The symbols that `change` removed from its file, or added. `None` when a blob is missing.
    fn unmatched_symbols<'a>(
        &self,
        change: &'a Change,
        direction: MoveDirection,
    ) -> Option<UnmatchedInFile<'a>> {
        let delta = self.contents.delta(change, GeneratedHeader::Respect);
        if delta.limit == Some(SyntaxLimit::Missing) {
            return None;
        }
        let symbols: Vec<Symbol> = delta
            .edits
            .iter()
            .filter_map(|edit| removed_or_added(edit, direction))
            .filter(|symbol| symbol.kind.holds_fixes())
            .cloned()
            .collect();
        let (path, blob) = match direction {
            MoveDirection::OutOfFile => (change.old_path(), change.old),
            MoveDirection::IntoFile => (change.path.as_str(), change.new),
        };
        let text = if symbols.is_empty() {
            Vec::new()
        } else {
            self.contents.text_or_empty(&change.path, blob).ok()?
        };
        Some(UnmatchedInFile {
            path,
            text,
            symbols,
        })
    }

    /// The `changes` that may have moved one of the `sought` symbols in `direction`.
    ///
    /// Parsing every file of a large commit is slow, and a line diff is quick. A function that
    /// moved into a file shows there as added lines, many of them the same as before.
    fn worth_parsing<'a>(
        &self,
        changes: &[&'a Change],
        direction: MoveDirection,
        sought: &UnmatchedInFile<'_>,
    ) -> Vec<&'a Change> {
        let lines_by_symbol: Vec<Vec<u32>> = sought
            .symbols
            .iter()
            .map(|symbol| distinctive_lines(symbol.source(&sought.text)))
            .collect();
        let mut promising = Vec::new();
        for &change in changes {
            let Some(lines) = self.contents.changed_lines(change) else {
                promising.push(change);
                continue;
            };
            let changed = match direction {
                MoveDirection::OutOfFile => &lines.removed,
                MoveDirection::IntoFile => &lines.added,
            };
            let is_cheap = changes.len() < FEW_FILES && lines.is_in_small_file();
            if is_cheap
                || lines_by_symbol
                    .iter()
                    .any(|own| shares_enough(own, changed))
            {
                promising.push(change);
            }
        }
        promising
    }
}

/// Whether `change` edits source code, and has the side that a move in `direction` needs.
fn can_move_symbols(change: &Change, direction: MoveDirection) -> bool {
    let side = match direction {
        MoveDirection::OutOfFile => change.old,
        MoveDirection::IntoFile => change.new,
    };
    side.is_some() && change.old != change.new && languages::for_path(&change.path).is_some()
}

fn removed_or_added(edit: &SymbolEdit, direction: MoveDirection) -> Option<&Symbol> {
    match (direction, &edit.old, &edit.new) {
        (MoveDirection::OutOfFile, Some(removed), None) => Some(removed),
        (MoveDirection::IntoFile, None, Some(added)) => Some(added),
        _ => None,
    }
}

/// The hashes of the lines of `source` that are more than a bracket or a keyword.
fn distinctive_lines(source: &[u8]) -> Vec<u32> {
    let mut hashes = Vec::new();
    for line in source.split(|byte| *byte == b'\n') {
        let characters = line.iter().filter(|byte| byte.is_ascii_alphanumeric());
        if characters.count() >= MIN_DISTINCTIVE_CHARACTERS {
            hashes.push(line_hash(line));
        }
    }
    hashes
}

fn shares_enough(symbol_lines: &[u32], sorted_changed_lines: &[u32]) -> bool {
    let shared = symbol_lines
        .iter()
        .filter(|line| sorted_changed_lines.binary_search(line).is_ok())
        .count();
    shared > 0 && shared * ONE_SHARED_LINE_IN >= symbol_lines.len()
}

/// Pairs the symbols that some files lost with those that others gained.
fn match_symbols(lost: &[UnmatchedInFile<'_>], gained: &[UnmatchedInFile<'_>]) -> Vec<SymbolMove> {
    let removed = each_symbol(lost);
    let added = each_symbol(gained);
    let became = syntax::moves(&to_located(&removed), &to_located(&added));
    let mut moves = Vec::new();
    for (old, added_index) in removed.iter().zip(became) {
        let Some(added_index) = added_index else {
            continue;
        };
        let new = &added[added_index];
        moves.push(SymbolMove {
            from: old.file.path.to_owned(),
            old: old.symbol.clone(),
            to: new.file.path.to_owned(),
            new: new.symbol.clone(),
        });
    }
    moves
}

struct UnmatchedSymbol<'a> {
    file: &'a UnmatchedInFile<'a>,
    symbol: &'a Symbol,
}

fn each_symbol<'a>(files: &'a [UnmatchedInFile<'a>]) -> Vec<UnmatchedSymbol<'a>> {
    let mut symbols = Vec::new();
    for file in files {
        for symbol in &file.symbols {
            symbols.push(UnmatchedSymbol { file, symbol });
        }
    }
    symbols
}

fn to_located<'a>(symbols: &[UnmatchedSymbol<'a>]) -> Vec<Located<'a>> {
    symbols
        .iter()
        .map(|each| Located::new(each.symbol, each.file.path, &each.file.text))
        .collect()
}
