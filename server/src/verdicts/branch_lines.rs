//! Tracks which lines of one file a branch added, and tells which hunks of a fix lie outside them.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::diff::{self, Hunk, Lines};
use crate::model::{Delta, Symbol};

/// One version of a file, with the lines marked that the branch added. All others have shipped.
#[derive(Default)]
pub(super) struct BranchLines {
    text: Vec<u8>,
    /// By line.
    is_added_by_branch: Vec<bool>,
}

/// Where some lines of the file come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineOrigin {
    AddedByBranch,
    Shipped,
}

/// The code that a fix changed in the file.
#[derive(Serialize, Deserialize)]
pub(super) enum FixedCode {
    /// The fix changed shipped code, at these lines of the version before it.
    Shipped(Vec<Range<u32>>),
    /// The fix only repairs what the branch added.
    BranchOnly,
}

impl BranchLines {
    /// Moves on to the version `text`, whose new lines come from elsewhere, such as the base.
    pub fn advance_by_others(&mut self, text: Vec<u8>) {
        self.advance(text, |_hunk| LineOrigin::Shipped);
    }

    /// Moves on to the version `text`, which a commit of the branch wrote. The hunks that replace
    /// the `fixed` lines stay shipped code, since reworking a fix's lines is still that fix.
    pub fn advance_by_branch(&mut self, text: Vec<u8>, fixed: &[Range<u32>]) {
        self.advance(text, |hunk| {
            let reworks_fix = fixed
                .iter()
                .any(|lines| hunk.old.start <= lines.start && lines.end <= hunk.old.end);
            if reworks_fix {
                LineOrigin::Shipped
            } else {
                LineOrigin::AddedByBranch
            }
        });
    }

    fn advance(&mut self, text: Vec<u8>, origin_of: impl Fn(&Hunk) -> LineOrigin) {
        if text == self.text {
            return;
        }
        let old = Lines::new(&self.text);
        let new = Lines::new(&text);
        let hunks = diff::diff(&old, &new);

        // A shipped line that only moves or is re-indented has still shipped.
        let mut removed_shipped = FxHashSet::default();
        for hunk in &hunks {
            for line in hunk.old.clone() {
                if !self.is_added(line) {
                    removed_shipped.insert(diff::hash(old.get(line)));
                }
            }
        }

        let mut marks = Vec::with_capacity(new.count() as usize);
        let mut unchanged_from = 0;
        for hunk in &hunks {
            marks.extend(&self.is_added_by_branch[unchanged_from..hunk.old.start as usize]);
            let is_branch_work = origin_of(hunk) == LineOrigin::AddedByBranch;
            for line in new.range(hunk.new.clone()) {
                marks.push(is_branch_work && !removed_shipped.contains(&diff::hash(line)));
            }
            unchanged_from = hunk.old.end as usize;
        }
        marks.extend(&self.is_added_by_branch[unchanged_from..]);
        self.is_added_by_branch = marks;
        self.text = text;
    }

    /// Gives all the lines of a symbol one origin.
    pub fn mark_symbol(&mut self, symbol: &Symbol, origin: LineOrigin) {
        let marks = self
            .is_added_by_branch
            .iter_mut()
            .skip(symbol.start_line as usize);
        for mark in marks.take(symbol.line_count() as usize) {
            *mark = origin == LineOrigin::AddedByBranch;
        }
    }

    /// Tells whether the change to `new_text` alters shipped code, and at which lines.
    pub fn code_fixed_by(&self, new_text: &[u8], delta: &Delta) -> FixedCode {
        let old = Lines::new(&self.text);
        let mut shipped = Vec::new();
        // An import or a new helper goes with the rest of the change, whichever that is.
        let mut supporting = Vec::new();
        let mut has_repair = false;
        for hunk in diff::diff(&old, &Lines::new(new_text)) {
            let symbol = innermost_changed_symbol(delta, &hunk.old);
            let removed: Vec<u32> = hunk
                .old
                .clone()
                .filter(|line| has_code(&old, *line))
                .collect();
            let is_repair = if removed.is_empty() {
                self.inserts_into_added_code(&old, &hunk, symbol)
            } else {
                removed.iter().all(|line| self.is_added(*line))
            };
            if is_repair {
                has_repair = true;
            } else if symbol.is_none() && (removed.is_empty() || !delta.changes_top_level_code) {
                supporting.push(hunk.old);
            } else if removed.is_empty() {
                shipped.push(hunk.old);
            } else {
                for line in removed {
                    if !self.is_added(line) {
                        shipped.push(line..line + 1);
                    }
                }
            }
        }
        if has_repair && shipped.is_empty() {
            return FixedCode::BranchOnly;
        }
        shipped.extend(supporting);
        FixedCode::Shipped(shipped)
    }

    /// Whether a hunk that removes no code lies in a `symbol` that the branch added, or right
    /// beside a line of it that the branch added.
    fn inserts_into_added_code(
        &self,
        old: &Lines<'_>,
        hunk: &Hunk,
        symbol: Option<&Symbol>,
    ) -> bool {
        if let Some(symbol) = symbol
            && self.is_added(symbol.line)
            && self.is_added(symbol.end_line)
        {
            return true;
        }
        if let Some(above) = hunk.old.start.checked_sub(1)
            && self.is_added_code(old, above, symbol)
        {
            return true;
        }
        let below = hunk.old.end;
        self.is_added_code(old, below, symbol)
    }

    /// Whether the branch added `line`, and it holds code of `symbol`, if one is given.
    fn is_added_code(&self, old: &Lines<'_>, line: u32, symbol: Option<&Symbol>) -> bool {
        self.is_added(line)
            && has_code(old, line)
            && symbol.is_none_or(|symbol| symbol.contains_line(line))
    }

    fn is_added(&self, line: u32) -> bool {
        self.is_added_by_branch.get(line as usize) == Some(&true)
    }
}

/// The smallest symbol around the old `lines` whose code the change altered.
fn innermost_changed_symbol<'a>(delta: &'a Delta, lines: &Range<u32>) -> Option<&'a Symbol> {
    let changed = delta.edits.iter().filter(|edit| edit.code_changed);
    changed
        .filter_map(|edit| edit.old.as_ref())
        .filter(|symbol| overlaps(symbol, lines))
        .min_by_key(|symbol| symbol.line_count())
}

/// Whether changed `lines` lie in the symbol. An insertion may be at its very end.
pub(super) fn overlaps(symbol: &Symbol, lines: &Range<u32>) -> bool {
    if lines.is_empty() {
        return (symbol.start_line..=symbol.end_line + 1).contains(&lines.start);
    }
    lines.start <= symbol.end_line && symbol.start_line < lines.end
}

/// Blank lines and lone brackets say nothing about who wrote the code around them.
fn has_code(text: &Lines<'_>, line: u32) -> bool {
    text.get(line).iter().any(u8::is_ascii_alphanumeric)
}
