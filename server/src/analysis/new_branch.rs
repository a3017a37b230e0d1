//! Finds where a branch starts that a push creates. Git's hooks give its old commit as all zeros.

use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::history::Scope;
use crate::model::Id;

/// Whether `name` is the hash with which git says that a reference does not exist.
pub fn is_null_hash(name: &str) -> bool {
    Id::from_hex(name.as_bytes()).is_some() && name.bytes().all(|digit| digit == b'0')
}

/// The latest commit in the history of `tip` that other branches have already, which can be `tip`
/// itself. `None` when all of that history is new.
pub fn start_of(scope: &Scope, tip: Id) -> Result<Option<Id>> {
    let repo = scope.repo();
    let new_commits = repo.commits_between_all(&known_tips(scope, tip)?, &tip)?;
    let is_new: FxHashSet<Id> = new_commits.iter().copied().collect();

    // The first-parent line leads to the commit from which the branch was made.
    let mut start = tip;
    while is_new.contains(&start) {
        match parents_of(scope, &start).first() {
            Some(parent) => start = *parent,
            None => return Ok(None),
        }
    }
    // If the branch has merged its origin since, what that brought is not its own change.
    for commit in &new_commits {
        for merged in parents_of(scope, commit).into_iter().skip(1) {
            if !is_new.contains(&merged) && repo.is_reached_from(&[merged], &start)? {
                start = merged;
            }
        }
    }
    Ok(Some(start))
}

/// On the side that pushes, the new branch exists already, and must not hide its own commits.
fn known_tips(scope: &Scope, tip: Id) -> Result<Vec<Id>> {
    let repo = scope.repo();
    let is_receiving = repo.root().is_none() || repo.has_quarantine();
    let mut tips = Vec::new();
    for reference in repo.branches_and_tags()? {
        if reference.branch.is_some() && (is_receiving || reference.target != tip) {
            tips.push(reference.target);
        }
    }
    tips.extend(scope.base.as_ref().map(|base| base.id));
    Ok(tips)
}

fn parents_of(scope: &Scope, commit: &Id) -> Vec<Id> {
    match scope.repo().commit(commit) {
        Some(commit) => commit.parents.to_vec(),
        None => Vec::new(),
    }
}
