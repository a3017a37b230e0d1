//! Tells a fix of shipped code from a repair of lines that the same branch added.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{History, Node, Touch};
use crate::diff::{self, Hunk, Lines};
use crate::model::{Change, Delta, Symbol};
use crate::store::{Keep, Key};

/// One commit of a branch that touched the file.
struct Edit {
    node: Node,
    change: Change,
    is_candidate: bool,
}

/// For each line of a version, whether the branch added it.
struct Authorship {
    text: Vec<u8>,
    is_own: Vec<bool>,
}

impl Authorship {
    /// Moves on to the version `text`. New lines are the branch's if `claims`, unless they only moved or were re-indented.
    fn advance(&mut self, text: Vec<u8>, claims: impl Fn(&Hunk) -> bool) {
        let (old, new) = (Lines::new(&self.text), Lines::new(&text));
        let hunks = diff::diff(&old, &new);
        let removed = hunks
            .iter()
            .flat_map(|hunk| hunk.old.clone())
            .filter(|line| !self.is_own[*line as usize]);
        let shipped: FxHashSet<u64> = removed.map(|line| diff::hash(old.get(line))).collect();
        let (mut is_own, mut from) = (Vec::with_capacity(new.count() as usize), 0);
        for hunk in &hunks {
            is_own.extend(&self.is_own[from..hunk.old.start as usize]);
            let claims = claims(hunk);
            is_own.extend(
                new.range(hunk.new.clone())
                    .map(|line| claims && !shipped.contains(&diff::hash(line))),
            );
            from = hunk.old.end as usize;
        }
        is_own.extend(&self.is_own[from..]);
        *self = Authorship { text, is_own };
    }

    /// The old lines of the hunks up to `new` that change shipped code; `None` when they all repair the branch's own.
    fn shipped(&self, new: &[u8], delta: &Delta) -> Option<Vec<Range<u32>>> {
        let (old, new) = (Lines::new(&self.text), Lines::new(new));
        let has_code = |line: &u32| old.get(*line).iter().any(u8::is_ascii_alphanumeric);
        let is_own = |line: u32| self.is_own.get(line as usize) == Some(&true);
        let changed: Vec<&Symbol> = delta
            .edits
            .iter()
            .filter(|edit| edit.code_changed)
            .filter_map(|edit| edit.old.as_ref())
            .collect();
        let (mut shipped, mut repairs, mut loose) = (Vec::new(), false, Vec::new());
        for hunk in diff::diff(&old, &new) {
            let at = hunk.old.start;
            let within = changed
                .iter()
                .filter(|symbol| overlaps(symbol, &hunk.old))
                .min_by_key(|symbol| symbol.line_count());
            let removed: Vec<u32> = hunk.old.clone().filter(has_code).collect();
            let is_near_own = || {
                [at.wrapping_sub(1), hunk.old.end].into_iter().any(|line| {
                    is_own(line)
                        && has_code(&line)
                        && within.is_none_or(|symbol| symbol.contains_line(line))
                })
            };
            let is_repair = if removed.is_empty() {
                within.is_some_and(|symbol| is_own(symbol.line) && is_own(symbol.end_line))
                    || is_near_own()
            } else {
                removed.iter().all(|line| is_own(*line))
            };
            match () {
                () if is_repair => repairs = true,
                // An import or a helper that a repair needs is part of the repair.
                () if within.is_none() && (removed.is_empty() || !delta.loose_code) => {
                    loose.push(hunk.old)
                }
                () if removed.is_empty() => shipped.push(hunk.old),
                () => shipped.extend(
                    removed
                        .iter()
                        .filter(|line| !is_own(**line))
                        .map(|line| *line..line + 1),
                ),
            }
        }
        (!shipped.is_empty() || !repairs).then(|| [shipped, loose].concat())
    }
}

/// Whether changed `lines` lie in the symbol; an insertion may be at its very end.
fn overlaps(symbol: &Symbol, lines: &Range<u32>) -> bool {
    match lines.is_empty() {
        true => (symbol.start_line..=symbol.end_line + 1).contains(&lines.start),
        false => lines.start <= symbol.end_line && symbol.start_line < lines.end,
    }
}

impl History<'_> {
    /// Narrows a fix to the symbols in which it changed shipped code, and says whether it changed any shipped code.
    pub(super) fn keep_shipped(&self, touch: &mut Touch) -> bool {
        let earlier = self.earlier_edits(touch);
        if earlier.is_empty() {
            return true;
        }
        // It puts the file back as it shipped.
        if earlier[0].change.old == touch.change.new {
            return false;
        }
        let inputs: Vec<_> = earlier
            .iter()
            .map(|edit| (self.note(edit.node).id, &edit.change, edit.is_candidate))
            .collect();
        let key = Key::new("shipped", &(inputs, &touch.change, touch.delta.edits.len()));
        let work = || {
            Some(
                self.authorship(&earlier, touch)?
                    .shipped(&self.facts().text(touch.change.new).ok()?, &touch.delta),
            )
        };
        match self.facts().remember(&key, Keep::Always, work) {
            // Without contents, only a file that the branch created is known to be its own.
            None => earlier[0].change.old.is_some(),
            Some(None) => false,
            Some(Some(shipped)) => {
                touch
                    .symbols
                    .retain(|(old, _)| shipped.iter().any(|lines| overlaps(old, lines)));
                true
            }
        }
    }

    /// What the branch did to the file before this commit, oldest first.
    fn earlier_edits(&self, touch: &Touch) -> Vec<Edit> {
        let members = self
            .branch(touch.node)
            .map_or(&[][..], |branch| &branch.unshipped);
        let (mut edits, mut path) = (Vec::new(), touch.change.old_path().to_owned());
        for &node in members
            .iter()
            .rev()
            .filter(|node| **node != touch.node && self.graph.reaches(touch.node, **node))
        {
            let Some(change) = self
                .change_of(node, &path)
                .filter(|change| change.path == path)
            else {
                continue;
            };
            path = change.old_path().to_owned();
            edits.push(Edit {
                node,
                change,
                is_candidate: self.candidacy(node).is_some(),
            });
        }
        edits.reverse();
        edits
    }

    /// Which lines of the version before `fix` the branch added.
    fn authorship(&self, edits: &[Edit], fix: &Touch) -> Option<Authorship> {
        let mut lines = Authorship {
            text: Vec::new(),
            is_own: Vec::new(),
        };
        for Edit {
            node,
            change,
            is_candidate,
        } in edits
        {
            let (old, new) = self.facts().texts(change).ok()?;
            // What a merge from the base brought in between two commits has shipped.
            lines.advance(old, |_| false);
            // Reworking a fix's lines is still that fix.
            let is_fix = *is_candidate && change.old.is_some();
            let fixed = is_fix
                .then(|| lines.shipped(&new, &self.scope.examine(change)))
                .flatten()
                .unwrap_or_default();
            let holds = |hunk: &Hunk, part: &Range<u32>| {
                hunk.old.start <= part.start && part.end <= hunk.old.end
            };
            lines.advance(new, |hunk| !fixed.iter().any(|part| holds(hunk, part)));
            // Only the functions that `fix` changes are worth parsing for.
            let churn = self.facts().churn(change)?;
            if !fix
                .symbols
                .iter()
                .any(|(old, _)| churn.added.binary_search(&old.declaration).is_ok())
            {
                continue;
            }
            let delta = self.scope.examine(change);
            let created = delta
                .edits
                .iter()
                .filter(|edit| edit.old.is_none())
                .filter_map(|edit| edit.new.as_ref());
            for symbol in created.filter(|symbol| {
                symbol.kind.is_callable()
                    && fix.symbols.iter().any(|(old, _)| old.name == symbol.name)
            }) {
                let moves = self.facts().moves_into(self.note(*node), change);
                let has_shipped = moves.iter().any(|moved| moved.new == *symbol);
                lines
                    .is_own
                    .get_mut(symbol.start_line as usize..=symbol.end_line as usize)?
                    .fill(!has_shipped);
            }
        }
        lines.advance(self.facts().text(fix.change.old).ok()?, |_| false);
        Some(lines)
    }
}
