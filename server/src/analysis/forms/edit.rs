//! Reads the forms that a small change guards or replaces.

use std::ops::Range;

use super::clean_up::CleanUp;
use super::form::{FormPart, FormRepair, RepairedForm, names_around};
use super::guard::FieldGuard;
use super::hunk::HunkTokens;
use super::small_edit::{SmallEdit, is_small_repair, replaced_callee};
use super::tokens::{form_tokens, tokens_beyond};
use crate::diff::{self, Hunk, Lines};
use crate::model::{Id, text};

/// In a larger change, no single hunk can be taken for the point of it.
pub const MAX_EDITED_FILES: usize = 4;
const MAX_CHANGED_LINES: usize = 60;
const QUOTED_CHARS: usize = 120;

/// Both versions of one product file.
pub struct EditedText {
    pub path: String,
    pub old_blob: Id,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

impl EditedText {
    pub fn hunks(&self) -> Vec<Hunk> {
        diff::diff(&Lines::new(&self.old), &Lines::new(&self.new))
    }
}

/// The forms that the change repairs. One hunk can give several.
pub fn repaired_forms(files: &[EditedText]) -> Vec<RepairedForm> {
    let hunks: Vec<Vec<Hunk>> = files.iter().map(EditedText::hunks).collect();
    let sizes = hunks.iter().flatten().map(|it| it.old.len() + it.new.len());
    if sizes.sum::<usize>() > MAX_CHANGED_LINES {
        return Vec::new();
    }
    let mut forms = Vec::new();
    for (file, hunks) in files.iter().zip(&hunks) {
        let old = form_tokens(&file.path, &file.old);
        let new = form_tokens(&file.path, &file.new);
        let hunks: Vec<HunkTokens<'_>> = hunks
            .iter()
            .map(|hunk| HunkTokens::new(&old, &new, hunk))
            .collect();
        for hunk in &hunks {
            if hunk.added.is_empty() || hunks.iter().any(|other| is_move(other, hunk)) {
                continue;
            }
            for (range, repair) in repairs_of(hunk) {
                forms.push(form_at(file, hunk, &range, repair));
            }
        }
    }
    forms
}

/// Whether one hunk takes out what the other puts in.
fn is_move(from: &HunkTokens<'_>, to: &HunkTokens<'_>) -> bool {
    from.written.is_empty() && tokens_beyond(&to.added, &from.removed).is_empty()
}

/// Each repair comes with the indices of its form's tokens in the old file.
fn repairs_of(hunk: &HunkTokens<'_>) -> Vec<(Range<usize>, FormRepair)> {
    if let Some((range, guard)) = FieldGuard::find(hunk) {
        return vec![(range, FormRepair::Guard(guard))];
    }
    if let Some((range, clean_up)) = CleanUp::find(hunk) {
        return vec![(range, FormRepair::CleanUp(clean_up))];
    }
    let mut repairs = Vec::new();
    if is_small_repair(hunk) {
        if let Some((range, new_name)) = replaced_callee(hunk) {
            repairs.push((range, FormRepair::OtherCallee(new_name)));
        }
        for (range, edit) in SmallEdit::find(hunk) {
            repairs.push((range, FormRepair::Edit(edit)));
        }
    }
    repairs
}

fn form_at(
    file: &EditedText,
    hunk: &HunkTokens<'_>,
    range: &Range<usize>,
    repair: FormRepair,
) -> RepairedForm {
    let mut parts = Vec::new();
    for token in &hunk.old[range.clone()] {
        parts.push(FormPart {
            text: token.text.to_vec(),
            role: token.role,
        });
    }
    let mut repair_start = hunk.first_difference();
    if let FormRepair::CleanUp(_) = repair {
        repair_start = CleanUp::release_in(hunk).unwrap_or(repair_start);
    }
    let old_line = hunk.old[range.start].line;
    RepairedForm {
        path: file.path.clone(),
        blob: file.old_blob,
        old_line,
        hunk_line: hunk.old_line,
        before: quoted_line(&file.old, old_line),
        after: quoted_line(&file.new, hunk.written[repair_start].line),
        parts,
        repair,
        context: names_around(hunk.old, range),
    }
}

pub(super) fn quoted_line(file: &[u8], line: u32) -> String {
    let line = text::decode(Lines::new(file).get(line));
    text::clip(line.trim(), QUOTED_CHARS).into_owned()
}
