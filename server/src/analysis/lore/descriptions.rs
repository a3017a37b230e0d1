//! Adds the descriptions of pull requests, which only the forge has, to their commits.

use std::collections::BTreeMap;

use super::answer::LessonSource;
use super::commits::{CommitText, FolderCommit};
use crate::forge::gh::{self, GhError, PullRequestInfo};
use crate::git::Repo;

/// Each pull request takes a call over the network, so only this many are asked for.
const MAX_PULL_REQUESTS: usize = 50;

/// `commits` are newest first. Returns a sentence that says what was left out, if anything was.
pub fn add_from_gh(repo: &Repo, commits: &mut [FolderCommit]) -> Option<String> {
    // Several commits may share a pull request. A number that names none is remembered as `None`.
    let mut answers: BTreeMap<u32, Option<PullRequestInfo>> = BTreeMap::new();
    let mut left_out = None;
    for commit in commits {
        let Some(number) = commit.pull_request else {
            continue;
        };
        if !answers.contains_key(&number) {
            if answers.len() == MAX_PULL_REQUESTS {
                left_out = Some(format!(
                    "Only the newest {MAX_PULL_REQUESTS} pull requests were read; \
                     narrow with --since."
                ));
                continue;
            }
            let answer = match gh::pull_request(repo, number) {
                Ok(info) => Some(info),
                // The "(#12)" of a subject may be an issue.
                Err(error @ GhError::NoSuchPullRequest(_)) => {
                    tracing::debug!("{error}");
                    None
                }
                // Any other error would come again with each further question.
                Err(error) => return Some(format!("Pull requests were left out: {error}.")),
            };
            answers.insert(number, answer);
        }
        if let Some(info) = &answers[&number] {
            commit.texts.push(CommitText {
                source: LessonSource::PullRequest,
                title: info.title.clone(),
                body: info.body.clone(),
            });
        }
    }
    left_out
}
