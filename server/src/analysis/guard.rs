//! The fix guard: where an edited buffer removes or rewrites a line that a counted fix wrote.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diff::{self, Hunk, Lines};
use crate::ledger::{Fix, FixedLine, Part, View, fixed_lines};
use crate::model::text::{clip, count, plain};
use crate::model::{Clock, Id};
use crate::syntax::{CodeToken, code_tokens};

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

/// The lines of one fix that one hunk replaces or deletes.
pub(super) struct Undone<'a> {
    hunk: &'a Hunk,
    pub fix: &'a Fix,
    /// In the old version, in order.
    pub old: Vec<u32>,
}

/// Groups those of `written`, which are in order, that `hunks` change. The commits of a pull request are one fix.
pub(super) fn undone<'a, 'w: 'a>(
    hunks: &'a [Hunk],
    written: impl Iterator<Item = FixedLine<'w>>,
) -> Vec<Undone<'a>> {
    let mut places: Vec<Undone<'a>> = Vec::new();
    for FixedLine { line, fix, .. } in written {
        let Err(hunk) = diff::map_line(hunks, line) else {
            continue;
        };
        let mut here = places
            .iter_mut()
            .rev()
            .take_while(|place| place.hunk == hunk);
        match here.find(|place| place.fix.group == fix.group) {
            Some(place) => place.old.push(line),
            None => places.push(Undone {
                hunk,
                fix,
                old: vec![line],
            }),
        }
    }
    places
}

impl Undone<'_> {
    /// Where it is in the `new` version; never empty.
    pub fn lines(&self, new: &Lines<'_>) -> Range<u32> {
        let hunk = self.hunk;
        let shift = |line: &u32| line - hunk.old.start + hunk.new.start;
        match self.old.first().zip(self.old.last()) {
            Some((first, last)) if hunk.old.len() == hunk.new.len() => {
                shift(first)..shift(last) + 1
            }
            _ if !hunk.new.is_empty() => hunk.new.clone(),
            _ => {
                let line = hunk.new.start.min(new.count().saturating_sub(1));
                line..line + 1
            }
        }
    }

    /// The same in the editor and in a review.
    pub fn sentence(&self, new: &Lines<'_>, clock: &Clock) -> String {
        let named: Vec<_> = self
            .fix
            .tests
            .iter()
            .take(NAMED_TESTS)
            .map(|test| plain(test))
            .collect();
        let tests = match self.fix.tests.len() - named.len() {
            _ if named.is_empty() => "it came without a test".to_owned(),
            0 => format!("its tests: {}", named.join(", ")),
            more => format!("its tests: {} and {more} more", named.join(", ")),
        };
        let is_removal = new
            .range(self.hunk.new.clone())
            .all(|line| line.trim_ascii().is_empty());
        format!(
            "This {} {} written by the fix \"{}\" ({}, {}{}); {tests}.",
            if is_removal { "removes" } else { "rewrites" },
            count(self.old.len(), "line"),
            plain(&clip(&self.fix.subject, 120)),
            self.fix.commit.short(),
            clock.age(self.fix.time),
            clock.as_of_suffix(),
        )
    }
}

impl Guard {
    /// Reads history, so it belongs off the request path. `None` for a file without a guarded line.
    pub fn of(view: &View, path: &str) -> Option<Guard> {
        let file = view.file(path)?;
        let head = view.scope.facts.text(view.scope.blob(path)).ok()?;
        let has_code: FxHashSet<u32> = code_tokens(path, &head)
            .iter()
            .filter(|token| token.is_word)
            .map(|token| token.line)
            .collect();
        let (mut fixes, mut lines, mut known) =
            (Vec::new(), Vec::new(), FxHashMap::<Id, usize>::default());
        for found in fixed_lines(&view.scope, &[&file])
            .concat()
            .iter()
            .filter(|found| has_code.contains(&found.line))
        {
            let fix = *known.entry(found.fix.commit).or_insert_with(|| {
                fixes.push((found.fix.clone(), found.part.clone()));
                fixes.len() - 1
            });
            lines.push((found.line, fix));
        }
        (!lines.is_empty()).then(|| Guard {
            path: path.to_owned(),
            head,
            fixes,
            lines,
        })
    }

    /// The breaches in `buffer`, in order. Pure: one line diff, and a pass of the lexer if that hits a guarded line.
    pub fn check(&self, buffer: &[u8], clock: &Clock) -> Vec<Breach<'_>> {
        let new = Lines::new(buffer);
        let hunks = diff::diff(&Lines::new(&self.head), &new);
        let mut code = None;
        let mut is_lost = |line: u32| {
            diff::map_line(&hunks, line).is_err()
                && !code
                    .get_or_insert_with(|| Code::of(&self.path, &self.head, buffer, &hunks))
                    .keeps(line)
        };
        let guarded = self.lines.iter().map(|&(line, at)| FixedLine {
            line,
            fix: &self.fixes[at].0,
            part: &self.fixes[at].1,
        });
        let lost =
            guarded.filter(|written| clock.in_window(written.fix.time) && is_lost(written.line));
        let breach = |place: Undone<'_>| {
            let (fix, part) = self
                .fixes
                .iter()
                .find(|(fix, _)| fix.commit == place.fix.commit)?;
            Some(Breach {
                lines: place.lines(&new),
                fix,
                part,
                sentence: place.sentence(&new, clock),
            })
        };
        undone(&hunks, lost)
            .into_iter()
            .filter_map(breach)
            .collect()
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
    at == 0
        || tokens
            .get(at)
            .is_none_or(|token| token.line != tokens[at - 1].line)
}

impl<'a> Code<'a> {
    fn of(path: &str, old: &'a [u8], new: &'a [u8], hunks: &[Hunk]) -> Code<'a> {
        let (old, new) = (code_tokens(path, old), code_tokens(path, new));
        let mut added: FxHashMap<&[u8], Vec<usize>> = FxHashMap::default();
        for at in hunks
            .iter()
            .flat_map(|hunk| tokens_on(&new, hunk.new.clone()))
        {
            added.entry(new[at].text).or_default().push(at);
        }
        Code { old, new, added }
    }

    /// Whether the code of an old line is still there, in any place and layout.
    fn keeps(&mut self, line: u32) -> bool {
        let own = tokens_on(&self.old, line..line + 1);
        let Some(first) = self.old.get(own.start).map(|token| token.text) else {
            return true;
        };
        let mut places = self.added.get(first).into_iter().flatten().take(MAX_TRIES);
        let found = places.position(|to| self.agree_around(own.start, *to));
        found
            .and_then(|found| Some(self.added.get_mut(first)?.remove(found)))
            .is_some()
    }

    /// Whether whole lines around two tokens hold the same code, so that `a + 1` does not pass for `a`.
    fn agree_around(&self, from: usize, to: usize) -> bool {
        let same = |from: usize, to: usize| {
            self.old
                .get(from)
                .zip(self.new.get(to))
                .is_some_and(|(a, b)| a.same(b))
        };
        let both_break =
            |from: usize, to: usize| is_break(&self.old, from) && is_break(&self.new, to);
        let mut ahead = (0..).take_while(|step| same(from + step, to + step));
        let mut behind = (1..=from.min(to)).take_while(|step| same(from - step, to - step));
        ahead.any(|step| both_break(from + step + 1, to + step + 1))
            && (both_break(from, to) || behind.any(|step| both_break(from - step, to - step)))
    }
}
