//! Says what a commit changed in each of its files.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::facts::MAX_COMMIT_FILES;
use crate::history::Scope;
use crate::model::{Change, Shape};

#[derive(Serialize, JsonSchema)]
pub struct ExplainedFile {
    pub path: String,
    pub shape: Shape,
    /// The functions and types that existed before and whose own code changed.
    pub symbols: Vec<String>,
    pub qualified_symbols: Vec<String>,
    /// Why the file may be misread, and the remedy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The qualified names as the language writes them.
    pub display_symbols: Vec<String>,
}

/// The files of one commit, less those that the config ignores. A commit with more files than
/// any fix has is judged by its paths alone.
pub(super) fn explain_files(scope: &Scope, changes: &[Change]) -> Vec<ExplainedFile> {
    let is_too_wide = changes.len() > MAX_COMMIT_FILES;
    changes
        .par_iter()
        .filter(|change| !scope.is_ignored(&change.path))
        .map(|change| {
            if is_too_wide {
                by_path(scope, change)
            } else {
                by_contents(scope, change)
            }
        })
        .collect()
}

fn by_path(scope: &Scope, change: &Change) -> ExplainedFile {
    let shape = if change.old == change.new {
        Shape::Empty
    } else {
        scope.path_shape(&change.path)
    };
    without_symbols(change, shape)
}

fn by_contents(scope: &Scope, change: &Change) -> ExplainedFile {
    let delta = scope.delta(change);
    let mut file = without_symbols(change, delta.shape);
    if let Some(blob) = change.new
        && scope.is_product_change(change)
    {
        file.note = scope.facts.encoding_note(&change.path, blob);
    }
    if delta.shape == Shape::CodeFix {
        for symbol in delta.edits.iter().filter_map(|edit| edit.changed()) {
            file.symbols.push(symbol.name.clone());
            file.qualified_symbols.push(symbol.qualified_name.clone());
            file.display_symbols.push(symbol.display_name().to_owned());
        }
    }
    file
}

fn without_symbols(change: &Change, shape: Shape) -> ExplainedFile {
    ExplainedFile {
        path: change.path.clone(),
        shape,
        symbols: Vec::new(),
        qualified_symbols: Vec::new(),
        note: None,
        display_symbols: Vec::new(),
    }
}
