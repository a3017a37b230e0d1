//! What VS Code's own views ask for beyond plain LSP. `client/src/protocol.ts` has the same types.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;
use tower_lsp_server::ls_types::notification::Notification;

use super::commands::Target;
use super::document::Document;
use super::repository::{Standing, Summary};
use super::session::State;
use super::workspace::spelled;
use super::{page, uri};
use crate::analysis::links::Forge;
use crate::diff::Lines;
use crate::model::text::plain;
use crate::model::{Numbers, Symbol, timestamp};
use crate::paths;
use crate::view::{Fix, FixedFile, View, resolve_links};

enum Status {}

impl Notification for Status {
    type Params = Value;
    const METHOD: &'static str = "fixlens/status";
}

#[derive(Deserialize)]
pub struct Root {
    root: Uri,
}

/// Each repository, and each workspace folder that has none.
pub fn statuses(state: &State) -> Vec<Value> {
    let spellings = state.spellings();
    let status = |root: &Path, state: &str, message: &str, ready: Option<(&View, &Summary)>| {
        let Summary {
            fixes,
            files,
            magnets,
            is_stale,
            ..
        } = ready.map(|ready| ready.1.clone()).unwrap_or_default();
        json!({
            "root": spelled(&spellings, root), "state": state, "message": plain(message),
            "fixes": fixes, "files": files, "magnets": magnets, "stale": is_stale,
            "as_of": ready.and_then(|(view, _)| view.scope.clock.as_of_date()),
        })
    };
    let repositories =
        state
            .repositories
            .iter()
            .map(|(root, repository)| match &repository.standing {
                Standing::Indexing(_) => status(root, "indexing", repository.message(), None),
                Standing::Ready(view, summary) => {
                    status(root, "ready", repository.message(), Some((view, summary)))
                }
                Standing::Unavailable(why) => status(root, "unavailable", why, None),
            });
    let without = state.folders.iter().filter_map(|folder| {
        Some(status(
            folder.real(),
            "unavailable",
            folder.root.as_ref()?.as_ref().err()?,
            None,
        ))
    });
    repositories.chain(without).collect()
}

pub fn announce(state: &State) {
    if state.editor.can.takes_status {
        state
            .editor
            .notify::<Status>(json!({ "repositories": statuses(state) }));
    }
}

/// Every finished view, to answer from away from the session.
pub struct Ready {
    views: Vec<(PathBuf, View)>,
    spellings: Vec<(PathBuf, PathBuf)>,
}

#[derive(Serialize)]
struct ListedFile<'a> {
    uri: Option<Uri>,
    root: Option<Uri>,
    path: &'a str,
    line: String,
    last_fix: String,
    #[serde(flatten)]
    numbers: Numbers,
}

impl Ready {
    pub fn of(state: &State) -> Ready {
        let views =
            state
                .repositories
                .iter()
                .filter_map(|(root, repository)| match &repository.standing {
                    Standing::Ready(view, _) => Some((root.clone(), View::clone(view))),
                    _ => None,
                });
        Ready {
            views: views.collect(),
            spellings: state.spellings(),
        }
    }

    /// `fixlens/files`
    pub fn files(&self) -> Value {
        let all = self
            .views
            .iter()
            .flat_map(|(root, view)| view.files().into_iter().map(move |file| (root, file)));
        let mut files: Vec<(&PathBuf, FixedFile<'_>)> = all.collect();
        files.sort_by(|a, b| b.1.tally.mass().total_cmp(&a.1.tally.mass()));
        let listed = files.iter().map(|(root, file)| ListedFile {
            uri: spelled(&self.spellings, &paths::on_disk(root, file.path)),
            root: spelled(&self.spellings, root),
            path: file.path,
            line: file.line(),
            last_fix: file.tally.last_fix().to_string(),
            numbers: Numbers::of(Some(file.tally)),
        });
        json!({ "files": listed.collect::<Vec<_>>() })
    }

    /// `fixlens/report`
    pub fn report(&self, asked: &Root) -> Result<Value> {
        let root = uri::to_path(&asked.root).map(|root| resolve_links(&root));
        let found = self
            .views
            .iter()
            .find(|(own, _)| Some(own) == root.as_ref());
        let (_, view) = found.context("This repository's history has not been read yet.")?;
        let html = crate::analysis::report::render(view)?;
        view.scope.facts.rest();
        Ok(json!({ "html": html }))
    }
}

/// A document's fixed symbols as they are at the head, each with what it is in the buffer.
pub fn placed_symbols(document: &Document) -> Vec<(Symbol, Symbol)> {
    let Some(layout) = document.layout() else {
        return Vec::new();
    };
    let at_head = |index: usize| {
        layout
            .marks
            .symbols
            .get(index)
            .map(|(symbol, _)| symbol.clone())
    };
    layout
        .functions
        .iter()
        .filter_map(|function| Some((at_head(function.index)?, function.symbol.clone())))
        .collect()
}

/// `fixlens/file`
pub fn file(target: &Target, placed: &[(Symbol, Symbol)]) -> Value {
    let Ok(file) = target.file() else {
        return Value::Null;
    };
    let (scope, forge) = (&target.view.scope, Forge::of(&target.view.scope));
    // A pull request is listed as its newest commit to the file, which need not be its newest to a function.
    let listed = |fix: &&Fix| {
        file.fixes
            .iter()
            .find(|listed| listed.group == fix.group)
            .map(|listed| listed.commit)
    };
    let fixes = file.fixes.iter().map(|fix| {
        json!({
            "commit": fix.commit, "date": timestamp(fix.time), "subject": plain(&fix.subject),
            "age": scope.clock.age(fix.time).to_string(),
            "links": forge.as_ref().map(|forge| forge.links(scope, fix)).unwrap_or_default(),
        })
    });
    let symbols = file.symbols.iter().filter_map(|fixed| {
        let (_, now) = placed.iter().find(|(at_head, _)| at_head == fixed.symbol)?;
        Some(json!({
            "name": plain(&now.name), "qualified_name": plain(&now.qualified_name), "kind": now.kind,
            "line": now.line + 1, "fix_count": fixed.tally.count(), "last_fix": fixed.tally.last_fix().to_string(),
            "fixes": fixed.fixes.iter().filter_map(listed).collect::<Vec<_>>(),
        }))
    });
    json!({ "fixes": fixes.collect::<Vec<_>>(), "symbols": symbols.collect::<Vec<_>>() })
}

/// `fixlens/fixDiff`
pub fn fix_diff(target: &Target) -> Result<Value> {
    let (file, asked) = (target.file()?, target.fix()?);
    let in_symbol = target
        .topic
        .symbol_in(&file)
        .map_or(&[][..], |fixed| &fixed.parts);
    let is_asked = |(fix, _): &&(&Fix, _)| fix.commit == asked.commit;
    let of_group = || in_symbol.iter().find(|(fix, _)| fix.group == asked.group);
    let found = in_symbol
        .iter()
        .find(is_asked)
        .or_else(of_group)
        .or(file.parts.iter().find(is_asked));
    let (fix, part) = found.context("This fix has no diff here.")?;
    let (old, new) = target
        .view
        .scope
        .facts
        .texts(&part.change)
        .map_err(|limit| anyhow!("No diff: {limit}."))?;
    let line = page::hunks(part, &Lines::new(&old), &Lines::new(&new))
        .first()
        .map_or(0, |hunk| hunk.new.start);
    Ok(json!({
        "title": format!("{} ({})", plain(&fix.subject), fix.commit.short()),
        "before": { "path": part.change.old_path(), "text": String::from_utf8_lossy(&old) },
        "after": { "path": part.change.path, "text": String::from_utf8_lossy(&new) },
        "line": line,
    }))
}
