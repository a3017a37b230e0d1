//! A merged pull request as the repository itself records it: its merge or squash commit.

use std::collections::VecDeque;
use std::fmt::Write;
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::diff::{self, Lines};
use crate::facts::Facts;
use crate::history::Scope;
use crate::message::{self, Merge};
use crate::model::{Change, Commit, Id, text};

/// Unchanged lines around each change, as in git.
const CONTEXT: u32 = 3;

/// The number, title and description of the pull request that a commit merged or squashed.
fn request_of(commit: &Commit) -> Option<(u32, String, String)> {
    let (subject, body) = commit
        .message
        .trim()
        .split_once('\n')
        .unwrap_or((commit.message.trim(), ""));
    if let Some(number) = message::squashed_request(subject.trim_end()) {
        return Some((
            number,
            subject.rsplit_once("(#")?.0.trim().to_owned(),
            body.trim().to_owned(),
        ));
    }
    let merge = Merge::read(&commit.message);
    let body = body
        .trim()
        .strip_prefix(&merge.title)
        .unwrap_or(body)
        .trim()
        .to_owned();
    Some((merge.request?, merge.title, body))
}

/// The commit, title and description. First parents are searched before the branches that they merged.
pub fn find(scope: &Scope, number: u32) -> Option<(Commit, String, String)> {
    let tips = scope
        .base
        .iter()
        .map(|base| base.id)
        .chain(scope.head.iter().map(|head| head.id));
    let (mut pending, mut seen, digits) = (
        tips.collect::<VecDeque<Id>>(),
        FxHashSet::default(),
        number.to_string(),
    );
    while let Some(id) = pending.pop_front() {
        let Some(commit) = seen.insert(id).then(|| scope.repo().commit(&id)).flatten() else {
            continue;
        };
        let request = commit
            .message
            .contains(&digits)
            .then(|| request_of(&commit))
            .flatten();
        if let Some((_, title, body)) = request.filter(|request| request.0 == number) {
            return Some((commit, title, body));
        }
        pending.extend(commit.parents.iter().skip(1));
        commit
            .parents
            .first()
            .into_iter()
            .for_each(|parent| pending.push_front(*parent));
    }
    None
}

fn hunks(old: &[u8], new: &[u8]) -> String {
    let (old, new, mut text) = (Lines::new(old), Lines::new(new), String::new());
    let marked = |mark: char, lines: &Lines<'_>, range: Range<u32>| -> String {
        lines
            .range(range)
            .map(|line| format!("{mark}{}\n", String::from_utf8_lossy(line)))
            .collect()
    };
    let span = |start: u32, end: u32| format!("{},{}", start + u32::from(end > start), end - start);
    for group in
        diff::diff(&old, &new).chunk_by(|one, next| next.old.start - one.old.end <= 2 * CONTEXT)
    {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let (before, after) = (
            first.old.start.min(CONTEXT),
            (old.count() - last.old.end).min(CONTEXT),
        );
        let mut at = first.old.start - before;
        let (from, to) = (
            span(at, last.old.end + after),
            span(first.new.start - before, last.new.end + after),
        );
        let _ = writeln!(text, "@@ -{from} +{to} @@");
        for hunk in group {
            text += &marked(' ', &old, at..hunk.old.start);
            text += &(marked('-', &old, hunk.old.clone()) + &marked('+', &new, hunk.new.clone()));
            at = hunk.old.end;
        }
        text += &marked(' ', &old, at..at + after);
    }
    text
}

/// One file's part of a unified diff.
pub fn patch(facts: &Facts, change: &Change) -> String {
    let (from, to) = (text::plain(change.old_path()), text::plain(&change.path));
    let mut patch = format!("diff --git a/{from} b/{to}\n");
    if change.renamed_from.is_some() {
        let _ = writeln!(patch, "rename from {from}\nrename to {to}");
    }
    let side = |blob: Option<Id>, name: String| blob.map_or("/dev/null".to_owned(), |_| name);
    let (before, after) = (
        side(change.old, format!("a/{from}")),
        side(change.new, format!("b/{to}")),
    );
    let _ = match (!change.is_link && change.old != change.new).then(|| facts.texts(change)) {
        None => Ok(()),
        Some(Err(limit)) => writeln!(patch, "Not shown: {limit}."),
        Some(Ok((old, new))) if old.contains(&0) || new.contains(&0) => {
            writeln!(patch, "Binary files {before} and {after} differ")
        }
        Some(Ok((old, new))) => write!(patch, "--- {before}\n+++ {after}\n{}", hunks(&old, &new)),
    };
    patch
}
