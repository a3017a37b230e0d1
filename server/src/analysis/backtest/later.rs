//! The fixes after a cut, placed on the files and functions as they were at the cut.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::analysis::risk::Unit;
use crate::history::{FileEdit, History, Node, Scope};
use crate::ledger::View;
use crate::model::{Change, Delta, Id, Shape, Symbol};

type Place = (String, Option<(u32, u32)>);

#[derive(Default)]
pub struct Later(FxHashMap<Place, usize>);

/// A file of the cut as if that commit had touched all of it, so that it can be followed like a fix.
fn whole(scope: &Scope, node: Node, (path, blob): (String, Id)) -> FileEdit {
    let is_untouched = scope.blob(&path) == Some(blob);
    let symbols = if is_untouched {
        Vec::new()
    } else {
        scope.facts.outline(&path, blob).unwrap_or_default()
    };
    let functions = symbols
        .into_iter()
        .filter(|symbol| symbol.kind.is_callable() && !symbol.is_test);
    FileEdit {
        node,
        change: Change {
            path,
            renamed_from: None,
            old: None,
            new: Some(blob),
            is_link: false,
        },
        delta: Arc::new(Delta::bare(Shape::CodeFix, None)),
        symbols: functions
            .map(|symbol| crate::history::ChangedSymbol {
                old: symbol.clone(),
                new: symbol,
            })
            .collect(),
    }
}

impl Later {
    /// `after` holds the fixes since the cut, and `before` is the repository at the cut.
    pub fn of(before: &Scope, after: &View) -> Later {
        let Some(cut) = &before.head else {
            return Later::default();
        };
        let history = History::since(&after.scope, cut.time);
        let Some(node) = history.graph.find(&cut.id) else {
            return Later::default();
        };
        history.read_changes();
        let touches: Vec<FileEdit> = before
            .product_files()
            .into_par_iter()
            .map(|file| whole(&after.scope, node, file))
            .collect();
        let mut later = Later::default();
        for (touch, placement) in touches.iter().zip(crate::tracking::follow(
            &history,
            &touches.iter().collect::<Vec<_>>(),
        )) {
            let path = &touch.change.path;
            let file = placement
                .path
                .and_then(|now| after.file(&now).map(|file| file.tally.count()));
            later
                .0
                .extend(file.map(|count| ((path.clone(), None), count)));
            for (changed, now) in touch.symbols.iter().zip(placement.symbols) {
                let then = &changed.old;
                let fixes = now.and_then(|now| fixes_of(after, &now.path, &now.symbol));
                later.0.extend(
                    fixes.map(|count| ((path.clone(), Some((then.line, then.column))), count)),
                );
            }
        }
        later
    }

    pub fn fixes(&self, unit: &Unit<'_>) -> usize {
        let place = (
            unit.path.to_owned(),
            unit.symbol.map(|symbol| (symbol.line, symbol.column)),
        );
        self.0.get(&place).copied().unwrap_or(0)
    }
}

fn fixes_of(view: &View, path: &str, symbol: &Symbol) -> Option<usize> {
    let file = view.file(path)?;
    let fixed = file
        .symbols
        .iter()
        .find(|fixed| (fixed.symbol.line, fixed.symbol.column) == (symbol.line, symbol.column));
    fixed.map(|fixed| fixed.tally.count())
}
