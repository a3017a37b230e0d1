//! Tells whether other code of the function has taken over from code that a fix added.
//!
//! Deleting `if items is None: return 0` undoes nothing if the change also writes `items or []`, or
//! if `items` itself is gone. The *subjects* of an addition are the older names that it uses.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::fate::{RegionEdits, is_reworked};
use super::regions::{AlignedCode, Region};
use super::tokens::{Term, TermKind, hashes, name_hash, terms_on};
use crate::diff::{self, Hunk};

/// Words of many languages that stand in any code, and so link no two pieces of it.
const COMMON_WORDS: &str = "if else elif elsif unless then end do for while in is not and or \
    return break continue next raise throw try catch except finally new let var const mut self \
    this None null nil undefined NULL true false True False Some Ok Err int len 0 1";
/// In `const total: u8 = …`, the `=` comes within this many terms.
const MAX_TERMS_BEFORE_ASSIGNMENT: usize = 6;

static COMMON_HASHES: LazyLock<FxHashSet<u32>> = LazyLock::new(|| {
    let words = COMMON_WORDS.split_whitespace();
    words.map(|word| name_hash(word.as_bytes())).collect()
});

/// Whether `region`, whose edit by the fix is reversed, has a successor or has lost its purpose.
pub fn is_replaced(code: &AlignedCode, region: &Region) -> bool {
    if is_on_reworked_line(code, region) {
        return true;
    }
    if !RegionEdits::of(code, region).fix_removed.is_empty() {
        return false;
    }
    if serves_other_edits(code, region) && code.regions.iter().any(|it| is_reworked(code, it)) {
        return true;
    }
    let addition = Addition::of(code, region);
    addition.has_lost_subject(code, region)
        || addition.declares_name_in_use(code, region)
        || addition.has_successor(code)
}

/// A line that is written anew may regain a word that the fix had replaced, by chance.
fn is_on_reworked_line(code: &AlignedCode, region: &Region) -> bool {
    let Some(own) = code.terms_in(region).after.first() else {
        return false;
    };
    code.regions.iter().any(|other| {
        let added = code.terms_in(other).after;
        added.iter().any(|term| term.line == own.line) && is_reworked(code, other)
    })
}

/// Whether the addition is a declaration or a part of a line, such as a parameter. Those go when
/// the rest of the fix is rewritten, while a whole statement does a job of its own.
fn serves_other_edits(code: &AlignedCode, region: &Region) -> bool {
    let added = code.terms_in(region).after;
    let Some(first) = added.first() else {
        return true;
    };
    let line = terms_on(&code.terms.after, &(first.line..first.line + 1));
    let start = &line[..line.len().min(MAX_TERMS_BEFORE_ASSIGNMENT)];
    line.len() > added.len() || assigned_names(start).next().is_some()
}

/// The names in what a fix added to one region.
struct Addition {
    subjects: FxHashSet<u32>,
    /// The names that were new to the function, such as that of a method which it calls.
    own_names: FxHashSet<u32>,
}

impl Addition {
    fn of(code: &AlignedCode, region: &Region) -> Addition {
        let older = names(&code.terms.before);
        let terms = code.terms_in(region);
        let added = &names(terms.after) - &names(terms.before);
        Addition {
            subjects: &added & &older,
            own_names: &added - &older,
        }
    }

    /// As when `file.close()` goes together with the line that opened the file.
    fn has_lost_subject(&self, code: &AlignedCode, region: &Region) -> bool {
        let mut elsewhere = names(&code.terms.base[..region.base.start]);
        elsewhere.extend(names(&code.terms.base[region.base.end..]));
        let left = &elsewhere - &names(&code.terms.edited);
        !left.is_disjoint(&self.subjects)
    }

    /// A variable that is still used after its declaration has gone is declared elsewhere now.
    fn declares_name_in_use(&self, code: &AlignedCode, region: &Region) -> bool {
        let terms = code.terms_in(region);
        let in_use = &names(&code.terms.edited) - &names(terms.edited);
        assigned_names(terms.after)
            .any(|name| self.own_names.contains(&name) && in_use.contains(&name))
    }

    fn has_successor(&self, code: &AlignedCode) -> bool {
        let edited = &code.terms.edited;
        let at_base = &code.terms.base;
        for hunk in diff::diff_tokens(&hashes(at_base), &hashes(edited)) {
            let is_in_fix = code.regions.iter().any(|region| {
                region.edited.start <= hunk.new.start as usize
                    && hunk.new.end as usize <= region.edited.end
            });
            if !is_in_fix && self.is_taken_over_by(edited, &hunk) {
                return true;
            }
        }
        false
    }

    /// New code may do the fix's job if it calls what the fix called, gives a subject a new value,
    /// or is written right next to a subject in an older line.
    fn is_taken_over_by(&self, edited: &[Term], hunk: &Hunk) -> bool {
        let start = hunk.new.start as usize;
        let end = hunk.new.end as usize;
        let written = &edited[start..end];
        if written.iter().all(|term| term.kind == TermKind::Delimiter) {
            return false;
        }
        if !names(written).is_disjoint(&self.own_names)
            || assigned_names(written).any(|name| self.subjects.contains(&name))
        {
            return true;
        }
        self.is_subject_beside(edited[..start].last(), &edited[start])
            || self.is_subject_beside(edited.get(end), &edited[end - 1])
    }

    fn is_subject_beside(&self, neighbour: Option<&Term>, written: &Term) -> bool {
        neighbour.is_some_and(|it| it.line == written.line && self.subjects.contains(&it.hash))
    }
}

fn names(terms: &[Term]) -> FxHashSet<u32> {
    let words = terms.iter().filter(|term| term.is_word());
    let hashes = words.map(|term| term.hash);
    hashes
        .filter(|hash| !COMMON_HASHES.contains(hash))
        .collect()
}

/// The words that stand before a `=` or a `:=`, which is no `==`.
fn assigned_names(terms: &[Term]) -> impl Iterator<Item = u32> {
    let equals = name_hash(b"=");
    let mut assigned = Vec::new();
    let mut weighty = terms.to_vec();
    weighty.retain(|term| term.kind != TermKind::Delimiter);
    for three in weighty.windows(3) {
        if three[0].is_word() && three[1].hash == equals && three[2].hash != equals {
            assigned.push(three[0].hash);
        }
    }
    assigned.into_iter()
}
