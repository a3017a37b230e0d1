//! Says what became of one edit of a fix, from the four versions of its region.

use super::bag::TermBag;
use super::regions::{AlignedCode, Region};
use super::tokens::{is_same_code, occurrences, terms_on};

/// The base must still hold this share of what the fix added. Otherwise it is no longer the fix's.
const MIN_STANDING: f32 = 0.6;
const MIN_NOVEL_STANDING: f32 = 0.5;
/// So much of the fix must go, and so much of the old code come back.
const MIN_REVERSED: f32 = 0.9;
/// Deleting a part of an addition counts from this many terms, and this share of it.
const MIN_PART_TERMS: usize = 3;
const MIN_PART_SHARE: f32 = 0.4;
/// A neighbouring line may be edited by this many terms along with the undoing, unless the fix is
/// smaller than [`MIN_SIZE_FOR_NEIGHBOURS`], in which case they may as well be its replacement.
const MAX_NEIGHBOUR_TERMS: usize = 2;
const MIN_SIZE_FOR_NEIGHBOURS: usize = 4;

/// What the fix and the edit each did in one region.
pub struct RegionEdits {
    pub fix_added: TermBag,
    pub fix_removed: TermBag,
    pub lost: TermBag,
    pub gained: TermBag,
}

impl RegionEdits {
    pub fn of(code: &AlignedCode, region: &Region) -> RegionEdits {
        let terms = code.terms_in(region);
        let before = TermBag::of(terms.before);
        let after = TermBag::of(terms.after);
        let base = TermBag::of(terms.base);
        let edited = TermBag::of(terms.edited);
        RegionEdits {
            fix_added: after.without(&before),
            fix_removed: before.without(&after),
            lost: base.without(&edited),
            gained: edited.without(&base),
        }
    }

    /// How much the fix changed here. An edit of brackets or of order alone counts as one term.
    pub fn size(&self) -> usize {
        (self.fix_added.size() + self.fix_removed.size()).max(1)
    }

    /// How much of that the edit takes back, likewise.
    pub fn reversed_size(&self) -> usize {
        self.reversed_terms().max(1)
    }

    pub fn reversed_terms(&self) -> usize {
        let taken_out = self.fix_added.shared_with(&self.lost).size();
        taken_out + self.fix_removed.shared_with(&self.gained).size()
    }

    /// Whether the edit does nothing but delete a good part of what the fix only added, such as
    /// one of two guards in a row.
    fn deletes_a_part(&self) -> bool {
        self.fix_removed.is_empty()
            && self.gained.is_empty()
            && self.lost.without(&self.fix_added).is_empty()
            && self.lost.size() >= MIN_PART_TERMS
            && self.fix_added.share_in(&self.lost) >= MIN_PART_SHARE
    }
}

/// Whether the edit takes the region back to what it was before the fix.
pub fn is_undone(code: &AlignedCode, region: &Region) -> bool {
    let terms = code.terms_in(region);
    if is_same_code(terms.base, terms.edited) {
        return false;
    }
    let edits = RegionEdits::of(code, region);
    let base = TermBag::of(terms.base);
    let is_standing = is_standing(code, &edits, &base);
    if is_same_code(terms.edited, terms.before) {
        return is_standing || !edits.fix_removed.is_empty();
    }
    if !is_standing || (edits.fix_added.is_empty() && edits.fix_removed.is_empty()) {
        return false;
    }
    if edits.deletes_a_part() {
        return true;
    }
    let standing = edits.fix_added.shared_with(&base);
    if standing.share_in(&edits.lost) < MIN_REVERSED
        || edits.fix_removed.share_in(&edits.gained) < MIN_REVERSED
    {
        return false;
    }
    changes_little_else(code, region, &edits) || restores_whole_lines(code, region)
}

/// Whether the edit puts other code in the place of what the fix added here.
pub fn is_reworked(code: &AlignedCode, region: &Region) -> bool {
    let edits = RegionEdits::of(code, region);
    !is_undone(code, region)
        && !edits.fix_added.shared_with(&edits.lost).is_empty()
        && !edits.gained.without(&edits.fix_removed).is_empty()
}

/// Whether the `base` of a region still holds what the fix added. A line much like the fix's may
/// stand there instead, so the terms that were new to the function must be there too.
fn is_standing(code: &AlignedCode, edits: &RegionEdits, base: &TermBag) -> bool {
    let novel = edits.fix_added.without(&TermBag::of(&code.terms.before));
    edits.fix_added.share_in(base) >= MIN_STANDING && novel.share_in(base) >= MIN_NOVEL_STANDING
}

/// New code in the fix's place may do its job, and older code that goes with it may be what it
/// guarded. Either way the bug need not be back.
fn changes_little_else(code: &AlignedCode, region: &Region, edits: &RegionEdits) -> bool {
    let before = &TermBag::of(code.terms_in(region).before);
    let new_code = edits.gained.without(&edits.fix_removed).size();
    let lost_besides = edits.lost.without(&edits.fix_added);
    let old_code_lost = lost_besides.shared_with(before).size();
    let allowed = if edits.size() < MIN_SIZE_FOR_NEIGHBOURS || !adds_whole_line(code, region) {
        0
    } else {
        MAX_NEIGHBOUR_TERMS
    };
    new_code <= old_code_lost && old_code_lost <= allowed
}

/// Whether the fix wrote a line of its own here that opens with a word, as a statement does.
fn adds_whole_line(code: &AlignedCode, region: &Region) -> bool {
    let mut lines = code.terms.after.chunk_by(|one, next| one.line == next.line);
    let in_region = code.terms_in(region).after;
    lines.any(|line| {
        line[0].is_word()
            && occurrences(in_region, line) > 0
            && occurrences(&code.terms.before, line) == 0
    })
}

/// Whether the lines that the fix replaced stand in the region again as they were, whatever else
/// was written next to them.
fn restores_whole_lines(code: &AlignedCode, region: &Region) -> bool {
    let terms = code.terms_in(region);
    let (Some(first), Some(last)) = (terms.before.first(), terms.before.last()) else {
        return false;
    };
    let old_lines = terms_on(&code.terms.before, &(first.line..last.line + 1));
    old_lines.len() >= MIN_SIZE_FOR_NEIGHBOURS
        && !RegionEdits::of(code, region).fix_removed.is_empty()
        && occurrences(&code.terms.edited, old_lines) > occurrences(&code.terms.base, old_lines)
}
