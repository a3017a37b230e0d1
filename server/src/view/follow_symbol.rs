//! Finds a symbol at the head: at a glance if it stayed as it was, else commit by commit from where it was.

use super::{History, Node, Touch};
use crate::model::{Delta, Symbol, SymbolEdit};
use crate::syntax::Wanted;

/// How alike a symbol of the same name must be to need no closer look.
const ALIKE: f32 = 0.5;

pub(super) fn wanted(symbol: &Symbol) -> Wanted {
    Wanted { name: symbol.name.clone(), declaration: symbol.declaration }
}

fn most_alike<'a>(symbol: &Symbol, others: impl Iterator<Item = &'a Symbol>) -> Option<&'a Symbol> {
    others.min_by(|a, b| symbol.sketch.resemblance(&b.sketch).total_cmp(&symbol.sketch.resemblance(&a.sketch)))
}

/// The symbol among `others` that is plainly the same: by name, signature and code.
pub(super) fn at_a_glance<'a>(symbol: &Symbol, others: &'a [Symbol]) -> Option<&'a Symbol> {
    most_alike(symbol, others.iter().filter(|other| other.same_key(symbol)))
        .filter(|same| symbol.sketch.resemblance(&same.sketch) >= ALIKE)
}

/// The edit whose `side` is `symbol`. On a concurrent branch its signature may differ, but not its code too.
pub(super) fn edit_of<'a>(
    delta: &'a Delta,
    symbol: &Symbol,
    side: fn(&SymbolEdit) -> Option<&Symbol>,
    is_exact: bool,
) -> Option<&'a SymbolEdit> {
    let sides = || delta.edits.iter().filter_map(side);
    let is_variant =
        |other: &&Symbol| !is_exact && other.same_name(symbol) && symbol.sketch.resemblance(&other.sketch) >= ALIKE;
    let found = most_alike(symbol, sides().filter(|other| other.same_key(symbol)))
        .or_else(|| most_alike(symbol, sides().filter(is_variant)))?;
    delta.edits.iter().find(|edit| side(edit).is_some_and(|other| std::ptr::eq(other, found)))
}

/// `symbol` after the type or module around it went from the name `from` to `to`. A delta leaves untouched members out.
pub(super) fn in_renamed<'a>(
    symbol: &Symbol,
    renames: impl Iterator<Item = (&'a Symbol, &'a Symbol)>,
) -> Option<Symbol> {
    let renamed = renames.filter(|(from, to)| from.qualified_name != to.qualified_name).filter_map(|(from, to)| {
        let rest =
            symbol.qualified_name.strip_prefix(&from.qualified_name).filter(|rest| rest.starts_with(['.', ':']))?;
        Some((rest.len(), format!("{}{rest}", to.qualified_name)))
    });
    renamed.min().map(|(_, qualified_name)| Symbol { qualified_name, ..symbol.clone() })
}

/// A symbol on its way to the head.
struct Traveller {
    path: String,
    symbol: Symbol,
    /// The commits whose history has been dealt with.
    passed: Vec<Node>,
    is_deleted: bool,
}

impl History<'_> {
    /// Where a symbol that `touch` left is now. `path` is where its file is now.
    pub(super) fn follow_symbol(&self, touch: &Touch, symbol: &Symbol, path: Option<&str>) -> Option<(String, Symbol)> {
        let mut traveller = Traveller {
            path: touch.change.path.clone(),
            symbol: symbol.clone(),
            passed: vec![touch.node],
            is_deleted: false,
        };
        while self.travel(&mut traveller).is_some() {}
        let Traveller { symbol, is_deleted, .. } = &traveller;
        let path = if self.scope.blob(&traveller.path).is_some() { &traveller.path } else { path? };
        let there = self.facts().locate(path, self.scope.blob(path)?, &[wanted(symbol)]).ok()?;
        let is_alike = |other: &&Symbol| symbol.sketch.resemblance(&other.sketch) >= ALIKE;
        let same_key = most_alike(symbol, there.iter().filter(|other| other.same_key(symbol)));
        let same = match is_deleted {
            // A deletion that was undone brings back the same code.
            true => same_key.filter(is_alike),
            false => same_key
                .or_else(|| most_alike(symbol, there.iter().filter(|other| other.same_name(symbol))))
                .or_else(|| {
                    most_alike(symbol, there.iter().filter(|other| other.kind.is_like(symbol.kind))).filter(is_alike)
                }),
        };
        Some((path.to_owned(), same?.clone()))
    }

    /// Applies the later commits to the traveller's file. `Some` when one of them took it to another file.
    fn travel(&self, traveller: &mut Traveller) -> Option<()> {
        for &node in self.touching(&traveller.path).iter() {
            if traveller.passed.iter().any(|passed| self.graph.reaches(*passed, node)) {
                continue;
            }
            let Some(change) = self
                .change_of(node, &traveller.path)
                .filter(|change| change.old.is_some() && change.old_path() == traveller.path)
            else {
                continue;
            };
            let mut path = change.path.clone();
            let delta = self.facts().delta(&change, true);
            let is_exact = self.graph.reaches(node, traveller.passed[0]);
            match edit_of(&delta, &traveller.symbol, |edit| edit.old.as_ref(), is_exact)
                .filter(|_| !traveller.is_deleted)
            {
                Some(SymbolEdit { new: Some(new), .. }) => traveller.symbol = new.clone(),
                Some(SymbolEdit { old, .. }) => {
                    let moves = self.facts().moves(self.note(node));
                    match moves.iter().find(|moved| moved.from == traveller.path && Some(&moved.old) == old.as_ref()) {
                        Some(moved) => (path, traveller.symbol) = (moved.to.clone(), moved.new.clone()),
                        None => traveller.is_deleted = true,
                    }
                }
                None => {
                    let renames = delta.edits.iter().filter_map(|edit| edit.old.as_ref().zip(edit.new.as_ref()));
                    if let Some(renamed) = in_renamed(&traveller.symbol, renames) {
                        traveller.symbol = renamed;
                    }
                }
            }
            if path != traveller.path {
                traveller.path = path;
                traveller.passed.push(node);
                return Some(());
            }
        }
        None
    }
}
