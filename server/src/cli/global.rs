//! The flags that every command takes, and the scope and view that they stand for.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::progress;
use crate::git::{self, Repo};
use crate::model::AsOf;
use crate::threads;
use crate::view::{Options, Scope, View};

#[derive(clap::Args)]
pub struct Global {
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", display_order = 100)]
    directory: Option<PathBuf>,
    /// Read this commit's history and files instead of HEAD's
    #[arg(long, global = true, display_order = 101)]
    rev: Option<String>,
    /// When the window ends: now, tip (the newest commit) or a date
    #[arg(
        long,
        global = true,
        env = "FIXLENS_AS_OF",
        value_name = "now|tip|DATE",
        hide_env_values = true,
        display_order = 102
    )]
    as_of: Option<AsOf>,
    /// How many days of history count [default: 180]
    #[arg(long, global = true, value_name = "DAYS", value_parser = clap::value_parser!(u32).range(1..=1_000_000), display_order = 103)]
    window: Option<u32>,
    /// The base branch [default: origin/HEAD, main, master or HEAD]
    #[arg(long, global = true, value_name = "BRANCH", display_order = 104)]
    base: Option<String>,
    /// Print JSON instead of tables
    #[arg(long, global = true, display_order = 105)]
    pub json: bool,
    /// Where indexes are kept [default: the user's cache folder] [env: FIXLENS_CACHE_DIR]
    #[arg(long, global = true, value_name = "DIR", display_order = 106)]
    cache_dir: Option<PathBuf>,
}

impl Global {
    /// The folder that relative paths start from.
    pub fn folder(&self) -> PathBuf {
        let folder = self.directory.clone().unwrap_or_else(|| ".".into());
        std::path::absolute(&folder).unwrap_or(folder)
    }

    pub fn options(&self) -> Options {
        let from_environment = || {
            std::env::var_os("FIXLENS_CACHE_DIR")
                .filter(|dir| !dir.is_empty())
                .map(PathBuf::from)
        };
        Options {
            rev: self.rev.clone(),
            as_of: self.as_of.unwrap_or_default(),
            window: self.window,
            base: self.base.clone(),
            cache_dir: self.cache_dir.clone().or_else(from_environment),
        }
    }

    pub fn scope(&self) -> Result<Scope> {
        self.scope_in(&self.folder())
    }

    fn scope_in(&self, folder: &Path) -> Result<Scope> {
        threads::start(false);
        Scope::open(folder, &self.options())
    }

    /// The view, brought up to date behind a progress bar.
    pub fn view(&self) -> Result<View> {
        Ok(view_of(self.scope()?))
    }

    /// The repository path of what the user typed, and the view of the innermost repository that holds it.
    pub fn view_at(&self, typed: &Path) -> Result<(View, String)> {
        self.scope_at(typed)
            .map(|(scope, path)| (view_of(scope), path))
    }

    /// Like [`Global::view_at`], for an answer that needs no counts.
    pub fn scope_at(&self, typed: &Path) -> Result<(Scope, String)> {
        let (here, file) = (self.folder(), self.folder().join(typed));
        let holder = file
            .ancestors()
            .find(|folder| folder.is_dir())
            .and_then(|folder| git::real_path(folder).ok());
        let is_below = |holder: &PathBuf| {
            git::real_path(&here).is_ok_and(|here| holder.starts_with(here))
                || Repo::discover(&here).is_err()
        };
        let scope = self.scope_in(&holder.filter(is_below).unwrap_or_else(|| here.clone()))?;
        let path = scope.resolve_path(&here, typed)?;
        Ok((scope, path))
    }
}

pub fn view_of(scope: Scope) -> View {
    View::stored(&scope).unwrap_or_else(|| progress::during(&scope, || View::of(scope.clone())))
}
