//! A form with the repair that it got, and how both are recognised in other code.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::clean_up::CleanUp;
use super::expression::{SELF_WORDS, is_member};
use super::guard::FieldGuard;
use super::small_edit::SmallEdit;
use super::tokens::{FormRole, FormToken, on_lines};
use crate::model::Id;

/// The names within this many lines of a form tell what the code around it is about.
const CONTEXT_LINES: u32 = 4;

/// One way to describe the code that one hunk repaired.
#[derive(Serialize, Deserialize)]
pub struct RepairedForm {
    pub path: String,
    /// The version of the file before the repair.
    pub blob: Id,
    /// The form's first line in that version, and the hunk's, from 0.
    pub(super) old_line: u32,
    pub(super) hunk_line: u32,
    /// The form's first line as it was written, and the repair's.
    pub before: String,
    pub after: String,
    pub(super) parts: Vec<FormPart>,
    pub(super) repair: FormRepair,
    /// The names around the form, each with its line.
    pub(super) context: Vec<(u32, Vec<u8>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct FormPart {
    pub text: Vec<u8>,
    pub role: FormRole,
}

#[derive(Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum FormRepair {
    Guard(FieldGuard),
    CleanUp(CleanUp),
    /// The name that is called instead.
    OtherCallee(Vec<u8>),
    Edit(SmallEdit),
}

impl RepairedForm {
    /// Equal for two forms that differ only in their local variables and got the same repair. All
    /// guards of one field are the same repair, and so are all clean-ups of one call.
    pub fn signature(&self) -> Vec<&[u8]> {
        let mut signature: Vec<&[u8]> = vec![self.kind().as_bytes()];
        for part in &self.parts {
            match part.role {
                FormRole::Local => signature.push(b""),
                _ => signature.push(&part.text),
            }
        }
        match &self.repair {
            FormRepair::Guard(_) | FormRepair::CleanUp(_) => {}
            FormRepair::OtherCallee(name) => signature.push(name),
            FormRepair::Edit(edit) => signature.extend(edit.added_tokens()),
        }
        signature
    }

    pub(super) fn kind(&self) -> &'static str {
        (&self.repair).into()
    }

    pub(super) fn is_guard_or_clean_up(&self) -> bool {
        matches!(self.repair, FormRepair::Guard(_) | FormRepair::CleanUp(_))
    }

    pub(super) fn names(&self) -> BTreeSet<&[u8]> {
        let names = self.parts.iter().filter(|it| it.role == FormRole::Name);
        names.map(|part| part.text.as_slice()).collect()
    }

    /// Whether the form means something else in another file, as `self.pool.size` does.
    pub(super) fn is_local_to_file(&self) -> bool {
        let first = self.parts[0].text.as_slice();
        matches!(self.repair, FormRepair::Guard(_))
            && SELF_WORDS.iter().any(|word| word.as_bytes() == first)
    }

    /// The indices of the tokens of each match.
    pub(super) fn matches(&self, tokens: &[FormToken<'_>]) -> Vec<Range<usize>> {
        let mut matches = Vec::new();
        for (start, window) in tokens.windows(self.parts.len()).enumerate() {
            if self.bind_locals(window).is_some() && !is_member(tokens, start) {
                matches.push(start..start + window.len());
            }
        }
        matches
    }

    /// What each of the form's local variables is called; `None` if the tokens are not this form.
    fn bind_locals<'a>(&'a self, tokens: &[FormToken<'a>]) -> Option<BTreeMap<&'a [u8], &'a [u8]>> {
        let mut locals = BTreeMap::new();
        for (part, token) in self.parts.iter().zip(tokens) {
            let mut expected = part.text.as_slice();
            if part.role == FormRole::Local && token.role == FormRole::Local {
                expected = *locals.entry(expected).or_insert(token.text);
            }
            let is_same_sort =
                (token.role == FormRole::Literal) == (part.role == FormRole::Literal);
            if token.text != expected || !is_same_sort {
                return None;
            }
        }
        Some(locals)
    }

    /// Whether the match at `found` in a function's `body` needs the repair and does not have it.
    pub(super) fn lacks_repair(&self, body: &[FormToken<'_>], found: &Range<usize>) -> bool {
        match &self.repair {
            FormRepair::Guard(guard) => guard.is_missing(body, found),
            FormRepair::CleanUp(clean_up) => clean_up.is_missing(body, found),
            FormRepair::OtherCallee(name) => body.iter().all(|token| token.text != *name),
            FormRepair::Edit(edit) => self
                .bind_locals(&body[found.clone()])
                .is_some_and(|locals| edit.is_missing(body, found, &locals)),
        }
    }
}

/// The names in and around the tokens at `form`, each with its line.
pub(super) fn names_around(tokens: &[FormToken<'_>], form: &Range<usize>) -> Vec<(u32, Vec<u8>)> {
    let first = tokens[form.start].line.saturating_sub(CONTEXT_LINES);
    let last = tokens[form.end - 1].line + CONTEXT_LINES;
    let mut names = Vec::new();
    for token in &tokens[on_lines(tokens, first..last + 1)] {
        if token.role == FormRole::Name {
            names.push((token.line, token.text.to_vec()));
        }
    }
    names
}
