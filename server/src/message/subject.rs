//! Splits a message into its first line and the rest.

/// A message as git sees it, whoever wrote it.
#[derive(Clone, Copy, Debug)]
pub struct SubjectAndBody<'a> {
    /// The first line that is not blank, trimmed.
    pub subject: &'a str,
    /// The lines after the subject, as they are.
    pub body: &'a str,
}

impl<'a> SubjectAndBody<'a> {
    pub fn split(text: &'a str) -> SubjectAndBody<'a> {
        let text = text.trim_start();
        let (subject, body) = text.split_once('\n').unwrap_or((text, ""));
        SubjectAndBody {
            subject: subject.trim_end(),
            body,
        }
    }

    /// The first line of the body that is not blank, or "" if there is none.
    pub fn first_body_line(&self) -> &'a str {
        self.body.trim_start().lines().next().unwrap_or("")
    }
}
