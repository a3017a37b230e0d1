//! The lines that forges add to the body of a message when they merge a pull request.

use super::request_number::{RequestNumber, leading_number};
use crate::model::ForgeSoftware;

/// GitLab follows these words with `shop/billing!7`, or with the merge request's address.
pub const GITLAB_FOOTER: &str = "See merge request ";
/// Gitea follows these words with the pull request's address, and Gerrit with that of a change.
const REVIEWED_ON: &str = "Reviewed-on: ";
/// Azure DevOps follows these words with numbers such as `#12, #13`.
pub const WORK_ITEMS: &str = "Related work items:";

const FOOTER_OPENINGS: &[&str] = &[
    GITLAB_FOOTER,
    REVIEWED_ON,
    WORK_ITEMS,
    "Approved-by: ",
    "Reviewed-by: ",
    "Merged-by: ",
    "Co-authored-by: ",
    "Co-committed-by: ",
];

/// Whether a forge, and not the author, wrote this line.
pub fn is_footer(line: &str) -> bool {
    FOOTER_OPENINGS
        .iter()
        .any(|opening| line.starts_with(opening))
        || names_bitbucket_branches(line)
}

/// Whether the line is like `Merge in SHOP/billing from totals to main`.
pub fn names_bitbucket_branches(line: &str) -> bool {
    let Some(rest) = line.strip_prefix("Merge in ") else {
        return false;
    };
    let words: Vec<&str> = rest.split_whitespace().collect();
    matches!(words[..], [_, "from", _, "to", _])
}

/// The pull request that the last footer of `body` names.
pub fn request_in(body: &str) -> Option<RequestNumber> {
    body.lines().rev().find_map(request_in_line)
}

fn request_in_line(line: &str) -> Option<RequestNumber> {
    if let Some(reference) = line.strip_prefix(GITLAB_FOOTER) {
        let (_, number) = reference
            .split_once('!')
            .or_else(|| reference.split_once("/merge_requests/"))?;
        return Some(RequestNumber {
            number: leading_number(number)?,
            software: Some(ForgeSoftware::GitLab),
            may_be_issue: false,
        });
    }
    let (_, number) = line.strip_prefix(REVIEWED_ON)?.rsplit_once("/pulls/")?;
    Some(RequestNumber {
        number: leading_number(number)?,
        software: Some(ForgeSoftware::Gitea),
        may_be_issue: false,
    })
}
