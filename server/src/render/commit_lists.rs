//! The titled lists of commits in a `systems` answer, which the terminal and Markdown both show.

use crate::analysis::systems::{CitedChange, SystemsAnswer};
use crate::model::text::count;

pub struct CommitList<'a> {
    pub title: String,
    pub commits: &'a [CitedChange],
}

/// The lists that come before the verdicts. Whoever gives a focus is hunting one bug, so these are
/// the regression candidates, the fixes of the focused functions and the keyword matches.
pub fn before_verdicts(answer: &SystemsAnswer) -> Vec<CommitList<'_>> {
    let Some(focus) = &answer.focus else {
        return Vec::new();
    };
    let days = count(focus.regression_days as usize, "day");
    let subject = focus.subject();
    let mut lists = vec![CommitList {
        title: format!("Regression candidates, unranked: every commit to {subject} in {days}"),
        commits: &focus.regression_candidates,
    }];
    for function in &focus.functions {
        lists.push(CommitList {
            title: format!("Fixes in {} ({})", function.name, function.path),
            commits: &function.fixes,
        });
    }
    lists.push(keyword_matches(answer));
    lists.retain(|list| !list.commits.is_empty());
    lists
}

/// Each system's fixes, unless the focus is narrower, and without a focus the keyword matches.
pub fn after_verdicts(answer: &SystemsAnswer) -> Vec<CommitList<'_>> {
    let mut lists = Vec::new();
    for system in &answer.systems {
        lists.push(CommitList {
            title: format!("Fixes in {}", system.name),
            commits: &system.fixes,
        });
    }
    match &answer.focus {
        Some(focus) if focus.is_only_functions() => lists.clear(),
        Some(_) => {}
        None => lists.push(keyword_matches(answer)),
    }
    lists.retain(|list| !list.commits.is_empty());
    lists
}

fn keyword_matches(answer: &SystemsAnswer) -> CommitList<'_> {
    CommitList {
        title: "Fixes that mention a keyword".to_owned(),
        commits: answer.keyword_matches.as_deref().unwrap_or_default(),
    }
}
