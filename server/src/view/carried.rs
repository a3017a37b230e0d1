//! The changed lines of a diff that only have another layout or another place.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diff::{Hunk, Lines};

/// The letters and digits that make a lone line more than a coincidence, as for `git blame -M`.
const DISTINCTIVE: usize = 20;
/// How many removed lines of the same text are tried, and how far their neighbours are compared.
const REACH: usize = 16;

/// The old line behind each such new line.
pub struct Carried(FxHashMap<u32, u32>);

fn ink(line: &[u8]) -> impl Iterator<Item = u8> + '_ {
    line.iter()
        .copied()
        .filter(|byte| !byte.is_ascii_whitespace())
}

fn letters(line: &[u8]) -> usize {
    line.iter()
        .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        .count()
}

/// The letters of each line in the run of equal lines through `from` and `to`.
fn run_through(old: &Lines<'_>, new: &Lines<'_>, from: u32, to: u32) -> Vec<usize> {
    let is_equal = |(from, to): &(u32, u32)| ink(old.get(*from)).eq(ink(new.get(*to)));
    let up = (0..from)
        .rev()
        .zip((0..to).rev())
        .take(REACH)
        .take_while(is_equal);
    let down = (from..old.count())
        .zip(to..new.count())
        .take(REACH)
        .take_while(is_equal);
    up.chain(down)
        .map(|(from, _)| letters(old.get(from)))
        .filter(|letters| *letters > 0)
        .collect()
}

impl Carried {
    pub fn of(old: &Lines<'_>, new: &Lines<'_>, hunks: &[Hunk]) -> Carried {
        let mut carried = Carried(FxHashMap::default());
        let others: Vec<&Hunk> = hunks
            .iter()
            .filter(|hunk| !carried.take_rewrapped(old, new, hunk))
            .collect();
        carried.take_moved(old, new, &others);
        carried
    }

    pub fn source(&self, line: u32) -> Option<u32> {
        self.0.get(&line).copied()
    }

    /// Takes a hunk whose sides differ in spaces, line breaks and commas alone. A new line comes from where it ends.
    fn take_rewrapped(&mut self, old: &Lines<'_>, new: &Lines<'_>, hunk: &Hunk) -> bool {
        fn marks<'a>(
            lines: &'a Lines<'_>,
            range: std::ops::Range<u32>,
        ) -> impl Iterator<Item = (u8, u32)> + 'a {
            range.flat_map(|line| {
                ink(lines.get(line))
                    .filter(|byte| *byte != b',')
                    .map(move |byte| (byte, line))
            })
        }
        let (before, after) = (
            || marks(old, hunk.old.clone()),
            || marks(new, hunk.new.clone()),
        );
        let is_same = hunk.old.len() != hunk.new.len()
            && before().map(|mark| mark.0).eq(after().map(|mark| mark.0));
        if is_same {
            self.0
                .extend(after().zip(before()).map(|(to, from)| (to.1, from.1)));
        }
        is_same
    }

    fn take_moved(&mut self, old: &Lines<'_>, new: &Lines<'_>, hunks: &[&Hunk]) {
        let mut removed: FxHashMap<Vec<u8>, Vec<u32>> = FxHashMap::default();
        for line in hunks.iter().flat_map(|hunk| hunk.old.clone()) {
            removed
                .entry(ink(old.get(line)).collect())
                .or_default()
                .push(line);
        }
        let mut taken = FxHashSet::default();
        for (hunk, to) in hunks
            .iter()
            .flat_map(|hunk| hunk.new.clone().map(move |line| (hunk, line)))
        {
            let Some(same) = removed.get(&ink(new.get(to)).collect::<Vec<u8>>()) else {
                continue;
            };
            let next = self
                .source(to.wrapping_sub(1))
                .map_or(hunk.old.start, |from| from + 1);
            let near = same
                .partition_point(|from| *from < next)
                .saturating_sub(REACH / 2);
            let weigh = |from: &u32| {
                let run = run_through(old, new, *from, to);
                let weight: usize = run.iter().sum();
                let is_in_place = hunk.old.contains(from) && letters(old.get(*from)) > 0;
                (is_in_place || run.len() > 1 || weight >= DISTINCTIVE).then_some((
                    weight,
                    *from == next,
                    *from,
                ))
            };
            let best = same[near..]
                .iter()
                .take(REACH)
                .filter(|from| !taken.contains(*from))
                .filter_map(weigh)
                .max();
            if let Some((.., from)) = best {
                taken.insert(from);
                self.0.insert(to, from);
            }
        }
    }
}
