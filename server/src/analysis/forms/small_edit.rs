//! Any other small repair: another callee, one more argument, a wrapper or a test.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::expression::{assigned_variables, bracket_step, callee, chain_start, is_called};
use super::hunk::HunkTokens;
use super::tokens::{FormRole, FormToken, accessor_length, line_of, on_lines, words_of};

/// A hunk that takes out or puts in more lines of code is a rewrite, and not a repair of one form.
const MAX_OLD_LINES: usize = 3;
const MAX_NEW_LINES: usize = 6;
/// Fewer tokens are a name with its punctuation, and no form.
const MIN_FORM_TOKENS: usize = 4;
/// A test stands just above the code that it protects.
const MAX_LINES_TO_GUARDED: u32 = 3;

/// What a hunk adds to a form.
#[derive(Serialize, Deserialize)]
pub(super) struct SmallEdit {
    /// The added tokens, without local variables.
    added: Vec<Vec<u8>>,
    /// The added names that the form does not have.
    new_names: BTreeSet<Vec<u8>>,
    /// The variables that the repair reads and does not define itself.
    needed_locals: BTreeSet<Vec<u8>>,
    /// The word of the form that the repair tests, if it adds a test.
    tested: Option<Vec<u8>>,
}

/// Whether most of the old code stays, and more is added than a variable or a message.
pub(super) fn is_small_repair(hunk: &HunkTokens<'_>) -> bool {
    let replaced = hunk.replaced_tokens();
    if count_lines(replaced) > MAX_OLD_LINES || count_lines(hunk.written) > MAX_NEW_LINES {
        return false;
    }
    let adds_code = hunk.added.iter().any(|token| match token.role {
        FormRole::Local => false,
        FormRole::Literal => !token.text.contains(&b' '),
        FormRole::Name | FormRole::Syntax => true,
    });
    adds_code && 2 * hunk.removed.len() <= replaced.len()
}

/// The one call that the hunk replaces by another, without its arguments, and the new name.
pub(super) fn replaced_callee(hunk: &HunkTokens<'_>) -> Option<(Range<usize>, Vec<u8>)> {
    let mut gone: Option<usize> = None;
    for index in hunk.replaced.clone() {
        if callee_names(hunk.old, index)
            .iter()
            .all(|it| hunk.mentions(it))
        {
            continue;
        }
        if hunk.old[*gone.get_or_insert(index)].text != hunk.old[index].text {
            return None;
        }
    }
    let mut names = (0..hunk.written.len()).flat_map(|index| callee_names(hunk.written, index));
    let new_name = names.find(|name| hunk.adds(name))?;
    Some((callee(hunk.old, gone?), new_name.text.to_vec()))
}

/// `Join` and `path` for the call in `path.Join(`; nothing if the token at `index` is not called.
fn callee_names<'a>(tokens: &[FormToken<'a>], index: usize) -> Vec<FormToken<'a>> {
    if !is_called(tokens, index) {
        return Vec::new();
    }
    match &tokens[..index] {
        [.., module, dot] if dot.is(".") && module.role == FormRole::Name => {
            vec![tokens[index], *module]
        }
        _ => vec![tokens[index]],
    }
}

impl SmallEdit {
    /// The forms in the old file that the hunk edits or adds to, from the narrowest to the widest.
    pub fn find(hunk: &HunkTokens<'_>) -> Vec<(Range<usize>, SmallEdit)> {
        let mut ranges = Vec::new();
        if hunk.replaced.is_empty() {
            ranges.extend(guarded_line(hunk));
            ranges.extend(tested_assignment(hunk));
        } else {
            ranges.extend(replaced_expression(hunk));
            ranges.push(hunk.replaced.clone());
        }
        ranges.dedup();
        let mut edits = Vec::new();
        for range in ranges {
            let form = &hunk.old[range.clone()];
            if form.len() >= MIN_FORM_TOKENS && form.iter().any(|it| it.role == FormRole::Name) {
                edits.push((range, SmallEdit::of(hunk, form)));
            }
        }
        edits
    }

    fn of(hunk: &HunkTokens<'_>, form: &[FormToken<'_>]) -> SmallEdit {
        let added = &hunk.added;
        let mut needed_locals = words_of(added, FormRole::Local);
        for pair in hunk.written.windows(2) {
            // A variable that is set here, or the label of an argument, needs no definition.
            if pair[1].is_one_of(&["=", ":"]) {
                needed_locals.remove(pair[0].text);
            }
        }
        let mut tested = None;
        if added.iter().any(FormToken::is_test) {
            let word = form.iter().rfind(|word| is_tested_whole(hunk, word));
            tested = word.map(|word| word.text.to_vec());
        }
        let code = added.iter().filter(|token| token.role != FormRole::Local);
        SmallEdit {
            added: code.map(|token| token.text.to_vec()).collect(),
            new_names: &words_of(added, FormRole::Name) - &words_of(form, FormRole::Name),
            needed_locals,
            tested,
        }
    }

    pub fn added_tokens(&self) -> impl Iterator<Item = &[u8]> {
        self.added.iter().map(Vec::as_slice)
    }

    /// Whether the edit could be made at `found`, and nothing like it is in the function yet.
    /// `locals` tells what each of the form's variables is called there.
    pub fn is_missing(
        &self,
        body: &[FormToken<'_>],
        found: &Range<usize>,
        locals: &BTreeMap<&[u8], &[u8]>,
    ) -> bool {
        let names = words_of(body, FormRole::Name);
        let present = self.new_names.intersection(&names).count();
        if present > 0 && 2 * present >= self.new_names.len() {
            return false;
        }
        let defined = words_of(body, FormRole::Local);
        for local in &self.needed_locals {
            if !locals.contains_key(local.as_slice()) && !defined.contains(local) {
                return false;
            }
        }
        if let Some(tested) = self.tested.as_deref()
            && is_tested(body, found, locals.get(tested).copied().unwrap_or(tested))
        {
            return false;
        }
        !self.has_added_tokens_beside(body, found)
    }

    /// `save(a)` also matches in `await save(a)`, which has the repair.
    fn has_added_tokens_beside(&self, body: &[FormToken<'_>], found: &Range<usize>) -> bool {
        let before = &body[line_of(body, found.start).start..found.start];
        let after = &body[found.end..line_of(body, found.end - 1).end];
        let mut added = self.added_tokens();
        added.all(|text| before.iter().chain(after).any(|token| token.text == text))
    }
}

/// Whether the hunk adds a use of the word, and uses more than its members.
fn is_tested_whole(hunk: &HunkTokens<'_>, word: &FormToken<'_>) -> bool {
    let written = hunk.written;
    let mut uses = (0..written.len()).filter(|&index| written[index].text == word.text);
    word.is_identifier()
        && hunk.adds(word)
        && uses.any(|index| accessor_length(&written[index + 1..]) == 0)
}

/// Whether the function tests the word outside the match, in whatever way.
fn is_tested(body: &[FormToken<'_>], found: &Range<usize>, word: &[u8]) -> bool {
    (0..body.len()).any(|index| {
        body[index].text == word
            && !found.contains(&index)
            && body[line_of(body, index)].iter().any(FormToken::is_test)
    })
}

/// The first line below an added test that uses something which is tested.
fn guarded_line(hunk: &HunkTokens<'_>) -> Option<Range<usize>> {
    if !hunk.written.iter().any(FormToken::is_test) {
        return None;
    }
    let first = hunk.old.get(hunk.replaced.start)?.line;
    let lines = first..first + MAX_LINES_TO_GUARDED;
    let mut lines = lines.map(|line| on_lines(hunk.old, line..line + 1));
    lines.find(|line| hunk.old[line.clone()].iter().any(|it| hunk.mentions(it)))
}

/// The line just above an added test, if it sets a variable that is tested.
fn tested_assignment(hunk: &HunkTokens<'_>) -> Option<Range<usize>> {
    let above = line_of(hunk.old, hunk.replaced.start.checked_sub(1)?);
    let variables = assigned_variables(&hunk.old[above.clone()]);
    let test = &hunk.written[line_of(hunk.written, 0)];
    if test.iter().any(FormToken::is_test) && test.iter().any(|it| variables.contains(&it.text)) {
        return Some(above);
    }
    None
}

/// The call or chain around the tokens that differ: `db.load(id)` in `row = db.load(id)`.
fn replaced_expression(hunk: &HunkTokens<'_>) -> Option<Range<usize>> {
    let replaced = hunk.replaced_tokens();
    let from_start = replaced.iter().zip(hunk.written);
    let prefix = from_start.take_while(|(a, b)| a.text == b.text).count();
    if prefix == replaced.len() {
        return None;
    }
    let from_end = replaced[prefix..].iter().rev();
    let from_end = from_end.zip(hunk.written[prefix..].iter().rev());
    let suffix = from_end.take_while(|(a, b)| a.text == b.text).count();
    let changed_end = (replaced.len() - suffix).max(prefix + 1);
    let start = chain_start(replaced, prefix);
    let mut depth = 0;
    for index in start..replaced.len() {
        let token = &replaced[index];
        depth += bracket_step(token);
        let opens_call = replaced
            .get(index + 1)
            .is_some_and(|it| bracket_step(it) > 0);
        let is_complete = token.role != FormRole::Syntax || token.is(")");
        if index + 1 >= changed_end && depth == 0 && is_complete && !opens_call {
            return Some(hunk.replaced.start + start..hunk.replaced.start + index + 1);
        }
    }
    None
}

fn count_lines(tokens: &[FormToken<'_>]) -> usize {
    tokens.chunk_by(|a, b| a.line == b.line).count()
}
