//! Compares, on all cores, the versions that some symbols are about to be followed through.
//!
//! A symbol is followed one commit after the other, and the symbols of a file take much the same
//! way. Without this, each worker would parse the same changes at the same time.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::follow_symbol::may_touch_declarations;
use crate::facts::{Facts, GeneratedHeader};
use crate::history::{FileEdit, History, Node};
use crate::model::{Change, Symbol};

/// A symbol as an edit left it, which the head does not plainly have.
pub(super) struct LostSymbol<'a> {
    pub edit: &'a FileEdit,
    pub symbol: &'a Symbol,
}

pub(super) fn read_ahead(history: &History<'_>, lost: Vec<LostSymbol<'_>>) {
    let mut by_path: FxHashMap<&str, Vec<LostSymbol<'_>>> = FxHashMap::default();
    for symbol in lost {
        let path = symbol.edit.change.path.as_str();
        by_path.entry(path).or_default().push(symbol);
    }
    let mut changes: Vec<(&str, Node)> = Vec::new();
    for path in by_path.keys() {
        // Packs store older objects as deltas against newer ones, so newest first reads fastest.
        for node in history.commits_touching(path).iter().rev() {
            changes.push((path, *node));
        }
    }
    changes
        .into_par_iter()
        .with_max_len(1)
        .for_each(|(path, node)| read_change(history, path, node, &by_path[path]));
}

/// Compares what the commit did to the file, as far as following the `lost` symbols will take that.
fn read_change(history: &History<'_>, path: &str, node: Node, lost: &[LostSymbol<'_>]) {
    let facts = history.facts();
    let earlier = lost.iter().filter(|lost| lost.edit.node < node);
    let symbols: Vec<&Symbol> = earlier.map(|lost| lost.symbol).collect();
    if !symbols.is_empty()
        && let Some(changes) = history.changes(node)
        && let Some(change) = Change::find(&changes, path)
        && is_edit_at_hand(facts, change)
        && may_touch_declarations(facts, change, &symbols)
    {
        facts.file_delta(change, GeneratedHeader::Respect);
    }
}

/// The symbols may have left the file by then. A version that is missing but not needed must not
/// make the answer count as partial, so it is not asked for.
fn is_edit_at_hand(facts: &Facts, change: &Change) -> bool {
    let Some((old, new)) = change.edited() else {
        return false;
    };
    facts.repo.has_object(&old) && facts.repo.has_object(&new)
}
