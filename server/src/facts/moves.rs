//! The symbols that a commit took out of one file and put into another.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CommitInfo, Facts, MAX_COMMIT_FILES};
use crate::diff;
use crate::model::{Change, Delta, Limit, Symbol, SymbolEdit};
use crate::store::{Keep, Key};
use crate::syntax::{self, Language, Located};
use crate::threads::guarded;

/// Only files that share lines with a symbol are searched for it, unless they are small and fewer than this.
const FEW_FILES: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Move {
    pub from: String,
    pub old: Symbol,
    pub to: String,
    pub new: Symbol,
}

/// The symbols that one file lost or gained, with the version that holds them.
struct Side<'a> {
    path: &'a str,
    text: Vec<u8>,
    symbols: Vec<Symbol>,
}

impl Side<'_> {
    /// For each symbol, the hashes of its lines that are more than a bracket or a keyword.
    fn telling_lines(&self) -> Vec<Vec<u32>> {
        let tells = |line: &&[u8]| {
            line.iter()
                .filter(|byte| byte.is_ascii_alphanumeric())
                .count()
                >= 8
        };
        let lines = |symbol: &Symbol| {
            let all = symbol.source(&self.text).split(|byte| *byte == b'\n');
            all.filter(tells)
                .map(|line| diff::hash(line) as u32)
                .collect()
        };
        self.symbols.iter().map(lines).collect()
    }
}

fn located<'a>(sides: &'a [Side<'a>]) -> (Vec<(&'a str, &'a Symbol)>, Vec<Located<'a>>) {
    let each = |side: &'a Side<'a>| {
        side.symbols.iter().map(|symbol| {
            (
                (side.path, symbol),
                Located::new(symbol, side.path, &side.text),
            )
        })
    };
    sides.iter().flat_map(each).unzip()
}

fn matched(lost: &[Side<'_>], gained: &[Side<'_>]) -> Vec<Move> {
    let ((old, removed), (new, added)) = (located(lost), located(gained));
    let became = guarded(|| syntax::moves(&removed, &added)).unwrap_or_default();
    let pairs = old
        .into_iter()
        .zip(became)
        .filter_map(|(old, became)| Some((old, new[became?])));
    pairs
        .map(|((from, old), (to, new))| Move {
            from: from.to_owned(),
            old: old.clone(),
            to: to.to_owned(),
            new: new.clone(),
        })
        .collect()
}

impl Facts {
    /// The symbols that left the file of `change`, one of the commit's paired changes.
    pub fn moves_from(&self, note: &CommitInfo, change: &Change) -> Arc<Vec<Move>> {
        self.moves(note, change, true)
    }

    /// The symbols that came into the file of `change`, one of the commit's paired changes.
    pub fn moves_into(&self, note: &CommitInfo, change: &Change) -> Arc<Vec<Move>> {
        self.moves(note, change, false)
    }

    fn moves(&self, note: &CommitInfo, change: &Change, is_source: bool) -> Arc<Vec<Move>> {
        let key = Key::new(
            "moves",
            &(note.parents.first(), note.tree, &change.path, is_source),
        );
        if let Some(moves) = self.moves.get(&key) {
            return moves.clone();
        }
        let find = || self.find_moves(&self.paired(note)?, change, is_source);
        let moves = Arc::new(self.remember(&key, Keep::Always, find).unwrap_or_default());
        self.moves.insert(key, moves.clone());
        moves
    }

    /// `None` when contents are missing.
    fn find_moves(&self, changes: &[Change], own: &Change, is_source: bool) -> Option<Vec<Move>> {
        let is_other = |change: &&Change| {
            let has_side = if is_source {
                change.new.is_some()
            } else {
                change.old.is_some()
            };
            has_side
                && change.path != own.path
                && change.old != change.new
                && Language::of(&change.path).is_some()
        };
        let mut others: Vec<&Change> = changes.iter().filter(is_other).collect();
        let side = [self.side(own, is_source)?];
        if side[0].symbols.is_empty() || others.len() > MAX_COMMIT_FILES {
            return Some(Vec::new());
        }
        let (symbols, is_small_commit) = (side[0].telling_lines(), others.len() < FEW_FILES);
        others.retain(|change| {
            let Some(churn) = self.churn(change) else {
                return true;
            };
            let there = if is_source {
                &churn.added
            } else {
                &churn.removed
            };
            let shared = |lines: &[u32]| {
                lines
                    .iter()
                    .filter(|line| there.binary_search(line).is_ok())
                    .count()
            };
            (is_small_commit && churn.is_in_small_file())
                || symbols
                    .iter()
                    .any(|lines| shared(lines) * 4 >= lines.len().max(1))
        });
        let others = others
            .into_iter()
            .map(|change| self.side(change, !is_source))
            .collect::<Option<Vec<_>>>()?;
        Some(if is_source {
            matched(&side, &others)
        } else {
            matched(&others, &side)
        })
    }

    fn side<'a>(&self, change: &'a Change, is_source: bool) -> Option<Side<'a>> {
        let delta: Arc<Delta> =
            Some(self.delta(change, true)).filter(|delta| delta.limit != Some(Limit::Missing))?;
        let unmatched = |edit: &SymbolEdit| match (&edit.old, &edit.new, is_source) {
            (Some(symbol), None, true) | (None, Some(symbol), false)
                if symbol.kind.holds_fixes() =>
            {
                Some(symbol.clone())
            }
            _ => None,
        };
        let symbols: Vec<Symbol> = delta.edits.iter().filter_map(unmatched).collect();
        let (path, blob) = if is_source {
            (change.old_path(), change.old)
        } else {
            (&change.path[..], change.new)
        };
        Some(Side {
            path,
            text: self.text(blob.filter(|_| !symbols.is_empty())).ok()?,
            symbols,
        })
    }
}
