//! What one commit changed in one file.

use std::sync::Arc;

use super::graph::Node;
use crate::model::{Change, Delta, Symbol};

pub struct FileEdit {
    pub node: Node,
    pub change: Change,
    pub delta: Arc<Delta>,
    /// The symbols that existed before and whose own product code changed.
    pub symbols: Vec<ChangedSymbol>,
}

/// One symbol on both sides of a change.
pub struct ChangedSymbol {
    pub old: Symbol,
    pub new: Symbol,
}

impl FileEdit {
    pub fn new(node: Node, change: Change, delta: Arc<Delta>) -> FileEdit {
        let mut symbols = Vec::new();
        for edit in &delta.edits {
            if let (Some(old), Some(new)) = (&edit.old, edit.changed()) {
                symbols.push(ChangedSymbol {
                    old: old.clone(),
                    new: new.clone(),
                });
            }
        }
        FileEdit {
            node,
            change,
            delta,
            symbols,
        }
    }
}
