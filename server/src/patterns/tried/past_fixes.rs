//! Tries rules on the code of one fix, before and after it.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::diff::{self, Lines};
use crate::history::Scope;
use crate::languages;
use crate::model::{Change, Id, SyntaxLimit};
use crate::syntax::rules::{RuleMatch, RuleSet, scan};
use crate::threads::catch_panic_in;

/// What the rules find in the commits of one fix.
#[derive(Default, Serialize, Deserialize)]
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
    /// The paths and functions that a later commit of the fix has cleared of matches. What an
    /// earlier commit left in them is not what the fix left.
    cleared: BTreeSet<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct CaughtCommit {
    pub commit: Id,
    /// The files in which fewer places are flagged after it.
    pub paths: Vec<String>,
}

/// What the rules flag in both versions of a file.
struct FileMatches {
    count_before: usize,
    count_after: usize,
    /// The changed functions that hold a match, by `RuleMatch::enclosing_name`.
    functions_before: BTreeSet<String>,
    functions_after: BTreeSet<String>,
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
            let Some(found) = find_matches(scope, rules, change)? else {
                continue;
            };
            before += found.count_before;
            after += found.count_after;
            // Deleting a file repairs nothing in it, and a new file holds no repaired code.
            if change.edited().is_none() {
                continue;
            }
            self.applies = true;
            self.add_functions(&change.path, &found);
            if found.count_after < found.count_before {
                paths.push(change.path.clone());
            }
        }
        if after < before && !paths.is_empty() && self.catch.is_none() {
            self.flagged_before = true;
            self.catch = Some(CaughtCommit { commit: *id, paths });
        }
        Ok(())
    }

    fn add_functions(&mut self, path: &str, found: &FileMatches) {
        self.flagged_before |= !found.functions_before.is_empty();
        for function in &found.functions_after {
            if !self.cleared.contains(&(path.to_owned(), function.clone())) {
                self.flagged_after = true;
            }
        }
        for function in found.functions_before.difference(&found.functions_after) {
            self.cleared.insert((path.to_owned(), function.clone()));
        }
    }
}

/// `None` if no rule applies to the file.
fn find_matches(
    scope: &Scope,
    rules: &RuleSet,
    change: &Change,
) -> Result<Option<FileMatches>, SyntaxLimit> {
    let path = &change.path;
    let (old, new) = scope.facts.texts(change)?;
    // Both versions are read in one language, even if the fix made a header look like C++.
    let newest_text = if new.is_empty() { &old } else { &new };
    let language = languages::for_text(path, newest_text).ok_or(SyntaxLimit::NoGrammar)?;
    let old_matches = scan(rules, path, language, &old)?;
    let new_matches = scan(rules, path, language, &new)?;
    if old_matches.is_none() && new_matches.is_none() {
        return Ok(None);
    }
    let old_matches = old_matches.unwrap_or_default();
    let new_matches = new_matches.unwrap_or_default();

    // A function is changed if either version shows it: when its last line is deleted, no changed
    // line lies in what is left.
    let mut changed = BTreeSet::new();
    for hunk in diff::diff(&Lines::new(&old), &Lines::new(&new)) {
        changed.extend(functions_on(&hunk.old, &old_matches));
        changed.extend(functions_on(&hunk.new, &new_matches));
    }
    Ok(Some(FileMatches {
        count_before: old_matches.len(),
        count_after: new_matches.len(),
        functions_before: functions_among(&changed, &old_matches),
        functions_after: functions_among(&changed, &new_matches),
    }))
}

fn functions_on<'m>(rows: &Range<u32>, matches: &'m [RuleMatch]) -> Vec<&'m str> {
    let mut functions = Vec::new();
    for found in matches {
        let around = &found.enclosing_rows;
        if rows.start < around.end && around.start < rows.end {
            functions.push(found.enclosing_name.as_str());
        }
    }
    functions
}

fn functions_among(changed: &BTreeSet<&str>, matches: &[RuleMatch]) -> BTreeSet<String> {
    let mut functions = BTreeSet::new();
    for found in matches {
        if changed.contains(found.enclosing_name.as_str()) {
            functions.insert(found.enclosing_name.clone());
        }
    }
    functions
}
