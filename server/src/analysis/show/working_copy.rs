//! Gives symbols the line numbers that the user sees, which uncommitted edits may have moved.

use crate::history::Scope;
use crate::model::Symbol;
use crate::syntax::ParseExtent;
use crate::tracking::place;

/// Each of the head's `symbols` of a file as it is in the working copy, or `None` for one that was
/// deleted there. Without a working copy to compare, they stay as they are.
pub fn in_working_copy(scope: &Scope, path: &str, symbols: &[&Symbol]) -> Vec<Option<Symbol>> {
    if let Some(edited) = scope.working_copy(path)
        && scope.repo().blob_id(&edited) != scope.blob(path)
    {
        match scope.facts.text_or_empty(path, scope.blob(path)) {
            Ok(committed) => {
                return place(
                    path,
                    symbols,
                    &committed,
                    &edited,
                    ParseExtent::WholeOnError,
                );
            }
            Err(limit) => tracing::debug!(path, "lines are given as committed: {limit}"),
        }
    }
    symbols.iter().map(|&symbol| Some(symbol.clone())).collect()
}
