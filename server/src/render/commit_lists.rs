//! The titled lists of commits in a `systems` answer, which the terminal and Markdown both show.

use crate::analysis::systems::{CitedChange, SystemsAnswer};
use crate::model::text::count;

pub struct CommitList<'a> {
    pub title: String,
    pub commits: &'a [CitedChange],
}

/// Each system's fixes, the regression candidates and the keyword matches, where there are any.
pub fn of_systems(answer: &SystemsAnswer) -> Vec<CommitList<'_>> {
    let mut lists = Vec::new();
    for system in &answer.systems {
        lists.push(CommitList {
            title: format!("Fixes in {}", system.name),
            commits: &system.fixes,
        });
    }
    if let Some(focus) = &answer.focus {
        let days = count(focus.regression_days as usize, "day");
        lists.push(CommitList {
            title: format!("Regression candidates, unranked: every commit to the files in {days}"),
            commits: &focus.regression_candidates,
        });
    }
    if let Some(matches) = &answer.keyword_matches {
        lists.push(CommitList {
            title: "Fixes that mention a keyword".to_owned(),
            commits: matches,
        });
    }
    lists.retain(|list| !list.commits.is_empty());
    lists
}
