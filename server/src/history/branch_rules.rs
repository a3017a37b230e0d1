//! Tells long-lived branches, whose commits have shipped, from topic branches, whose have not.

use super::head_branch::HeadBranch;
use crate::config::Config;
use crate::git::Repo;
use crate::message::MergeMessage;
use crate::model::Id;

pub(super) struct BranchRules<'a> {
    pub config: &'a Config,
    pub checked_out: &'a HeadBranch,
    pub base_name: Option<&'a str>,
    pub base_commit: Option<Id>,
}

impl BranchRules<'_> {
    /// Whether a merge brought in a topic branch, going by its message.
    pub fn merges_topic(&self, merge: &MergeMessage) -> bool {
        if merge.is_sync {
            return false;
        }
        let Some(source) = merge.source.as_deref() else {
            return true;
        };
        let target = match self.checked_out.name() {
            Some(name) if self.is_long_lived(name) => Some(name),
            _ => self.base_name,
        };
        // A pull request from `main` into `main` comes from a fork.
        let is_from_fork =
            merge.pull_request.is_some() && is_main(source) && target.is_none_or(is_main);
        is_from_fork || !self.is_long_lived(source)
    }

    /// When a topic branch is checked out, the commits that it may have been started from: the
    /// base, the local branch of the base's name, and `develop`. Otherwise there are none.
    pub fn topic_bases(&self, repo: &Repo) -> Vec<Id> {
        let Some(base) = self.base_commit else {
            return Vec::new();
        };
        let is_topic = match self.checked_out {
            HeadBranch::Named(name) => !self.is_long_lived(name),
            HeadBranch::Unnamed => true,
            HeadBranch::NoBranch => false,
        };
        if !is_topic {
            return Vec::new();
        }
        let mut references = Vec::new();
        if let Some(name) = self.base_name {
            references.push(format!("refs/heads/{name}"));
        }
        references.push("refs/heads/develop".to_owned());
        references.push("refs/remotes/origin/develop".to_owned());

        let mut bases = vec![base];
        for reference in references {
            // Most repositories lack some of these branches.
            if let Ok(revision) = repo.resolve(&reference)
                && revision.id != base
            {
                bases.push(revision.id);
            }
        }
        bases
    }

    pub fn is_long_lived(&self, name: &str) -> bool {
        is_main(name)
            || is_release(name)
            || name == "develop"
            || self.base_name == Some(name)
            || self.config.fixes.long_lived_branches.matches(name)
    }
}

fn is_main(name: &str) -> bool {
    matches!(name, "main" | "master" | "trunk")
}

/// Matches names such as `release/2`, `stable`, `2.4` and `v7.x`.
fn is_release(name: &str) -> bool {
    let mut parts = name.trim_start_matches('v').split('.');
    let is_version =
        name.contains('.') && parts.all(|part| part == "x" || part.parse::<u16>().is_ok());
    is_version || name.starts_with("release") || matches!(name, "stable" | "maint")
}
