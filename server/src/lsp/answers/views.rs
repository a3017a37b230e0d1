//! The requests behind VS Code's own views: fixed files, a file's fixes, a diff, the dashboard.

use anyhow::{Result, anyhow};
use tower_lsp_server::ls_types::Uri;

use super::target::CommandTarget;
use crate::analysis::history::hunks_of;
use crate::analysis::links::{forge_of, links_of_fix};
use crate::analysis::report::Report;
use crate::diff::Lines;
use crate::history::Scope;
use crate::ledger::{Fix, FixPart, FixedFile, FixedSymbol};
use crate::lsp::jobs::layout::FileLayout;
use crate::lsp::protocol::extensions::{
    BlobParams, FileFixes, FileList, FixDiff, FixDiffSide, ListedFile, ListedFix, ListedSymbol,
    ReportPage,
};
use crate::lsp::state::snapshot::{DocumentSnapshot, WorkspaceSnapshot, editor_uri};
use crate::model::text::printable;
use crate::model::{FixNumbers, Id, timestamp};
use crate::paths;
use crate::render::dashboard;
use crate::render::history_page::PageTopic;
use crate::threads::Cancellation;

/// `fixlens/files`
pub fn files(workspace: &WorkspaceSnapshot) -> FileList {
    let mut fixed_files = Vec::new();
    for repository in &workspace.repositories {
        for file in repository.view.files() {
            fixed_files.push((&repository.root, file));
        }
    }
    fixed_files.sort_by(|(_, a), (_, b)| b.tally.mass().total_cmp(&a.tally.mass()));

    let mut files = Vec::new();
    for (root, file) in fixed_files {
        if let Some(uri) = editor_uri(&workspace.folders, &paths::on_disk(root, file.current_path))
            && let Some(root) = editor_uri(&workspace.folders, root)
        {
            files.push(ListedFile {
                uri,
                root,
                path: file.current_path.to_owned(),
                line: file.line(),
                last_fix: file.tally.last_fix().to_string(),
                recency: file.tally.last_fix().as_latest(),
                numbers: FixNumbers::of(Some(file.tally)),
            });
        }
    }
    FileList { files }
}

/// `fixlens/file`. `None` for a file without a fix, or whose history is not read yet.
pub fn file(document: &DocumentSnapshot) -> Option<FileFixes> {
    let Ok(history) = &document.history else {
        return None;
    };
    let path = &history.view.scope.path_at_head(&history.file.path);
    let file = history.view.file(path)?;
    let symbols = match &document.layout {
        Some(layout) => listed_symbols(&file, layout),
        None => Vec::new(),
    };
    Some(FileFixes {
        fixes: listed_fixes(&history.view.scope, &file),
        symbols,
    })
}

fn listed_fixes(scope: &Scope, file: &FixedFile<'_>) -> Vec<ListedFix> {
    let forge = forge_of(scope);
    let mut listed = Vec::new();
    for fix in &file.fixes {
        listed.push(ListedFix {
            commit: fix.commit,
            date: timestamp(fix.time),
            subject: printable(&fix.subject).into_owned(),
            age: scope.clock.age(fix.time).to_string(),
            links: links_of_fix(forge.as_ref(), scope, fix),
        });
    }
    listed
}

/// The fixed symbols that the editor's text still holds, with their names and lines there.
fn listed_symbols(file: &FixedFile<'_>, layout: &FileLayout) -> Vec<ListedSymbol> {
    let mut listed = Vec::new();
    for fixed in &file.symbols {
        let mut in_text = layout.symbols.iter();
        let Some(placed) = in_text.find(|placed| placed.counted.at_head == *fixed.symbol) else {
            continue;
        };
        let symbol = &placed.in_buffer;
        listed.push(ListedSymbol {
            key: placed.counted.key.clone(),
            name: printable(&symbol.name).into_owned(),
            qualified_name: printable(&symbol.qualified_name).into_owned(),
            display_name: printable(symbol.display_name()).into_owned(),
            kind: symbol.kind,
            line: symbol.line + 1,
            fix_count: fixed.tally.count(),
            last_fix: fixed.tally.last_fix().to_string(),
            recency: fixed.tally.last_fix().as_latest(),
            fixes: commits_as_listed(file, fixed),
        });
    }
    listed
}

/// A pull request is listed as its newest commit to the file, which need not be its newest to the
/// symbol.
fn commits_as_listed(file: &FixedFile<'_>, symbol: &FixedSymbol<'_>) -> Vec<Id> {
    let mut commits = Vec::new();
    for fix in &symbol.fixes {
        if let Some(listed) = file.fixes.iter().find(|listed| listed.group == fix.group) {
            commits.push(listed.commit);
        }
    }
    commits
}

/// `fixlens/fixDiff`
pub fn fix_diff(target: &CommandTarget) -> Result<FixDiff> {
    let asked = target.fix()?;
    let file = target.view.file(&target.file.path);
    let in_symbol = file.and_then(|file| part_in_symbol(&file, &target.topic, &asked.fix));
    let (fix, part) = in_symbol.unwrap_or((&asked.fix, &asked.part));
    let texts = target.view.scope.facts.texts(&part.change);
    let (old, new) = texts.map_err(|limit| anyhow!("No diff: {limit}."))?;
    let hunks = hunks_of(part, &Lines::new(&old), &Lines::new(&new));
    Ok(FixDiff {
        title: format!("{} ({})", printable(&fix.subject), fix.commit.short()),
        before: FixDiffSide {
            path: part.change.old_path().to_owned(),
            blob: part.change.old,
            text: String::from_utf8_lossy(&old).into_owned(),
        },
        after: FixDiffSide {
            path: part.change.path.clone(),
            blob: part.change.new,
            text: String::from_utf8_lossy(&new).into_owned(),
        },
        line: hunks.first().map_or(0, |hunk| hunk.new.start),
    })
}

/// `fixlens/blob`. An open diff is read through this, so it outlasts whatever becomes of its fix,
/// its function and its file.
pub fn blob(target: &CommandTarget, side: &BlobParams) -> Result<String> {
    let text = target.view.scope.facts.text_or_empty(&side.path, side.blob);
    let text = text.map_err(|limit| anyhow!("No diff: {limit}."))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// What the fix changed in the topic's symbol; else what another commit of its pull request changed
/// there.
fn part_in_symbol<'a>(
    file: &FixedFile<'a>,
    topic: &PageTopic,
    asked: &Fix,
) -> Option<(&'a Fix, &'a FixPart)> {
    let symbol = topic.symbol_in(file)?;
    let same_commit = symbol
        .parts
        .iter()
        .find(|(fix, _)| fix.commit == asked.commit);
    let same_pull_request = symbol
        .parts
        .iter()
        .find(|(fix, _)| fix.group == asked.group);
    same_commit.or(same_pull_request).copied()
}

/// `fixlens/report`
pub fn report(
    workspace: &WorkspaceSnapshot,
    root: &Uri,
    cancellation: Cancellation,
) -> Result<ReportPage> {
    let mut view = workspace.repository_at(root)?.view.clone();
    view.scope = view.scope.until_cancelled(cancellation)?;
    let html = dashboard::page(Report::of(&view)?)?;
    Ok(ReportPage { html })
}
