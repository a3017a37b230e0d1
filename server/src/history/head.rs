//! The commit whose history and files an answer describes.

use anyhow::{Context, Result};

use crate::git::Repo;
use crate::model::{DAY, Id, now};

/// How many commits of the first-parent line are searched for the newest date, since the head
/// itself can be mis-dated.
const TIP_DEPTH: usize = 4;
/// A head that is dated further into the future than this has a wrong date.
const MAX_TIME_AHEAD: i64 = 365 * DAY;

#[derive(Clone, Debug)]
pub struct Head {
    pub id: Id,
    pub tree: Id,
    /// Committer time.
    pub time: i64,
    pub branch: Option<String>,
}

impl Head {
    /// Reads the commit that `rev` names, or else HEAD. `None` before the first commit.
    pub(super) fn read(repo: &Repo, rev: Option<&str>) -> Result<Option<Head>> {
        let revision = match rev {
            Some(rev) => Some(repo.resolve(rev)?),
            None => repo.head()?,
        };
        let Some(revision) = revision else {
            return Ok(None);
        };
        let commit = repo.commit(&revision.id).with_context(|| {
            let hash = revision.id.short();
            format!("commit {hash} cannot be read; `git fsck` shows what is damaged")
        })?;
        Ok(Some(Head {
            id: revision.id,
            tree: commit.tree,
            time: commit.time,
            branch: revision.branch,
        }))
    }

    /// The moment that `--as-of tip` stands for: the newest believable date near the head.
    pub(super) fn tip_time(&self, repo: &Repo) -> i64 {
        let mut newest = None;
        let mut next = Some(self.id);
        for _ in 0..TIP_DEPTH {
            let Some(commit) = next.and_then(|id| repo.commit(&id)) else {
                break;
            };
            let may_be_ahead = if commit.id == self.id {
                MAX_TIME_AHEAD
            } else {
                0
            };
            if commit.time <= now() + may_be_ahead {
                newest = newest.max(Some(commit.time));
            }
            next = commit.parents.first().copied();
        }
        newest.unwrap_or(self.time)
    }
}
