//! What every tool shares: a fresh scope, work off the protocol's thread, and failures as tool errors.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rmcp::Json;

use super::Server;
use crate::model::text;
use crate::threads::lock;
use crate::view::{Scope, View};

/// The longest list that a tool returns.
const MAX_LIMIT: usize = 200;

pub struct Call {
    /// Where relative paths start.
    pub folder: PathBuf,
    pub scope: Scope,
}

impl Call {
    pub fn view(&self) -> View {
        View::of(self.scope.clone())
    }

    /// The repository path of what the agent sent; an error when that lies outside.
    pub fn path(&self, typed: &str) -> Result<String> {
        self.scope.resolve_path(&self.folder, Path::new(typed))
    }
}

/// The length of a list: what was asked for, else `default`, and never unbounded.
pub fn bounded(asked: Option<usize>, default: usize) -> usize {
    asked.map_or(default, |limit| {
        if limit == 0 {
            MAX_LIMIT
        } else {
            limit.min(MAX_LIMIT)
        }
    })
}

impl Server {
    pub(super) async fn answer<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Call) -> Result<T> + Send + 'static,
    ) -> Result<Json<T>, String> {
        let server = self.clone();
        let run = move || {
            let _turn = lock(&server.turn);
            work(&Call {
                scope: Scope::open(&server.folder, &server.options)?,
                folder: server.folder.clone(),
            })
        };
        match tokio::task::spawn_blocking(run).await {
            Ok(Ok(answer)) => Ok(Json(answer)),
            Ok(Err(error)) => Err(text::plain(&format!("{error:#}")).into_owned()),
            Err(_) => Err("fixlens hit a bug of its own; please report this call".to_owned()),
        }
    }
}
