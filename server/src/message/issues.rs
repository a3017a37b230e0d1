//! The issues that a message refers to by number.

use std::sync::LazyLock;

use regex::Regex;

use super::unwrapped::UnwrappedMessage;

/// `#12` as a word of its own, and so not in `other/repo#12`.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(?:^|[ (\[,:])#([1-9][0-9]*)\b")
        .expect("the pattern of an issue's number is valid")
});

/// A word that refers, with the numbers that follow it: "Fixes #56, #57 and #58".
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?i-u)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|issue|items|bug|for|to|in):?",
        r"(?: +#[0-9]+,?(?: and)?)+\b",
    ))
    .expect("the pattern of a reference to issues is valid")
});

/// A reference that makes a forge close what it names.
static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)^(?:fix|close|resolve)").expect("the pattern of a closing word is valid")
});

/// GitHub's other way to write the `#` of `#12`.
static GH_PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)\bgh-").expect("the pattern of a number's prefix is valid")
});

/// The numbers in order, with repeats. Any `#12` counts in the subject. In the body, where `#3`
/// may be a frame of a stack trace, it counts only after a word such as "fixes" or "see".
pub fn issue_numbers(message: &str) -> Vec<u32> {
    let message = UnwrappedMessage::parse(message);
    let mut numbers = Vec::new();
    if !message.lacks_title() {
        numbers = numbers_in(message.subject);
    }
    for reference in REFERENCE.find_iter(message.body) {
        numbers.extend(numbers_in(reference.as_str()));
    }
    numbers
}

/// The issues and pull requests that the message closes, as "Closes #12" or "fixes gh-12" does.
pub fn closed_numbers(message: &str) -> Vec<u32> {
    let message = GH_PREFIX.replace_all(message, "#");
    let mut numbers = Vec::new();
    for reference in REFERENCE.find_iter(&message) {
        if CLOSING.is_match(reference.as_str()) {
            numbers.extend(numbers_in(reference.as_str()));
        }
    }
    numbers
}

/// A number that is too large for an issue is left out.
fn numbers_in(text: &str) -> Vec<u32> {
    NUMBER
        .captures_iter(text)
        .filter_map(|found| found[1].parse().ok())
        .collect()
}
