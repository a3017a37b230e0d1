//! Pairs the code that a fix edited with the same code in a later change, function by function.
//!
//! So a function is found again wherever it has moved, and a twin of it is not taken for it.

use std::ops::Range;

use super::regions::{AlignedCode, FourVersions};
use super::tokens::{FileCode, Term, hashes, name_hash, occurrences};
use crate::diff;
use crate::model::{Delta, Symbol};

/// A function under another name must have a fix's edit with this many terms on either side.
const CONTEXT_TERMS: usize = 8;
/// Or it must have this share of all the code that the fixed function had.
const MIN_KEPT_IF_RENAMED: f32 = 0.75;
/// A function that is this many times as long is another one. Aligning each fixed function with
/// each long one of a rewritten file would take minutes.
const MAX_GROWTH_IF_RENAMED: f32 = 3.0;
/// Outside functions nothing names a place, so this share of the terms around it must be unchanged.
const MIN_ANCHORED_SHARE: f32 = 0.5;

/// Two versions of a file, and what became of its symbols.
pub struct CodeChange<'a> {
    pub old: &'a FileCode<'a>,
    pub new: &'a FileCode<'a>,
    pub delta: &'a Delta,
}

/// A function that a change edited and kept.
#[derive(Clone, Copy)]
pub struct KeptFunction<'a> {
    pub old: &'a Symbol,
    pub new: &'a Symbol,
}

/// The four versions of one function, or of what lies outside all functions.
pub struct ComparedCode {
    /// The display name of the function after the edit.
    pub function: Option<String>,
    pub code: AlignedCode,
}

impl<'a> CodeChange<'a> {
    pub fn kept_functions(&self) -> Vec<KeptFunction<'a>> {
        let mut kept = Vec::new();
        for edit in &self.delta.edits {
            if let (Some(old), Some(new)) = (&edit.old, edit.changed())
                && new.kind.is_callable()
            {
                kept.push(KeptFunction { old, new });
            }
        }
        kept
    }

    /// The old terms on `lines`, without the symbols in there that the change deletes whole.
    fn surviving_terms(&self, lines: &Range<u32>) -> Vec<Term> {
        let deleted = self.delta.edits.iter().filter(|edit| edit.new.is_none());
        let deleted = deleted.filter_map(|edit| edit.old.as_ref());
        terms_without(self.old, lines, deleted)
    }

    /// The new terms on `lines`, without the symbols in there that the change adds.
    fn terms_of_older_code(&self, lines: &Range<u32>) -> Vec<Term> {
        let added = self.delta.edits.iter().filter(|edit| edit.old.is_none());
        let added = added.filter_map(|edit| edit.new.as_ref());
        terms_without(self.new, lines, added)
    }

    /// Whether a line of the new version is in a test, or in a function that the change edited.
    fn is_in_function_or_test(&self, line: u32) -> bool {
        let edits = self.delta.edits.iter();
        let mut symbols = edits.filter_map(|edit| edit.new.as_ref());
        symbols.any(|new| (new.kind.is_callable() || new.is_test) && new.contains_line(line))
    }
}

/// Compares all code that both the `fix` and the `edit` changed. `outline` is that of the base.
pub fn compare(
    fix: &CodeChange<'_>,
    edit: &CodeChange<'_>,
    outline: &[Symbol],
) -> Vec<ComparedCode> {
    let mut compared = Vec::new();
    let edited_functions = edit.kept_functions();
    for fixed in fix.kept_functions() {
        let namesake = find_namesake(fixed.new, outline);
        let fixed_terms = fix.new.terms_on(&lines_of(fixed.new));
        let forms = unique_fixed_forms(fix, fixed, edit.old);
        for edited in &edited_functions {
            let today = edit.old.terms_on(&lines_of(edited.old));
            let is_namesake = namesake.is_some_and(|found| found.line == edited.old.line);
            if is_namesake || forms.iter().any(|form| occurrences(today, form) == 1) {
                compared.push(compare_function(fix, fixed, edit, *edited));
            } else if namesake.is_none()
                && has_size_of_renamed(fixed_terms, today)
                && !mentions(fix.new, &edited.old.name)
            {
                // The function may have been renamed, along with its variables.
                let renamed = compare_function(fix, fixed, edit, *edited);
                if renamed.code.share_kept_since_fix() >= MIN_KEPT_IF_RENAMED {
                    compared.push(renamed);
                }
            }
        }
    }
    if (edits_outside_functions(fix) && edits_outside_functions(edit))
        || brings_back_symbol(fix, edit)
    {
        compared.push(compare_outside_functions(fix, edit));
    }
    compared
}

pub fn compare_function(
    fix: &CodeChange<'_>,
    fixed: KeptFunction<'_>,
    edit: &CodeChange<'_>,
    edited: KeptFunction<'_>,
) -> ComparedCode {
    let terms = FourVersions {
        before: fix.old.terms_on(&lines_of(fixed.old)).to_vec(),
        after: fix.terms_of_older_code(&lines_of(fixed.new)),
        base: edit.surviving_terms(&lines_of(edited.old)),
        edited: edit.new.terms_on(&lines_of(edited.new)).to_vec(),
    };
    ComparedCode {
        function: Some(edited.new.display_name().to_owned()),
        code: AlignedCode::new(terms),
    }
}

/// Whether a change edits top-level code or a type's own code, or deletes a symbol. Without a
/// grammar, that is all there is.
pub fn edits_outside_functions(change: &CodeChange<'_>) -> bool {
    change.delta.changes_top_level_code
        || change.delta.edits.iter().any(|edit| match edit.changed() {
            Some(symbol) => !symbol.kind.is_callable(),
            None => edit.new.is_none(),
        })
}

/// Whether the edit adds a symbol of a name that the fix deleted.
fn brings_back_symbol(fix: &CodeChange<'_>, edit: &CodeChange<'_>) -> bool {
    for deletion in &fix.delta.edits {
        for addition in &edit.delta.edits {
            if let (Some(deleted), None) = (&deletion.old, &deletion.new)
                && let (None, Some(added)) = (&addition.old, &addition.new)
                && deleted.name == added.name
            {
                return true;
            }
        }
    }
    false
}

/// Aligns the whole files, and keeps the regions that no function accounts for.
pub fn compare_outside_functions(fix: &CodeChange<'_>, edit: &CodeChange<'_>) -> ComparedCode {
    let all_lines = 0..u32::MAX;
    let mut code = AlignedCode::new(FourVersions {
        before: fix.old.terms.clone(),
        after: fix.terms_of_older_code(&all_lines),
        base: edit.surviving_terms(&all_lines),
        edited: edit.new.terms.clone(),
    });
    let mut regions = std::mem::take(&mut code.regions);
    regions.retain(|region| {
        let terms = code.terms_in(region);
        let is_in_function = match terms.after.first() {
            Some(first) => fix.is_in_function_or_test(first.line),
            None => is_in_old_function_or_test(fix, terms.before[0].line),
        };
        !is_in_function && code.anchored_share(region, CONTEXT_TERMS) >= MIN_ANCHORED_SHARE
    });
    code.regions = regions;
    ComparedCode {
        function: None,
        code,
    }
}

fn is_in_old_function_or_test(change: &CodeChange<'_>, line: u32) -> bool {
    change.delta.edits.iter().any(|edit| match &edit.old {
        Some(old) if old.contains_line(line) => {
            old.is_test || (old.kind.is_callable() && edit.new.is_some())
        }
        _ => false,
    })
}

/// The function of the `outline` that is called as `function` was. Overloads are told apart by
/// their parameters, and a class may have been renamed.
fn find_namesake<'a>(function: &Symbol, outline: &'a [Symbol]) -> Option<&'a Symbol> {
    only_one(outline.iter().filter(|other| other.same_key(function)))
        .or_else(|| only_one(outline.iter().filter(|other| other.same_name(function))))
        .or_else(|| only_one(outline.iter().filter(|other| other.name == function.name)))
}

fn only_one<'a>(mut symbols: impl Iterator<Item = &'a Symbol>) -> Option<&'a Symbol> {
    let first = symbols.next()?;
    match symbols.next() {
        Some(_) => None,
        None => Some(first),
    }
}

/// The edits of the fix together with the code around them, by which the function is known once it
/// is renamed or extracted. Each form is the only one of its kind, then and now.
fn unique_fixed_forms<'a>(
    fix: &CodeChange<'a>,
    fixed: KeptFunction<'_>,
    base: &FileCode<'_>,
) -> Vec<&'a [Term]> {
    let before = fix.old.terms_on(&lines_of(fixed.old));
    let after = fix.new.terms_on(&lines_of(fixed.new));
    let mut forms = Vec::new();
    for hunk in diff::diff_tokens(&hashes(before), &hashes(after)) {
        let start = hunk.new.start as usize;
        let end = hunk.new.end as usize;
        // The function's own name may lie on one side, and its end on the other.
        let with_left = start.saturating_sub(CONTEXT_TERMS)..after.len().min(end + 1);
        let with_right = start.saturating_sub(1)..after.len().min(end + CONTEXT_TERMS);
        for range in [with_left, with_right] {
            let form = &after[range];
            if form.len() > CONTEXT_TERMS
                && occurrences(&base.terms, form) == 1
                && occurrences(&fix.new.terms, form) == 1
            {
                forms.push(form);
            }
        }
    }
    forms
}

fn has_size_of_renamed(fixed: &[Term], today: &[Term]) -> bool {
    let growth = today.len() as f32 / fixed.len().max(1) as f32;
    (MIN_KEPT_IF_RENAMED..=MAX_GROWTH_IF_RENAMED).contains(&growth)
}

fn mentions(code: &FileCode<'_>, name: &str) -> bool {
    let hash = name_hash(name.as_bytes());
    code.terms.iter().any(|term| term.hash == hash)
}

pub fn lines_of(symbol: &Symbol) -> Range<u32> {
    symbol.start_line..symbol.end_line + 1
}

/// The terms on `lines`, without those of the `symbols` that lie within these lines.
fn terms_without<'a>(
    code: &FileCode<'_>,
    lines: &Range<u32>,
    symbols: impl Iterator<Item = &'a Symbol>,
) -> Vec<Term> {
    let mut terms = code.terms_on(lines).to_vec();
    for symbol in symbols {
        let is_inside = lines.start <= symbol.start_line && symbol.end_line < lines.end;
        if is_inside && lines_of(symbol) != *lines {
            terms.retain(|term| !symbol.contains_line(term.line));
        }
    }
    terms
}
