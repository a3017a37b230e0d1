//! The flags that every command takes, and the repository that they lead to.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::output::{self, Exit};
use crate::git::{Repo, real_path};
use crate::history::{Options, Scope, resolve_links};
use crate::model::AsOf;
use crate::threads::{self, Priority};

/// The same bound as that of `window_days` in the config.
const MAX_WINDOW_DAYS: i64 = 1_000_000;

// The display orders put these flags after a command's own in its help.
#[derive(clap::Args)]
pub struct GlobalArgs {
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
    #[arg(
        long,
        global = true,
        value_name = "DAYS",
        value_parser = clap::value_parser!(u32).range(1..=MAX_WINDOW_DAYS),
        display_order = 103
    )]
    window: Option<u32>,
    /// The base branch [default: origin/HEAD, main, master or HEAD]
    #[arg(long, global = true, value_name = "BRANCH", display_order = 104)]
    base: Option<String>,
    /// A CSV or JSON export of the issue tracker, whose types tell bugs from other work
    #[arg(long, global = true, value_name = "FILE", display_order = 105)]
    tracker: Option<PathBuf>,
    /// Print JSON instead of tables
    #[arg(long, global = true, display_order = 106)]
    pub json: bool,
    /// Where indexes are kept [default: the user's cache folder] [env: FIXLENS_CACHE_DIR]
    #[arg(long, global = true, value_name = "DIR", display_order = 107)]
    cache_dir: Option<PathBuf>,
    /// Log what happens to standard error; FIXLENS_LOG chooses more finely
    #[arg(long, global = true, display_order = 108)]
    pub verbose: bool,
}

/// A path that the user typed, with the repository that holds it.
pub struct ScopedPath {
    pub scope: Scope,
    /// From the repository's root; empty for the root itself.
    pub path: String,
}

impl GlobalArgs {
    /// The folder that relative paths start from.
    pub fn folder(&self) -> PathBuf {
        let folder = self.directory.as_deref().unwrap_or(Path::new("."));
        std::path::absolute(folder).unwrap_or_else(|error| {
            tracing::debug!("{} has no absolute path: {error}", folder.display());
            folder.to_owned()
        })
    }

    pub fn options(&self) -> Options {
        Options {
            rev: self.rev.clone(),
            as_of: self.as_of.unwrap_or_default(),
            window: self.window,
            base: self.base.clone(),
            cache_dir: self.cache_dir.clone().or_else(cache_dir_from_environment),
            tracker: self.tracker.as_ref().map(|file| self.folder().join(file)),
        }
    }

    /// Like [`GlobalArgs::folder`], with a path that still holds once the current folder is gone.
    pub fn lasting_folder(&self) -> Result<PathBuf> {
        lasting_path(&self.folder())
    }

    /// The options for a server, with paths that still hold once the current folder is gone.
    pub fn lasting_options(&self) -> Result<Options> {
        let mut options = self.options();
        for path in [&mut options.cache_dir, &mut options.tracker]
            .into_iter()
            .flatten()
        {
            *path = lasting_path(path)?;
        }
        Ok(options)
    }

    /// The repository that holds the folder in which fixlens runs.
    pub fn scope(&self) -> Result<Scope> {
        self.scope_in(&self.folder())
    }

    /// The repository of a path that the user typed, and that path as the head has it.
    pub fn scope_at(&self, typed: &Path) -> Result<ScopedPath> {
        let here = self.folder();
        let scope = self.scope_in(&folder_to_open(&here, typed))?;
        let path = scope.resolve_path(&here, typed)?;
        let path = scope.path_at_head(&path);
        Ok(ScopedPath { scope, path })
    }

    /// Like [`GlobalArgs::scope_at`], where no path means the whole repository.
    pub fn scope_at_or_root(&self, typed: Option<&Path>) -> Result<ScopedPath> {
        match typed {
            Some(typed) => self.scope_at(typed),
            None => Ok(ScopedPath {
                scope: self.scope()?,
                path: String::new(),
            }),
        }
    }

    /// Prints `answer` as JSON under `--json`, and else the text for people.
    pub fn print(&self, answer: &impl Serialize, text: impl FnOnce() -> String) -> Result<Exit> {
        if self.json {
            output::print(&output::json(answer)?)
        } else {
            output::print(&text())
        }
    }

    fn scope_in(&self, folder: &Path) -> Result<Scope> {
        threads::start_workers(Priority::Normal);
        Scope::of_repo(Repo::discover_with_git_variables(folder)?, &self.options())
    }
}

/// Moves a server to the root of the file system, which nobody deletes. gix opens no repository
/// while the current folder is gone, and Windows would not let the user delete that folder.
pub fn leave_current_folder() {
    if let Err(error) = std::env::set_current_dir("/") {
        tracing::warn!("the server stays in the folder that it was started in: {error}");
    }
}

fn lasting_path(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path)
        .with_context(|| format!("cannot find {} from the current folder", path.display()))?;
    // `/shop/../cache` leads nowhere without `/shop`.
    if absolute
        .components()
        .any(|part| part == Component::ParentDir)
    {
        return Ok(resolve_links(&absolute));
    }
    Ok(absolute)
}

/// An empty value counts as unset, which clap's own reading of variables would refuse.
fn cache_dir_from_environment() -> Option<PathBuf> {
    match std::env::var_os("FIXLENS_CACHE_DIR") {
        Some(folder) if !folder.is_empty() => Some(PathBuf::from(folder)),
        _ => None,
    }
}

/// The folder whose repository answers for a typed path.
///
/// `show vendor/lib/a.c` is answered by the submodule `vendor/lib`, and outside any repository
/// `show ~/shop/pay.py` by `~/shop`. From within a repository, a path that leads out of `here`
/// stays with that repository, which may then refuse it.
fn folder_to_open(here: &Path, typed: &Path) -> PathBuf {
    let path = here.join(typed);
    // The file may have been deleted together with its folder.
    if let Some(nearest) = path.ancestors().find(|folder| folder.is_dir())
        && let Ok(nearest) = real_path(nearest)
    {
        let is_below_here = real_path(here).is_ok_and(|here| nearest.starts_with(here));
        if is_below_here || Repo::discover(here).is_err() {
            return nearest;
        }
    }
    here.to_owned()
}
