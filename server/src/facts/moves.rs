//! The symbols that a commit took out of one file and put into another.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Facts, MAX_COMMIT_FILES, Note};
use crate::model::{Change, Delta, Id, Limit, Symbol, SymbolEdit};
use crate::store::{Keep, Key};
use crate::syntax::{self, Language, Located};
use crate::threads::guarded;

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
    symbols: Vec<&'a Symbol>,
}

fn located<'a>(sides: &'a [Side<'a>]) -> (Vec<(&'a str, &'a Symbol)>, Vec<Located<'a>>) {
    let each = |side: &'a Side<'a>| {
        side.symbols.iter().map(|symbol| ((side.path, *symbol), Located::new(symbol, side.path, &side.text)))
    };
    sides.iter().flat_map(each).unzip()
}

impl Facts {
    pub fn moves(&self, note: &Note) -> Arc<Vec<Move>> {
        if let Some(moves) = self.moves.get(&note.id) {
            return moves.clone();
        }
        let key = Key::new("moves", &(note.parents.first(), note.tree));
        let moves =
            Arc::new(self.remember(&key, Keep::Always, || self.find_moves(&self.paired(note)?)).unwrap_or_default());
        self.moves.insert(note.id, moves.clone());
        moves
    }

    /// `None` when contents are missing.
    fn find_moves(&self, changes: &[Change]) -> Option<Vec<Move>> {
        let sources: Vec<&Change> = changes.iter().filter(|change| Language::of(&change.path).is_some()).collect();
        if !(2..=MAX_COMMIT_FILES).contains(&sources.len()) {
            return Some(Vec::new());
        }
        let deltas: Vec<Arc<Delta>> = sources.par_iter().map(|change| self.delta(change, true)).collect();
        if deltas.iter().any(|delta| delta.limit == Some(Limit::Missing)) {
            return None;
        }
        let files = || sources.iter().zip(&deltas);
        let lost = files()
            .filter_map(|(change, delta)| self.side(change.old_path(), change.old, delta, |edit| edit.old.as_ref()));
        let gained =
            files().filter_map(|(change, delta)| self.side(&change.path, change.new, delta, |edit| edit.new.as_ref()));
        let (lost, gained): (Vec<_>, Vec<_>) = (lost.collect(), gained.collect());
        let ((old, removed), (new, added)) = (located(&lost), located(&gained));
        let became = guarded(|| syntax::moves(&removed, &added)).unwrap_or_default();
        let pairs = old.into_iter().zip(became).filter_map(|(old, became)| Some((old, new[became?])));
        let moved = |((from, old), (to, new)): ((&str, &Symbol), (&str, &Symbol))| Move {
            from: from.to_owned(),
            old: old.clone(),
            to: to.to_owned(),
            new: new.clone(),
        };
        Some(pairs.map(moved).collect())
    }

    fn side<'a>(
        &self,
        path: &'a str,
        blob: Option<Id>,
        delta: &'a Delta,
        pick: fn(&SymbolEdit) -> Option<&Symbol>,
    ) -> Option<Side<'a>> {
        let unmatched = delta.edits.iter().filter(|edit| edit.old.is_none() || edit.new.is_none());
        let symbols: Vec<&Symbol> = unmatched.filter_map(pick).filter(|symbol| symbol.kind.holds_fixes()).collect();
        symbols.first()?;
        Some(Side { path, text: self.text(blob).ok()?, symbols })
    }
}
