//! What the author wrote under a title, without the footers and the lists of commits that a forge
//! adds when it squashes a pull request.
//!
//! Those are told by their form, so that a description reads the same in every wrapper and in none.

use super::commit_list;
use super::footer;
use super::request_number::without_request_number;
use super::title::without_leading_keys;
use super::unwrapped::UnwrappedMessage;
use crate::model::ForgeSoftware;

/// GitHub, Bitbucket Cloud and Gitea put this before the subject of each squashed commit.
const COMMIT_BULLET: &str = "* ";

#[derive(Debug, Default)]
pub struct Description {
    /// What was written about the change that the title names.
    pub own: String,
    /// The bodies of the other squashed commits. Their subjects are left out: "* fix crash" under
    /// "Add export" repairs code that never shipped.
    pub of_other_commits: String,
}

impl Description {
    pub fn of(message: &UnwrappedMessage<'_>) -> Description {
        let title = without_leading_keys(message.title());
        let lines: Vec<&str> = message
            .body
            .trim_start_matches(['\r', '\n'])
            .lines()
            .collect();
        let log_start = lines.iter().position(|line| commit_list::opens_log(line));
        let lines = &lines[..log_start.unwrap_or(lines.len())];

        let mut description = Description::default();
        let has_commits = lists_commits(message, title, lines);
        let mut is_in_other_commit = false;
        let mut follows_commit = true;
        for (index, line) in lines.iter().enumerate() {
            let is_title = repeats(line, title);
            let is_commit = has_commits
                && line.starts_with(COMMIT_BULLET)
                && (is_title || follows_commit || stands_alone(lines, index));
            follows_commit = is_commit;
            if is_commit {
                is_in_other_commit = !is_title;
            } else if is_title || footer::is_footer(line) {
                continue;
            } else if is_in_other_commit {
                push_line(&mut description.of_other_commits, line);
            } else {
                push_line(&mut description.own, line);
            }
        }

        if log_start.is_some() && description.own.trim().is_empty() {
            description.add_logged_body(message.body, title);
        }
        description
    }

    /// Bitbucket Data Center keeps a commit's body only in the log of the squashed commits.
    fn add_logged_body(&mut self, log: &str, title: &str) {
        let commits = commit_list::logged_commits(log);
        let Some(commit) = commits.iter().find(|commit| repeats(commit.subject, title)) else {
            return;
        };
        let lines: Vec<&str> = commit
            .body
            .lines()
            .map(|line| line.strip_prefix("    ").unwrap_or(line))
            .collect();
        *self = Description::of(&UnwrappedMessage {
            wrapper: None,
            subject: title,
            body: &lines[..log_end(&lines)].join("\n"),
        });
    }

    pub fn is_empty(&self) -> bool {
        self.own.trim().is_empty() && self.of_other_commits.trim().is_empty()
    }
}

/// A log within a log is not read, which bounds the depth.
fn log_end(lines: &[&str]) -> usize {
    let inner_log = lines.iter().position(|line| commit_list::opens_log(line));
    inner_log.unwrap_or(lines.len())
}

/// Whether bullets among `lines` are squashed commits: one of them repeats the title, or several
/// are a paragraph each. Bitbucket Cloud lists even a single commit, right under the title.
fn lists_commits(message: &UnwrappedMessage<'_>, title: &str, lines: &[&str]) -> bool {
    let software = message.wrapper.and_then(|wrapper| wrapper.software);
    let mut lone_bullets = 0;
    for (index, line) in lines.iter().enumerate() {
        if !line.starts_with(COMMIT_BULLET) {
            continue;
        }
        if repeats(line, title) {
            return true;
        }
        if stands_alone(lines, index) {
            if index == 0 && software == Some(ForgeSoftware::BitbucketCloud) {
                return true;
            }
            lone_bullets += 1;
        }
    }
    lone_bullets > 1
}

/// Whether the line is the title once more, maybe as the item of a list.
fn repeats(line: &str, title: &str) -> bool {
    let line = line.strip_prefix(COMMIT_BULLET).unwrap_or(line).trim();
    !line.is_empty() && without_leading_keys(without_request_number(line)) == title
}

fn stands_alone(lines: &[&str], index: usize) -> bool {
    let opens_paragraph = index == 0 || lines[index - 1].trim().is_empty();
    let next = lines.get(index + 1);
    opens_paragraph && next.is_none_or(|line| line.trim().is_empty())
}

fn push_line(text: &mut String, line: &str) {
    text.push_str(line);
    text.push('\n');
}
