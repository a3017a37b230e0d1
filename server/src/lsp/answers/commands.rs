//! Runs the commands of lenses and code actions.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use super::corrections::{self, CorrectionOutcome};
use super::target::CommandTarget;
use crate::analysis::links::{forge_of, links_of_fix};
use crate::lsp::jobs::correction_log::CorrectionLog;
use crate::lsp::jobs::page_record::PageRecord;
use crate::lsp::jobs::page_refresh::PageFile;
use crate::lsp::jobs::page_store::PageStore;
use crate::lsp::protocol::extensions::ServerCommand;
use crate::lsp::protocol::uri;
use crate::model::text::printable;
use crate::render::history_entries::link_name;
use crate::render::history_page::PageTopic;
use crate::threads::faults;

/// What a command did, for the main loop to tell the editor.
pub enum CommandOutcome {
    PageWritten { page: PageFile, page_uri: Uri },
    LinkFound(Uri),
    Corrected(CorrectionOutcome),
}

impl CommandOutcome {
    /// The result of `workspace/executeCommand`.
    pub fn result(&self) -> Value {
        match self {
            CommandOutcome::PageWritten { page_uri, .. } => json!({ "uri": page_uri }),
            CommandOutcome::LinkFound(link) => json!({ "uri": link }),
            CommandOutcome::Corrected(_) => Value::Null,
        }
    }
}

pub fn run(
    command: ServerCommand,
    target: &CommandTarget,
    pages: &PageStore,
    log: &Arc<CorrectionLog>,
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
        ServerCommand::OpenLink => find_link(target).map(CommandOutcome::LinkFound),
        ServerCommand::NotAFix => {
            corrections::mark_as_not_a_fix(target, log).map(CommandOutcome::Corrected)
        }
        ServerCommand::UndoNotAFix => {
            corrections::undo_not_a_fix(target, log).map(CommandOutcome::Corrected)
        }
        ServerCommand::CountAsFix => {
            corrections::count_as_fix(target, log).map(CommandOutcome::Corrected)
        }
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

/// The argument only names the link, so no text of a page can choose the address that is opened.
fn find_link(target: &CommandTarget) -> Result<Uri> {
    let fix = target.fix()?.fix;
    let name = target.link.as_deref().unwrap_or("commit");
    let scope = &target.view.scope;
    let links = links_of_fix(forge_of(scope).as_ref(), scope, &fix);
    let Some(link) = links.iter().find(|link| link_name(link) == name) else {
        let hash = fix.commit.short();
        bail!("The fix {hash} has no link named \"{}\".", printable(name));
    };
    let uri = link.url.parse().ok();
    uri.with_context(|| format!("{} is not a valid address.", link.url))
}
