//! Lists the functions and types of one file with their fixes and their changes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::working_copy::in_working_copy;
use crate::history::Scope;
use crate::ledger::{Activity, FixedFile, FixedSymbol, View};
use crate::model::{Age, Id, Symbol, SymbolKind};

#[derive(Serialize, JsonSchema)]
pub struct ShownSymbol {
    pub name: String,
    pub qualified_name: String,
    /// The qualified name as the language writes it.
    pub display_name: String,
    pub kind: SymbolKind,
    /// From 1.
    pub line: u32,
    pub end_line: u32,
    pub fix_count: usize,
    pub change_count: usize,
    pub last_fix_days_ago: Option<Age>,
    pub fixes: Vec<Id>,
    /// The symbol as it is committed.
    #[serde(skip)]
    pub at_head: Symbol,
}

/// A symbol of the head that was fixed or changed in the window.
struct ActiveSymbol<'a> {
    symbol: &'a Symbol,
    fixed: Option<&'a FixedSymbol<'a>>,
    change_count: usize,
}

/// The symbols of a file that were fixed or changed in the window, most fixes first. They are
/// named and placed as in the working copy, and those deleted there are left out.
pub fn symbols(
    view: &View,
    path: &str,
    file: Option<&FixedFile<'_>>,
    activity: &Activity,
) -> Vec<ShownSymbol> {
    let active = active_symbols(&view.scope, path, file, activity);
    let at_head: Vec<&Symbol> = active.iter().map(|active| active.symbol).collect();
    let placed = in_working_copy(&view.scope, path, &at_head);

    let mut rows = Vec::new();
    for (active, placed) in active.iter().zip(placed) {
        if let Some(placed) = placed {
            rows.push(shown_symbol(active, placed));
        }
    }
    rows.sort_by_key(|row| Reverse((row.fix_count, row.change_count)));
    rows
}

/// Joins the changed symbols with the fixed ones, in the order of the file.
fn active_symbols<'a>(
    scope: &Scope,
    path: &str,
    file: Option<&'a FixedFile<'a>>,
    activity: &'a Activity,
) -> Vec<ActiveSymbol<'a>> {
    let mut by_position = BTreeMap::new();
    if let Some(changed) = activity.files.get(path) {
        for (position, changes) in &changed.symbols {
            let active = ActiveSymbol {
                symbol: &changes.symbol,
                fixed: None,
                change_count: activity.within(scope, &changes.commits).count(),
            };
            by_position.insert(*position, active);
        }
    }
    if let Some(file) = file {
        for fixed in &file.symbols {
            let position = fixed.symbol.name_position();
            let changes = by_position
                .get(&position)
                .map_or(0, |known| known.change_count);
            let active = ActiveSymbol {
                symbol: fixed.symbol,
                fixed: Some(fixed),
                // A fix is a change too.
                change_count: changes.max(fixed.fixes.len()),
            };
            by_position.insert(position, active);
        }
    }
    by_position
        .into_values()
        .filter(|active| active.change_count > 0)
        .collect()
}

fn shown_symbol(active: &ActiveSymbol<'_>, placed: Symbol) -> ShownSymbol {
    let fixes: Vec<Id> = match active.fixed {
        Some(fixed) => fixed.fixes.iter().map(|fix| fix.commit).collect(),
        None => Vec::new(),
    };
    ShownSymbol {
        display_name: placed.display_name().to_owned(),
        name: placed.name,
        qualified_name: placed.qualified_name,
        kind: placed.kind,
        line: placed.line + 1,
        end_line: placed.end_line + 1,
        fix_count: fixes.len(),
        change_count: active.change_count,
        last_fix_days_ago: active.fixed.map(|fixed| fixed.tally.last_fix()),
        fixes,
        at_head: active.symbol.clone(),
    }
}
