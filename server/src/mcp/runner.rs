//! Runs a tool: on a fresh scope, off the protocol's thread, and with a failure as a tool error.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};
use rmcp::Json;
use rmcp::handler::server::wrapper::Parameters;
use serde::Serialize;

use super::pages::{PageOf, Paged};
use crate::git::{NotInRepository, Repo};
use crate::history::{Options, Scope};
use crate::ledger::View;
use crate::model::text;
use crate::threads::{Cancellation, faults, lock};

/// An error may quote an argument, which can be of any length.
const MAX_ERROR_CHARS: usize = 2_000;

#[derive(Clone)]
pub struct ToolRunner {
    folder: PathBuf,
    /// The root of the repository that held `folder` at the start.
    first_root: Option<PathBuf>,
    options: Options,
    /// Calls take turns, so that several on a cold index build it once.
    turn: Arc<Mutex<()>>,
}

/// The repository as it is at the time of one call.
pub struct ToolCall {
    /// Where relative paths start.
    folder: PathBuf,
    scope: Scope,
}

impl ToolRunner {
    pub fn new(folder: PathBuf, options: Options) -> ToolRunner {
        let first_root = match Repo::discover(&folder) {
            Ok(repo) => repo.root().filter(|root| has_git(root)).map(Path::to_owned),
            Err(error) => {
                tracing::debug!("the server starts without a repository: {error:#}");
                None
            }
        };
        ToolRunner {
            folder,
            first_root,
            options,
            turn: Arc::default(),
        }
    }

    /// Gives a page of the tool's answer, or the one line with which it refuses. The work stops
    /// when this future is dropped.
    pub async fn run<Input: Send + 'static, Answer: Serialize + Send + 'static>(
        &self,
        tool: fn(&ToolCall, Input) -> Result<Answer>,
        Parameters(arguments): Parameters<Paged<Input>>,
    ) -> Result<Json<PageOf<Answer>>, String> {
        let runner = self.clone();
        let cancellation = Cancellation::default();
        let _ends_with_call = cancellation.on_drop();
        let work = move || runner.run_in_turn(tool, arguments, cancellation);
        match tokio::task::spawn_blocking(work).await {
            Ok(Ok(answer)) => Ok(Json(answer)),
            Ok(Err(error)) => {
                tracing::debug!("a tool refused: {error:#}");
                let cause = format!("{error:#}");
                Err(text::printable(&text::clip(&cause, MAX_ERROR_CHARS)).into_owned())
            }
            Err(error) => {
                tracing::warn!("a tool did not finish: {error}");
                Err("fixlens hit a bug of its own; please report this call".to_owned())
            }
        }
    }

    fn run_in_turn<Input, Answer: Serialize>(
        &self,
        tool: fn(&ToolCall, Input) -> Result<Answer>,
        arguments: Paged<Input>,
        cancellation: Cancellation,
    ) -> Result<PageOf<Answer>> {
        let _turn = lock(&self.turn);
        faults::checkpoint("request", "tool");
        let repo = self.open_repo()?.until_cancelled(cancellation);
        let call = ToolCall {
            folder: self.folder.clone(),
            scope: Scope::of_repo(repo, &self.options)?,
        };
        let answer = tool(&call, arguments.input)?;
        // Agents often send 0 for a number that they mean to leave out.
        PageOf::new(&answer, arguments.page.unwrap_or(1).max(1))
    }

    fn open_repo(&self) -> Result<Repo> {
        const REMEDY: &str = "start a server for each repository, with `fixlens mcp -C DIR`";
        // A checkout may have removed the subfolder that the server was started in. But a deleted
        // repository must not be answered for by one that lies around it.
        let folder = match &self.first_root {
            Some(root) if root.exists() && !has_git(root) => bail!(
                "{} is no longer a git repository; call again once it is back",
                root.display()
            ),
            _ if self.folder.exists() => &self.folder,
            Some(root) if has_git(root) => root,
            _ => bail!(
                "{} does not exist; call again once it is back, or restart the server with \
                 `fixlens mcp -C DIR` if it has moved",
                self.folder.display()
            ),
        };
        Repo::discover(folder).map_err(|error| NotInRepository::explain(error, REMEDY))
    }
}

fn has_git(root: &Path) -> bool {
    root.join(".git").exists()
}

impl ToolCall {
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// The repository's fixes, counted by file and function. The index is first brought up to date.
    pub fn view(&self) -> View {
        View::of(self.scope.clone())
    }

    /// The head's path for one that the agent sent. A path outside the repository is an error.
    pub fn path(&self, sent: &str) -> Result<String> {
        let path = self.scope.resolve_path(&self.folder, Path::new(sent))?;
        Ok(self.scope.path_at_head(&path))
    }

    pub fn paths(&self, sent: &[String]) -> Result<Vec<String>> {
        sent.iter().map(|path| self.path(path)).collect()
    }

    /// Like [`ToolCall::path`], where no path means the whole repository.
    pub fn path_or_root(&self, sent: Option<&str>) -> Result<String> {
        match sent {
            Some(path) => self.path(path),
            None => Ok(String::new()),
        }
    }
}

/// Agents often send an empty text for an argument that they mean to leave out.
pub fn unless_empty(argument: Option<String>) -> Option<String> {
    argument.filter(|text| !text.is_empty())
}
