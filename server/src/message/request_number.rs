//! The number of a pull request, as forges write it into a message: "Add retries (#12)".

use std::sync::LazyLock;

use regex::Regex;

/// A subject to which a squash merge appended the number of its pull request.
pub struct SquashedSubject<'a> {
    /// The subject without the number.
    pub title: &'a str,
    pub pull_request: u32,
}

impl<'a> SquashedSubject<'a> {
    pub fn parse(subject: &'a str) -> Option<SquashedSubject<'a>> {
        let parts = split_off_suffix(subject)?;
        Some(SquashedSubject {
            title: parts.before.trim(),
            pull_request: parts.number.parse().ok()?,
        })
    }
}

/// 12 for "Add retries (#12)".
pub fn squashed_request(subject: &str) -> Option<u32> {
    SquashedSubject::parse(subject).map(|squashed| squashed.pull_request)
}

/// The number in a subject that GitHub wrote, for a merge or for a squash.
pub fn request_in_subject(subject: &str) -> Option<u32> {
    match subject.strip_prefix("Merge pull request ") {
        Some(rest) => rest.split(' ').next()?.strip_prefix('#')?.parse().ok(),
        None => squashed_request(subject),
    }
}

/// "Add retries" for "Add retries (#12)", and for "Add retries (#12, #13)".
pub fn without_request_number(subject: &str) -> &str {
    match split_off_suffix(subject) {
        Some(parts) => parts.before.strip_suffix(' ').unwrap_or(subject),
        None => subject,
    }
}

/// Whether the subject ends like that of a squash merge, with one number or with several.
pub fn has_request_suffix(subject: &str) -> bool {
    split_off_suffix(subject.trim_end()).is_some()
}

/// The last number in parentheses, wherever it stands: 12 for "Add retries (#12) [skip ci]".
pub fn last_mentioned_request(subject: &str) -> Option<u32> {
    let (_, rest) = subject.rsplit_once("(#")?;
    leading_number(rest)
}

/// 12 for "Merged in retries (pull request #12)".
pub fn bitbucket_request(subject: &str) -> Option<u32> {
    let (_, number) = subject.strip_suffix(')')?.rsplit_once("(pull request #")?;
    number.parse().ok()
}

/// The last merge request in a message, written "See merge request shop/billing!12" or "(!12)".
pub fn gitlab_request(message: &str) -> Option<u32> {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"See merge request [^ !]*![0-9]+|\(![0-9]+\)")
            .expect("the pattern of GitLab's references is valid")
    });
    let reference = REFERENCE.find_iter(message).last()?;
    let (_, number) = reference.as_str().split_once('!')?;
    leading_number(number)
}

/// The number that `text` starts with.
pub fn leading_number(text: &str) -> Option<u32> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    text[..digits].parse().ok()
}

/// The parts of a subject such as "Add retries (#12)".
struct SuffixedSubject<'a> {
    /// "Add retries ", with its space.
    before: &'a str,
    /// "12". It is whatever follows `(#`, and so may also be "12, #13".
    number: &'a str,
}

fn split_off_suffix(subject: &str) -> Option<SuffixedSubject<'_>> {
    let (before, number) = subject.strip_suffix(')')?.rsplit_once("(#")?;
    Some(SuffixedSubject { before, number })
}
