//! The keys by which links name a function, so that they hold in a later report.

use crate::history::Scope;
use crate::model::{Symbol, SymbolKey};

/// Every symbol of one of the head's files.
pub struct FileOutline(Vec<Symbol>);

impl FileOutline {
    pub fn read(scope: &Scope, path: &str) -> FileOutline {
        let Some(blob) = scope.blob(path) else {
            return FileOutline(Vec::new());
        };
        FileOutline(scope.facts.outline(path, blob).unwrap_or_else(|limit| {
            tracing::debug!("the overloads in {path} are unknown, as {limit}");
            Vec::new()
        }))
    }

    pub fn key_of(&self, symbol: &Symbol) -> SymbolKey {
        SymbolKey::of(symbol, &self.0)
    }
}
