//! Looks up names in a reftable repository. gix cannot read its references, so git is asked.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::revision::{Revision, branch_name};
use crate::model::{Id, text};

/// Where a repository's parts are. Git is told each, since the variables that it would inherit may
/// be about another repository.
pub(super) struct GitFolders {
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
    pub objects: PathBuf,
}

pub(super) fn is_used(folders: &GitFolders) -> bool {
    folders.common_dir.join("reftable/tables.list").exists()
}

/// `None` when `spec` names no commit.
pub(super) fn look_up(folders: &GitFolders, spec: &str) -> Result<Option<Revision>> {
    let hash = verify(folders, &[], &format!("{spec}^{{commit}}"))?;
    let Some(id) = hash.and_then(|hash| Id::from_hex(hash.as_bytes())) else {
        return Ok(None);
    };
    let reference = verify(folders, &["--symbolic-full-name"], spec)?;
    Ok(Some(Revision {
        id,
        branch: reference.as_deref().and_then(branch_name),
    }))
}

/// The full name of each branch and tag, with the object that it names.
pub(super) fn branches_and_tags(folders: &GitFolders) -> Result<Vec<(String, Id)>> {
    let mut references = Vec::new();
    for (flag, prefix) in [
        ("--branches", "refs/heads/"),
        ("--remotes", "refs/remotes/"),
        ("--tags", "refs/tags/"),
    ] {
        let names = rev_parse(folders, &["--symbolic", flag])?.unwrap_or_default();
        let hashes = rev_parse(folders, &[flag])?.unwrap_or_default();
        for (name, hash) in names.lines().zip(hashes.lines()) {
            if let Some(id) = Id::from_hex(hash.as_bytes()) {
                references.push((format!("{prefix}{name}"), id));
            }
        }
    }
    Ok(references)
}

fn verify(folders: &GitFolders, flags: &[&str], spec: &str) -> Result<Option<String>> {
    let arguments = [&["--verify", "--quiet"], flags, &["--end-of-options", spec]];
    rev_parse(folders, &arguments.concat())
}

/// What `git rev-parse` prints; `None` when it does not know a name. It runs no hook or filter,
/// and the settings given here keep it from fetching or starting a monitor.
fn rev_parse(folders: &GitFolders, arguments: &[&str]) -> Result<Option<String>> {
    let output = Command::new("git")
        .arg("--git-dir")
        .arg(&folders.git_dir)
        .args(["-c", "protocol.allow=never", "-c", "core.fsmonitor=false"])
        .arg("rev-parse")
        .args(arguments)
        .env("GIT_COMMON_DIR", &folders.common_dir)
        .env("GIT_OBJECT_DIRECTORY", &folders.objects)
        .env_remove("GIT_ALTERNATE_OBJECT_DIRECTORIES")
        .env_remove("GIT_WORK_TREE")
        .env("GIT_NO_LAZY_FETCH", "1")
        .stdin(Stdio::null())
        .output()
        .context("this repository uses reftable, which needs git 2.45 or later on PATH")?;
    match output.status.code() {
        Some(0) => Ok(Some(
            String::from_utf8_lossy(&output.stdout).trim().to_owned(),
        )),
        Some(1) => Ok(None),
        _ => {
            let cause = String::from_utf8_lossy(&output.stderr);
            bail!(
                "git cannot read this reftable repository: {}",
                text::printable(cause.trim())
            )
        }
    }
}
