//! The programs that run forges, and where each keeps its pages.

/// The part of a host's name that gives its software away.
const HOST_NAMES: &[(&str, ForgeSoftware)] = &[
    ("github", ForgeSoftware::GitHub),
    (".ghe.com", ForgeSoftware::GitHub),
    ("gitlab", ForgeSoftware::GitLab),
    ("bitbucket", ForgeSoftware::Bitbucket),
    ("gitea", ForgeSoftware::Gitea),
    ("forgejo", ForgeSoftware::Gitea),
    ("codeberg", ForgeSoftware::Gitea),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForgeSoftware {
    GitHub,
    GitLab,
    Bitbucket,
    Gitea,
    /// Any other host. Its links use the addresses that GitHub, GitLab and Gitea all answer.
    Unknown,
}

impl ForgeSoftware {
    pub fn of_host(host: &str) -> ForgeSoftware {
        for (name, software) in HOST_NAMES {
            if host.contains(name) {
                return *software;
            }
        }
        ForgeSoftware::Unknown
    }

    /// What stands between a repository's address and the hash of a commit.
    pub fn commits_path(self) -> &'static str {
        match self {
            ForgeSoftware::GitLab => "-/commit",
            ForgeSoftware::Bitbucket => "commits",
            ForgeSoftware::GitHub | ForgeSoftware::Gitea | ForgeSoftware::Unknown => "commit",
        }
    }

    /// What stands between a repository's address and the number of a pull request.
    pub fn pull_requests_path(self) -> &'static str {
        match self {
            ForgeSoftware::GitHub => "pull",
            ForgeSoftware::GitLab => "-/merge_requests",
            ForgeSoftware::Bitbucket => "pull-requests",
            ForgeSoftware::Gitea => "pulls",
            ForgeSoftware::Unknown => "issues",
        }
    }

    /// What stands between a repository's address and the number of an issue.
    pub fn issues_path(self) -> &'static str {
        match self {
            ForgeSoftware::GitLab => "-/issues",
            _ => "issues",
        }
    }
}
