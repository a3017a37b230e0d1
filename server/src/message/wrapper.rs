//! The formula that each forge puts around a pull request's title when it merges or squashes it.
//!
//! To support another forge, write a function like those below and list it in [`FORGE_FORMATS`].

use super::commit_list::{self, SQUASH_HEADING};
use super::footer::{self, GITLAB_FOOTER};
use super::request_number::leading_number;
use super::subject::SubjectAndBody;
use crate::model::ForgeSoftware;

/// Reads the messages of one forge, and returns `None` for all others.
type ForgeFormat = fn(SubjectAndBody<'_>) -> Option<Wrapper<'_>>;

/// The first format that fits wins.
const FORGE_FORMATS: &[ForgeFormat] = &[
    gitea,
    github_advisory,
    titled_in_subject,
    merge_pull_request,
    homu,
    bitbucket_cloud,
    bors,
    gitlab,
    git_squash,
];

/// What a forge's message says of the pull request that it merged.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wrapper<'a> {
    /// The forge that wrote it, if no other writes this formula.
    pub software: Option<ForgeSoftware>,
    pub pull_request: Option<u32>,
    /// The branch that was merged, without its owner.
    pub source_branch: Option<&'a str>,
    /// It merges the private fix of a security advisory.
    pub is_advisory: bool,
    /// The pull request's title. It is empty if the message does not give it.
    pub title: &'a str,
    /// The lines after the title, as they are.
    pub body: &'a str,
}

impl<'a> Wrapper<'a> {
    pub fn parse(message: SubjectAndBody<'a>) -> Option<Wrapper<'a>> {
        FORGE_FORMATS.iter().find_map(|format| format(message))
    }
}

/// `Merge pull request 'TITLE' (#7) from ann:totals into main`. The number is `(!7)` where issues
/// are kept in another tracker.
fn gitea(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let rest = message.subject.strip_prefix("Merge pull request '")?;
    let (title, rest) = rest.rsplit_once("' (")?;
    Some(Wrapper {
        software: Some(ForgeSoftware::Gitea),
        pull_request: leading_number(rest.strip_prefix(['#', '!'])?),
        source_branch: name_after(rest, " from ").map(|name| without_prefix(name, ':')),
        title,
        body: message.body,
        ..Wrapper::default()
    })
}

/// `Merge commit from fork`, or the older `Merge pull request from GHSA-m2qf-hxjv-5gpq`.
///
/// The body opens with the title, or in a squash with the first commit or only its prose.
fn github_advisory(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let formulas = ["Merge commit from fork", "Merge pull request from GHSA-"];
    after_any(message.subject, &formulas)?;
    let mut wrapper = titled_in_body(message);
    let next_line = wrapper.body.lines().next().unwrap_or("").trim();
    let is_prose = !next_line.is_empty() && !next_line.starts_with("* ");
    if is_prose {
        wrapper.title = "";
        wrapper.body = message.body;
    }
    wrapper.is_advisory = true;
    Some(wrapper)
}

/// Azure DevOps writes `Merged PR 7: TITLE`. Bitbucket Data Center writes `Pull request #7: TITLE`,
/// with a body such as `Merge in SHOP/billing from totals to main`.
fn titled_in_subject(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let formulas = [
        "Merged PR ",
        "Pull request #",
        "Pull request ",
        "Merge pull request #",
        "Merge #",
    ];
    let (number, title) = after_any(message.subject, &formulas)?.split_once(':')?;
    let mut wrapper = Wrapper {
        pull_request: Some(number.parse().ok()?),
        title: title.trim_start(),
        body: message.body,
        ..Wrapper::default()
    };
    let body_line = message.first_body_line();
    if message.subject.starts_with("Merged PR ") {
        wrapper.software = Some(ForgeSoftware::AzureDevOps);
    } else if footer::names_bitbucket_branches(body_line) {
        wrapper.software = Some(ForgeSoftware::BitbucketDataCenter);
        wrapper.source_branch = name_after(body_line, " from ");
    }
    Some(wrapper)
}

/// GitHub writes `Merge pull request #7 from ann/totals`, with the title in the body. An older
/// Bitbucket Data Center writes `Merge pull request #7 in SHOP/billing from totals to main`, and
/// Azure DevOps `Merge pull request 7 from totals into main`. Only GitHub's branch has an owner.
fn merge_pull_request(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let formulas = ["Merge pull request ", "Backport pull request "];
    let rest = after_any(message.subject, &formulas)?;
    let mut wrapper = titled_in_body(message);
    wrapper.pull_request = Some(leading_number(rest.trim_start_matches('#'))?);
    wrapper.source_branch = name_after(rest, " from ");
    if !rest.starts_with('#') {
        wrapper.software = Some(ForgeSoftware::AzureDevOps);
    } else if rest.contains(" in ") {
        wrapper.software = Some(ForgeSoftware::BitbucketDataCenter);
    } else {
        wrapper.software = Some(ForgeSoftware::GitHub);
        wrapper.source_branch = wrapper.source_branch.map(|name| without_prefix(name, '/'));
    }
    Some(wrapper)
}

/// `Auto merge of #7 - ann:totals, r=bob`, with the title in the body.
fn homu(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let rest = after_any(message.subject, &["Auto merge of #", "Rollup merge of #"])?;
    Some(Wrapper {
        pull_request: leading_number(rest),
        source_branch: name_after(rest, " - ").map(|name| without_prefix(name, ':')),
        ..titled_in_body(message)
    })
}

/// `Merged in totals (pull request #7)`, with the title in the body.
fn bitbucket_cloud(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let rest = message.subject.strip_prefix("Merged in ")?;
    let (branch, number) = rest.split_once(" (pull request #")?;
    Some(Wrapper {
        software: Some(ForgeSoftware::BitbucketCloud),
        pull_request: leading_number(number),
        source_branch: Some(branch),
        ..titled_in_body(message)
    })
}

/// `Merge #7`, with a body such as `7: TITLE r=bob a=ann`.
fn bors(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let number = leading_number(message.subject.strip_prefix("Merge #")?)?;
    let inner = SubjectAndBody::split(message.body);
    let title = inner.subject.strip_prefix(&format!("{number}: "))?;
    Some(Wrapper {
        pull_request: Some(number),
        title: title.split(" r=").next()?,
        body: inner.body,
        ..Wrapper::default()
    })
}

/// `Merge branch 'totals' into 'main'`, with the title and then the footer in the body.
fn gitlab(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let rest = message.subject.strip_prefix("Merge branch ")?;
    if !message.body.contains(GITLAB_FOOTER) {
        return None;
    }
    Some(Wrapper {
        software: Some(ForgeSoftware::GitLab),
        pull_request: footer::request_in(message.body).map(|request| request.number),
        source_branch: rest.split_whitespace().next().map(unquoted),
        ..titled_in_body(message)
    })
}

/// What `git merge --squash` proposes: a heading, and then the log of the branch.
fn git_squash(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    if message.subject != SQUASH_HEADING {
        return None;
    }
    let oldest = commit_list::logged_commits(message.body).pop()?;
    Some(Wrapper {
        title: oldest.subject,
        body: oldest.body,
        ..Wrapper::default()
    })
}

/// A wrapper whose title is the first line of the body. Where the body opens with a list of commits
/// instead, the branch's oldest commit stands in, as it does when a forge proposes a title.
fn titled_in_body(message: SubjectAndBody<'_>) -> Wrapper<'_> {
    let inner = SubjectAndBody::split(message.body);
    let mut wrapper = Wrapper {
        body: message.body,
        ..Wrapper::default()
    };
    if inner.subject == SQUASH_HEADING {
        return git_squash(inner).unwrap_or(wrapper);
    }
    if !commit_list::opens_log(inner.subject) && !footer::is_footer(inner.subject) {
        wrapper.title = inner.subject.strip_prefix("* ").unwrap_or(inner.subject);
        wrapper.body = inner.body;
    }
    wrapper
}

/// The rest of `text` if it starts with one of the `openings`.
pub fn after_any<'a>(text: &'a str, openings: &[&str]) -> Option<&'a str> {
    openings
        .iter()
        .find_map(|opening| text.strip_prefix(opening))
}

/// The word that follows `marker` in `text`, without its quotes.
pub fn name_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(marker)?;
    rest.split_whitespace().next().map(unquoted)
}

pub fn unquoted(name: &str) -> &str {
    name.trim_matches(['\'', '"', ','])
}

/// What follows the first `separator`, or all of `text` if it has none: `totals` of `ann/totals`.
pub fn without_prefix(text: &str, separator: char) -> &str {
    match text.split_once(separator) {
        Some((_, rest)) => rest,
        None => text,
    }
}
