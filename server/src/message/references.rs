//! The other commits that a message names: reverted, copied or blamed.

use super::words::is_hash;

/// The number of the pull request that a squash merge appends to its subject: "Add retries (#12)".
pub fn squashed_request(subject: &str) -> Option<u32> {
    subject.strip_suffix(')')?.rsplit_once("(#")?.1.parse().ok()
}

/// The number in a subject that GitHub wrote, for a merge or for a squash.
pub fn request_in_subject(subject: &str) -> Option<u32> {
    match subject.strip_prefix("Merge pull request ") {
        Some(rest) => rest.split(' ').next()?.strip_prefix('#')?.parse().ok(),
        None => squashed_request(subject),
    }
}

/// "Add retries" for "Add retries (#12)".
pub fn without_request_number(subject: &str) -> &str {
    match subject.rsplit_once(" (#") {
        Some((title, _)) if subject.ends_with(')') => title,
        _ => subject,
    }
}

/// Hashes, maybe abbreviated, that the message says it reverts.
pub fn reverted(message: &str) -> Vec<&str> {
    let message = super::bounded(message);
    // The quoted subject of a reverted revert names a commit that this one brings back.
    let own_words = match message.split_once('\n').unwrap_or((message, "")) {
        (subject, body) if subject.contains('"') && reverted_subject(subject).is_some() => body,
        _ => message,
    };
    hashes_after(own_words, |before| {
        let is_verb = |word: &str| {
            is_any(
                word,
                &[
                    "revert",
                    "reverts",
                    "reverting",
                    "undo",
                    "undoes",
                    "backout",
                ],
            )
        };
        let mut words = before
            .iter()
            .rev()
            .skip_while(|word| is_any(word, &["commit", "commits", "of", "the"]));
        let hedges = ["partially", "partly", "partial", "not", "don't", "mostly"];
        words.next().is_some_and(|word| is_verb(word))
            && !words.take(2).any(|word| is_any(word, &hedges))
    })
}

/// Whether the subject, past its prefixes, opens with a verb for taking a change back.
pub fn is_revert(message: &str) -> bool {
    let subject = super::first_line(message).0;
    let verbs = [
        "revert",
        "undo ",
        "back out ",
        "backout ",
        "backed out ",
        "roll back ",
        "rollback ",
    ];
    let opens = |text: &str| {
        verbs.iter().any(|verb| {
            text.get(..verb.len())
                .is_some_and(|start| is_any(start, &[verb]))
        })
    };
    opens(subject)
        || subject
            .split_once([':', ']'])
            .is_some_and(|(_, sentence)| opens(sentence.trim_start()))
}

/// `X` of `Revert "X"` or `revert: X`.
pub fn reverted_subject(message: &str) -> Option<&str> {
    let subject = super::bounded(message)
        .trim_start()
        .lines()
        .next()?
        .trim_end();
    let rest = subject
        .get(..6)
        .filter(|word| word.eq_ignore_ascii_case("revert"))
        .map(|_| &subject[6..])?;
    let typed = match rest.strip_prefix('(') {
        Some(scoped) => scoped.split_once("):").map(|(_, title)| title),
        None => rest.strip_prefix(':'),
    };
    let title = typed.unwrap_or(rest).trim_start();
    let quoted = title
        .strip_prefix('"')
        .map(|inner| inner.rsplit_once('"').map_or(inner, |(inner, _)| inner));
    quoted
        .or(typed.map(str::trim))
        .filter(|title| !title.is_empty())
}

/// `H` of the first `(cherry picked from commit H)`, which names the original.
pub fn picked_from(message: &str) -> Option<&str> {
    let (_, rest) = super::bounded(message).split_once("(cherry picked from commit ")?;
    rest.split(|c: char| !c.is_ascii_alphanumeric())
        .next()
        .filter(|hash| is_hash(hash))
}

/// Hashes that the message names as the cause of what it corrects.
pub fn fixed_commits(message: &str) -> Vec<&str> {
    hashes_after(super::bounded(message), |before| {
        let mut words = before
            .iter()
            .rev()
            .skip_while(|word| is_any(word, &["commit", "commits", "the"]))
            .peekable();
        let has_link = words
            .next_if(|word| is_any(word, &["in", "by", "from", "since", "with", "to", "of"]))
            .is_some();
        let Some(word) = words.next() else {
            return false;
        };
        if !has_link {
            return is_any(
                word,
                &[
                    "fixes",
                    "fix",
                    "regressed-by",
                    "broken-by",
                    "caused-by",
                    "introduced-by",
                ],
            );
        }
        let faults = [
            "regression",
            "regressed",
            "broken",
            "broke",
            "bug",
            "breakage",
            "bisected",
            "bisects",
            "fallout",
        ];
        // "The helper introduced in H" blames nothing.
        is_any(word, &faults)
            || is_any(word, &["caused"])
            || is_any(word, &["introduced", "appeared"])
                && opens_or_blames(words.copied().take(6), &faults)
    })
}

/// Whether the words before "introduced", nearest first, name a fault or no thing at all.
fn opens_or_blames<'a>(earlier: impl Iterator<Item = &'a str>, faults: &[&str]) -> bool {
    let others = [
        "issue", "problem", "crash", "leak", "error", "mistake", "typo", "race", "panic", "fix",
        "fixes", "failure",
    ];
    let mut earlier = earlier
        .skip_while(|word| is_any(word, &["was", "were", "been", "has", "got", "first"]))
        .peekable();
    earlier
        .peek()
        .is_none_or(|word| is_any(word, &["this", "it", "."]))
        || earlier
            .take_while(|word| *word != ".")
            .any(|word| is_any(word, faults) || is_any(word, &others))
}

fn is_any(word: &str, choices: &[&str]) -> bool {
    choices
        .iter()
        .any(|choice| word.eq_ignore_ascii_case(choice))
}

/// Each hash whose preceding words satisfy `introduces`, and those listed right after it.
fn hashes_after(text: &str, introduces: impl Fn(&[&str]) -> bool) -> Vec<&str> {
    let mut hashes = Vec::new();
    let mut before: Vec<&str> = Vec::new();
    for token in text.split("\n\n").flat_map(|part| {
        part.split(|c: char| c.is_whitespace() || c == ',')
            .chain(["."])
    }) {
        let token = token
            .rsplit_once("/commit/")
            .map_or(token, |(_, hash)| hash);
        let word = token.trim_matches(|c: char| !c.is_alphanumeric());
        // A short run of digits is more often a ticket than a commit, unless it is called one.
        let is_number = word.len() < 10 && word.bytes().all(|byte| byte.is_ascii_digit());
        let is_commit = !is_number || before.last().is_some_and(|last| is_any(last, &["commit"]));
        if is_hash(word) && is_commit && !token.contains('#') && introduces(&before) {
            if !hashes.contains(&word) {
                hashes.push(word);
            }
        } else if !word.is_empty() && word != "and" {
            before.push(word);
        }
        if token.ends_with('.') {
            before.push(".");
        }
    }
    hashes
}
