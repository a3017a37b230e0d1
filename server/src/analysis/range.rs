//! A commit or a range as a reviewer means it: the commits that it adds, and where they start.

use anyhow::{Context, Result, bail};

use super::new_branch::{self, is_null_hash};
use crate::history::Scope;
use crate::model::{Change, Id, text};

pub const MISSING_TREES: &str =
    "this clone lacks the trees to compare; `git fetch --refetch --no-filter` brings them";

pub struct CommitRange {
    /// The merge base of a range's two sides, or a commit's first parent. A root commit has none.
    pub base: Option<Id>,
    pub tip: Id,
}

impl CommitRange {
    /// Both `A..B` and `A...B` mean what B adds to A. `A` and `A^!` mean that one commit.
    pub fn parse(scope: &Scope, spec: &str) -> Result<CommitRange> {
        let sides = spec.split_once("...").or_else(|| spec.split_once(".."));
        let Some((from, to)) = sides else {
            return CommitRange::of_one_commit(scope, spec);
        };
        if is_null_hash(from) || is_null_hash(to) {
            return CommitRange::of_created_or_deleted_branch(scope, from, to);
        }
        let from = resolve_side(scope, from)?;
        let tip = resolve_side(scope, to)?;
        let Some(base) = scope.repo().merge_base(&from, &tip) else {
            let remedy = if scope.repo().shallow_boundary().is_empty() {
                "save `git diff` of the two and pass that instead"
            } else {
                "the clone is shallow, and `git fetch --unshallow` brings the rest"
            };
            bail!(
                "the sides of {} have no common ancestor; {remedy}",
                text::printable(spec)
            );
        };
        Ok(CommitRange {
            base: Some(base),
            tip,
        })
    }

    /// Git's hooks give all zeros for the side on which a pushed branch does not exist.
    fn of_created_or_deleted_branch(scope: &Scope, from: &str, to: &str) -> Result<CommitRange> {
        if is_null_hash(to) {
            let tip = resolve_side(scope, from)?;
            return Ok(CommitRange {
                base: Some(tip),
                tip,
            });
        }
        let tip = resolve_side(scope, to)?;
        let base = new_branch::start_of(scope, tip)?;
        Ok(CommitRange { base, tip })
    }

    fn of_one_commit(scope: &Scope, spec: &str) -> Result<CommitRange> {
        let tip = resolve_side(scope, spec.strip_suffix("^!").unwrap_or(spec))?;
        if scope.repo().is_boundary(&tip) {
            bail!(
                "the parent of {} is not in this shallow clone; `git fetch --deepen=1` brings it",
                text::printable(spec)
            );
        }
        let commit = scope.repo().commit(&tip);
        let base = commit.and_then(|commit| commit.parents.first().copied());
        Ok(CommitRange { base, tip })
    }

    /// The commits that the tip adds to the base, newest first.
    pub fn commits(&self, scope: &Scope) -> Result<Vec<Id>> {
        let Some(base) = self.base else {
            return Ok(vec![self.tip]);
        };
        let tip = scope.facts.commit_info(&self.tip);
        if tip.is_some_and(|tip| tip.parents == [base]) {
            return Ok(vec![self.tip]);
        }
        scope.repo().commits_between(&base, &self.tip, usize::MAX)
    }

    /// The files whose contents or names differ between the base and the tip.
    pub fn changes(&self, scope: &Scope) -> Result<Vec<Change>> {
        let base_tree = match &self.base {
            Some(base) => Some(tree_of(scope, base)?),
            None => None,
        };
        let tip_tree = tree_of(scope, &self.tip)?;
        let mut changes = scope
            .facts
            .changes_between(base_tree, tip_tree)
            .context(MISSING_TREES)?;
        changes.retain(|change| change.old != change.new || change.renamed_from.is_some());
        Ok(changes)
    }
}

/// A side that is left out, as in `main..`, is the scope's head.
fn resolve_side(scope: &Scope, side: &str) -> Result<Id> {
    if !side.is_empty() {
        return Ok(scope.repo().resolve(side)?.id);
    }
    let head = scope
        .head
        .as_ref()
        .context("this repository has no commits yet")?;
    Ok(head.id)
}

fn tree_of(scope: &Scope, commit: &Id) -> Result<Id> {
    let commit = scope.facts.commit_info(commit).context(MISSING_TREES)?;
    Ok(commit.tree)
}
