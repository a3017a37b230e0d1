//! Where the head and a branch parted, and the commits that each has made since.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;

use crate::facts::CommitInfo;
use crate::git::Repo;
use crate::history::Scope;
use crate::model::Id;
use crate::model::text::printable;

const UNSHALLOW: &str = "`git fetch --unshallow` brings the rest";

pub(super) struct Fork {
    /// The name under which the branch was found.
    pub branch_name: String,
    pub branch_tip: Arc<CommitInfo>,
    pub merge_base: Arc<CommitInfo>,
    /// The date of the head's oldest own commit. A topic branch can be older than the merge base.
    pub oldest_time: i64,
    /// The commits that only the branch has, newest first.
    pub branch_commits: Vec<Arc<CommitInfo>>,
    head_commits: FxHashSet<Id>,
}

struct NamedTip {
    name: String,
    id: Id,
}

impl Fork {
    pub fn find(scope: &Scope, branch: &str) -> Result<Fork> {
        let repo = scope.repo();
        let head = scope.head.as_ref();
        let head = head.context("this repository has no commits yet")?.id;
        let tip = resolve_branch(repo, branch)?;
        let name = printable(&tip.name);
        let head_name = printable(scope.options.rev.as_deref().unwrap_or("HEAD"));
        let too_shallow = format!(
            "this clone is shallow, and does not reach back to where {name} and {head_name} \
             parted; {UNSHALLOW}"
        );

        let Some(merge_base) = repo.merge_base(&head, &tip.id) else {
            if repo.shallow_boundary().is_empty() {
                bail!("{name} and {head_name} have no common history");
            }
            bail!(too_shallow);
        };
        let head_commits = commits_between(scope, &tip.id, &head)?;
        let branch_commits = commits_between(scope, &head, &tip.id)?;
        let mut own_commits = head_commits.iter().chain(&branch_commits);
        if own_commits.any(|commit| commit.is_boundary) {
            bail!(too_shallow);
        }
        let merge_base = read_commit(scope, &merge_base)?;
        let times = head_commits.iter().map(|commit| commit.time);
        Ok(Fork {
            oldest_time: times.min().unwrap_or(merge_base.time),
            branch_tip: read_commit(scope, &tip.id)?,
            merge_base,
            branch_name: tip.name,
            head_commits: head_commits.iter().map(|commit| commit.id).collect(),
            branch_commits,
        })
    }

    pub fn is_only_on_head(&self, commit: &Id) -> bool {
        self.head_commits.contains(commit)
    }

    pub fn has_whole_head(&self) -> bool {
        self.head_commits.is_empty()
    }
}

/// A fresh clone has its release branches only as remote branches.
fn resolve_branch(repo: &Repo, name: &str) -> Result<NamedTip> {
    for name in [name.to_owned(), format!("origin/{name}")] {
        match repo.resolve(&name) {
            Ok(revision) => {
                let id = revision.id;
                return Ok(NamedTip { name, id });
            }
            Err(error) => tracing::debug!("{error:#}"),
        }
    }
    let references = repo.branches_and_tags()?;
    let is_on_other_remote = references
        .iter()
        .any(|reference| reference.branch.as_deref() == Some(name));
    let name = printable(name);
    if is_on_other_remote {
        bail!("{name} exists only on a remote other than origin; name it as REMOTE/{name}");
    }
    bail!("no branch or commit is named {name}; check the spelling, or fetch it first")
}

fn commits_between(scope: &Scope, hidden: &Id, tip: &Id) -> Result<Vec<Arc<CommitInfo>>> {
    let ids = scope.repo().commits_between(hidden, tip, usize::MAX)?;
    ids.iter().map(|id| read_commit(scope, id)).collect()
}

fn read_commit(scope: &Scope, id: &Id) -> Result<Arc<CommitInfo>> {
    scope.facts.commit_info(id).with_context(|| {
        let hash = id.short();
        format!("commit {hash} cannot be read; `git fsck` shows what is damaged")
    })
}
