//! A commit or a range, as a reviewer means it: the commits that it adds, and the commit that they start from.

use anyhow::{Context, Result, ensure};

use crate::history::Scope;
use crate::model::{Change, Id, text};

pub struct Range {
    /// Where the two sides of a range part, or a commit's first parent. A root commit has none.
    pub base: Option<Id>,
    pub tip: Id,
}

impl Range {
    /// `A..B` and `A...B` are what B adds to A; a side left out is the scope's head.
    pub fn parse(scope: &Scope, spec: &str) -> Result<Range> {
        let (repo, name) = (scope.repo(), text::plain(spec));
        let resolve = |side: &str| match side {
            "" => scope
                .head
                .as_ref()
                .map(|head| head.id)
                .context("this repository has no commits yet"),
            _ => repo.resolve(side).map(|found| found.id),
        };
        let Some((from, to)) = spec.split_once("...").or_else(|| spec.split_once("..")) else {
            let tip = resolve(spec.strip_suffix("^!").unwrap_or(spec))?;
            ensure!(
                !repo.is_boundary(&tip),
                "the parent of {name} is not in this shallow clone; `git fetch --deepen=1` brings it"
            );
            return Ok(Range {
                base: repo
                    .commit(&tip)
                    .and_then(|commit| commit.parents.first().copied()),
                tip,
            });
        };
        let (from, tip) = (resolve(from)?, resolve(to)?);
        let remedy = match repo.shallow_boundary().is_empty() {
            true => "save `git diff` of the two and pass that instead",
            false => "the clone is shallow, and `git fetch --unshallow` brings the rest",
        };
        let base = repo.merge_base(&from, &tip);
        Ok(Range {
            base: Some(base.with_context(|| {
                format!("the sides of {name} have no common ancestor; {remedy}")
            })?),
            tip,
        })
    }

    /// The files whose contents or names differ between the base and the tip.
    pub fn changes(&self, scope: &Scope) -> Result<Vec<Change>> {
        let tree = |id: &Id| scope.facts.commit_info(id).map(|note| note.tree);
        let base = self
            .base
            .as_ref()
            .map_or(Some(None), |base| tree(base).map(Some));
        let changes = base.and_then(|base| scope.facts.paired_between(base, tree(&self.tip)?));
        let mut changes = changes.context(MISSING_TREES)?;
        changes.retain(|change| change.old != change.new || change.renamed_from.is_some());
        Ok(changes)
    }
}

pub const MISSING_TREES: &str =
    "this clone lacks the trees to compare; `git fetch --refetch --no-filter` brings them";
