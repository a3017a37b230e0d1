//! The answer of `backports`.

use serde::Serialize;

use crate::model::{Completeness, Id};

#[derive(Serialize)]
pub struct BackportsAnswer {
    /// The name under which the branch was found, which can be `origin/` and the name asked for.
    pub branch: String,
    pub branch_commit: Id,
    pub merge_base: Id,
    pub merge_base_date: String,
    /// The head's fixes since the merge base. Each is missing or in one of the next three counts.
    pub fixes_since: usize,
    /// Those that have arrived on the branch.
    pub present: usize,
    /// Those to code that the branch does not have.
    pub not_applicable: usize,
    /// Those whose files could not be read.
    pub unreadable: usize,
    /// How many fixes are missing, whatever the limit.
    pub total: usize,
    /// In the order in which they can be applied: each after those that it builds on.
    pub fixes: Vec<MissingFix>,
    pub truncated: bool,
    pub history: Completeness,
    /// The day of the head's newest commit, if that is long ago.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quiet_since: Option<String>,
    /// Why the answer is empty or incomplete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// A fix that the branch lacks. The commits of one pull request are one fix.
#[derive(Serialize)]
pub struct MissingFix {
    /// Its first commit that counts as a fix and is missing.
    pub commit: Id,
    pub date: String,
    pub subject: String,
    /// What to cherry-pick, in order: that commit, and the rest of its pull request.
    pub commits: Vec<Id>,
    /// The merge of its pull request.
    pub merge: Option<Id>,
    /// The product files that it repairs, as the fix names them.
    pub paths: Vec<String>,
    /// The branch's files that hold that code.
    pub branch_paths: Vec<String>,
    /// Whether `commits` can be cherry-picked onto the branch without a conflict.
    pub applies: bool,
    /// The files that would conflict, as the fix names them.
    pub conflicts: Vec<String>,
    /// The branch has taken a part of it.
    pub partly_present: bool,
    /// The missing fixes whose lines it changes.
    pub builds_on: Vec<EarlierCommit>,
    /// The commits that it corrects and that the branch has taken.
    pub follow_up_to: Vec<EarlierCommit>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct EarlierCommit {
    pub commit: Id,
    pub subject: String,
}
