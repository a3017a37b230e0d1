//! Where a file or a function of the head is now, although it may have been renamed or edited.

use anyhow::{Context, Result};
use tower_lsp_server::ls_types::Uri;

use crate::facts::source_text;
use crate::lsp::protocol::extensions::{CurrentFileParams, LocateParams, LocatedSymbol};
use crate::lsp::state::snapshot::{WorkspaceSnapshot, editor_uri};
use crate::model::SymbolKey;
use crate::syntax;

/// `fixlens/currentFile`
pub fn current_file(workspace: &WorkspaceSnapshot, params: &CurrentFileParams) -> Result<Uri> {
    let repository = workspace.repository_at(&params.root)?;
    editor_uri(&workspace.folders, &repository.file_on_disk(&params.path))
        .context("The file has no URI.")
}

/// `fixlens/locate`. `None` if the text has no such function.
pub fn locate(params: &LocateParams) -> Option<LocatedSymbol> {
    // The editor has decoded its text already.
    let declared_encoding = None;
    let text = source_text(
        &params.path,
        params.text.as_bytes().into(),
        declared_encoding,
    );
    let symbols = match syntax::outline(&params.path, &text) {
        Ok(symbols) => symbols,
        Err(limit) => {
            tracing::debug!("the functions of {} are unknown, as {limit}", params.path);
            return None;
        }
    };
    for symbol in &symbols {
        if !symbol.kind.holds_fixes() || !params.key.as_str().starts_with(&symbol.qualified_name) {
            continue;
        }
        if SymbolKey::of(symbol, &symbols) == params.key
            || SymbolKey::with_signature(symbol, &symbols) == params.key
        {
            return Some(LocatedSymbol { line: symbol.line });
        }
    }
    None
}
