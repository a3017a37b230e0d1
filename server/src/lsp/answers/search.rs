//! `fixlens/search`: the past fixes that are similar to a text, with what opens them in an editor.

use anyhow::Result;

use crate::analysis::frame::Frame;
use crate::analysis::search::{SearchRequest, SimilarFix, search};
use crate::history::Options;
use crate::lsp::protocol::extensions::{FoundFile, FoundFix, SearchParams, SearchResults};
use crate::lsp::state::snapshot::{IndexedRepository, WorkspaceSnapshot, editor_uri};
use crate::model::Clock;
use crate::model::text::printable;
use crate::threads::Cancellation;

/// A list to pick from is read from the top, and the files come below the fixes.
const MAX_RESULTS: usize = 10;

pub fn similar_fixes(
    workspace: &WorkspaceSnapshot,
    params: SearchParams,
    cancellation: Cancellation,
) -> Result<SearchResults> {
    let repository = workspace.repository_at(&params.root)?;
    let counted = repository.view.scope.until_cancelled(cancellation)?;
    // The editor's `window` setting is for its counts. A search keeps its own, longer window.
    let scope = &counted.with_options(&Options {
        window: None,
        ..counted.options.clone()
    })?;
    let request = SearchRequest {
        text: params.text,
        all: params.all,
        path: None,
        symbol: None,
        limit: MAX_RESULTS,
    };
    let answer = search(scope, &request)?;
    let mut fixes = Vec::new();
    for fix in &answer.fixes {
        fixes.push(found_fix(workspace, repository, fix));
    }
    let mut files = Vec::new();
    for file in &answer.files {
        files.extend(found_file(workspace, repository, &file.path));
    }
    Ok(SearchResults {
        fixes,
        files,
        warning: what_is_unknown(&answer.frame, &scope.clock),
    })
}

fn what_is_unknown(frame: &Frame, clock: &Clock) -> Option<String> {
    let mut sentences = Vec::new();
    sentences.extend(frame.history.warning().map(str::to_owned));
    sentences.extend(clock.unknown_fixes_note());
    if sentences.is_empty() {
        return None;
    }
    Some(sentences.join(" "))
}

fn found_fix(
    workspace: &WorkspaceSnapshot,
    repository: &IndexedRepository,
    fix: &SimilarFix,
) -> FoundFix {
    let mut files = Vec::new();
    for path in &fix.paths {
        files.extend(found_file(workspace, repository, path));
    }
    let explanation = fix.explanation.as_deref();
    FoundFix {
        commit: fix.commit,
        subject: printable(&fix.subject).into_owned(),
        age: fix.days_ago.to_string(),
        explanation: explanation.map(|sentence| printable(sentence).into_owned()),
        files,
    }
}

/// `None` for a file that the head does not have.
fn found_file(
    workspace: &WorkspaceSnapshot,
    repository: &IndexedRepository,
    path: &str,
) -> Option<FoundFile> {
    repository.view.scope.blob(path)?;
    Some(FoundFile {
        uri: editor_uri(&workspace.folders, &repository.file_on_disk(path))?,
        path: printable(repository.view.scope.current_path(path)).into_owned(),
    })
}
