//! The fix guard: where an edited buffer removes or rewrites a line that a counted fix wrote.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lines::{self, Hunk, Lines};
use crate::model::text::{clip, count, plain};
use crate::model::{Clock, Id};
use crate::syntax::{CodeToken, code_tokens};
use crate::view::{Fix, Part, View, written};

/// Further tests are only counted in a sentence.
const NAMED_TESTS: usize = 3;
/// How many places that start with a line's first token are compared with it.
const MAX_TRIES: usize = 2_000;

/// The guarded lines of one file at the head. It holds for as long as its view does.
pub struct Guard {
    path: String,
    head: Vec<u8>,
    fixes: Vec<(Fix, Part)>,
    /// Each guarded line with the index of its fix, in order.
    lines: Vec<(u32, usize)>,
}

/// One place where the buffer undoes lines of one fix.
pub struct Breach<'a> {
    /// In the buffer, from 0, and never empty: where lines were removed, the one that follows them.
    pub lines: Range<u32>,
    pub fix: &'a Fix,
    /// What the fix changed in this file, as it was then.
    pub part: &'a Part,
    pub sentence: String,
}

/// What an edit does to lines of a fix, the same in the editor and in a review.
pub fn sentence(fix: &Fix, lines: usize, is_removal: bool, clock: &Clock) -> String {
    let named: Vec<_> = fix.tests.iter().take(NAMED_TESTS).map(|test| plain(test)).collect();
    let tests = match fix.tests.len() - named.len() {
        _ if named.is_empty() => "it came without a test".to_owned(),
        0 => format!("its tests: {}", named.join(", ")),
        more => format!("its tests: {} and {more} more", named.join(", ")),
    };
    format!(
        "This {} {} written by the fix \"{}\" ({}, {}{}); {tests}.",
        if is_removal { "removes" } else { "rewrites" },
        count(lines, "line"),
        plain(&clip(&fix.subject, 120)),
        fix.commit.short(),
        clock.age(fix.time),
        clock.as_of_suffix(),
    )
}

/// Where the `old` lines of a hunk, which are in order, stand in a new version of `total` lines; never empty.
pub fn place_of(hunk: &Hunk, old: &[u32], total: u32) -> Range<u32> {
    let shift = |line: &u32| line - hunk.old.start + hunk.new.start;
    match old.first().zip(old.last()) {
        Some((first, last)) if hunk.old.len() == hunk.new.len() => shift(first)..shift(last) + 1,
        _ if !hunk.new.is_empty() => hunk.new.clone(),
        _ => {
            let line = hunk.new.start.min(total.saturating_sub(1));
            line..line + 1
        }
    }
}

impl Guard {
    /// Reads history, so it belongs off the request path. `None` for a file without a guarded line.
    pub fn of(view: &View, path: &str) -> Option<Guard> {
        let file = view.file(path)?;
        let head = view.scope.facts.text(view.scope.blob(path)).ok()?;
        let has_code: FxHashSet<u32> =
            code_tokens(path, &head).iter().filter(|token| token.is_word).map(|token| token.line).collect();
        let (mut fixes, mut lines, mut known) = (Vec::new(), Vec::new(), FxHashMap::<Id, usize>::default());
        for found in written(&view.scope, &[&file]).concat().iter().filter(|found| has_code.contains(&found.line)) {
            let fix = *known.entry(found.fix.commit).or_insert_with(|| {
                fixes.push((found.fix.clone(), found.part.clone()));
                fixes.len() - 1
            });
            lines.push((found.line, fix));
        }
        (!lines.is_empty()).then(|| Guard { path: path.to_owned(), head, fixes, lines })
    }

    /// The breaches in `buffer`, in order. Pure: one line diff, and a pass of the lexer if that hits a guarded line.
    pub fn check(&self, buffer: &[u8], clock: &Clock) -> Vec<Breach<'_>> {
        let new = Lines::new(buffer);
        let hunks = lines::diff(&Lines::new(&self.head), &new);
        let (mut code, mut lost) = (None, Vec::<(&Hunk, usize, Vec<u32>)>::new());
        for &(line, fix) in self.lines.iter().filter(|(_, fix)| clock.in_window(self.fixes[*fix].0.time)) {
            let Err(hunk) = lines::map_line(&hunks, line) else { continue };
            if code.get_or_insert_with(|| Code::of(&self.path, &self.head, buffer, &hunks)).keeps(line) {
                continue;
            }
            // The commits of one pull request are one fix.
            let is_same = |other: usize| self.fixes[other].0.group == self.fixes[fix].0.group;
            match lost.iter_mut().rev().take_while(|place| place.0 == hunk).find(|place| is_same(place.1)) {
                Some(place) => place.2.push(line),
                None => lost.push((hunk, fix, vec![line])),
            }
        }
        let breach = |(hunk, fix, old): (&Hunk, usize, Vec<u32>)| {
            let (fix, part) = &self.fixes[fix];
            let is_removal = new.range(hunk.new.clone()).all(|line| line.trim_ascii().is_empty());
            let sentence = sentence(fix, old.len(), is_removal, clock);
            Breach { lines: place_of(hunk, &old, new.count()), fix, part, sentence }
        };
        lost.into_iter().map(breach).collect()
    }
}

/// The tokens of both versions.
struct Code<'a> {
    old: Vec<CodeToken<'a>>,
    new: Vec<CodeToken<'a>>,
    /// Where each token stands on the changed lines of the new version, unless an old line has claimed it.
    added: FxHashMap<&'a [u8], Vec<usize>>,
}

fn tokens_on(tokens: &[CodeToken<'_>], lines: Range<u32>) -> Range<usize> {
    let first = |line: u32| tokens.partition_point(|token| token.line < line);
    first(lines.start)..first(lines.end)
}

/// Whether a line ends before the token at `at`.
fn is_break(tokens: &[CodeToken<'_>], at: usize) -> bool {
    at == 0 || tokens.get(at).is_none_or(|token| token.line != tokens[at - 1].line)
}

impl<'a> Code<'a> {
    fn of(path: &str, old: &'a [u8], new: &'a [u8], hunks: &[Hunk]) -> Code<'a> {
        let (old, new) = (code_tokens(path, old), code_tokens(path, new));
        let mut added: FxHashMap<&[u8], Vec<usize>> = FxHashMap::default();
        for at in hunks.iter().flat_map(|hunk| tokens_on(&new, hunk.new.clone())) {
            added.entry(new[at].text).or_default().push(at);
        }
        Code { old, new, added }
    }

    /// Whether the code of an old line is still there, in any place and layout.
    fn keeps(&mut self, line: u32) -> bool {
        let own = tokens_on(&self.old, line..line + 1);
        let Some(first) = self.old.get(own.start).map(|token| token.text) else { return true };
        let mut places = self.added.get(first).into_iter().flatten().take(MAX_TRIES);
        let found = places.position(|to| self.agree_around(own.start, *to));
        found.and_then(|found| Some(self.added.get_mut(first)?.remove(found))).is_some()
    }

    /// Whether whole lines around two tokens hold the same code, so that `a + 1` does not pass for `a`.
    fn agree_around(&self, from: usize, to: usize) -> bool {
        let same = |from: usize, to: usize| self.old.get(from).zip(self.new.get(to)).is_some_and(|(a, b)| a.same(b));
        let both_break = |from: usize, to: usize| is_break(&self.old, from) && is_break(&self.new, to);
        let mut ahead = (0..).take_while(|step| same(from + step, to + step));
        let mut behind = (1..=from.min(to)).take_while(|step| same(from - step, to - step));
        ahead.any(|step| both_break(from + step + 1, to + step + 1))
            && (both_break(from, to) || behind.any(|step| both_break(from - step, to - step)))
    }
}
