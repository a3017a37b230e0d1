//! The commands that lenses and code actions run, and the place in a file that they are about.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{Command, MessageType, Position, Uri};

use super::document::{Document, Home};
use super::indexer::Wake;
use super::page::Topic;
use super::pages::Page;
use super::session::{Session, State};
use super::{not_a_fix, uri};
use crate::analysis::show::why_silent;
use crate::config;
use crate::model::text::plain;
use crate::view::{Fix, FixedFile, View};

const SHOW_HISTORY: &str = "fixlens.showHistory";
const SHOW_FIX: &str = "fixlens.showFix";
const NOT_A_FIX: &str = "fixlens.notAFix";
pub const NAMES: [&str; 3] = [SHOW_HISTORY, SHOW_FIX, NOT_A_FIX];

/// A file; with `line`, the fixed function there; with `commit`, one fix.
#[derive(Serialize, Deserialize)]
pub struct Argument {
    uri: Uri,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    character: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<String>,
}

impl Argument {
    pub fn file(uri: Uri) -> Argument {
        Argument {
            uri,
            line: None,
            character: None,
            commit: None,
        }
    }
}

fn command(
    name: &str,
    title: String,
    uri: &Uri,
    at: Option<Position>,
    commit: Option<&str>,
) -> Command {
    let (line, character) = at.map(|at| (at.line, at.character)).unzip();
    let argument = Argument {
        uri: uri.clone(),
        line,
        character,
        commit: commit.map(str::to_owned),
    };
    Command::new(title, name.to_owned(), Some(vec![json!(argument)]))
}

pub fn show_history(title: String, uri: &Uri, at: Option<Position>) -> Command {
    command(SHOW_HISTORY, title, uri, at, None)
}

pub fn show_fix(title: String, uri: &Uri, commit: &str) -> Command {
    command(SHOW_FIX, title, uri, None, Some(commit))
}

pub fn not_a_fix(title: String, uri: &Uri, commit: &str) -> Command {
    command(NOT_A_FIX, title, uri, None, Some(commit))
}

/// What an argument names, with all that is needed to answer away from the session.
pub struct Target {
    pub view: View,
    pub home: Home,
    pub topic: Topic,
    argument: Argument,
}

fn look_up(
    document: &Document,
    state: &State,
    at: Option<Position>,
) -> Option<Result<(View, Home, Topic)>> {
    let home = document.home.clone()?;
    let repository = state.repositories.get(&home.root)?;
    let Some(view) = repository.view_of(&home.path) else {
        return Some(Err(anyhow!("{}", repository.message())));
    };
    let symbol = document
        .layout()
        .zip(at)
        .and_then(|(layout, at)| layout.marks.symbols.get(layout.around(at)?.index));
    Some(Ok((
        view.clone(),
        home,
        symbol.map_or(Topic::File, |(symbol, _)| Topic::Symbol(symbol.clone())),
    )))
}

impl Target {
    pub fn of(session: &Arc<Session>, argument: Argument) -> Result<Target> {
        let at = argument
            .line
            .map(|line| Position::new(line, argument.character.unwrap_or_default()));
        let found = session
            .with_document(&argument.uri, |document, state| {
                look_up(document, state, at)
            })
            .flatten();
        let (view, home, topic) = found.context("This file is not in a git repository.")??;
        Ok(Target {
            view,
            home,
            topic,
            argument,
        })
    }

    /// The file's fixes, or why it has none.
    pub fn file(&self) -> Result<FixedFile<'_>> {
        match self.view.file(&self.home.path) {
            Some(file) => Ok(file),
            None => bail!("{}", why_silent(&self.view, &self.home.path)?),
        }
    }

    /// The fix of the file that the argument's commit abbreviates.
    pub fn fix(&self) -> Result<&Fix> {
        let commit = self
            .argument
            .commit
            .as_deref()
            .context("The argument needs a commit.")?;
        let mut fixes = self.file()?.parts.into_iter().map(|(fix, _)| fix);
        let found = fixes.find(|fix| commit.len() >= 4 && fix.commit.starts_with(commit));
        found.with_context(|| {
            format!(
                "{} is not a counted fix of {}.",
                plain(commit),
                plain(&self.home.path)
            )
        })
    }

    fn open_page(self, session: &Session, topic: Topic) -> Result<Value> {
        let page = Page {
            root: self.home.root,
            path: self.home.path,
            uri: self.argument.uri,
            topic,
        };
        let uri = uri::of_path(&session.pages.write(&self.view, page)?)
            .context("The page's path has no URI.")?;
        self.view.scope.facts.rest();
        session.state().editor.show_document(uri.clone());
        Ok(json!({ "uri": uri }))
    }

    /// Takes out the whole entry: otherwise the next commit of its pull request would take its place.
    fn reject(&self, session: &Session) -> Result<Value> {
        let (fix, file) = (self.fix()?, self.file()?);
        let entry: Vec<&Fix> = file
            .parts
            .iter()
            .map(|(own, _)| *own)
            .filter(|own| own.group == fix.group)
            .collect();
        not_a_fix::mark(&self.home.root, &entry)?;
        let state = session.state();
        let done = format!(
            "{} no longer counts; {} lists it under never.",
            fix.commit.short(),
            config::FILE_NAME
        );
        state.editor.tell(MessageType::INFO, &done);
        state.wake_for(&self.argument.uri, Wake::Refresh);
        Ok(Value::Null)
    }

    /// Reads blobs and writes files, so it belongs off the handlers' thread.
    pub fn run(self, session: &Session, name: &str) -> Result<Value> {
        let topic = match name {
            NOT_A_FIX => return self.reject(session),
            SHOW_FIX => Topic::Fix(self.fix()?.commit),
            _ => self.file().map(|_| self.topic.clone())?,
        };
        self.open_page(session, topic)
    }
}
