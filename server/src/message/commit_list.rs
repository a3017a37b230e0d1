//! The log of a branch, as git and Bitbucket Data Center put it into the message that lands it.

use super::subject::SubjectAndBody;

/// Under this line stand the squashed commits as `git log` prints them, newest first.
pub const SQUASH_HEADING: &str = "Squashed commit of the following:";
/// Under a line that starts like this stand the subjects of the merged commits.
const MERGE_HEADING: &str = "* commit '";

/// Whether all that follows this line is a log.
pub fn opens_log(line: &str) -> bool {
    line == SQUASH_HEADING || line.starts_with(MERGE_HEADING)
}

/// The messages in a squash's log, newest first. Their bodies keep git's indentation.
pub fn logged_commits(log: &str) -> Vec<SubjectAndBody<'_>> {
    let mut commits = Vec::new();
    for entry in log.split("\ncommit ") {
        // The hash, the author and the date come first, and are not indented.
        if let Some((_, message)) = entry.split_once("\n    ") {
            commits.push(SubjectAndBody::split(message));
        }
    }
    commits
}
