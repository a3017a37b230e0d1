//! A commit message, taken apart.

use super::description::Description;
use super::references::References;
use super::subject::SubjectAndBody;
use super::title::{Title, without_leading_keys};
use super::unwrapped::UnwrappedMessage;

/// Only this much of a message is read, so that a pasted log cannot slow a run down.
const MAX_MESSAGE_BYTES: usize = 64 * 1024;
/// Some messages are one long line. What lies beyond this length is read as their description.
const MAX_TITLE_BYTES: usize = 400;

/// The parts of a commit message, or of a pull request's title.
///
/// ```text
/// Merge pull request #7 from ann/totals    the subject, here a forge's wrapper
///
/// fix(cart): round refunds down            the title, with its type and scope
///
/// This reverts commit 1a2b3c4d.            the description, here with a reference
/// ```
#[derive(Debug)]
pub struct ParsedMessage<'a> {
    pub as_written: SubjectAndBody<'a>,
    pub unwrapped: UnwrappedMessage<'a>,
    /// The line in which the author names the change, without a tracker's key before it and a pull
    /// request's number after it, so that neither hides how the line opens or ends.
    pub title: Title<'a>,
    pub description: Description,
    pub references: References<'a>,
}

impl<'a> ParsedMessage<'a> {
    pub fn parse(text: &'a str) -> ParsedMessage<'a> {
        let text = &text[..text.floor_char_boundary(MAX_MESSAGE_BYTES)];
        let unwrapped = UnwrappedMessage::parse(text);
        let line = without_leading_keys(unwrapped.title());
        let (title, overflow) = line.split_at(line.floor_char_boundary(MAX_TITLE_BYTES));
        let mut description = Description::of(&unwrapped);
        if !overflow.is_empty() {
            description.own = format!("{overflow}\n\n{}", description.own);
        }
        let mut title = Title::parse(title);
        title.prefixes.has_ticket |= line != unwrapped.title();
        ParsedMessage {
            as_written: SubjectAndBody::split(text),
            unwrapped,
            title,
            description,
            references: References::parse(line, unwrapped.body),
        }
    }
}
