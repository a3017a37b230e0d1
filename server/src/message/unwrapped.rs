//! A message without the formula and the number that a forge put around its title.
//!
//! All of these have the title "Fix the total", and 7 as their pull request:
//!
//! ```text
//! Fix the total (#7)     Merged PR 7: Fix the total     Merged in totals (pull request #7)
//!
//!                                                       Fix the total
//! ```

use super::footer;
use super::request_number::{RequestNumber, appended_request, without_request_number};
use super::subject::SubjectAndBody;
use super::wrapper::Wrapper;
use crate::model::{Commit, MAX_SUBJECT_CHARACTERS, text};

/// A pull request that backports or forwards another has that one's message inside its own. More
/// layers than this are left as they are, so that no message can make the search long.
const MAX_WRAPPERS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct UnwrappedMessage<'a> {
    /// The outermost formula. Its title and its body are those that the innermost one holds.
    pub wrapper: Option<Wrapper<'a>>,
    /// The line in which the author names the change, still with any `(#7)`. If a wrapper gives no
    /// title, it is the wrapper's own subject.
    pub subject: &'a str,
    /// The lines after that one, as they are.
    pub body: &'a str,
}

impl<'a> UnwrappedMessage<'a> {
    pub fn parse(text: &'a str) -> UnwrappedMessage<'a> {
        let as_written = SubjectAndBody::split(text);
        let mut message = UnwrappedMessage {
            wrapper: None,
            subject: as_written.subject,
            body: as_written.body,
        };
        for _ in 0..MAX_WRAPPERS {
            let Some(inner) = Wrapper::parse(SubjectAndBody {
                subject: message.subject,
                body: message.body,
            }) else {
                break;
            };
            let outer = message.wrapper.unwrap_or(inner);
            message.wrapper = Some(Wrapper {
                is_advisory: outer.is_advisory || inner.is_advisory,
                title: inner.title,
                body: inner.body,
                ..outer
            });
            message.body = inner.body;
            if inner.title.is_empty() {
                break;
            }
            message.subject = inner.title;
        }
        message
    }

    /// The subject without the number of its pull request.
    pub fn title(&self) -> &'a str {
        without_request_number(self.subject)
    }

    /// The commit's own pull request. A formula is the surest sign of it, and then a footer.
    pub fn request(&self) -> Option<RequestNumber> {
        if let Some(wrapper) = self.wrapper
            && let Some(number) = wrapper.pull_request
        {
            return Some(RequestNumber {
                number,
                software: wrapper.software,
                may_be_issue: false,
            });
        }
        footer::request_in(self.body).or_else(|| appended_request(self.subject))
    }

    pub fn pull_request(&self) -> Option<u32> {
        self.request().map(|request| request.number)
    }

    pub fn is_advisory(&self) -> bool {
        self.wrapper.is_some_and(|wrapper| wrapper.is_advisory)
    }

    /// Whether the message is only a forge's formula.
    pub fn lacks_title(&self) -> bool {
        self.wrapper.is_some_and(|wrapper| wrapper.title.is_empty())
    }
}

/// The line by which people know a commit: "Fix the total" for "Merged PR 7: Fix the total".
/// A merge keeps its formula, which says that it is one.
pub fn shown_subject(commit: &Commit) -> String {
    if commit.is_merge() {
        return commit.subject();
    }
    let message = UnwrappedMessage::parse(&commit.message);
    let subject = if !message.is_advisory() {
        message.subject.to_owned()
    } else if message.lacks_title() {
        "Security advisory".to_owned()
    } else {
        format!("Security advisory: {}", message.subject)
    };
    text::clip(&subject, MAX_SUBJECT_CHARACTERS).into_owned()
}
