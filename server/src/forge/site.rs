//! Builds the links to a repository's commits, pull requests and issues.

use super::link::{Link, LinkKind};
use super::pages;
use super::remote::RemoteAddress;
use crate::git::{self, Repo};
use crate::message::{self, UnwrappedMessage};
use crate::model::{ForgeSoftware, Id, text};

/// A message that names more issues is a list of something else.
const MAX_ISSUES: usize = 5;
/// References further down a message are not looked for, so that a pasted log costs little.
const MAX_MESSAGE_CHARS: usize = 20_000;
/// The files and folders at a repository's root that only one forge reads.
const FORGE_FILES: &[(&str, ForgeSoftware)] = &[
    (".gitlab-ci.yml", ForgeSoftware::GitLab),
    (".gitlab", ForgeSoftware::GitLab),
    (".gitea", ForgeSoftware::Gitea),
    (".forgejo", ForgeSoftware::Gitea),
];

/// The web site of a repository.
#[derive(Clone, Debug)]
pub struct Forge {
    remote: RemoteAddress,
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
        let written = RemoteAddress::parse(&repo.setting(&format!("remote.{name}.url"))?);
        let fetched = git::fetch_url(repo, name).and_then(|url| RemoteAddress::parse(&url));
        let mut remote = match (written, fetched) {
            (Some(written), Some(fetched)) if tells_more(&written, &fetched) => written,
            (written, fetched) => fetched.or(written)?,
        };
        if remote.software.is_none() {
            remote.software = software_of_files(repo);
        }
        Some(Forge { remote })
    }

    /// Returns `None` if the URL is not that of a forge, as a local path is not.
    pub fn parse(remote_url: &str) -> Option<Forge> {
        RemoteAddress::parse(remote_url).map(|remote| Forge { remote })
    }

    /// The links to a fix's commit, then to its pull request if it has one, then to its issues.
    pub fn fix_links(&self, commit: &Id, messages: &FixMessages<'_>) -> Vec<Link> {
        let commit_message = text::clip(messages.commit_message, MAX_MESSAGE_CHARS);
        let merge_message = text::clip(messages.merge_message, MAX_MESSAGE_CHARS);
        let both_messages = [&*commit_message, &*merge_message];
        let forge = self.with_software_from_messages(&both_messages);
        let mut request = messages.merged_request;
        if request.is_none() || forge.numbers_issues_apart() {
            request = forge
                .own_request(&merge_message)
                .or_else(|| forge.own_request(&commit_message));
        }

        let mut links = vec![forge.commit(commit)];
        if let Some(number) = request {
            links.push(forge.pull_request(number));
        }
        for number in forge.named_issues(&both_messages, request) {
            links.extend(forge.issue(number));
        }
        links
    }

    pub fn commit(&self, commit: &Id) -> Link {
        Link {
            kind: LinkKind::Commit,
            label: commit.short(),
            url: pages::commit(&self.remote, commit),
        }
    }

    pub fn pull_request(&self, number: u32) -> Link {
        let mark = if self.numbers_issues_apart() {
            '!'
        } else {
            '#'
        };
        Link {
            kind: LinkKind::PullRequest,
            label: format!("{mark}{number}"),
            url: pages::pull_request(&self.remote, number),
        }
    }

    fn issue(&self, number: u32) -> Option<Link> {
        Some(Link {
            kind: LinkKind::Issue,
            label: format!("#{number}"),
            url: pages::issue(&self.remote, number)?,
        })
    }

    /// A forge on a host such as `code.example.com` may be known only by its messages.
    pub fn with_software_from_messages(&self, messages: &[&str]) -> Forge {
        let mut forge = self.clone();
        for text in messages {
            if forge.remote.software.is_none()
                && let Some(request) = UnwrappedMessage::parse(text).request()
            {
                // Nobody hosts Bitbucket Cloud, so a history with its messages has moved since.
                forge.remote.software = request
                    .software
                    .filter(|software| *software != ForgeSoftware::BitbucketCloud);
            }
        }
        forge
    }

    /// Whether `#4` is an issue and `!4` a pull request, so that they are different things.
    fn numbers_issues_apart(&self) -> bool {
        matches!(
            self.remote.software,
            Some(ForgeSoftware::GitLab | ForgeSoftware::AzureDevOps)
        )
    }

    /// The pull request that the forge noted in the message of a merge or a squash.
    fn own_request(&self, text: &str) -> Option<u32> {
        let request = UnwrappedMessage::parse(text).request()?;
        if request.may_be_issue && self.numbers_issues_apart() {
            return None;
        }
        Some(request.number)
    }

    /// The first few issues that the messages name, each once, other than their own `request`.
    fn named_issues(&self, messages: &[&str], request: Option<u32>) -> Vec<u32> {
        let mut issues = Vec::new();
        for text in messages {
            for number in message::issue_numbers(&self.with_short_issue_links(text)) {
                let is_the_request = !self.numbers_issues_apart() && Some(number) == request;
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
        let home = pages::home(&self.remote);
        text.replace(&format!("{home}/issues/"), "#")
            .replace(&format!("{home}/-/issues/"), "#")
    }
}

/// Whether a remote's URL as it is `written` says more of the web site than the one that git
/// rewrites it to. People use `insteadOf` to fetch from a mirror, or over SSH from the same host,
/// and an SSH address lacks the site's port and the start of its paths.
fn tells_more(written: &RemoteAddress, fetched: &RemoteAddress) -> bool {
    let is_mirrored = written.software.is_some() && fetched.software.is_none();
    let is_same_host = written.host() == fetched.host();
    is_mirrored || (is_same_host && written.is_web && !fetched.is_web)
}

/// The forge whose settings HEAD holds. A repository that also has GitHub's may be on either.
fn software_of_files(repo: &Repo) -> Option<ForgeSoftware> {
    let head = match repo.head() {
        Ok(head) => head?,
        Err(error) => {
            tracing::debug!("cannot look for a forge's files in HEAD: {error:#}");
            return None;
        }
    };
    let children = repo.list_folder(&repo.commit(&head.id)?.tree)?;
    let has_github_folder = children.iter().any(|child| child.name == ".github");
    for (name, software) in FORGE_FILES {
        // Gitea reads GitHub's folder too, so that one says nothing against it.
        let is_in_doubt = has_github_folder && *software != ForgeSoftware::Gitea;
        if !is_in_doubt && children.iter().any(|child| child.name == *name) {
            return Some(*software);
        }
    }
    None
}
