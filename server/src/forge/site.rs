//! Builds the links to a repository's commits, pull requests and issues.

use super::link::{Link, LinkKind};
use super::remote::HomePage;
use super::software::ForgeSoftware;
use crate::git::Repo;
use crate::message::{self, GITLAB_FOOTER, SubjectAndBody};
use crate::model::{Id, text};

/// A message that names more issues is a list of something else.
const MAX_ISSUES: usize = 5;
/// References further down a message are not looked for, so that a pasted log costs little.
const MAX_MESSAGE_CHARS: usize = 20_000;

/// The web site of a repository.
#[derive(Clone, Debug)]
pub struct Forge {
    home_url: String,
    software: ForgeSoftware,
}

/// What was written about a fix.
pub struct FixMessages<'a> {
    pub commit_message: &'a str,
    /// The message of the merge that brought the fix in. It is empty if there was none.
    pub merge_message: &'a str,
    /// The pull request that this merge names.
    pub merged_request: Option<u32>,
}

impl Forge {
    /// The site of the remote `upstream`, where a fork's pull requests live, else of `origin`, else
    /// of the remote that `branch` tracks.
    pub fn of_repository(repo: &Repo, branch: Option<&str>) -> Option<Forge> {
        if let Some(forge) = Forge::of_remote(repo, "upstream") {
            return Some(forge);
        }
        if let Some(forge) = Forge::of_remote(repo, "origin") {
            return Some(forge);
        }
        let tracked_remote = repo.setting(&format!("branch.{}.remote", branch?))?;
        Forge::of_remote(repo, &tracked_remote)
    }

    fn of_remote(repo: &Repo, name: &str) -> Option<Forge> {
        Forge::parse(&repo.setting(&format!("remote.{name}.url"))?)
    }

    /// Returns `None` if the URL is not that of a forge, as a local path is not.
    pub fn parse(remote_url: &str) -> Option<Forge> {
        let home = HomePage::of_remote(remote_url)?;
        Some(Forge {
            home_url: home.url,
            software: home.software,
        })
    }

    /// The links to a fix's commit, then to its pull request if it has one, then to its issues.
    pub fn fix_links(&self, commit: &Id, messages: &FixMessages<'_>) -> Vec<Link> {
        let commit_message = text::clip(messages.commit_message, MAX_MESSAGE_CHARS);
        let merge_message = text::clip(messages.merge_message, MAX_MESSAGE_CHARS);
        let both_messages = [&*commit_message, &*merge_message];
        let forge = self.with_software_from_messages(&both_messages);
        let request = messages
            .merged_request
            .or_else(|| forge.squashed_request(&commit_message));

        let mut links = vec![forge.commit(commit)];
        if let Some(number) = request {
            links.push(forge.pull_request(number));
        }
        for number in forge.named_issues(&both_messages, request) {
            links.push(forge.issue(number));
        }
        links
    }

    pub fn commit(&self, commit: &Id) -> Link {
        let path = self.software.commits_path();
        Link {
            kind: LinkKind::Commit,
            label: commit.short(),
            url: format!("{}/{path}/{commit}", self.home_url),
        }
    }

    pub fn pull_request(&self, number: u32) -> Link {
        let path = self.software.pull_requests_path();
        let label = match self.software {
            ForgeSoftware::GitLab => format!("!{number}"),
            _ => format!("#{number}"),
        };
        Link {
            kind: LinkKind::PullRequest,
            label,
            url: format!("{}/{path}/{number}", self.home_url),
        }
    }

    fn issue(&self, number: u32) -> Link {
        let path = self.software.issues_path();
        Link {
            kind: LinkKind::Issue,
            label: format!("#{number}"),
            url: format!("{}/{path}/{number}", self.home_url),
        }
    }

    /// A GitLab on a host such as `code.example.com` is known only by the messages that it writes.
    fn with_software_from_messages(&self, messages: &[&str]) -> Forge {
        let mut forge = self.clone();
        if forge.software == ForgeSoftware::Unknown
            && messages.iter().any(|text| text.contains(GITLAB_FOOTER))
        {
            forge.software = ForgeSoftware::GitLab;
        }
        forge
    }

    /// The pull request that the forge noted in the message of a squashed commit.
    fn squashed_request(&self, commit_message: &str) -> Option<u32> {
        if self.software == ForgeSoftware::GitLab {
            return message::gitlab_request(commit_message);
        }
        let subject = SubjectAndBody::split(commit_message).subject;
        message::squashed_request(subject).or_else(|| message::bitbucket_request(subject))
    }

    /// The first few issues that the messages name, each once, other than their own `request`.
    fn named_issues(&self, messages: &[&str], request: Option<u32>) -> Vec<u32> {
        // GitLab numbers issues apart from merge requests, so `#4` and `!4` are different things.
        let shares_numbers = self.software != ForgeSoftware::GitLab;
        let mut issues = Vec::new();
        for text in messages {
            for number in message::issue_numbers(&self.with_short_issue_links(text)) {
                let is_the_request = shares_numbers && Some(number) == request;
                if !is_the_request && !issues.contains(&number) {
                    issues.push(number);
                }
            }
        }
        issues.truncate(MAX_ISSUES);
        issues
    }

    /// Writes `#3` for each URL of this repository's issue 3.
    fn with_short_issue_links(&self, text: &str) -> String {
        text.replace(&format!("{}/issues/", self.home_url), "#")
            .replace(&format!("{}/-/issues/", self.home_url), "#")
    }
}
