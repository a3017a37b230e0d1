//! Applies a file's hunks in memory, finding each by its text as `patch` does.

use super::{Edit, Line, Side, lines_of};

/// How many lines of context a hunk may do without, at each end.
const MAX_FUZZ: usize = 3;
/// Lines compared for one file, after which hunks count as not found.
const MAX_COMPARISONS: usize = 50_000_000;

/// Mailers and editors strip trailing spaces, and decoding loses a first line's byte order mark.
fn bare(line: &[u8]) -> &[u8] {
    line.strip_prefix(b"\xef\xbb\xbf")
        .unwrap_or(line)
        .trim_ascii_end()
}

struct Search<'a> {
    old: &'a [&'a [u8]],
    /// The lines before this one belong to earlier hunks.
    done: usize,
    budget: usize,
}

impl Search<'_> {
    /// The start of `wanted` that is nearest to `expected`.
    fn nearest(&mut self, wanted: &[&[u8]], expected: usize) -> Option<usize> {
        let last = self
            .old
            .len()
            .checked_sub(wanted.len())
            .filter(|last| *last >= self.done)?;
        let (first, expected) = (self.done, expected.clamp(self.done, last));
        let around =
            (0..=last - first).flat_map(|step| [expected.checked_sub(step), Some(expected + step)]);
        for at in around.flatten().filter(|at| (first..=last).contains(at)) {
            let equal = self.old[at..]
                .iter()
                .zip(wanted)
                .take_while(|(old, wanted)| bare(old) == **wanted)
                .count();
            self.budget = self.budget.checked_sub(equal + 1)?;
            if equal == wanted.len() {
                return Some(at);
            }
        }
        None
    }

    /// Where a hunk fits, and its lines less the context that had to go.
    fn place<'e>(&mut self, edit: &'e Edit) -> Option<(usize, &'e [Line])> {
        let is_context = |line: &&Line| line.0 == Side::Both;
        let above = edit.lines.iter().take_while(is_context).count();
        let below = edit.lines[above..]
            .iter()
            .rev()
            .take_while(is_context)
            .count();
        (0..=MAX_FUZZ.min(above.max(below))).find_map(|fuzz| {
            let lines = &edit.lines[above.min(fuzz)..edit.lines.len() - below.min(fuzz)];
            let wanted: Vec<&[u8]> = lines
                .iter()
                .filter(|line| line.0 != Side::New)
                .map(|line| bare(&line.1))
                .collect();
            // With less context a common line could fit anywhere, so it must fit in one place only.
            let at = self.nearest(&wanted, edit.start.saturating_add(above.min(fuzz)))?;
            let is_sure =
                fuzz == 0 || self.nearest(&wanted, 0) == self.nearest(&wanted, usize::MAX);
            is_sure.then_some((at, lines))
        })
    }
}

/// The text after `edits`, with LF endings, and how many of them did not fit and were left out.
pub fn apply(old: &[u8], edits: &[Edit]) -> (Vec<u8>, usize) {
    let old = lines_of(old);
    let (mut search, mut new, mut misfits) = (
        Search {
            old: &old,
            done: 0,
            budget: MAX_COMPARISONS,
        },
        Vec::new(),
        0,
    );
    for edit in edits {
        let Some((mut at, lines)) = search.place(edit) else {
            misfits += 1;
            continue;
        };
        new.extend(&old[search.done..at]);
        for (side, text) in lines {
            match side {
                Side::Both => new.push(old[at]),
                Side::New => new.push(text),
                Side::Old => {}
            }
            at += usize::from(*side != Side::New);
        }
        search.done = at;
    }
    new.extend(&old[search.done..]);
    (
        new.iter()
            .flat_map(|line| [line, &b"\n"[..]])
            .collect::<Vec<_>>()
            .concat(),
        misfits,
    )
}
