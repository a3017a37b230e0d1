//! Has an index built by a process that outlives the hook, and by one such process at a time.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::view::{Options, Scope, View};

/// The hidden flag that turns the hook's own command line into the indexer's, with the same settings.
pub const INDEX_FLAG: &str = "build-index";
/// An older marker was left by an indexer that did not finish.
const ABANDONED: Duration = Duration::from_secs(600);

fn marker(scope: &Scope) -> Option<PathBuf> {
    Some(scope.facts.store.folder()?.join("indexing"))
}

pub(super) fn start(scope: &Scope) -> Option<()> {
    let marker = marker(scope).filter(|_| scope.facts.store.trouble().is_none())?;
    let age = fs::metadata(&marker)
        .ok()
        .and_then(|marker| marker.modified().ok()?.elapsed().ok());
    if age.is_some_and(|age| age > ABANDONED) {
        fs::remove_file(&marker).ok()?;
    }
    File::create_new(&marker).ok()?;
    let mut command = Command::new(std::env::current_exe().ok()?);
    command
        .args(std::env::args_os().skip(1))
        .arg(format!("--{INDEX_FLAG}"))
        .arg(scope.repo().root()?);
    // The agent waits for the hook's pipes to close, and may end its process group.
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
        .spawn()
        .map(drop)
        .or_else(|_| fs::remove_file(&marker))
        .ok()
}

/// The indexer's work.
pub fn build_index(root: &Path, options: &Options) -> Option<()> {
    crate::threads::start(true);
    let view = View::of(Scope::open(root, options).ok()?);
    fs::remove_file(marker(&view.scope)?).ok()
}
