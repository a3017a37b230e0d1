//! Links from a fix to its commit, pull request and issues, built offline from the remote's URL.

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{Id, text};
use crate::view::{Fix, Scope};

/// A message that names more issues is a list of something else.
const MAX_ISSUES: usize = 5;
/// References further down a message are not looked for.
const MAX_MESSAGE_CHARS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    Commit,
    PullRequest,
    Issue,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Link {
    pub kind: LinkKind,
    /// A short hash, or a number such as `#12`.
    pub label: String,
    /// Always `http` or `https`, and free of credentials, quotes and spaces.
    pub url: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Brand {
    GitHub,
    GitLab,
    Bitbucket,
    Gitea,
    /// Gets the addresses that GitHub, GitLab and Gitea all answer.
    Unknown,
}

/// The web site of a repository.
#[derive(Clone, Debug)]
pub struct Forge {
    home: String,
    brand: Brand,
}

impl Brand {
    fn of(host: &str) -> Brand {
        let names = [
            ("github", Brand::GitHub),
            (".ghe.com", Brand::GitHub),
            ("gitlab", Brand::GitLab),
            ("bitbucket", Brand::Bitbucket),
            ("gitea", Brand::Gitea),
            ("forgejo", Brand::Gitea),
            ("codeberg", Brand::Gitea),
        ];
        names
            .into_iter()
            .find(|(name, _)| host.contains(name))
            .map_or(Brand::Unknown, |(_, brand)| brand)
    }

    /// The path segments of commits, pull requests and issues.
    fn sections(self) -> [&'static str; 3] {
        match self {
            Brand::GitHub => ["commit", "pull", "issues"],
            Brand::GitLab => ["-/commit", "-/merge_requests", "-/issues"],
            Brand::Bitbucket => ["commits", "pull-requests", "issues"],
            Brand::Gitea => ["commit", "pulls", "issues"],
            Brand::Unknown => ["commit", "issues", "issues"],
        }
    }
}

/// The web host behind an SSH host, which may have a port, a name of its own or an alias such as `github.com-work`.
fn web_host(ssh_host: &str) -> Option<&str> {
    let host = ssh_host.split(':').next()?;
    let bare = host
        .strip_prefix("ssh.")
        .or(host.strip_prefix("altssh."))
        .unwrap_or(host);
    let is_meant = |known: &&str| {
        bare.strip_prefix(known)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    ["github.com", "gitlab.com", "bitbucket.org"]
        .into_iter()
        .find(is_meant)
        .or(host.contains('.').then_some(host))
}

fn consists_of(text: &str, marks: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

fn numbers<'a>(pattern: &'a Option<Regex>, text: &'a str) -> impl Iterator<Item = u32> + 'a {
    let found = pattern
        .iter()
        .flat_map(move |pattern| pattern.captures_iter(text));
    found.filter_map(|groups| {
        groups
            .iter()
            .skip(1)
            .flatten()
            .next()?
            .as_str()
            .parse()
            .ok()
    })
}

impl Forge {
    /// By the remote `upstream`, where a fork's pull requests live, else `origin`, else the branch's own.
    pub fn of(scope: &Scope) -> Option<Forge> {
        let branch = scope.head.as_ref().and_then(|head| head.branch.as_ref());
        let tracked =
            branch.and_then(|branch| scope.repo().setting(&format!("branch.{branch}.remote")));
        let mut remotes = ["upstream", "origin"].into_iter().chain(tracked.as_deref());
        remotes.find_map(|remote| {
            Forge::parse(&scope.repo().setting(&format!("remote.{remote}.url"))?)
        })
    }

    /// `None` for a local path, and for a URL with characters that no forge's address has.
    pub fn parse(url: &str) -> Option<Forge> {
        let (scheme, (authority, path)) = match url.trim().split_once("://") {
            Some((scheme, rest)) => (scheme, rest.split_once('/')?),
            None => (
                "ssh",
                url.trim()
                    .split_once(':')
                    .filter(|(host, _)| !host.contains('/'))?,
            ),
        };
        let host = authority.rsplit('@').next()?.to_ascii_lowercase();
        let (scheme, host) = match scheme {
            "http" | "https" => (scheme, &host[..]),
            "ssh" | "git" | "git+ssh" => ("https", web_host(&host)?),
            _ => return None,
        };
        let path = path.split(['?', '#']).next()?.trim_matches('/');
        let path = path.strip_suffix(".git").unwrap_or(path);
        let brand = Brand::of(host);
        // A Bitbucket of one's own keeps its pages at another path than its clones.
        let path = match path.trim_start_matches("scm/").split_once('/') {
            Some((project, name)) if brand == Brand::Bitbucket && host != "bitbucket.org" => {
                format!("projects/{project}/repos/{name}")
            }
            _ => path.to_owned(),
        };
        (consists_of(host, ".-:") && consists_of(&path, "/._-~%+")).then(|| Forge {
            home: format!("{scheme}://{host}/{path}"),
            brand,
        })
    }

    pub fn commit(&self, commit: &Id) -> Link {
        let url = format!("{}/{}/{commit}", self.home, self.brand.sections()[0]);
        Link {
            kind: LinkKind::Commit,
            label: commit.short(),
            url,
        }
    }

    pub fn pull_request(&self, number: u32) -> Link {
        let mark = if self.brand == Brand::GitLab {
            '!'
        } else {
            '#'
        };
        let url = format!("{}/{}/{number}", self.home, self.brand.sections()[1]);
        Link {
            kind: LinkKind::PullRequest,
            label: format!("{mark}{number}"),
            url,
        }
    }

    pub fn issue(&self, number: u32) -> Link {
        let url = format!("{}/{}/{number}", self.home, self.brand.sections()[2]);
        Link {
            kind: LinkKind::Issue,
            label: format!("#{number}"),
            url,
        }
    }

    /// The commit, then its pull request if it names one, then the issues that it names.
    pub fn links(&self, scope: &Scope, fix: &Fix) -> Vec<Link> {
        let read =
            |commit: &Id| text::clip(&scope.facts.message(commit), MAX_MESSAGE_CHARS).into_owned();
        let messages: Vec<String> = [Some(fix.commit), fix.merge]
            .iter()
            .flatten()
            .map(read)
            .collect();
        let is_gitlab = self.brand == Brand::Unknown
            && messages
                .iter()
                .any(|text| text.contains("See merge request "));
        let forge = Forge {
            brand: if is_gitlab { Brand::GitLab } else { self.brand },
            ..self.clone()
        };
        let merged = fix.merge.and_then(|merge| scope.facts.commit_info(&merge));
        let request = merged
            .and_then(|note| scope.facts.message_facts(&note).merge.as_ref()?.request)
            .or_else(|| forge.squashed_request(messages.first()?));
        let mut issues = Vec::new();
        for number in messages
            .iter()
            .flat_map(|message| forge.named_issues(message))
        {
            if !issues.contains(&number)
                && (Some(number) != request || forge.brand == Brand::GitLab)
            {
                issues.push(number);
            }
        }
        let request = request.map(|number| forge.pull_request(number));
        let issues = issues
            .into_iter()
            .take(MAX_ISSUES)
            .map(|number| forge.issue(number));
        [forge.commit(&fix.commit)]
            .into_iter()
            .chain(request)
            .chain(issues)
            .collect()
    }

    /// The pull request that a forge noted in the message of a squashed commit.
    fn squashed_request(&self, message: &str) -> Option<u32> {
        static GITLAB: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(r"See merge request [^ !]*!([0-9]+)|\(!([0-9]+)\)").ok());
        static OTHERS: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(r"\((?:pull request )?#([0-9]+)\) *$").ok());
        match self.brand {
            Brand::GitLab => numbers(&GITLAB, message).last(),
            _ => numbers(&OTHERS, message.lines().next()?).last(),
        }
    }

    /// Any number in the subject; in the body, where `#3` may be a stack frame, only after a word that refers.
    fn named_issues(&self, message: &str) -> Vec<u32> {
        static IN_SUBJECT: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(r"(?-u)(?:^|[ (\[,:])#([1-9][0-9]*)\b").ok());
        static REFERS: LazyLock<Option<Regex>> = LazyLock::new(|| {
            Regex::new(r"(?i-u)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|issue|bug|for|to|in):?(?: +#[0-9]+,?(?: and)?)+\b").ok()
        });
        let own = [
            format!("{}/issues/", self.home),
            format!("{}/-/issues/", self.home),
        ];
        let message = own.iter().fold(message.to_owned(), |message, address| {
            message.replace(address, "#")
        });
        let (subject, body) = message.split_once('\n').unwrap_or((&message, ""));
        let references = REFERS
            .iter()
            .flat_map(|pattern| pattern.find_iter(body))
            .map(|found| found.as_str());
        [subject]
            .into_iter()
            .chain(references)
            .flat_map(|text| numbers(&IN_SUBJECT, text))
            .collect()
    }
}
