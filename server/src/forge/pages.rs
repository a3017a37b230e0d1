//! Where each forge keeps the pages of a repository, its commits, pull requests and issues.
//!
//! A forge whose software is unknown gets the addresses that GitHub, GitLab and Gitea all answer.

use super::remote::RemoteAddress;
use crate::model::ForgeSoftware::*;
use crate::model::Id;

/// For example `https://github.com/shop/billing`.
pub fn home(remote: &RemoteAddress) -> String {
    if remote.software == Some(BitbucketDataCenter)
        && let Some(path) = bitbucket_path(&remote.path)
    {
        return format!("{}/{path}", remote.site);
    }
    format!("{}/{}", remote.site, remote.path)
}

/// Bitbucket Data Center serves the clone `git/scm/shop/billing` at
/// `git/projects/shop/repos/billing`, and a person's `~ann/billing` at `users/ann/repos/billing`.
fn bitbucket_path(clone_path: &str) -> Option<String> {
    let folders: Vec<&str> = clone_path.split('/').collect();
    let [context @ .., project, name] = &folders[..] else {
        return None;
    };
    let mut page = context.strip_suffix(&["scm"]).unwrap_or(context).to_vec();
    match project.strip_prefix('~') {
        Some(user) => page.extend(["users", user]),
        None => page.extend(["projects", *project]),
    }
    page.extend(["repos", *name]);
    Some(page.join("/"))
}

pub fn commit(remote: &RemoteAddress, commit: &Id) -> String {
    let path = match remote.software {
        Some(GitLab) => "-/commit",
        Some(BitbucketCloud | BitbucketDataCenter) => "commits",
        Some(GitHub | AzureDevOps | Gitea) | None => "commit",
    };
    format!("{}/{path}/{commit}", home(remote))
}

pub fn pull_request(remote: &RemoteAddress, number: u32) -> String {
    let path = match remote.software {
        Some(GitHub) => "pull",
        Some(GitLab) => "-/merge_requests",
        Some(BitbucketCloud | BitbucketDataCenter) => "pull-requests",
        Some(AzureDevOps) => "pullrequest",
        Some(Gitea) => "pulls",
        None => "issues",
    };
    format!("{}/{path}/{number}", home(remote))
}

/// Returns `None` for Bitbucket Data Center, which keeps no issues.
pub fn issue(remote: &RemoteAddress, number: u32) -> Option<String> {
    let home = home(remote);
    match remote.software {
        Some(BitbucketDataCenter) => None,
        Some(AzureDevOps) => {
            // Work items belong to the project, and not to one of its repositories.
            let (project, _) = home.rsplit_once("/_git/")?;
            Some(format!("{project}/_workitems/edit/{number}"))
        }
        Some(GitLab) => Some(format!("{home}/-/issues/{number}")),
        Some(GitHub | BitbucketCloud | Gitea) | None => Some(format!("{home}/issues/{number}")),
    }
}
