//! The number of a pull request, as forges append it to a title: "Add retries (#12)".

use crate::model::ForgeSoftware;

/// The pull request that a message names as its own.
#[derive(Clone, Copy, Debug)]
pub struct RequestNumber {
    pub number: u32,
    /// The forge that wrote it, if no other writes it in this way.
    pub software: Option<ForgeSoftware>,
    /// It is written `(#12)`, which on GitLab and Azure DevOps is an issue.
    pub may_be_issue: bool,
}

/// The parts of a subject such as "Add retries (#12)".
struct SuffixedSubject<'a> {
    title: &'a str,
    /// What precedes the digits: `#`, `!`, `shop/billing!` or `pull request #`.
    mark: &'a str,
    /// "12", or several numbers, as in "12, #13".
    numbers: &'a str,
}

/// 12 for "Add retries (#12)", "Add retries (!12)" and "Add retries (pull request #12)".
pub fn appended_request(subject: &str) -> Option<RequestNumber> {
    let parts = split_off_suffix(subject)?;
    Some(RequestNumber {
        number: parts.numbers.parse().ok()?,
        software: None,
        may_be_issue: parts.mark == "#",
    })
}

/// "Add retries" for "Add retries (#12)", and for a backport's "Add retries (#12) (#13)".
pub fn without_request_number(mut subject: &str) -> &str {
    while let Some(parts) = split_off_suffix(subject) {
        subject = parts.title;
    }
    subject
}

/// The last number in parentheses, wherever it stands: 12 for "Add retries (#12) [skip ci]".
pub fn last_mentioned_request(subject: &str) -> Option<u32> {
    let (_, rest) = subject.rsplit_once("(#")?;
    leading_number(rest)
}

/// The number that `text` starts with.
pub fn leading_number(text: &str) -> Option<u32> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    text[..digits].parse().ok()
}

fn split_off_suffix(subject: &str) -> Option<SuffixedSubject<'_>> {
    let (title, reference) = subject.strip_suffix(')')?.rsplit_once('(')?;
    let (mark, numbers) = reference.split_at(reference.find(['#', '!'])? + 1);
    let is_mark = matches!(mark, "#" | "!" | "pull request #" | "PR #")
        || (mark.ends_with('!') && mark.contains('/') && !mark.contains(' '));
    let are_numbers = numbers.starts_with(|c: char| c.is_ascii_digit())
        && numbers
            .chars()
            .all(|c| c.is_ascii_digit() || matches!(c, '#' | '!' | ',' | ' '));
    if !is_mark || !are_numbers || title.is_empty() {
        return None;
    }
    Some(SuffixedSubject {
        title: title.trim_end(),
        mark,
        numbers,
    })
}
