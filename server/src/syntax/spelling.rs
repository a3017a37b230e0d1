//! Spells a qualified name as its language does, for people: `Shop::Cart#add`.

use super::captures::Declaration;
use super::parse::Parsed;
use crate::model::{Symbol, SymbolKind};

/// What follows a call that only groups others: `namespace :db > task :migrate`. No language has a
/// spelling for this, and its usual separator would seem to belong to the call's argument.
const AFTER_GROUPING_CALL: &str = " > ";

/// `path` holds the owners that the declaration itself spells, and last its bare name.
pub fn as_written(
    parsed: &Parsed<'_>,
    declaration: &Declaration,
    parent: Option<&Symbol>,
    path: &[String],
) -> String {
    let usual = parsed.language.naming.separator;
    let own = declaration.parts.separator.unwrap_or(usual);
    let mut written = String::new();
    if let Some(parent) = parent {
        written += parent.display_name();
    }
    for (index, part) in path.iter().enumerate() {
        let is_owner_of_function = index + 1 < path.len() && declaration.kind.is_callable();
        if index == 0 && parent.is_some_and(is_grouping_call) {
            written += AFTER_GROUPING_CALL;
        } else if !written.is_empty() {
            written += if is_owner_of_function { usual } else { own };
        }
        written += part;
    }
    written
}

fn is_grouping_call(symbol: &Symbol) -> bool {
    symbol.kind == SymbolKind::Scope && symbol.name.contains([' ', '('])
}
