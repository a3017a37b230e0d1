//! Splits a repository's history at a cut: what was known then, and what was fixed afterwards.
//!
//! The *cut* is the moment in the past at which the code is ranked.

use anyhow::Result;

use super::later_fixes::LaterFixes;
use crate::analysis::first_parents::first_parents;
use crate::analysis::risk::{AuthorNames, CodeUnit, Survey};
use crate::history::{Options, Scope};
use crate::ledger::View;
use crate::model::{AsOf, Completeness, DAY, Id};

/// The repository as it was at a cut, and the fixes since.
pub struct Trial {
    commit: Id,
    before: View,
    later_fixes: LaterFixes,
    completeness: Completeness,
}

impl Trial {
    /// `None` when no commit is as old as the time `cut`.
    pub fn at(scope: &Scope, cut: i64) -> Result<Option<Trial>> {
        let Some(commit) = head_at(scope, cut) else {
            return Ok(None);
        };
        tracing::debug!("the head at the cut was {commit}");
        let after = View::of(scope_after(scope, cut));
        let before = View::of(scope.with_options(&Options {
            rev: Some(commit.to_string()),
            as_of: AsOf::Date(cut),
            ..scope.options.clone()
        })?);
        let later_fixes = LaterFixes::of(&before.scope, &after);
        let completeness = match before.completeness() {
            Completeness::Complete => after.completeness(),
            incomplete => incomplete,
        };
        Ok(Some(Trial {
            commit,
            before,
            later_fixes,
            completeness,
        }))
    }

    /// The commit that was the head at the cut.
    pub fn commit(&self) -> Id {
        self.commit
    }

    /// How much of the history on both sides of the cut this clone holds.
    pub fn completeness(&self) -> Completeness {
        self.completeness
    }

    /// The signals of the whole repository, as they were at the cut.
    pub fn survey(&self) -> Survey<'_> {
        let whole_repository = "";
        Survey::of(&self.before, whole_repository, AuthorNames::Hidden)
    }

    /// How often a unit of the survey was fixed after the cut.
    pub fn later_fixes(&self, unit: &CodeUnit<'_>) -> usize {
        self.later_fixes.count(unit)
    }

    pub fn total_later_fixes(&self, units: &[CodeUnit<'_>]) -> usize {
        units.iter().map(|unit| self.later_fixes(unit)).sum()
    }
}

/// The newest first-parent commit that is as old as the cut. Its parent must be so too: otherwise
/// one commit with a wrong date would let the ranking see later work.
fn head_at(scope: &Scope, cut: i64) -> Option<Id> {
    let mut commits = first_parents(scope).peekable();
    while let Some(commit) = commits.next() {
        let is_parent_old = commits.peek().is_none_or(|parent| parent.time <= cut);
        if commit.time <= cut && is_parent_old {
            return Some(commit.id);
        }
    }
    None
}

/// The scope with a window that starts one second after the cut. A window is whole days long, so
/// its end moves up to a day past the scope's moment.
fn scope_after(scope: &Scope, cut: i64) -> Scope {
    let days = (scope.clock.moment - cut).div_euclid(DAY) as u32 + 1;
    let mut after = scope.clone();
    after.clock.window_days = days;
    after.clock.moment = cut + 1 + i64::from(days) * DAY;
    after
}
