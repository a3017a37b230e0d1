//! The programs that run forges. A remote's address or a merge's message may give one away.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForgeSoftware {
    GitHub,
    GitLab,
    BitbucketCloud,
    /// The Bitbucket that teams host themselves, also sold as Bitbucket Server.
    BitbucketDataCenter,
    AzureDevOps,
    /// Gitea and its fork Forgejo.
    Gitea,
}
