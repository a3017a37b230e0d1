//! The words that each forge puts around a pull request's title when it merges it.
//!
//! To support another forge, write a function like those below and list it in [`FORGE_FORMATS`].

use super::request_number::leading_number;
use super::subject::SubjectAndBody;

/// GitLab ends a merge's message with these words and a reference such as `shop/billing!7`.
pub const GITLAB_FOOTER: &str = "See merge request ";

/// Reads the messages of one forge, and returns `None` for all others.
type ForgeFormat = fn(SubjectAndBody<'_>) -> Option<Wrapper<'_>>;

/// The first format that fits wins. GitLab is last because it alone is not known by its subject.
const FORGE_FORMATS: &[ForgeFormat] = &[
    gitea,
    github,
    homu,
    bitbucket_server_or_azure,
    bitbucket_cloud,
    bors,
    gitlab,
];

/// What a forge's message says of the pull request that it merged.
#[derive(Debug)]
pub struct Wrapper<'a> {
    pub pull_request: Option<u32>,
    /// The branch that was merged, without its owner.
    pub source_branch: Option<&'a str>,
    /// The pull request's title. It is empty if the message does not give it.
    pub title: &'a str,
}

impl<'a> Wrapper<'a> {
    pub fn parse(message: SubjectAndBody<'a>) -> Option<Wrapper<'a>> {
        FORGE_FORMATS.iter().find_map(|format| format(message))
    }
}

/// Whether the subject is only a forge's formula, so that the author's words start in the body.
///
/// This matters where such a message ends up on an ordinary commit, as after a cherry-pick.
pub fn has_title_in_body(subject: &str, body: &str) -> bool {
    subject.starts_with("Merge pull request ")
        || subject.starts_with("Backport pull request ")
        || (subject.starts_with("Merge branch ") && body.contains(GITLAB_FOOTER))
}

/// `Merge pull request 'TITLE' (#7) from ann:totals into main`
fn gitea(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let rest = message.subject.strip_prefix("Merge pull request '")?;
    let (title, rest) = rest.rsplit_once("' (#")?;
    Some(Wrapper {
        pull_request: leading_number(rest),
        source_branch: name_after(rest, " from ").map(|name| without_prefix(name, ':')),
        title,
    })
}

/// `Merge pull request #7 from ann/totals`, with the title in the body.
///
/// An older Bitbucket Server writes `Merge pull request #7 in SHOP/billing from totals to main`.
/// There the branch has no owner, and the body may be git's list of commits instead of a title.
fn github(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let rest = message.subject.strip_prefix("Merge pull request #")?;
    let mut source_branch = name_after(rest, " from ");
    if !rest.contains(" in ") {
        source_branch = source_branch.map(|name| without_prefix(name, '/'));
    }
    Some(Wrapper {
        pull_request: leading_number(rest),
        source_branch,
        title: title_in_body(message, "* commit '"),
    })
}

/// `Auto merge of #7 - ann:totals, r=bob`, with the title in the body.
fn homu(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let rest = after_any(message.subject, &["Auto merge of #", "Rollup merge of #"])?;
    Some(Wrapper {
        pull_request: leading_number(rest),
        source_branch: name_after(rest, " - ").map(|name| without_prefix(name, ':')),
        title: message.first_body_line(),
    })
}

/// `Pull request #7: TITLE` or `Merged PR 7: TITLE`.
///
/// Bitbucket Server adds a body such as `Merge in SHOP/billing from totals to main`.
fn bitbucket_server_or_azure(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let rest = after_any(message.subject, &["Pull request #", "Merged PR "])?;
    let body_line = message.first_body_line();
    let source_branch = if body_line.starts_with("Merge in ") {
        name_after(body_line, " from ")
    } else {
        None
    };
    Some(Wrapper {
        pull_request: leading_number(rest),
        source_branch,
        title: without_prefix(rest, ':'),
    })
}

/// `Merged in totals (pull request #7)`, with the title in the body.
fn bitbucket_cloud(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let rest = message.subject.strip_prefix("Merged in ")?;
    Some(Wrapper {
        pull_request: rest
            .split_once('#')
            .and_then(|(_, number)| leading_number(number)),
        source_branch: rest.split_whitespace().next(),
        title: message.first_body_line(),
    })
}

/// `Merge #7`, with a body such as `7: TITLE r=bob a=ann`.
fn bors(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let number = leading_number(message.subject.strip_prefix("Merge #")?)?;
    let body_line = message.first_body_line();
    if !body_line.contains(": ") {
        return None;
    }
    let numbered_title = body_line.split(" r=").next()?;
    Some(Wrapper {
        pull_request: Some(number),
        source_branch: None,
        title: without_prefix(numbered_title, ':'),
    })
}

/// `Merge branch 'totals' into 'main'`, with the title and then the footer in the body.
fn gitlab(message: SubjectAndBody<'_>) -> Option<Wrapper<'_>> {
    let (_, reference) = message.body.rsplit_once(GITLAB_FOOTER)?;
    Some(Wrapper {
        pull_request: leading_number(without_prefix(reference, '!')),
        source_branch: name_after(message.subject, "Merge branch "),
        title: title_in_body(message, GITLAB_FOOTER),
    })
}

/// The body's first line, or "" if it starts with `boilerplate` and so is no title.
fn title_in_body<'a>(message: SubjectAndBody<'a>, boilerplate: &str) -> &'a str {
    let line = message.first_body_line();
    if line.starts_with(boilerplate) {
        ""
    } else {
        line
    }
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
