//! Names of commits: HEAD, revisions, the base branch and ranges.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail};

use super::{Repo, id, oid};
use crate::model::{Id, text};

/// A commit, with the branch that named it, if one did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    pub id: Id,
    /// Without `refs/heads/` or the remote.
    pub branch: Option<String>,
}

fn branch_of(reference: &str) -> Option<String> {
    let remote = || Some(reference.strip_prefix("refs/remotes/")?.split_once('/')?.1);
    reference
        .strip_prefix("refs/heads/")
        .or_else(remote)
        .map(str::to_owned)
}

impl Repo {
    /// HEAD, or `None` before the first commit.
    pub fn head(&self) -> Result<Option<Revision>> {
        let Some(mut head) = self.lookup("HEAD")? else {
            let is_unborn = self.uses_reftable()
                || self.with(|repo| repo.head().is_ok_and(|head| head.is_unborn()));
            if is_unborn {
                return Ok(None);
            }
            bail!("HEAD names a commit that cannot be read; `git fsck` shows what is damaged");
        };
        // A rebase detaches HEAD, but the branch is still the one being worked on.
        head.branch = head.branch.or_else(|| {
            let name =
                |folder| std::fs::read_to_string(self.git_dir.join(folder).join("head-name")).ok();
            branch_of(
                name("rebase-merge")
                    .or_else(|| name("rebase-apply"))?
                    .trim(),
            )
        });
        Ok(Some(head))
    }

    /// The commit that `spec` names, in any spelling that git accepts.
    pub fn resolve(&self, spec: &str) -> Result<Revision> {
        self.lookup(spec)?.ok_or_else(|| {
            anyhow!(
                "no commit is named {}; check the spelling, or fetch it first",
                text::plain(spec)
            )
        })
    }

    /// The named base branch, else the first of `origin/HEAD`, `main`, `master` and HEAD that exists.
    pub fn base(&self, named: Option<&str>) -> Result<Option<Revision>> {
        if let Some(name) = named {
            // A CI checkout often has the base only as a remote branch.
            let found = self
                .lookup(name)?
                .or(self.lookup(&format!("origin/{name}"))?);
            return found.map(Some).with_context(|| {
                format!(
                    "the base branch {name} does not exist; fetch it, or name another with --base"
                )
            });
        }
        for name in [
            "refs/remotes/origin/HEAD",
            "refs/heads/main",
            "refs/heads/master",
        ] {
            if let Some(base) = self.lookup(name)? {
                return Ok(Some(base));
            }
        }
        self.head()
    }

    /// Up to `limit` commits that `tip` reaches and `hidden` does not, newest first.
    pub fn commits_between(&self, hidden: &Id, tip: &Id, limit: usize) -> Result<Vec<Id>> {
        self.with(|repo| {
            let walk = repo
                .rev_walk([oid(tip).to_owned()])
                .with_hidden([oid(hidden).to_owned()])
                .all()?;
            walk.take(limit)
                .map(|info| Ok(id(&info?.id)))
                .collect::<Result<Vec<Id>>>()
        })
        .context("cannot walk between the two commits; the clone may be too shallow")
    }

    pub fn merge_base(&self, one: &Id, other: &Id) -> Option<Id> {
        self.with(|repo| {
            Some(id(&repo
                .merge_base(oid(one).to_owned(), oid(other).to_owned())
                .ok()??))
        })
    }

    fn lookup(&self, spec: &str) -> Result<Option<Revision>> {
        if self.uses_reftable() && Id::from_hex(spec.as_bytes()).is_none() {
            return self.ask_git(spec);
        }
        Ok(self.with(|repo| {
            let object = repo.rev_parse_single(spec).ok()?.object().ok()?;
            let commit = object.peel_to_commit().ok()?.id;
            let branch = repo
                .try_find_reference(spec)
                .ok()
                .flatten()
                .and_then(|reference| {
                    let target = reference.target();
                    branch_of(
                        &target
                            .try_name()
                            .unwrap_or(reference.name())
                            .as_bstr()
                            .to_string(),
                    )
                });
            Some(Revision {
                id: id(&commit),
                branch,
            })
        }))
    }

    fn uses_reftable(&self) -> bool {
        self.common_dir.join("reftable/tables.list").exists()
    }

    /// gix cannot read reftable references, so git names the commit; `rev-parse` runs no hook or filter.
    fn ask_git(&self, spec: &str) -> Result<Option<Revision>> {
        let rev_parse = |flags: &[&str], spec: &str| -> Result<Option<String>> {
            let output = Command::new("git")
                .arg("--git-dir")
                .arg(&self.git_dir)
                .args(["-c", "protocol.allow=never", "-c", "core.fsmonitor=false"])
                .args(["rev-parse", "--verify", "--quiet"])
                .args(flags)
                .args(["--end-of-options", spec])
                .env("GIT_NO_LAZY_FETCH", "1")
                .stdin(Stdio::null())
                .output()
                .context("this repository uses reftable, which needs git 2.45 or later on PATH")?;
            if output.status.code().is_none_or(|code| code > 1) {
                let cause = String::from_utf8_lossy(&output.stderr);
                bail!(
                    "git cannot read this reftable repository: {}",
                    text::plain(cause.trim())
                );
            }
            Ok(output
                .status
                .success()
                .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned()))
        };
        let hash = rev_parse(&[], &format!("{spec}^{{commit}}"))?;
        let Some(id) = hash.and_then(|hash| Id::from_hex(hash.as_bytes())) else {
            return Ok(None);
        };
        let name = rev_parse(&["--symbolic-full-name"], spec)?;
        Ok(Some(Revision {
            id,
            branch: name.as_deref().and_then(branch_of),
        }))
    }
}
