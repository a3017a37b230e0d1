//! The file, function or fix that the argument of a command names.

use anyhow::{Context, Result, anyhow, bail};
use tower_lsp_server::ls_types::Uri;

use crate::analysis::show::why_silent;
use crate::ledger::{FixedFile, LoggedFix, View};
use crate::lsp::jobs::discovery::RepositoryFile;
use crate::lsp::protocol::extensions::CommandArgument;
use crate::lsp::state::snapshot::DocumentSnapshot;
use crate::lsp::state::workspace::NO_REPOSITORY;
use crate::model::Id;
use crate::model::text::printable;
use crate::model::{Symbol, SymbolKey};
use crate::render::history_page::PageTopic;

/// Git takes no shorter abbreviation either.
const MIN_HASH_LENGTH: usize = 4;

pub struct CommandTarget {
    /// The repository's fixes and their counts.
    pub view: View,
    /// With its path at the head.
    pub file: RepositoryFile,
    pub uri: Uri,
    /// The fixed function that the argument names, else the whole file.
    pub topic: PageTopic,
    pub link: Option<String>,
    commit: Option<String>,
}

impl CommandTarget {
    pub fn new(
        document: Option<DocumentSnapshot>,
        argument: CommandArgument,
    ) -> Result<CommandTarget> {
        let document = document.context(NO_REPOSITORY)?;
        let history = document
            .history
            .map_err(|missing| anyhow!(missing.reason))?;
        let mut file = history.file;
        file.path = history.view.scope.path_at_head(&file.path);
        let mut topic = PageTopic::File;
        if let Some(key) = &argument.symbol {
            match fixed_symbol(&history.view, &file.path, key) {
                Some(symbol) => topic = PageTopic::Symbol(symbol),
                // A fix can still be shown, as a whole.
                None if argument.commit.is_some() => {}
                None => bail!(
                    "{} has no such fixed function. It may have been renamed or removed.",
                    printable(history.view.scope.current_path(&file.path))
                ),
            }
        } else if let Some(layout) = &document.layout
            && let Some(position) = argument.position()
            && let Some(symbol) = layout.around(position)
        {
            topic = PageTopic::Symbol(symbol.counted.at_head.clone());
        }
        Ok(CommandTarget {
            view: history.view,
            file,
            uri: argument.uri,
            topic,
            link: argument.link,
            commit: argument.commit,
        })
    }

    /// The file's fixes, or an error that says why it has none.
    pub fn fixed_file(&self) -> Result<FixedFile<'_>> {
        match self.view.file(&self.file.path) {
            Some(file) => Ok(file),
            None => bail!(why_silent(&self.view, &self.file.path)?),
        }
    }

    /// The commit that the argument names, whether it is a fix or not.
    pub fn any_commit(&self) -> Result<Id> {
        let commit = self.commit.as_ref();
        let commit = commit.context("The argument needs a commit.")?;
        Ok(self.view.scope.repo().resolve(commit)?.id)
    }

    /// The fix of the file that the argument's commit abbreviates. It can be older than the window.
    pub fn fix(&self) -> Result<LoggedFix> {
        let Some(commit) = &self.commit else {
            bail!("The argument needs a commit.");
        };
        if commit.len() >= MIN_HASH_LENGTH
            && let Some(found) = LoggedFix::in_view_or_older(&self.view, &self.file.path, commit)
        {
            return Ok(found);
        }
        let path = printable(&self.file.path);
        bail!("{} is not a counted fix of {path}.", printable(commit))
    }
}

fn fixed_symbol(view: &View, path: &str, key: &SymbolKey) -> Option<Symbol> {
    let file = view.file(path)?;
    Some(file.symbol_with_key(key)?.symbol.clone())
}
