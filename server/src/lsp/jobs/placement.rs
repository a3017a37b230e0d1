//! Finds a file's fixed symbols in the editor's text, which takes parsing if a declaration changed.

use std::sync::Arc;
use std::time::Instant;

use super::file_counts::FileCounts;
use super::layout::FileLayout;
use crate::languages;
use crate::ledger::View;
use crate::lsp::protocol::buffer::Buffer;
use crate::model::Symbol;
use crate::syntax::{self, ParseExtent};
use crate::threads::{catch_panic, catch_panic_in, faults};
use crate::tracking::place;

pub struct PlacementJob {
    pub counts: CountsOrigin,
    pub buffer: Arc<Buffer>,
}

/// Where the job gets the numbers of fixes of the file and its symbols.
pub enum CountsOrigin {
    /// Only the text has changed since the last job.
    Known(Arc<FileCounts>),
    /// They must first be copied out of the repository's view.
    View { view: Box<View>, path: String },
}

impl PlacementJob {
    /// `None` for a file without a fix in the window.
    pub fn run(self) -> Option<FileLayout> {
        catch_panic(|| self.read_and_lay_out()).flatten()
    }

    fn read_and_lay_out(self) -> Option<FileLayout> {
        let counts = match self.counts {
            CountsOrigin::Known(counts) => counts,
            CountsOrigin::View { view, path } => Arc::new(FileCounts::read(&view, &path)?),
        };
        Some(lay_out(&counts, self.buffer))
    }
}

/// If the search for the symbols panics, the file still shows its own number of fixes.
fn lay_out(counts: &Arc<FileCounts>, buffer: Arc<Buffer>) -> FileLayout {
    let started = Instant::now();
    let found = catch_panic_in(&counts.path, || find_symbols(counts, &buffer)).unwrap_or_default();
    tracing::trace!("placing {} took {:?}", counts.path, started.elapsed());
    FileLayout::new(counts.clone(), buffer, counts.symbols.iter().zip(found))
}

/// For each of `counts.symbols`, what it is in the buffer, or `None` if it was deleted. The list is
/// empty if either text is too large or not text.
fn find_symbols(counts: &FileCounts, buffer: &Buffer) -> Vec<Option<Symbol>> {
    faults::checkpoint("place", &counts.path);
    let Some(texts) = counts.texts(buffer.text()) else {
        return Vec::new();
    };
    let at_head: Vec<&Symbol> = counts
        .symbols
        .iter()
        .map(|symbol| &symbol.at_head)
        .collect();
    place(
        &counts.path,
        &at_head,
        texts.head,
        &texts.edited,
        ParseExtent::ChangesOnly,
    )
}

/// Compiles the queries of a file's language, so that the first edit need not wait for that.
/// A file that the view knows to have no fix is never parsed, and needs none.
pub fn warm_up(path: &str, view: Option<&View>) {
    if view.is_some_and(|view| view.file(&view.scope.path_at_head(path)).is_none()) {
        return;
    }
    if let Some(language) = languages::for_path(path) {
        syntax::warm_up(language);
    }
}
