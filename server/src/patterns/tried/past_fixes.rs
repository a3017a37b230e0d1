//! Tries rules on the code of one fix, before and after it.

use std::ops::Range;

use crate::diff::{self, Lines};
use crate::history::Scope;
use crate::languages;
use crate::model::{Change, Id, SyntaxLimit};
use crate::syntax::rules::{RuleMatch, RuleSet, scan};
use crate::threads::catch_panic_in;

/// What the rules find in the commits of one fix.
#[derive(Default)]
pub(super) struct FixTrial {
    /// The fix changed a file that a rule applies to.
    pub applies: bool,
    /// The newest of its commits that took away something which the rules flag.
    pub catch: Option<CaughtCommit>,
    /// The rules flag something in the functions that it changed.
    pub flagged_before: bool,
    pub flagged_after: bool,
    /// Why some of its code could not be searched.
    pub unread: Option<SyntaxLimit>,
}

pub(super) struct CaughtCommit {
    pub commit: Id,
    /// The files in which fewer places are flagged after it.
    pub paths: Vec<String>,
}

/// The matches in one version of a file.
#[derive(Default)]
struct MatchCount {
    in_file: usize,
    in_changed_functions: usize,
}

struct FileCounts {
    before: MatchCount,
    after: MatchCount,
}

impl FixTrial {
    /// `commits` are those of one fix, newest first.
    pub fn of(scope: &Scope, rules: &RuleSet, commits: &[Id]) -> FixTrial {
        let mut trial = FixTrial::default();
        for commit in commits {
            let outcome = catch_panic_in(commit, || trial.add_commit(scope, rules, commit));
            if let Err(limit) = outcome.unwrap_or(Err(SyntaxLimit::Failed)) {
                tracing::debug!("the rule is not tried on {commit}, as {limit}");
                trial.unread = Some(limit);
            }
        }
        trial
    }

    /// The matches of all files are added up, so that code which only moved is not caught.
    fn add_commit(&mut self, scope: &Scope, rules: &RuleSet, id: &Id) -> Result<(), SyntaxLimit> {
        let info = scope.facts.commit_info(id).ok_or(SyntaxLimit::Missing)?;
        let changes = scope.facts.changes_with_renames(&info);
        let mut before = 0;
        let mut after = 0;
        let mut paths = Vec::new();
        for change in changes.ok_or(SyntaxLimit::Missing)?.iter() {
            if change.old == change.new
                || !rules.may_apply_to(&change.path)
                || !scope.is_product_change(change)
            {
                continue;
            }
            let counts = count_matches(scope, rules, change)?;
            before += counts.before.in_file;
            after += counts.after.in_file;
            // Deleting a file repairs nothing in it, and a new file holds no repaired code.
            if change.edited().is_none() {
                continue;
            }
            self.applies = true;
            self.flagged_before |= counts.before.in_changed_functions > 0;
            self.flagged_after |= counts.after.in_changed_functions > 0;
            if counts.after.in_file < counts.before.in_file {
                paths.push(change.path.clone());
            }
        }
        if after < before && !paths.is_empty() && self.catch.is_none() {
            self.flagged_before = true;
            self.catch = Some(CaughtCommit { commit: *id, paths });
        }
        Ok(())
    }
}

fn count_matches(
    scope: &Scope,
    rules: &RuleSet,
    change: &Change,
) -> Result<FileCounts, SyntaxLimit> {
    let path = &change.path;
    let (old, new) = scope.facts.texts(change)?;
    // Both versions are read in one language, even if the fix made a header look like C++.
    let language = languages::for_text(path, &new).ok_or(SyntaxLimit::NoGrammar)?;
    let old_matches = scan(rules, path, language, &old)?;
    let new_matches = scan(rules, path, language, &new)?;

    let mut old_rows = Vec::new();
    let mut new_rows = Vec::new();
    for hunk in diff::diff(&Lines::new(&old), &Lines::new(&new)) {
        old_rows.push(hunk.old);
        new_rows.push(hunk.new);
    }
    Ok(FileCounts {
        before: count(&old_matches, &old_rows),
        after: count(&new_matches, &new_rows),
    })
}

fn count(matches: &[RuleMatch], changed_rows: &[Range<u32>]) -> MatchCount {
    let mut count = MatchCount::default();
    for found in matches {
        let around = &found.enclosing_rows;
        count.in_file += 1;
        if changed_rows
            .iter()
            .any(|rows| rows.start < around.end && around.start < rows.end)
        {
            count.in_changed_functions += 1;
        }
    }
    count
}
