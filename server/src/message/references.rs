//! The other commits that a message names: reverted, copied or blamed.

use super::revert_trailers::{self, strip_prefix_in_any_case, without_commit_url};
use super::subject::SubjectAndBody;
use super::unwrapped::UnwrappedMessage;
use super::words::is_hash;

/// A shorter run of digits is more often a ticket than a commit, unless it is called a commit.
const MIN_ALL_DIGIT_HASH_LENGTH: usize = 10;
/// How many words before "introduced in HASH" are searched for the thing that was introduced.
const MAX_WORDS_BEFORE_INTRODUCED: usize = 6;
/// Stands in a list of words for the end of a sentence or a paragraph.
const SENTENCE_END: &str = ".";

/// How the subject of a revert opens. [`may_revert`] also counts on finding one of these in each
/// verb that [`ends_with_revert_verb`] takes.
const REVERT_VERBS: &[&str] = &[
    "revert",
    "undo ",
    "back out ",
    "backout ",
    "backed out ",
    "roll back ",
    "rollback ",
];
/// Words that blame the hash which directly follows them: "Fixes: 1a2b3c4d".
const BLAMING_KEYS: &str = "fixes fix regressed-by broken-by caused-by introduced-by";
/// Words that blame a hash across a preposition: "broken by 1a2b3c4d".
const BLAMING_WORDS: &str = "regression regressed broken broke bug breakage bisected bisects \
    fallout";
/// Further words for a fault, which blame only the commit that "introduced" it.
const FAULT_WORDS: &str = "issue problem crash leak error mistake typo race panic fix fixes \
    failure";

/// What a message says about the commits that it undoes or copies. Hashes may be abbreviated.
#[derive(Debug)]
pub struct References<'a> {
    /// The subject says that the commit takes a change back.
    pub is_revert: bool,
    pub reverted_commits: Vec<&'a str>,
    /// `X` of `Revert "X"` or `revert: X`, without any wrapper that it quotes around `X`.
    pub reverted_subject: Option<&'a str>,
    /// The pull request that a revert says it takes back.
    pub reverted_request: Option<u32>,
    /// `H` of the first `(cherry picked from commit H)`, which names the original.
    pub picked_from: Option<&'a str>,
}

impl<'a> References<'a> {
    pub fn parse(title: &'a str, body: &'a str) -> References<'a> {
        let quoted = reverted_subject(title);
        let mut reverted_commits = Vec::new();
        // In `Revert "Revert 1a2b3c4d"` the quoted hash is a commit that this one brings back.
        if quoted.is_none() || !title.contains('"') {
            reverted_commits.extend(said_to_be_reverted(title));
        }
        reverted_commits.extend(said_to_be_reverted(body));

        let quoted = quoted.map(UnwrappedMessage::parse);
        let mut reverted_request = None;
        if reverts_wholly(title) {
            if reverted_commits.is_empty() {
                reverted_commits = revert_trailers::hashes(body);
            }
            let quoted_wrapper = quoted.and_then(|quoted| quoted.wrapper);
            reverted_request = revert_trailers::request(body)
                .or(quoted_wrapper.and_then(|wrapper| wrapper.pull_request));
        }
        References {
            is_revert: is_revert_subject(title),
            reverted_commits,
            reverted_subject: quoted.map(|quoted| quoted.subject),
            reverted_request,
            picked_from: picked_from(title).or_else(|| picked_from(body)),
        }
    }
}

/// A quick test of a whole message. If it fails, the message's [`References`] tell of no revert.
pub fn may_revert(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    REVERT_VERBS
        .iter()
        .any(|verb| text.contains(verb.trim_end()))
}

/// The hashes after words such as "This reverts commit".
fn said_to_be_reverted(text: &str) -> Vec<&str> {
    if !may_speak_of_reverting(text) {
        return Vec::new();
    }
    hashes_after(text, ends_with_revert_verb)
}

/// Whether the title opens with "revert", maybe after "area:", and does not take back only a part.
/// "Undo" and "roll back" are not enough here, since they are also things that a product does.
fn reverts_wholly(title: &str) -> bool {
    let after_area = title.split_once([':', ']']).map_or("", |(_, rest)| rest);
    let opens_with_revert = strip_prefix_in_any_case(title, "revert").is_some()
        || strip_prefix_in_any_case(after_area.trim_start(), "revert ").is_some();
    if !opens_with_revert {
        return false;
    }
    let own_words = title.split('"').next().unwrap_or(title);
    !own_words
        .split(' ')
        .any(|word| is_one_of(word, "part parts partial partially partly some"))
}

/// `X` of a message that opens with `Revert "X"`, `revert: X` or `revert(scope): X`.
pub fn reverted_subject(text: &str) -> Option<&str> {
    let subject = SubjectAndBody::split(text).subject;
    let rest = strip_prefix_in_any_case(subject, "revert")?;
    let after_scope = match rest.strip_prefix('(') {
        Some(scoped) => scoped.split_once(')')?.1,
        None => rest,
    };
    let after_type = after_scope.trim_start_matches('!').strip_prefix(':');
    let object = after_type.unwrap_or(rest).trim_start();
    if let Some(quoted) = object.strip_prefix('"') {
        // A subject that was cut short has no closing quote.
        let title = quoted.rsplit_once('"').map_or(quoted, |(inner, _)| inner);
        return non_empty(title);
    }
    // Azure DevOps may put the title in single quotes.
    if let Some(title) = object
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''))
    {
        return non_empty(title);
    }
    // Without quotes, only the form with a colon repeats a subject.
    non_empty(after_type?.trim())
}

fn non_empty(text: &str) -> Option<&str> {
    if text.is_empty() { None } else { Some(text) }
}

/// Whether the subject opens with a verb for taking a change back, maybe after "area:" or "[tag]".
pub fn is_revert_subject(subject: &str) -> bool {
    if opens_with_revert_verb(subject) {
        return true;
    }
    match subject.split_once([':', ']']) {
        Some((_, sentence)) => opens_with_revert_verb(sentence.trim_start()),
        None => false,
    }
}

fn opens_with_revert_verb(text: &str) -> bool {
    REVERT_VERBS
        .iter()
        .any(|verb| strip_prefix_in_any_case(text, verb).is_some())
}

/// A quick test that spares most messages the search for hashes.
fn may_speak_of_reverting(text: &str) -> bool {
    ["evert", "EVERT", "Undo", " undo", "ackout"]
        .iter()
        .any(|part| text.contains(part))
}

/// Whether the words end like "this reverts commit", and not like "this partly reverts commit".
fn ends_with_revert_verb(words: &[&str]) -> bool {
    let Some((verb, earlier)) = without_trailing_words(words, "commit commits of the").split_last()
    else {
        return false;
    };
    let is_hedged = last_words(earlier, 2)
        .iter()
        .any(|word| is_one_of(word, "partially partly partial not don't mostly"));
    is_one_of(verb, "revert reverts reverting undo undoes backout") && !is_hedged
}

fn picked_from(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once("(cherry picked from commit ")?;
    let word = rest.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    if is_hash(word) { Some(word) } else { None }
}

/// The words of a message, among which its hashes and numbers such as `#12` stand on their own.
/// The note that `git cherry-pick -x` adds is left out, since the author did not write it.
pub fn reference_words(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter(|line| !line.starts_with("(cherry picked from"))
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '#'))
}

/// The hashes that `text` names as the cause of what it corrects.
pub fn blamed_commits(text: &str) -> Vec<&str> {
    hashes_after(text, ends_with_blame)
}

/// Whether the words end like "Fixes:", "broken by commit" or "the leak was introduced in".
fn ends_with_blame(words: &[&str]) -> bool {
    let Some((last, earlier)) = without_trailing_words(words, "commit commits the").split_last()
    else {
        return false;
    };
    if !is_one_of(last, "in by from since with to of") {
        return is_one_of(last, BLAMING_KEYS);
    }
    let Some((verb, earlier)) = earlier.split_last() else {
        return false;
    };
    if is_one_of(verb, "introduced appeared") {
        return is_fault_introduced(last_words(earlier, MAX_WORDS_BEFORE_INTRODUCED));
    }
    is_one_of(verb, BLAMING_WORDS) || is_one_of(verb, "caused")
}

/// Whether the words before "introduced" name a fault, or no thing at all. "The leak was
/// introduced in" and "It was introduced in" blame a commit; "the helper introduced in" does not.
fn is_fault_introduced(words: &[&str]) -> bool {
    let words = without_trailing_words(words, "was were been has got first");
    let Some(nearest) = words.last() else {
        return true;
    };
    if *nearest == SENTENCE_END || is_one_of(nearest, "this it") {
        return true;
    }
    let mut same_sentence = words.iter().rev().take_while(|word| **word != SENTENCE_END);
    same_sentence.any(|word| is_one_of(word, BLAMING_WORDS) || is_one_of(word, FAULT_WORDS))
}

/// Each hash for which `introduces` accepts the words before it.
///
/// Accepted hashes and the word "and" are not among those words, so that in "reverts A, B and C"
/// all three hashes follow "reverts".
fn hashes_after(text: &str, introduces: fn(&[&str]) -> bool) -> Vec<&str> {
    let mut hashes = Vec::new();
    let mut words_before = Vec::new();
    for paragraph in text.split("\n\n") {
        for token in paragraph.split(|c: char| c.is_whitespace() || c == ',') {
            let token = without_commit_url(token);
            let word = token.trim_matches(|c: char| !c.is_alphanumeric());
            let is_commit = !token.contains('#') && is_commit_hash(word, &words_before);
            if is_commit && introduces(&words_before) {
                if !hashes.contains(&word) {
                    hashes.push(word);
                }
            } else if !word.is_empty() && word != "and" {
                words_before.push(word);
            }
            if token.ends_with('.') {
                words_before.push(SENTENCE_END);
            }
        }
        words_before.push(SENTENCE_END);
    }
    hashes
}

fn is_commit_hash(word: &str, words_before: &[&str]) -> bool {
    if !is_hash(word) {
        return false;
    }
    let may_be_ticket =
        word.len() < MIN_ALL_DIGIT_HASH_LENGTH && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_called_commit = words_before
        .last()
        .is_some_and(|last| last.eq_ignore_ascii_case("commit"));
    !may_be_ticket || is_called_commit
}

/// `words` without those at their end that are in the space-separated list `ignored`.
fn without_trailing_words<'a, 'b>(mut words: &'a [&'b str], ignored: &str) -> &'a [&'b str] {
    while let [earlier @ .., last] = words
        && is_one_of(last, ignored)
    {
        words = earlier;
    }
    words
}

fn last_words<'a, 'b>(words: &'a [&'b str], count: usize) -> &'a [&'b str] {
    &words[words.len().saturating_sub(count)..]
}

/// Whether `word`, in any case, is in the space-separated list `choices`.
pub fn is_one_of(word: &str, choices: &str) -> bool {
    choices
        .split_ascii_whitespace()
        .any(|choice| word.eq_ignore_ascii_case(choice))
}
