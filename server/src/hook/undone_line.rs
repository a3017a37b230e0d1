//! Words the line about undone fixes. It has no commit text, which anyone may have written.

use crate::analysis::overlap::tests_clause;
use crate::analysis::undo::UndoneFix;
use crate::model::Clock;
use crate::model::text::{clip, count, printable};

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
        tests = tests_clause(&undone.fix.tests),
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
