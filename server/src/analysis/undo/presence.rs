//! Says how much of a fix some other version of its file has, such as a release branch's.
//!
//! This is the judgement with the fix's own result as the base: that version lacks the fix where
//! going to it would undo the fix.

use super::bag::TermBag;
use super::fate::{RegionEdits, is_undone};
use super::functions::{
    CodeChange, KeptFunction, compare_function, compare_outside_functions, edits_outside_functions,
    lines_of,
};
use super::regions::{AlignedCode, Region};
use super::tokens::{FileCode, is_same_code};
use crate::facts::{Facts, GeneratedHeader};
use crate::model::{Change, Symbol};
use crate::syntax::{self, ParseExtent};
use crate::threads::catch_panic_in;

/// A version holds an edit of the fix if no more than this share of it is reversed there.
const MAX_REVERSED_IF_HELD: f32 = 0.4;
/// Two branches differ near a fix more than two versions of a buffer do. So a version lacks an edit
/// already if this share of it is reversed, and it has this share of the old code.
const MIN_REVERSED_IF_LACKING: f32 = 0.7;
/// It is the code that was fixed only if this share of the terms within this reach is the same.
const MIN_ANCHORED_SHARE: f32 = 0.5;
const ANCHOR_REACH: usize = 12;

/// Each field is a number of terms that the fix changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct FixPresence {
    /// The version has the fixed form, or one that builds on it.
    pub held: usize,
    /// It has the form from before the fix.
    pub lacking: usize,
    /// It has neither: the code is not there, or is quite different.
    pub absent: usize,
}

/// How much of what `fix` did to one file is in `text`, a version of that file at `path`.
pub fn presence(facts: &Facts, fix: &Change, path: &str, text: &[u8]) -> FixPresence {
    let (before, after) = match facts.texts(fix) {
        Ok(texts) => texts,
        Err(limit) => {
            tracing::debug!("a fix to {path} cannot be looked for: {limit}");
            return FixPresence::default();
        }
    };
    let fix_delta = facts.file_delta(fix, GeneratedHeader::Ignore);
    let found = catch_panic_in(path, || {
        let to_version = syntax::delta(path, &after, text, ParseExtent::WholeOnError);
        let after = FileCode::new(path, &after);
        let fix = CodeChange {
            old: &FileCode::new(path, &before),
            new: &after,
            delta: &fix_delta,
        };
        let edit = CodeChange {
            old: &after,
            new: &FileCode::new(path, text),
            delta: &to_version,
        };
        weigh(&fix, &edit)
    });
    found.unwrap_or_default()
}

fn weigh(fix: &CodeChange<'_>, edit: &CodeChange<'_>) -> FixPresence {
    let mut presence = FixPresence::default();
    for fixed in fix.kept_functions() {
        let mut edits = edit.delta.edits.iter();
        let fate = edits.find(|edit| is_same_place(edit.old.as_ref(), fixed.new));
        match fate.map(|fate| fate.new.as_ref()) {
            Some(Some(new)) => {
                let edited = KeptFunction {
                    old: fixed.new,
                    new,
                };
                presence.add(&compare_function(fix, fixed, edit, edited).code);
            }
            Some(None) => presence.absent += size_in_function(fix, fixed),
            None => presence.held += size_in_function(fix, fixed),
        }
    }
    if edits_outside_functions(fix) {
        presence.add(&compare_outside_functions(fix, edit).code);
    }
    presence
}

fn is_same_place(symbol: Option<&Symbol>, other: &Symbol) -> bool {
    symbol.is_some_and(|symbol| symbol.name_position() == other.name_position())
}

fn size_in_function(fix: &CodeChange<'_>, fixed: KeptFunction<'_>) -> usize {
    let before = TermBag::of(fix.old.terms_on(&lines_of(fixed.old)));
    let after = TermBag::of(fix.new.terms_on(&lines_of(fixed.new)));
    (after.without(&before).size() + before.without(&after).size()).max(1)
}

impl FixPresence {
    fn add(&mut self, code: &AlignedCode) {
        for region in &code.regions {
            let edits = RegionEdits::of(code, region);
            let terms = code.terms_in(region);
            let reversed = edits.reversed_terms() as f32 / edits.size() as f32;
            if is_same_code(terms.base, terms.edited) {
                self.held += edits.size();
            } else if is_undone(code, region)
                || (reversed >= MIN_REVERSED_IF_LACKING && has_old_code(code, region))
            {
                self.lacking += edits.size();
            } else if reversed <= MAX_REVERSED_IF_HELD && !edits.fix_added.is_empty() {
                self.held += edits.size();
            } else {
                self.absent += edits.size();
            }
        }
    }
}

fn has_old_code(code: &AlignedCode, region: &Region) -> bool {
    let terms = code.terms_in(region);
    TermBag::of(terms.before).share_in(&TermBag::of(terms.edited)) >= MIN_REVERSED_IF_LACKING
        && code.anchored_share(region, ANCHOR_REACH) >= MIN_ANCHORED_SHARE
}
