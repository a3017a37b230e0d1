//! Follows what commits changed to the files and symbols of the head.
//!
//! Most symbols keep their name and much of their code, so each file of the head is searched once
//! for all that is wanted from it. Only the others are followed commit by commit.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::follow_path::follow_path;
use super::follow_symbol::{SymbolAtHead, SymbolFollower};
use super::read_ahead::{LostSymbol, read_ahead};
use super::resemblance::{plainly_same, wanted};
use crate::history::{FileEdit, History};
use crate::model::{Symbol, SyntaxLimit};
use crate::syntax::Wanted;

/// Where a [`FileEdit`] is at the head.
pub struct Placement {
    /// The file's path. `None` when it was deleted, or all the changed code has left it.
    pub path: Option<String>,
    /// What each of the edit's symbols is now, in the same order. `None` for a deleted one.
    pub symbols: Vec<Option<SymbolAtHead>>,
    /// Why the file's symbols could not be read, then or now.
    pub limit: Option<SyntaxLimit>,
}

/// By path, the symbols of the head that have a wanted name, or why the file was not parsed.
type HeadSymbols<'p> = FxHashMap<&'p str, Result<Vec<Symbol>, SyntaxLimit>>;

/// What the head's version of its file tells about an edit, without the commits in between.
struct FirstLook {
    /// What each of the edit's symbols is now, where that is plain.
    symbols: Vec<Option<SymbolAtHead>>,
    /// Why that version cannot be parsed. It is then no use following the other symbols.
    limit: Option<SyntaxLimit>,
}

/// The placement of each of `edits`, in order.
pub fn follow(history: &History<'_>, edits: &[&FileEdit]) -> Vec<Placement> {
    let paths_now: Vec<Option<String>> = edits
        .par_iter()
        .map(|edit| follow_path(history, edit.node, &edit.change))
        .collect();
    let head_symbols = search_head(history, edits, &paths_now);
    let first_looks: Vec<FirstLook> = edits
        .par_iter()
        .zip(&paths_now)
        .map(|(edit, path_now)| look_at_head(history, &head_symbols, edit, path_now.as_deref()))
        .collect();
    read_ahead(history, lost_symbols(edits, &first_looks));

    let follower = SymbolFollower::new(history);
    (edits, paths_now, first_looks)
        .into_par_iter()
        .with_max_len(1)
        .map(|(edit, path_now, first_look)| place_edit(&follower, edit, path_now, first_look))
        .collect()
}

/// Looks in each file of the head for the names of the symbols that `edits` changed in it.
fn search_head<'p>(
    history: &History<'_>,
    edits: &[&FileEdit],
    paths_now: &'p [Option<String>],
) -> HeadSymbols<'p> {
    let mut wanted_by_path: FxHashMap<&str, Vec<Wanted>> = FxHashMap::default();
    for (edit, path_now) in edits.iter().zip(paths_now) {
        if let Some(path) = path_now
            && !edit.symbols.is_empty()
            && !is_unchanged_since(history, edit, path)
        {
            let names = edit.symbols.iter().map(|symbol| wanted(&symbol.new));
            wanted_by_path.entry(path).or_default().extend(names);
        }
    }
    wanted_by_path
        .into_par_iter()
        .filter_map(|(path, mut names)| {
            names.sort_unstable();
            names.dedup();
            let blob = history.scope.blob(path)?;
            Some((path, history.facts().locate(path, blob, &names)))
        })
        .collect()
}

fn look_at_head(
    history: &History<'_>,
    head_symbols: &HeadSymbols<'_>,
    edit: &FileEdit,
    path_now: Option<&str>,
) -> FirstLook {
    let mut namesakes: &[Symbol] = &[];
    let mut limit = None;
    match path_now.and_then(|path| head_symbols.get(path)) {
        Some(Ok(found)) => namesakes = found,
        Some(Err(error)) => limit = Some(*error),
        None => {}
    }
    let mut symbols = Vec::new();
    for changed in &edit.symbols {
        let symbol = &changed.new;
        if let Some(path) = path_now
            && is_unchanged_since(history, edit, path)
        {
            symbols.push(Some(SymbolAtHead::new(path, symbol)));
        } else if let Some(path) = path_now
            && let Some(same) = plainly_same(symbol, namesakes)
        {
            symbols.push(Some(SymbolAtHead::new(path, same)));
        } else {
            symbols.push(None);
        }
    }
    FirstLook { symbols, limit }
}

/// The symbols that must be followed commit by commit, each with the edit that left it.
fn lost_symbols<'e>(edits: &[&'e FileEdit], first_looks: &[FirstLook]) -> Vec<LostSymbol<'e>> {
    let mut lost = Vec::new();
    for (edit, first_look) in edits.iter().zip(first_looks) {
        for (changed, found) in edit.symbols.iter().zip(&first_look.symbols) {
            if found.is_none() && first_look.limit.is_none() {
                let symbol = &changed.new;
                lost.push(LostSymbol { edit, symbol });
            }
        }
    }
    lost
}

fn place_edit(
    follower: &SymbolFollower<'_>,
    edit: &FileEdit,
    mut path: Option<String>,
    first_look: FirstLook,
) -> Placement {
    let FirstLook { mut symbols, limit } = first_look;
    for (changed, found) in edit.symbols.iter().zip(&mut symbols) {
        if found.is_none() && limit.is_none() {
            *found = follower.follow(edit, &changed.new, path.as_deref());
        }
    }
    if has_all_code_left(edit, &symbols, path.as_deref()) {
        path = None;
    }
    Placement {
        path,
        symbols,
        limit: limit.or(edit.delta.limit),
    }
}

/// Whether the head still has the very version that the edit left.
fn is_unchanged_since(history: &History<'_>, edit: &FileEdit, path_now: &str) -> bool {
    history.scope.blob(path_now) == edit.change.new
}

/// Whether the edit changed only symbols, and each of them lives on in another file.
fn has_all_code_left(
    edit: &FileEdit,
    symbols_now: &[Option<SymbolAtHead>],
    path_now: Option<&str>,
) -> bool {
    if edit.delta.changes_top_level_code || symbols_now.is_empty() {
        return false;
    }
    symbols_now.iter().all(|now| match now {
        Some(now) => Some(now.path.as_str()) != path_now,
        None => false,
    })
}
