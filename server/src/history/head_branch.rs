//! The branch that the head is on, also when HEAD is detached or a hash names the commit.
//!
//! jj and most CI systems never check a branch out. Their HEAD is unshipped work all the same,
//! unless a tag or a long-lived branch holds it.

use anyhow::Result;
use serde::Serialize;

use super::head::Head;
use crate::facts::Facts;
use crate::git::Reference;
use crate::model::Id;
use crate::store::{Keep, Key};

#[derive(Clone, Debug, Default, Serialize)]
pub(super) enum HeadBranch {
    Named(String),
    /// Work that no branch points to, and that no tag or long-lived branch holds.
    Unnamed,
    /// A commit that has shipped, or none at all.
    #[default]
    NoBranch,
}

impl HeadBranch {
    pub fn find(facts: &Facts, head: &Head, is_long_lived: impl Fn(&str) -> bool) -> HeadBranch {
        if let Some(name) = &head.branch {
            return HeadBranch::Named(name.clone());
        }
        match of_detached_head(facts, head.id, is_long_lived) {
            Ok(branch) => {
                tracing::debug!(?branch, "found the branch of a detached head");
                branch
            }
            Err(error) => {
                tracing::warn!("cannot tell which branch the detached head is on: {error:#}");
                HeadBranch::NoBranch
            }
        }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            HeadBranch::Named(name) => Some(name),
            HeadBranch::Unnamed | HeadBranch::NoBranch => None,
        }
    }
}

fn of_detached_head(
    facts: &Facts,
    head: Id,
    is_long_lived: impl Fn(&str) -> bool,
) -> Result<HeadBranch> {
    let mut topic = None;
    let mut shipped_tips = Vec::new();
    for Reference { target, branch } in facts.repo.branches_and_tags()? {
        match branch {
            Some(name) if !is_long_lived(&name) => {
                if target == head && topic.is_none() {
                    topic = Some(name);
                }
            }
            Some(name) if target == head => return Ok(HeadBranch::Named(name)),
            Some(_) | None => shipped_tips.push(target),
        }
    }
    if is_held_by(facts, head, &shipped_tips) {
        return Ok(HeadBranch::NoBranch);
    }
    Ok(topic.map_or(HeadBranch::Unnamed, HeadBranch::Named))
}

/// Whether one of `tips` reaches `head`. When that cannot be told, it is taken to have shipped.
fn is_held_by(facts: &Facts, head: Id, tips: &[Id]) -> bool {
    let repo = &facts.repo;
    let grafts = (repo.shallow_boundary(), repo.replacements());
    let key = Key::new("held by", &(head, tips, grafts));
    facts.memo(&key, Keep::ManyRecent, || {
        let mut commits = Vec::new();
        for tip in tips {
            // A tag of a tree or a blob names no commit, and holds none.
            if let Ok(revision) = repo.resolve(&tip.to_string()) {
                commits.push(revision.id);
            }
        }
        repo.is_reached_from(&commits, &head)
            .unwrap_or_else(|error| {
                tracing::warn!(%head, "cannot tell whether the head has shipped: {error:#}");
                true
            })
    })
}
