//! A pull request's description and diff: from `gh`, or from its commit when `gh` cannot answer.

mod answer;
mod landed;

use anyhow::{Result, bail};

pub use answer::{DescriptionSource, PullRequest, PullRequestOptions};
use landed::{LandedRequest, RequestLink};

use super::links::forge_of;
use crate::diff::patch::split_by_file;
use crate::forge::gh::{self, GhError, PullRequestInfo};
use crate::history::Scope;
use crate::model::timestamp;

pub fn pull_request(scope: &Scope, options: &PullRequestOptions) -> Result<PullRequest> {
    let number = options.number;
    let info = match gh::pull_request(scope.repo(), number) {
        Ok(info) => info,
        Err(error) => return read_from_commit(scope, options, &error),
    };
    let mut answer = PullRequest::new(number, info, DescriptionSource::Gh);
    if options.no_diff {
        return Ok(answer);
    }

    match gh::diff(scope.repo(), number) {
        Ok(diff) => answer.set_diff(split_by_file(&diff), options),
        // GitHub refuses the diff of a very large pull request, for example.
        Err(error) => match LandedRequest::find(scope, number) {
            Some(landed) => {
                let commit = landed.commit.id;
                answer.commit = Some(commit);
                answer.add_note(format!(
                    "The diff is commit {}'s, as {error}.",
                    commit.short()
                ));
                add_diff_of_commit(&mut answer, scope, &landed, options);
            }
            None => answer.add_note(format!("There is no diff, as {error}.")),
        },
    }
    Ok(answer)
}

/// Answers from the commit that landed or closed it, because `gh` failed with `error`.
fn read_from_commit(
    scope: &Scope,
    options: &PullRequestOptions,
    error: &GhError,
) -> Result<PullRequest> {
    let number = options.number;
    let mut found = LandedRequest::find(scope, number);
    // The forge knows that the number is no pull request, so "Closes #12" closed an issue.
    if matches!(error, GhError::NoSuchPullRequest(_)) {
        found = found.filter(|landed| landed.link == RequestLink::Own);
    }
    let Some(landed) = found else {
        bail!("no merge or squash commit here names pull request #{number}, and {error}");
    };
    let forge =
        forge_of(scope).map(|forge| forge.with_software_from_messages(&[&landed.commit.message]));
    let mut info = PullRequestInfo {
        title: landed.title.clone(),
        body: landed.description.clone(),
        url: forge.map(|forge| forge.pull_request(number).url),
        state: Some("MERGED".to_owned()),
        merged_at: Some(timestamp(landed.commit.time)),
    };
    if landed.link == RequestLink::Closes {
        info.state = None;
        info.merged_at = None;
    }

    let commit = landed.commit.id;
    let mut answer = PullRequest::new(number, info, DescriptionSource::Commit);
    answer.commit = Some(commit);
    answer.add_note(format!("Read from commit {}, as {error}.", commit.short()));
    if landed.link == RequestLink::Closes {
        answer.add_note(format!(
            "That commit says that it closes #{number}, which may be an issue."
        ));
    }
    if !options.no_diff {
        add_diff_of_commit(&mut answer, scope, &landed, options);
    }
    Ok(answer)
}

fn add_diff_of_commit(
    answer: &mut PullRequest,
    scope: &Scope,
    landed: &LandedRequest,
    options: &PullRequestOptions,
) {
    match landed.diff(&scope.facts) {
        Some(files) => answer.set_diff(files, options),
        None => answer.add_note("This clone lacks what that commit changed; fetch more history."),
    }
}
