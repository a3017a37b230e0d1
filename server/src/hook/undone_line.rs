//! Words the line about undone fixes. It has no commit text, which anyone may have written.

use crate::analysis::undo::UndoneFix;
use crate::history::under_folder;
use crate::model::Clock;
use crate::model::text::{clip, count, printable};

/// A wide fix can come with dozens of tests, which would bury the line.
const MAX_TESTS_NAMED: usize = 3;
/// Generated code can have names of any length.
const MAX_NAME_CHARS: usize = 120;

/// For example: This edit undoes bug fix 3f2a9c1d07 (7 months ago) in settle, pay.py; its tests:
/// tests/test_pay.py.
pub fn sentence(undone: &UndoneFix, clock: &Clock) -> String {
    let place = match &undone.function {
        Some(function) => format!("{}, {}", clip(function, MAX_NAME_CHARS), undone.path),
        None => undone.path.clone(),
    };
    let sentence = format!(
        "This edit undoes bug fix {hash} ({age}{as_of}) in {place}; {tests}.",
        hash = undone.fix.commit.short(),
        age = clock.age(undone.fix.time),
        as_of = clock.as_of_suffix(),
        tests = tests_clause(undone),
    );
    printable(&sentence).into_owned()
}

/// The `sentences` as one line. `unnamed` is the number of further fixes that the edit undoes.
pub fn line(sentences: &[String], unnamed: usize) -> String {
    let mut line = sentences.join(" ");
    if unnamed > 0 {
        let fixes = count(unnamed, "more fix");
        line += &format!(" It undoes {fixes}, which `fixlens change` lists.");
    }
    line + " Unless that is intended, keep the fixed code."
}

fn tests_clause(undone: &UndoneFix) -> String {
    let fix = &undone.fix;
    if fix.tests.is_empty() {
        return "it came without a test".to_owned();
    }
    let mut named = Vec::new();
    for test in fix.tests.iter().take(MAX_TESTS_NAMED) {
        named.push(under_folder(&fix.imported_under, test));
    }
    let mut clause = format!("its tests: {}", named.join(", "));
    if fix.tests.len() > named.len() {
        clause += &format!(" and {} more", fix.tests.len() - named.len());
    }
    clause
}
