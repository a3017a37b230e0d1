//! Names of commits: HEAD, revisions and the base branch.

use std::io::ErrorKind;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::handles::{GixHandles, from_gix};
use super::reftable::{self, GitFolders};
use super::revision::{Reference, Revision, branch_name};
use crate::model::{Id, text};

/// Without a named base branch, the first of these that exists is the base.
const USUAL_BASES: [&str; 5] = [
    "refs/remotes/origin/HEAD",
    "refs/heads/main",
    "refs/heads/master",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
];
/// The files in which git's two ways of rebasing note the branch that is being rebased.
const REBASED_BRANCH_FILES: [&str; 2] = ["rebase-merge/head-name", "rebase-apply/head-name"];

pub(super) struct GitRefs {
    handles: Arc<GixHandles>,
    folders: GitFolders,
}

impl GitRefs {
    pub fn new(handles: Arc<GixHandles>, folders: GitFolders) -> GitRefs {
        GitRefs { handles, folders }
    }

    /// HEAD, or `None` before the first commit.
    pub fn head(&self) -> Result<Option<Revision>> {
        let Some(mut head) = self.look_up("HEAD")? else {
            if self.is_unborn() {
                return Ok(None);
            }
            bail!("HEAD names a commit that cannot be read; `git fsck` shows what is damaged");
        };
        // A rebase detaches HEAD, but the branch is still the one being worked on.
        if head.branch.is_none() {
            head.branch = self.branch_being_rebased();
        }
        Ok(Some(head))
    }

    pub fn resolve(&self, spec: &str) -> Result<Revision> {
        match self.look_up(spec)? {
            Some(revision) => Ok(revision),
            None => bail!(
                "no commit is named {}; check the spelling, or fetch it first",
                text::printable(spec)
            ),
        }
    }

    pub fn named_base(&self, name: &str) -> Result<Revision> {
        if let Some(base) = self.look_up(name)? {
            return Ok(base);
        }
        // A CI checkout often has the base only as a remote branch.
        if let Some(base) = self.look_up(&format!("origin/{name}"))? {
            return Ok(base);
        }
        bail!("the base branch {name} does not exist; fetch it, or name another with --base")
    }

    /// `None` before the first commit.
    pub fn default_base(&self) -> Result<Option<Revision>> {
        for name in USUAL_BASES {
            if let Some(base) = self.look_up(name)? {
                return Ok(Some(base));
            }
        }
        self.head()
    }

    /// `origin/HEAD` is left out, since it repeats a branch.
    pub fn branches_and_tags(&self) -> Result<Vec<Reference>> {
        let references = if reftable::is_used(&self.folders) {
            reftable::branches_and_tags(&self.folders)?
        } else {
            self.handles.with(list_with_gix)?
        };
        let mut listed = Vec::new();
        for (name, target) in references {
            let branch = branch_name(&name);
            if branch.as_deref() != Some("HEAD") {
                listed.push(Reference { target, branch });
            }
        }
        Ok(listed)
    }

    /// `None` when `spec` names no commit.
    fn look_up(&self, spec: &str) -> Result<Option<Revision>> {
        let is_full_hash = Id::from_hex(spec.as_bytes()).is_some();
        if reftable::is_used(&self.folders) && !is_full_hash {
            return reftable::look_up(&self.folders, spec);
        }
        // To gix, a name that does not exist is an error like any other.
        match self.handles.with(|repo| look_up_with_gix(repo, spec)) {
            Ok(revision) => Ok(Some(revision)),
            Err(error) => {
                tracing::debug!("{spec} names no commit: {error:#}");
                Ok(None)
            }
        }
    }

    /// Whether a HEAD that names no commit is on a branch that has none yet.
    fn is_unborn(&self) -> bool {
        if reftable::is_used(&self.folders) {
            return true;
        }
        self.handles
            .with(|repo| repo.head().is_ok_and(|head| head.is_unborn()))
    }

    fn branch_being_rebased(&self) -> Option<String> {
        for file in REBASED_BRANCH_FILES {
            match std::fs::read_to_string(self.folders.git_dir.join(file)) {
                Ok(reference) => return branch_name(reference.trim()),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => tracing::warn!("cannot read git's {file}: {error}"),
            }
        }
        None
    }
}

fn look_up_with_gix(repo: &gix::Repository, spec: &str) -> Result<Revision> {
    let commit = repo.rev_parse_single(spec)?.object()?.peel_to_commit()?;
    Ok(Revision {
        id: from_gix(&commit.id),
        branch: branch_named_by(repo, spec),
    })
}

/// The full name of each branch and tag, with the object that it names.
fn list_with_gix(repo: &gix::Repository) -> Result<Vec<(String, Id)>> {
    let platform = repo.references()?;
    let branches = platform
        .local_branches()?
        .chain(platform.remote_branches()?);
    let mut references = Vec::new();
    for reference in branches.chain(platform.tags()?) {
        match reference {
            Ok(reference) => {
                if let Some(id) = reference.try_id() {
                    references.push((reference.name().as_bstr().to_string(), from_gix(&id)));
                }
            }
            Err(error) => tracing::warn!("a reference cannot be read, and is left out: {error}"),
        }
    }
    Ok(references)
}

/// The branch that `spec` is, or points to as HEAD does. A spec such as `main~2` has none.
fn branch_named_by(repo: &gix::Repository, spec: &str) -> Option<String> {
    let Ok(Some(reference)) = repo.try_find_reference(spec) else {
        return None;
    };
    let target = reference.target();
    let full_name = target.try_name().unwrap_or(reference.name());
    branch_name(&full_name.as_bstr().to_string())
}
