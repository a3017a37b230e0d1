//! Counts the fixes after a cut for the files and functions as they were at the cut.
//!
//! Fixes are counted under today's names, and the ranking knows the names of the cut. So each file
//! and function of the cut is followed to the head, through renames and moves.
//!
//! The *cut* is the moment in the past at which the code is ranked.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::analysis::risk::CodeUnit;
use crate::history::{ChangedSymbol, FileEdit, History, Node, Scope};
use crate::ledger::View;
use crate::model::NamePosition;
use crate::model::{Change, Delta, Id, Shape};
use crate::tracking::{Placement, SymbolAtHead, follow};

#[derive(Default)]
pub struct LaterFixes {
    /// By the path that a file had at the cut.
    files: FxHashMap<String, LaterFileFixes>,
}

#[derive(Default)]
struct LaterFileFixes {
    whole_file: usize,
    /// By the position that a function had at the cut.
    functions: FxHashMap<NamePosition, usize>,
}

impl LaterFixes {
    /// `before` is the repository at the cut, and `after` holds the fixes since.
    pub fn of(before: &Scope, after: &View) -> LaterFixes {
        let mut later = LaterFixes::default();
        let Some(cut) = &before.head else {
            return later;
        };
        let history = History::since(&after.scope, cut.time);
        let Some(node) = history.graph.find(&cut.id) else {
            tracing::debug!("the walk from the head does not reach the cut, {}", cut.id);
            return later;
        };
        history.read_changes();

        let edits: Vec<FileEdit> = before
            .product_files()
            .into_par_iter()
            .map(|(path, blob)| edit_of_whole_file(&after.scope, node, path, blob))
            .collect();
        let placements = follow(&history, &edits.iter().collect::<Vec<_>>());
        for (edit, placement) in edits.into_iter().zip(placements) {
            let fixes = count_fixes(after, &edit, &placement);
            later.files.insert(edit.change.path, fixes);
        }
        later
    }

    pub fn count(&self, unit: &CodeUnit<'_>) -> usize {
        let Some(file) = self.files.get(unit.path) else {
            return 0;
        };
        let Some(symbol) = unit.symbol else {
            return file.whole_file;
        };
        let position = symbol.name_position();
        file.functions.get(&position).copied().unwrap_or(0)
    }
}

/// Tracking follows edits. This makes one up in which the commit at `node` changed every function
/// of a file, so that all of them are followed.
fn edit_of_whole_file(today: &Scope, node: Node, path: String, blob: Id) -> FileEdit {
    let no_syntax_limit = None;
    FileEdit {
        node,
        symbols: functions_to_follow(today, &path, blob),
        change: Change {
            path,
            renamed_from: None,
            old: None,
            new: Some(blob),
            is_link: false,
        },
        delta: Arc::new(Delta::without_edits(Shape::CodeFix, no_syntax_limit)),
    }
}

/// A file that is the same today as at the cut is not parsed: no fix has changed its functions.
fn functions_to_follow(today: &Scope, path: &str, blob: Id) -> Vec<ChangedSymbol> {
    if today.blob(path) == Some(blob) {
        return Vec::new();
    }
    let symbols = match today.facts.outline(path, blob) {
        Ok(symbols) => symbols,
        Err(limit) => {
            tracing::debug!("{path} is followed without its functions, as {limit}");
            return Vec::new();
        }
    };
    symbols
        .into_iter()
        .filter(|symbol| symbol.kind.is_callable() && !symbol.is_test)
        .map(|symbol| ChangedSymbol {
            old: symbol.clone(),
            new: symbol,
        })
        .collect()
}

/// `placement` says where the file and the functions of `edit` are today.
fn count_fixes(after: &View, edit: &FileEdit, placement: &Placement) -> LaterFileFixes {
    let mut fixes = LaterFileFixes::default();
    if let Some(path) = &placement.path
        && let Some(file) = after.file(path)
    {
        fixes.whole_file = file.tally.count();
    }
    for (at_cut, today) in edit.symbols.iter().zip(&placement.symbols) {
        if let Some(today) = today
            && let Some(count) = function_fix_count(after, today)
        {
            fixes.functions.insert(at_cut.old.name_position(), count);
        }
    }
    fixes
}

/// `None` for a function without a fix.
fn function_fix_count(after: &View, function: &SymbolAtHead) -> Option<usize> {
    let position = function.symbol.name_position();
    let file = after.file(&function.path)?;
    let fixed = file
        .symbols
        .iter()
        .find(|fixed| fixed.symbol.name_position() == position)?;
    Some(fixed.tally.count())
}
