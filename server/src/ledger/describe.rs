//! What the ledger keeps of a commit that counts: its title, its pull request and its tests.

use serde::Serialize;

use super::records::Fix;
use crate::history::{History, Node, Scope};
use crate::model::{Change, Shape};
use crate::store::{Keep, Key};
use crate::verdicts::{Candidates, Ruling, sweep_reason};
use crate::{languages, paths};

/// Further tests of a fix are not listed, since a fix can regenerate hundreds of snapshots.
const MAX_TESTS: usize = 20;

/// Where a fix's inline tests are looked for.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum InlineTests {
    /// In the files that it fixed, which are parsed anyway.
    InFixedFiles,
    /// Also in the other source files that it changed.
    Anywhere,
}

pub(super) fn describe_fix(
    candidates: &Candidates<'_>,
    ruling: &Ruling,
    inline_tests: InlineTests,
) -> Fix {
    let history = candidates.history();
    let commit = history.commit(ruling.node);
    let merge = history.branch(ruling.node).and_then(|branch| branch.merge);
    let first_of_branch = history
        .branch_members(ruling.node)
        .first()
        .unwrap_or(&ruling.node);
    Fix {
        commit: commit.id,
        time: commit.time,
        subject: candidates.title(ruling.node),
        commit_subject: commit.subject.clone(),
        merge: merge.map(|merge| history.commit(merge).id),
        group: history.commit(*first_of_branch).id,
        imported_under: history.imported_under(ruling.node).to_owned(),
        tests: tests_of(history, ruling, inline_tests),
    }
}

/// The fixed files whose own tests changed too, then the test files that came with the fix, then
/// the other source files in which it changed tests.
fn tests_of(history: &History<'_>, ruling: &Ruling, inline_tests: InlineTests) -> Vec<String> {
    let mut tests = Vec::new();
    for edit in &ruling.edits {
        if edit.delta.inline_tests {
            add_test(&mut tests, &edit.change.path);
        }
    }
    // A branch's tests often come in commits of their own.
    let mut commits = vec![ruling.node];
    for &member in history.branch_members(ruling.node) {
        if member != ruling.node && history.is_in_span(member) {
            commits.push(member);
        }
    }
    for &node in &commits {
        for change in history.changes(node).unwrap_or_default().iter() {
            if change.new.is_some() && history.scope.path_shape(&change.path) == Shape::TestOnly {
                add_test(&mut tests, &change.path);
            }
        }
    }
    if inline_tests == InlineTests::InFixedFiles {
        return tests;
    }
    // Inline tests take parsing, and the dozens of commits of a long branch are mostly other work.
    if history
        .branch(ruling.node)
        .is_some_and(|branch| branch.is_long)
    {
        commits.truncate(1);
    }
    for node in commits {
        add_inline_tests(history, ruling, node, &mut tests);
    }
    tests
}

/// A fix in `utils.rs` is often tested by a `#[test]` in the file that calls it.
fn add_inline_tests(history: &History<'_>, ruling: &Ruling, node: Node, tests: &mut Vec<String>) {
    let scope = history.scope;
    let changes = history.changes_with_renames(node).unwrap_or_default();
    let mut sources = Vec::new();
    for change in changes.iter() {
        let is_known =
            tests.contains(&change.path) || ruling.edits.iter().any(|edit| edit.change == *change);
        if !is_known
            && !change.is_deletion()
            && scope.is_product_change(change)
            && let Some(language) = languages::for_path(&change.path)
            && let Some(marker) = language.quirks.inline_test_marker
        {
            sources.push((change, marker));
        }
    }
    if sources.is_empty() || sweep_reason(scope, history.commit(node), &changes).is_some() {
        return;
    }
    for (change, marker) in sources {
        if differs_from_marker_on(scope, change, marker) && scope.delta(change).inline_tests {
            add_test(tests, &change.path);
        }
    }
}

/// A change that lies wholly above the first test of its file need not be parsed.
fn differs_from_marker_on(scope: &Scope, change: &Change, marker: &str) -> bool {
    let key = Key::new("differs from marker on", &(change, marker));
    scope.facts.memo(&key, Keep::Always, || {
        let texts = scope.facts.texts(change);
        texts.is_ok_and(|(old, new)| from_marker_on(&old, marker) != from_marker_on(&new, marker))
    })
}

fn from_marker_on<'a>(text: &'a [u8], marker: &str) -> Option<&'a [u8]> {
    Some(&text[memchr::memmem::find(text, marker.as_bytes())?..])
}

fn add_test(tests: &mut Vec<String>, path: &str) {
    if paths::is_build_recipe(path) {
        return;
    }
    if tests.len() < MAX_TESTS && !tests.iter().any(|known| known == path) {
        tests.push(path.to_owned());
    }
}
