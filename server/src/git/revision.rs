//! A commit, with the branch that named it.

use crate::model::Id;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    pub id: Id,
    /// Without `refs/heads/` or the remote. `None` when a hash or a tag named the commit.
    pub branch: Option<String>,
}

/// A branch or a tag, as it is listed without reading any object.
pub struct Reference {
    /// For a tag this can be a tag object, a tree or a blob.
    pub target: Id,
    /// As in [`Revision`], so `None` for a tag.
    pub branch: Option<String>,
}

/// `main` for `refs/heads/main` and for `refs/remotes/origin/main`; `None` for other references.
pub(super) fn branch_name(reference: &str) -> Option<String> {
    if let Some(branch) = reference.strip_prefix("refs/heads/") {
        return Some(branch.to_owned());
    }
    let (_remote, branch) = reference.strip_prefix("refs/remotes/")?.split_once('/')?;
    Some(branch.to_owned())
}
