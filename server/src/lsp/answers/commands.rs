//! Runs the commands of lenses and code actions.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use super::target::CommandTarget;
use crate::config;
use crate::ledger::Fix;
use crate::lsp::jobs::not_a_fix;
use crate::lsp::jobs::page_record::PageRecord;
use crate::lsp::jobs::page_refresh::PageFile;
use crate::lsp::jobs::page_store::PageStore;
use crate::lsp::protocol::extensions::ServerCommand;
use crate::lsp::protocol::uri;
use crate::render::history_page::PageTopic;
use crate::threads::faults;

/// What a command did, for the main loop to tell the editor.
pub enum CommandOutcome {
    PageWritten { page: PageFile, page_uri: Uri },
    ConfigChanged { root: PathBuf, message: String },
}

impl CommandOutcome {
    /// The result of `workspace/executeCommand`.
    pub fn result(&self) -> Value {
        match self {
            CommandOutcome::PageWritten { page_uri, .. } => json!({ "uri": page_uri }),
            CommandOutcome::ConfigChanged { .. } => Value::Null,
        }
    }
}

pub fn run(
    command: ServerCommand,
    target: &CommandTarget,
    pages: &PageStore,
) -> Result<CommandOutcome> {
    tracing::debug!("running {command} on {}", target.file.path);
    faults::checkpoint("command", &target.file.path);
    match command {
        ServerCommand::ShowHistory => {
            // A file without fixes gets an error that says why, and no empty page.
            target.fixed_file()?;
            write_page(target, target.topic.clone(), pages)
        }
        ServerCommand::ShowFix => {
            let commit = target.fix()?.fix.commit;
            write_page(target, PageTopic::Fix(commit), pages)
        }
        ServerCommand::NotAFix => mark_as_not_a_fix(target),
    }
}

fn write_page(
    target: &CommandTarget,
    topic: PageTopic,
    pages: &PageStore,
) -> Result<CommandOutcome> {
    let file = &target.file;
    let record = PageRecord::new(&target.view, target.uri.clone(), file.path.clone(), topic);
    let path = pages.write(&target.view, &record)?;
    target.view.scope.facts.save_and_free_memory();
    let page_uri = uri::from_path(&path).context("The page's path has no URI.")?;
    let root = file.root.clone();
    let page = PageFile { path, root };
    Ok(CommandOutcome::PageWritten { page, page_uri })
}

/// Marks all commits of the fix's pull request that changed the file. Otherwise the next of them
/// would take its place.
fn mark_as_not_a_fix(target: &CommandTarget) -> Result<CommandOutcome> {
    let marked = target.fix()?.fix;
    let mut commits: Vec<&Fix> = Vec::new();
    if let Some(file) = target.view.file(&target.file.path) {
        for (fix, _) in file.parts {
            if fix.group == marked.group {
                commits.push(fix);
            }
        }
    }
    // A fix that is older than the window is not in the view.
    if !commits.iter().any(|fix| fix.commit == marked.commit) {
        commits.push(&marked);
    }
    not_a_fix::add_to_config(target.view.scope.repo(), &target.file.root, &commits)?;
    Ok(CommandOutcome::ConfigChanged {
        root: target.file.root.clone(),
        message: format!(
            "{} no longer counts; {} lists it under never.",
            marked.commit.short(),
            config::FILE_NAME
        ),
    })
}
