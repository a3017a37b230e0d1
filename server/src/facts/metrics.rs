//! The length and complexity of files. Only the analyses that rank code ask, never the editor.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::contents::ContentFacts;
use super::progress::Progress;
use crate::diff::Lines;
use crate::model::{FileMeasures, Id, SyntaxLimit};
use crate::store::Key;
use crate::syntax;
use crate::threads::catch_panic_in;

/// A NUL within this many bytes makes a file binary, as it does for git.
const BINARY_PROBE_BYTES: usize = 8_000;
/// Files differ widely in size, so small tasks keep every worker busy until the end.
const FILES_PER_TASK: usize = 4;

#[derive(Serialize, Deserialize)]
pub struct FileMetrics {
    /// Lines of product code if the file was parsed, else all its lines.
    pub lines: u32,
    pub is_binary: bool,
    /// The file has a "do not edit" header.
    pub is_generated: bool,
    pub measures: Result<FileMeasures, SyntaxLimit>,
}

/// The metrics of each file, given by its path and blob, in order.
pub(super) fn of_files(
    cache: &Cache,
    contents: &ContentFacts,
    progress: &Progress,
    files: &[(String, Id)],
) -> Vec<FileMetrics> {
    let keys: Vec<Key> = files
        .iter()
        .map(|(path, blob)| Key::new("metrics", &(blob, contents.dialect(path))))
        .collect();
    let stored: Vec<Option<FileMetrics>> = cache.stored_all(&keys);
    progress.add_steps(stored.iter().filter(|found| found.is_none()).count());
    stored
        .into_par_iter()
        .enumerate()
        .with_max_len(FILES_PER_TASK)
        .map(|(index, found)| {
            if let Some(metrics) = found {
                return metrics;
            }
            let (path, blob) = &files[index];
            let metrics = cache.new_fact(&keys[index], || measure(contents, path, *blob));
            progress.advance();
            metrics
        })
        .collect()
}

fn measure(contents: &ContentFacts, path: &str, blob: Id) -> FileMetrics {
    let text = match contents.blob_text(path, blob) {
        Ok(text) => text,
        Err(limit) => {
            return FileMetrics {
                lines: 0,
                is_binary: false,
                is_generated: false,
                measures: Err(limit),
            };
        }
    };
    let measures =
        catch_panic_in(path, || syntax::measure(path, &text)).unwrap_or(Err(SyntaxLimit::Failed));
    let lines = match &measures {
        Ok(measures) => measures.lines,
        Err(_) => Lines::new(&text).count(),
    };
    FileMetrics {
        lines,
        is_binary: text[..text.len().min(BINARY_PROBE_BYTES)].contains(&0),
        is_generated: syntax::is_generated(path, &text),
        measures,
    }
}
