//! The merge or revert that git has begun, and that the next commit will conclude.

use std::io::ErrorKind;

use anyhow::{Context, Result};

use super::repo::Repo;
use crate::model::Id;

/// The commits that are being merged into HEAD: usually none, and several for an octopus merge.
pub fn merge_heads(repo: &Repo) -> Result<Vec<Id>> {
    // Unlike other references, this one is a file even in a reftable repository.
    let hashes = match std::fs::read_to_string(repo.git_dir().join("MERGE_HEAD")) {
        Ok(hashes) => hashes,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        Err(error) => return Err(error).context("cannot read git's MERGE_HEAD"),
    };
    let mut heads = Vec::new();
    for hash in hashes.split_whitespace() {
        // It names the tag itself when an annotated tag is merged.
        let head = repo
            .resolve(hash)
            .context("git's MERGE_HEAD is damaged; see what `git status` says")?;
        heads.push(head.id);
    }
    Ok(heads)
}

/// The commit that `git revert` is taking back, if it has stopped before committing.
pub fn revert_head(repo: &Repo) -> Option<Id> {
    match repo.resolve("REVERT_HEAD") {
        Ok(reverted) => Some(reverted.id),
        Err(error) => {
            tracing::debug!("no revert is in progress: {error:#}");
            None
        }
    }
}
