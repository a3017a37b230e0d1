//! Finds the places where a diff replaces or deletes lines that a fix wrote.
//!
//! The fix guard and the review of a change both report these places, in the same sentence.

use std::ops::Range;

use crate::diff::{self, Hunk, Lines, MappedLine};
use crate::ledger::{Fix, FixPart, FixedLine};
use crate::model::Clock;
use crate::model::text::{clip, count, printable};

/// The sentence has to fit in an editor's hint, so it names this many tests and counts the rest.
const MAX_NAMED_TESTS: usize = 3;
/// For the same reason, it cuts a fix's subject to this length.
const MAX_SUBJECT_CHARS: usize = 120;

/// The lines of one fix that one hunk replaces or deletes.
pub struct OverlappedLines<'a> {
    hunk: Hunk,
    pub fix: &'a Fix,
    /// What the fix changed in this file, as it was then.
    pub part: &'a FixPart,
    /// Their numbers in the old version, from 0 and in order. There is at least one.
    old_lines: Vec<u32>,
}

/// Groups those of the `fixed_lines` that `hunks` change, by hunk and by fix. The lines must be
/// in order. The commits of a pull request are one fix.
pub fn find_overlaps<'a>(
    hunks: &[Hunk],
    fixed_lines: &[FixedLine<'a>],
) -> Vec<OverlappedLines<'a>> {
    let mut places: Vec<OverlappedLines<'a>> = Vec::new();
    for fixed_line in fixed_lines {
        let MappedLine::ChangedBy(hunk) = diff::map_line(hunks, fixed_line.line) else {
            continue;
        };
        let mut in_this_hunk = places
            .iter_mut()
            .rev()
            .take_while(|place| place.hunk == *hunk);
        // The commits of one pull request share a `group`, and count as one fix.
        match in_this_hunk.find(|place| place.fix.group == fixed_line.fix.group) {
            Some(place) => place.old_lines.push(fixed_line.line),
            None => places.push(OverlappedLines {
                hunk: hunk.clone(),
                fix: fixed_line.fix,
                part: fixed_line.part,
                old_lines: vec![fixed_line.line],
            }),
        }
    }
    places
}

impl OverlappedLines<'_> {
    pub fn line_count(&self) -> usize {
        self.old_lines.len()
    }

    pub fn first_old_line(&self) -> u32 {
        self.old_lines[0]
    }

    /// The lines to point at in the `new` version. The range is never empty.
    pub fn new_lines(&self, new: &Lines<'_>) -> Range<u32> {
        let hunk = &self.hunk;
        if hunk.new.is_empty() {
            // The lines are gone, so point at the one that follows them.
            let line = hunk.new.start.min(new.count().saturating_sub(1));
            return line..line + 1;
        }
        if hunk.old.len() != hunk.new.len() {
            return hunk.new.clone();
        }
        // Each line was replaced by one other, which has the same place in the hunk.
        let first = self.first_old_line() - hunk.old.start;
        let last = self.old_lines[self.old_lines.len() - 1] - hunk.old.start;
        hunk.new.start + first..hunk.new.start + last + 1
    }

    /// For example: This removes 1 line written by the fix "fix: negative totals" (3f2a9c1d07,
    /// 2 weeks ago); it came without a test.
    pub fn sentence(&self, new: &Lines<'_>, clock: &Clock) -> String {
        let mut replacement = new.range(self.hunk.new.clone());
        let is_removal = replacement.all(|line| line.trim_ascii().is_empty());
        format!(
            "This {verb} {lines} written by {fix}.",
            verb = if is_removal { "removes" } else { "rewrites" },
            lines = count(self.line_count(), "line"),
            fix = name_fix(self.fix, clock),
        )
    }
}

/// For example: the fix "fix: negative totals" (3f2a9c1d07, 2 weeks ago); its tests: test_pay.py
pub(super) fn name_fix(fix: &Fix, clock: &Clock) -> String {
    format!(
        "the fix \"{subject}\" ({commit}, {age}{as_of}); {tests}",
        subject = printable(&clip(&fix.subject, MAX_SUBJECT_CHARS)),
        commit = fix.commit.short(),
        age = clock.age(fix.time),
        as_of = clock.as_of_suffix(),
        tests = tests_clause(&fix.tests),
    )
}

/// For example: its tests: test_pay.py
pub fn tests_clause(tests: &[String]) -> String {
    if tests.is_empty() {
        return "it came without a test".to_owned();
    }
    let named: Vec<_> = tests
        .iter()
        .take(MAX_NAMED_TESTS)
        .map(|test| printable(test))
        .collect();
    match tests.len() - named.len() {
        0 => format!("its tests: {}", named.join(", ")),
        more => format!("its tests: {} and {more} more", named.join(", ")),
    }
}
