//! A commit message, taken apart.

use super::references::References;
use super::subject::SubjectAndBody;
use super::title::Title;
use super::wrapper::{self, Wrapper};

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
    /// What a forge wrote when it merged a pull request.
    pub wrapper: Option<Wrapper<'a>>,
    /// The line in which the author names the change. Usually that is the subject.
    pub title: Title<'a>,
    /// All that follows the title: prose, lists and trailers.
    pub description: &'a str,
    pub references: References<'a>,
}

impl<'a> ParsedMessage<'a> {
    pub fn parse(text: &'a str) -> ParsedMessage<'a> {
        let text = &text[..text.floor_char_boundary(MAX_MESSAGE_BYTES)];
        let as_written = SubjectAndBody::split(text);

        let mut parts = split_off_title(text);
        if wrapper::has_title_in_body(parts.title, parts.description)
            && !parts.description.trim().is_empty()
        {
            parts = split_off_title(parts.description);
        }
        ParsedMessage {
            as_written,
            wrapper: Wrapper::parse(as_written),
            title: Title::parse(parts.title),
            description: parts.description,
            references: References::parse(text),
        }
    }
}

struct TitleAndDescription<'a> {
    title: &'a str,
    description: &'a str,
}

/// Splits `text` after its first line, or at the limit if that line is too long for a title.
fn split_off_title(text: &str) -> TitleAndDescription<'_> {
    let text = text.trim_start();
    let line_end = text.find('\n').unwrap_or(text.len());
    let title_end = text.floor_char_boundary(line_end.min(MAX_TITLE_BYTES));
    TitleAndDescription {
        title: &text[..title_end],
        description: &text[title_end..],
    }
}
