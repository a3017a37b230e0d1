//! What a merge's message says of the branch that it merged, in the words of git and of each forge.

use serde::{Deserialize, Serialize};

use super::classify;
use crate::model::text;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MergeMessage {
    /// The branch that was merged, without its remote or owner.
    pub source: Option<String>,
    /// A `git pull`, a tag or another repository: what it brings has shipped elsewhere.
    pub is_sync: bool,
    /// The pull request's number.
    pub request: Option<u32>,
    /// The pull request's title, else the merge's own description, else its subject.
    pub title: String,
    /// The title is a paragraph about the branch, which may tell of more than its fix.
    pub is_description: bool,
    pub says_fix: bool,
}

fn number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

fn word_after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    Some(
        text.split_once(mark)?
            .1
            .split_whitespace()
            .next()?
            .trim_matches(['\'', '"', ',']),
    )
}

fn after(text: &str, mark: char) -> &str {
    text.split_once(mark).map_or(text, |(_, rest)| rest)
}

/// Source branch, number and title, when a forge wrote the message.
fn request<'a>(subject: &'a str, body: &'a str) -> Option<(Option<&'a str>, Option<u32>, &'a str)> {
    let first = body.lines().next().unwrap_or("");
    let behind = |opening: &str| subject.strip_prefix(opening);
    if let Some(rest) = behind("Merge pull request '") {
        let (title, rest) = rest.rsplit_once("' (#")?;
        return Some((
            word_after(rest, " from ").map(|name| after(name, ':')),
            number(rest),
            title,
        ));
    }
    if let Some(rest) = behind("Merge pull request #") {
        let has_owner = !rest.contains(" in ");
        let source =
            word_after(rest, " from ").map(|name| if has_owner { after(name, '/') } else { name });
        return Some((
            source,
            number(rest),
            if first.starts_with("* commit '") {
                ""
            } else {
                first
            },
        ));
    }
    if let Some(rest) = behind("Auto merge of #").or(behind("Rollup merge of #")) {
        return Some((
            word_after(rest, " - ").map(|name| after(name, ':')),
            number(rest),
            first,
        ));
    }
    if let Some(rest) = behind("Pull request #").or(behind("Merged PR ")) {
        return Some((
            word_after(first, " from ").filter(|_| first.starts_with("Merge in ")),
            number(rest),
            after(rest, ':'),
        ));
    }
    if let Some(rest) = behind("Merged in ") {
        return Some((
            rest.split_whitespace().next(),
            rest.split_once('#').and_then(|(_, at)| number(at)),
            first,
        ));
    }
    if let Some(rest) =
        behind("Merge #").filter(|rest| number(rest).is_some() && first.contains(": "))
    {
        return Some((None, number(rest), after(first.split(" r=").next()?, ':')));
    }
    let (_, reference) = body.rsplit_once("See merge request ")?;
    let title = if first.starts_with("See merge request ") {
        ""
    } else {
        first
    };
    Some((
        word_after(subject, "Merge branch "),
        number(after(reference, '!')),
        title,
    ))
}

/// The branch named by what follows "Merge" in a subject that git or a person wrote.
fn merged_branch(rest: &str) -> Option<&str> {
    if let Some(name) =
        word_after(rest, "remote-tracking branch ").or(word_after(rest, "remote branch "))
    {
        return Some(after(
            name.trim_start_matches("refs/")
                .trim_start_matches("remotes/"),
            '/',
        ));
    }
    let name = match rest.split_whitespace().collect::<Vec<_>>()[..] {
        [first, ..] if first.starts_with('"') => return None,
        ["branch" | "branches" | "from" | "with" | "latest", name, ..]
        | [name]
        | [name, "into" | "to" | "branch", ..] => name,
        _ => return None,
    };
    let name = name.trim_matches(['\'', '"', ',']);
    Some(
        ["origin/", "upstream/", "refs/heads/"]
            .iter()
            .find_map(|remote| name.strip_prefix(remote))
            .unwrap_or(name),
    )
}

/// The paragraph that the person merging wrote; git's own lists of commits and conflicts are none.
fn description(body: &str) -> String {
    let paragraph = body.split("\n\n").next().unwrap_or("");
    let is_list = ["* ", "#", "Conflicts:"]
        .iter()
        .any(|opening| paragraph.starts_with(opening));
    if is_list {
        String::new()
    } else {
        paragraph.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// Whether a branch's name, such as `hotfix/login`, plainly says "fix".
fn name_says_fix(name: &str) -> bool {
    let words = name.replace(['/', '-', '_'], " ");
    let reading = classify(&words);
    words.to_ascii_lowercase().contains("fix") && reading.is_clear() && reading.is_candidate(None)
}

/// Whether a title says "fix" firmly enough to pass that on. A pull request's may do so by naming a symptom.
fn title_says_fix(title: &str, is_request: bool) -> bool {
    let reading = classify(title);
    reading.says_fix() || is_request && reading.is_clear() && reading.is_candidate(None)
}

impl MergeMessage {
    #[deprecated(note = "use MergeMessage::parse")]
    pub fn read(message: &str) -> MergeMessage {
        MergeMessage::parse(message)
    }

    pub fn parse(message: &str) -> MergeMessage {
        let message = super::bounded(message).trim_start();
        let (subject, body) = message
            .split_once('\n')
            .map_or((message, ""), |(a, b)| (a.trim(), b.trim_start()));
        let mut merge = MergeMessage::default();
        let (source, title) = if let Some((source, number, title)) = request(subject, body) {
            merge.request = number;
            (source, title.trim().to_owned())
        } else if let Some(rest) = ["Merge ", "merge ", "Merged "]
            .iter()
            .find_map(|verb| subject.strip_prefix(verb))
        {
            let source = merged_branch(rest);
            let is_pull = rest.contains("' of ")
                || (source.is_some() && source == word_after(rest, " into "));
            let elsewhere = [
                "tag '", "tags '", "ref '", "http", "git:", "git@", "ssh:", "file:", "/", "./",
                "../",
            ];
            let first = rest.split(' ').next().unwrap_or(rest);
            let is_host = first
                .split_once(':')
                .is_some_and(|(host, path)| host.contains('.') && !path.is_empty());
            merge.is_sync =
                is_pull || is_host || elsewhere.iter().any(|kind| rest.starts_with(kind));
            let is_own_wording =
                source.is_none() && !merge.is_sync && !rest.starts_with("commit '");
            // Gerrit quotes the title.
            let quoted = rest
                .strip_prefix('"')
                .and_then(|rest| rest.rsplit_once('"'))
                .map(|(title, _)| title);
            let title = if is_own_wording {
                quoted.unwrap_or(rest).to_owned()
            } else {
                description(body)
            };
            merge.is_description = !is_own_wording && title.ends_with('.');
            (source, title)
        } else {
            merge.request = subject.rsplit_once("(#").and_then(|(_, at)| number(at));
            (None, subject.to_owned())
        };
        merge.says_fix = if title.is_empty() {
            source.is_some_and(name_says_fix)
        } else {
            title_says_fix(&title, merge.request.is_some())
        };
        merge.title = text::clip(if title.is_empty() { subject } else { &title }, 300).into_owned();
        merge.source = source.map(|name| text::clip(name, 300).into_owned());
        merge
    }
}
