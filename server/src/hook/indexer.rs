//! Has an index built by a process that outlives the hook, and by one such process at a time.
//!
//! The hook that creates a marker file beside the index starts the process, which removes the
//! marker when it is done. The latest such process leaves its log beside the marker.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::analysis::undo::read_ahead;
use crate::history::{Options, Scope};
use crate::ledger::View;
use crate::threads::{self, Priority};

/// The hidden flag that turns the hook's own command line into the indexer's. This way the
/// indexer has the same settings as the hook.
pub const INDEX_FLAG: &str = "build-index";
/// The hidden flag that names a file whose whole history the indexer is to read as well.
pub const READ_AHEAD_FLAG: &str = "read-ahead";
/// A marker older than this is taken to be left by an indexer that did not finish.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

/// Starts the indexer for a repository, unless one is running. It first reads what the judgement
/// of an edit needs to know of `paths`.
pub fn start(scope: &Scope, paths: &[String]) -> Result<()> {
    if let Some(cause) = scope.facts.index_failure() {
        bail!("the index cannot be saved: {cause}");
    }
    let root = scope.repo().root().context("the repository is bare")?;
    let marker = marker_file(scope)?;
    if is_abandoned(&marker) {
        remove_marker(&marker)?;
    }
    if let Err(error) = File::create_new(&marker) {
        if error.kind() == ErrorKind::AlreadyExists {
            tracing::debug!("an indexer is running already");
            return Ok(());
        }
        return Err(error).with_context(|| format!("cannot create {}", marker.display()));
    }
    let spawned = spawn_indexer(root, paths, &marker.with_extension("log"));
    if spawned.is_err() {
        remove_marker(&marker)?;
    }
    spawned.context("cannot start the indexer")
}

/// The indexer's work. Nobody waits for it, so a failure goes to its log.
pub fn build_index(root: &Path, paths: &[String], options: &Options) {
    threads::start_workers(Priority::Background);
    if let Err(error) = index_and_remove_marker(root, paths, options) {
        tracing::error!("cannot index {}: {error:#}", root.display());
    }
}

fn index_and_remove_marker(root: &Path, paths: &[String], options: &Options) -> Result<()> {
    let scope = Scope::open(root, options)?;
    if !paths.is_empty() {
        read_ahead(&scope, paths);
    }
    let view = View::of(scope);
    remove_marker(&marker_file(&view.scope)?)
}

fn marker_file(scope: &Scope) -> Result<PathBuf> {
    let folder = scope.facts.index_folder();
    Ok(folder.context("the index has no folder")?.join("indexing"))
}

fn is_abandoned(marker: &Path) -> bool {
    let Ok(created) = fs::metadata(marker).and_then(|metadata| metadata.modified()) else {
        return false; // There is no marker.
    };
    created.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)
}

fn remove_marker(marker: &Path) -> Result<()> {
    fs::remove_file(marker).with_context(|| format!("cannot remove {}", marker.display()))
}

fn spawn_indexer(root: &Path, paths: &[String], log_file: &Path) -> std::io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command
        .args(std::env::args_os().skip(1))
        .arg(format!("--{INDEX_FLAG}"))
        .arg(root);
    for path in paths {
        command.arg(format!("--{READ_AHEAD_FLAG}={path}"));
    }
    // The agent waits for the hook's pipes to close, and may end its process group.
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(log_file)?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    detach(&mut command);
    command.spawn()?;
    Ok(())
}

/// On Windows, a child inherits the hook's pipes even if it is given others, and the agent would
/// wait until the index is built.
#[cfg(windows)]
fn detach(command: &mut Command) {
    use std::io::{Error, stderr, stdin, stdout};
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW};

    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    for handle in [
        stdin().as_raw_handle(),
        stdout().as_raw_handle(),
        stderr().as_raw_handle(),
    ] {
        // SAFETY: the handle is this process's own, and only one of its flags is cleared.
        if unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) } == 0 {
            tracing::debug!("the indexer may inherit a pipe: {}", Error::last_os_error());
        }
    }
}
