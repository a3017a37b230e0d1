//! Reads the forms that a small change guards or replaces.

use std::collections::BTreeSet;
use std::ops::Range;

use super::form::{FormPart, FormRepair, RepairedForm, names_around};
use super::tokens::{
    FormRole, FormToken, accessor_length, form_tokens, on_lines, tokens_beyond, words_of,
};
use crate::diff::{self, Hunk, Lines};
use crate::model::{Id, text};

/// In a larger change, no single hunk can be taken for the point of it.
pub const MAX_EDITED_FILES: usize = 4;
const MAX_CHANGED_LINES: usize = 40;
/// A hunk that takes out or puts in more lines of code is a rewrite, and not a repair of one form.
const MAX_OLD_LINES: usize = 3;
const MAX_NEW_LINES: usize = 6;
/// Fewer tokens are a name with its punctuation, and no form.
const MIN_FORM_TOKENS: usize = 4;
/// A guard stands just above the code that it protects. A clean-up can be further from its cause.
const MAX_LINES_TO_GUARDED: u32 = 3;
const MAX_LINES_TO_CLEANED: u32 = 8;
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

/// The forms that the change repairs. One hunk can give several, from the narrowest to the widest.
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
        for hunk in hunks {
            let edit = HunkTokens {
                file,
                old: &old,
                replaced: on_lines(&old, hunk.old.clone()),
                written: &new[on_lines(&new, hunk.new.clone())],
            };
            if edit.is_small_repair() && !edit.is_moved_from(hunks, hunk) {
                forms.extend(edit.forms());
            }
        }
    }
    forms
}

struct HunkTokens<'a> {
    file: &'a EditedText,
    /// The whole file before the change.
    old: &'a [FormToken<'a>],
    replaced: Range<usize>,
    written: &'a [FormToken<'a>],
}

impl<'a> HunkTokens<'a> {
    fn added(&self) -> Vec<FormToken<'a>> {
        tokens_beyond(self.written, &self.old[self.replaced.clone()])
    }

    /// Whether most of the old code stays, and more is added than a variable or a message.
    fn is_small_repair(&self) -> bool {
        let replaced = &self.old[self.replaced.clone()];
        if count_lines(replaced) > MAX_OLD_LINES || count_lines(self.written) > MAX_NEW_LINES {
            return false;
        }
        let adds_code = self.added().iter().any(|token| match token.role {
            FormRole::Local => false,
            FormRole::Literal => !token.text.contains(&b' '),
            FormRole::Name | FormRole::Syntax => true,
        });
        adds_code && 2 * tokens_beyond(replaced, self.written).len() <= replaced.len()
    }

    /// Whether another hunk takes out what this one puts in.
    fn is_moved_from(&self, hunks: &[Hunk], own: &Hunk) -> bool {
        let added = self.added();
        hunks.iter().filter(|hunk| *hunk != own).any(|hunk| {
            let removed = &self.old[on_lines(self.old, hunk.old.clone())];
            hunk.new.is_empty() && tokens_beyond(&added, removed).is_empty()
        })
    }

    fn forms(&self) -> Vec<RepairedForm> {
        let mut ranges = Vec::new();
        ranges.extend(self.guarded_field());
        if self.replaced.is_empty() {
            ranges.extend(self.guarded_line());
            ranges.extend(self.line_to_follow_up());
        } else {
            ranges.extend(self.replaced_expression());
            ranges.push(self.replaced.clone());
        }
        ranges.dedup();
        ranges.retain(|range| {
            let tokens = &self.old[range.clone()];
            tokens.len() >= MIN_FORM_TOKENS && tokens.iter().any(|it| it.role == FormRole::Name)
        });
        ranges.iter().map(|range| self.form_at(range)).collect()
    }

    /// The `order.customer.` of `order.customer.name`, if the hunk adds a test of `customer`.
    fn guarded_field(&self) -> Option<Range<usize>> {
        if !self.added().iter().any(FormToken::is_test) {
            return None;
        }
        let line = self.old.get(self.replaced.start)?.line;
        let below = on_lines(self.old, line..line + MAX_LINES_TO_GUARDED);
        for index in below.clone() {
            let field = &self.old[index];
            let accessor = accessor_length(&self.old[index + 1..]);
            if field.role == FormRole::Name && accessor > 0 && self.uses_whole(field) {
                let start = self.expression_start(index, below.start);
                return Some(start..index + 1 + accessor);
            }
        }
        None
    }

    /// Whether the new code uses the field itself, and not only a member of it.
    fn uses_whole(&self, field: &FormToken<'_>) -> bool {
        self.written.iter().enumerate().any(|(index, token)| {
            token.text == field.text && accessor_length(&self.written[index + 1..]) == 0
        })
    }

    /// The first line below an added test that uses something which is tested.
    fn guarded_line(&self) -> Option<Range<usize>> {
        if !self.written.iter().any(FormToken::is_test) {
            return None;
        }
        let first = self.old.get(self.replaced.start)?.line;
        let lines = first..first + MAX_LINES_TO_GUARDED;
        let mut lines = lines.map(|line| on_lines(self.old, line..line + 1));
        lines.find(|line| self.old[line.clone()].iter().any(|it| self.mentions(it)))
    }

    /// The nearest line above added code that sets a variable which that code uses.
    fn line_to_follow_up(&self) -> Option<Range<usize>> {
        let last = self.old[..self.replaced.start].last()?.line;
        for line in (last.saturating_sub(MAX_LINES_TO_CLEANED)..=last).rev() {
            let range = on_lines(self.old, line..line + 1);
            let mut variables = assigned_part(&self.old[range.clone()]).iter();
            if variables.any(|token| token.role == FormRole::Local && self.mentions(token)) {
                return Some(range);
            }
        }
        None
    }

    fn mentions(&self, word: &FormToken<'_>) -> bool {
        word.is_identifier() && self.written.iter().any(|token| token.text == word.text)
    }

    /// The call or chain around the tokens that differ: `db.load(id)` in `row = db.load(id)`.
    fn replaced_expression(&self) -> Option<Range<usize>> {
        let old = &self.old[self.replaced.clone()];
        let from_start = old.iter().zip(self.written);
        let prefix = from_start.take_while(|(a, b)| a.text == b.text).count();
        let from_end = old[prefix..].iter().rev();
        let from_end = from_end.zip(self.written[prefix..].iter().rev());
        let suffix = from_end.take_while(|(a, b)| a.text == b.text).count();
        if prefix == old.len() {
            return None;
        }
        let first = self.replaced.start + prefix;
        let changed_end = (self.replaced.end - suffix).max(first + 1);
        let start = self.expression_start(first, self.replaced.start);
        let mut depth = 0;
        for index in start..self.replaced.end {
            depth += bracket_step(&self.old[index]);
            let rest = &self.old[index + 1..self.replaced.end];
            let opens_call = rest.first().is_some_and(|next| bracket_step(next) > 0);
            let is_complete = self.old[index].role != FormRole::Syntax || self.old[index].is(")");
            if index + 1 >= changed_end && depth == 0 && is_complete && !opens_call {
                return Some(start..index + 1);
            }
        }
        None
    }

    /// Where the chain of calls and members starts that the token at `index` is part of.
    fn expression_start(&self, index: usize, limit: usize) -> usize {
        let mut start = index;
        let mut depth = bracket_step(&self.old[index]).min(0);
        while start > limit {
            let current = &self.old[start];
            let previous = &self.old[start - 1];
            let is_operand = previous.is_identifier()
                || bracket_step(previous) < 0
                || ["self", "this", "$this"].iter().any(|it| previous.is(it));
            let follows_operand =
                accessor_length(&self.old[start..]) > 0 || bracket_step(current) > 0;
            if depth < 0 || previous.is(".") || (is_operand && follows_operand) {
                depth += bracket_step(previous);
                start -= 1;
            } else if start >= limit + 2 && accessor_length(&self.old[start - 2..]) == 2 {
                start -= 2;
            } else {
                break;
            }
        }
        start
    }

    fn form_at(&self, range: &Range<usize>) -> RepairedForm {
        let tokens = &self.old[range.clone()];
        let mut parts = Vec::new();
        for token in tokens {
            parts.push(FormPart {
                text: token.text.to_vec(),
                role: token.role,
            });
        }
        let old_line = tokens[0].line;
        let new_line = self.first_new_line();
        RepairedForm {
            path: self.file.path.clone(),
            blob: self.file.old_blob,
            old_line,
            new_line,
            before: quoted_line(&self.file.old, old_line),
            after: quoted_line(&self.file.new, new_line),
            parts,
            repair: self.repair_of(tokens),
            context: names_around(self.old, range),
        }
    }

    fn first_new_line(&self) -> u32 {
        let pairs = self.written.iter().zip(&self.old[self.replaced.clone()]);
        let kept = pairs.take_while(|(a, b)| a.text == b.text).count();
        self.written.get(kept).unwrap_or(&self.written[0]).line
    }

    fn repair_of(&self, form: &[FormToken<'_>]) -> FormRepair {
        let added = self.added();
        let mut needed_locals = words_of(&added, FormRole::Local);
        for (index, token) in self.written.iter().enumerate() {
            // A variable that is set here, or the label of an argument, needs no definition.
            let next = self.written.get(index + 1);
            if next.is_some_and(|next| next.is("=") || next.is(":")) {
                needed_locals.remove(token.text);
            }
        }
        let mut tested = None;
        if added.iter().any(FormToken::is_test) {
            let mut words = form.iter().rev();
            let word = words.find(|word| word.is_identifier() && self.uses_whole(word));
            tested = word.map(|word| word.text.to_vec());
        }
        let code = added.iter().filter(|token| token.role != FormRole::Local);
        FormRepair {
            added: code.map(|token| token.text.to_vec()).collect(),
            new_names: &words_of(&added, FormRole::Name) - &words_of(form, FormRole::Name),
            needed_locals,
            tested,
        }
    }
}

fn count_lines(tokens: &[FormToken<'_>]) -> usize {
    let lines: BTreeSet<u32> = tokens.iter().map(|token| token.line).collect();
    lines.len()
}

/// The tokens left of a line's first `=`; none if it has no such sign.
fn assigned_part<'t, 'a>(line: &'t [FormToken<'a>]) -> &'t [FormToken<'a>] {
    let end = line.iter().position(|token| token.is("=")).unwrap_or(0);
    let is_member = (0..end).any(|index| accessor_length(&line[index..]) > 0);
    if is_member { &[] } else { &line[..end] }
}

/// How the token changes the depth of brackets.
fn bracket_step(token: &FormToken<'_>) -> i32 {
    i32::from(token.is("(") || token.is("[")) - i32::from(token.is(")") || token.is("]"))
}

pub(super) fn quoted_line(file: &[u8], line: u32) -> String {
    let line = text::decode(Lines::new(file).get(line));
    text::clip(line.trim(), QUOTED_CHARS).into_owned()
}
