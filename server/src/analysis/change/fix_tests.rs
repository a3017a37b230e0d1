//! What a change does to the tests that came with a fix.
//!
//! A fix is often lost together with its test, and then no test fails. So the lines that the fix
//! added to its tests are looked for before and after the change. They are compared by their words
//! and across all changed tests, so that a test which is reformatted or moved is not removed.

use memchr::memmem;

use super::pending::PendingFile;
use crate::analysis::undo::UndoneFix;
use crate::diff::{self, Lines, map_line};
use crate::history::{Scope, under_folder};
use crate::ledger::Fix;
use crate::model::{Change, Shape};
use crate::syntax::code_tokens;

/// Each line is searched for in all changed tests, and a fix may add a fixture of any length.
const MAX_SEARCHED_LINES: usize = 200;
/// Stands around each word, so that `41` is not found in `141`.
const WORD_BOUNDARY: u8 = 0;

#[derive(Default)]
pub struct FixTests {
    /// The files that hold the fix's tests before the change.
    pub at_base: Vec<String>,
    /// Those of them that the change deletes, or that lose most of the fix's test code.
    pub removed: Vec<String>,
    /// Those that still exist, by their paths after the change.
    pub after_change: Vec<String>,
}

impl FixTests {
    pub fn find(base: &Scope, files: &[PendingFile], undone: &UndoneFix) -> FixTests {
        let mut tests = FixTests::default();
        for path_then in &undone.fix.tests {
            let Some(path) = path_at_base(base, &undone.fix, path_then) else {
                continue;
            };
            if tests.at_base.contains(&path) {
                continue;
            }
            let changed = files
                .iter()
                .find(|file| file.old_path.as_ref() == Some(&path));
            match changed {
                Some(file) => {
                    let lines = added_test_lines(base, &undone.fix, path_then);
                    if loses_test(base, files, file, &lines) {
                        tests.removed.push(path.clone());
                    }
                    if !file.is_deleted() {
                        tests.after_change.push(file.path.clone());
                    }
                }
                None => tests.after_change.push(path.clone()),
            }
            tests.at_base.push(path);
        }
        tests
    }
}

/// Gives the fix's tests the paths that they have at `base`. If all are deleted, their old paths
/// stay, since the fix did not come without a test.
pub fn update_test_paths(base: &Scope, fix: &mut Fix) {
    let mut paths = Vec::new();
    for path_then in &fix.tests {
        if let Some(path) = path_at_base(base, fix, path_then)
            && !paths.contains(&path)
        {
            paths.push(path);
        }
    }
    if !paths.is_empty() {
        fix.tests = paths;
    }
}

/// `None` when the file has been deleted since the fix.
fn path_at_base(base: &Scope, fix: &Fix, path_then: &str) -> Option<String> {
    let imported = under_folder(&fix.imported_under, path_then);
    if base.blob(&imported).is_some() {
        return Some(imported);
    }
    if base.blob(path_then).is_some() {
        return Some(path_then.to_owned());
    }
    let tree_then = base
        .facts
        .commit_info(&fix.merge.unwrap_or(fix.commit))?
        .tree;
    let tree = base.head.as_ref()?.tree;
    base.facts
        .renamed_between(tree_then, tree, without_import_folder(fix, path_then))
}

fn without_import_folder<'a>(fix: &Fix, path: &'a str) -> &'a str {
    match path.strip_prefix(&fix.imported_under) {
        Some(rest) => rest.trim_start_matches('/'),
        None => path,
    }
}

/// The words of each line that the fix added to a file's tests.
fn added_test_lines(base: &Scope, fix: &Fix, path: &str) -> Vec<Vec<u8>> {
    let Some(change) = change_by_fix(base, fix, path) else {
        return Vec::new();
    };
    let Ok((old, new)) = base.facts.texts(&change) else {
        tracing::debug!("the test {path} of {} cannot be read", fix.commit);
        return Vec::new();
    };
    let new_lines = Lines::new(&new);
    let back_to_old = diff::diff(&new_lines, &Lines::new(&old));

    let mut words_by_line = vec![Vec::new(); new_lines.count() as usize];
    for token in code_tokens(path, &new) {
        if token.is_word && map_line(&back_to_old, token.line).is_changed() {
            push_word(&mut words_by_line[token.line as usize], token.text);
        }
    }
    if base.path_shape(path) != Shape::TestOnly {
        keep_inline_tests(base, &change, &mut words_by_line);
    }
    words_by_line.retain(|words| !words.is_empty());
    words_by_line.truncate(MAX_SEARCHED_LINES);
    words_by_line
}

/// A pull request often has its tests in a commit of their own, and its merge shows them all.
fn change_by_fix(base: &Scope, fix: &Fix, path: &str) -> Option<Change> {
    let mut commits = Vec::from_iter(fix.merge);
    commits.push(fix.commit);
    for id in commits {
        let commit = base.facts.commit_info(&id)?;
        let changes = base.facts.changes(&commit)?;
        if let Some(change) = Change::find(changes, without_import_folder(fix, path)) {
            return Some(change.clone());
        }
    }
    None
}

/// Empties the lines of a product file that lie outside its test functions.
fn keep_inline_tests(base: &Scope, change: &Change, words_by_line: &mut [Vec<u8>]) {
    let mut tests = match change
        .new
        .map(|blob| base.facts.outline(&change.path, blob))
    {
        Some(Ok(symbols)) => symbols,
        Some(Err(limit)) => {
            tracing::debug!("the tests in {} are unknown, as {limit}", change.path);
            Vec::new()
        }
        None => Vec::new(),
    };
    tests.retain(|symbol| symbol.is_test && symbol.kind.is_callable());
    for (line, words) in words_by_line.iter_mut().enumerate() {
        if !tests.iter().any(|test| test.contains_line(line as u32)) {
            words.clear();
        }
    }
}

/// Whether at least half of those `lines` that the file still had are gone from the tests.
fn loses_test(base: &Scope, files: &[PendingFile], test: &PendingFile, lines: &[Vec<u8>]) -> bool {
    let own_words = words_at_base(base, test);
    let mut held: Vec<&Vec<u8>> = lines.iter().collect();
    held.retain(|line| occurrences(&own_words, line) > 0);
    if held.is_empty() {
        return test.is_deleted();
    }

    let mut before = Vec::new();
    let mut after = Vec::new();
    for file in files {
        if file.path != test.path && base.path_shape(&file.path) != Shape::TestOnly {
            continue;
        }
        if let Ok(text) = file.text(base) {
            before.extend(words_at_base(base, file));
            after.extend(words_of(&file.path, &text));
        }
    }
    let lost = held
        .iter()
        .filter(|line| occurrences(&after, line) < occurrences(&before, line))
        .count();
    2 * lost >= held.len()
}

fn words_at_base(base: &Scope, file: &PendingFile) -> Vec<u8> {
    let Some(path) = &file.old_path else {
        return Vec::new();
    };
    match base.facts.text_or_empty(path, base.blob(path)) {
        Ok(text) => words_of(path, &text),
        Err(limit) => {
            tracing::debug!("the test {path} is not compared, as {limit}");
            Vec::new()
        }
    }
}

fn words_of(path: &str, text: &[u8]) -> Vec<u8> {
    let mut words = Vec::new();
    for token in code_tokens(path, text) {
        if token.is_word {
            push_word(&mut words, token.text);
        }
    }
    words
}

fn push_word(words: &mut Vec<u8>, word: &[u8]) {
    words.push(WORD_BOUNDARY);
    words.extend_from_slice(word);
    words.push(WORD_BOUNDARY);
}

fn occurrences(words: &[u8], line: &[u8]) -> usize {
    memmem::find_iter(words, line).count()
}
