//! A form with the repair that it got, and how both are recognised in other code.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::Serialize;

use super::tokens::{FormRole, FormToken, on_lines, words_of};
use crate::model::Id;

/// The names within this many lines of a form tell what the code around it is about.
const CONTEXT_LINES: u32 = 4;

/// One way to describe the code that one hunk repaired.
#[derive(Serialize)]
pub struct RepairedForm {
    pub path: String,
    /// The version of the file before the repair.
    pub(super) blob: Id,
    /// The form's first line in that version, from 0.
    pub(super) old_line: u32,
    /// The repair's first line after the edit, from 0.
    pub new_line: u32,
    /// The form's first line as it was written, and the repair's.
    pub before: String,
    pub after: String,
    pub(super) parts: Vec<FormPart>,
    pub(super) repair: FormRepair,
    /// The names around the form, each with its line.
    pub(super) context: Vec<(u32, Vec<u8>)>,
}

#[derive(Serialize)]
pub(super) struct FormPart {
    pub text: Vec<u8>,
    pub role: FormRole,
}

/// What a hunk adds to a form.
#[derive(Clone, Serialize)]
pub(super) struct FormRepair {
    /// The added tokens, without local variables.
    pub added: Vec<Vec<u8>>,
    /// The added names that the form does not have.
    pub new_names: BTreeSet<Vec<u8>>,
    /// The variables that the repair reads and does not define itself.
    pub needed_locals: BTreeSet<Vec<u8>>,
    /// The word of the form that the repair tests, if it adds a test.
    pub tested: Option<Vec<u8>>,
}

pub(super) struct FormMatch<'a> {
    pub tokens: Range<usize>,
    /// What each of the form's local variables is called here.
    locals: BTreeMap<&'a [u8], &'a [u8]>,
}

impl RepairedForm {
    /// Equal for two forms that differ only in their local variables and got the same repair.
    pub fn signature(&self) -> Vec<&[u8]> {
        let mut signature: Vec<&[u8]> = Vec::new();
        for part in &self.parts {
            match part.role {
                FormRole::Local => signature.push(b""),
                _ => signature.push(&part.text),
            }
        }
        signature.extend(self.repair.new_names.iter().map(Vec::as_slice));
        signature
    }

    pub(super) fn names(&self) -> BTreeSet<&[u8]> {
        let names = self.parts.iter().filter(|it| it.role == FormRole::Name);
        names.map(|part| part.text.as_slice()).collect()
    }

    pub(super) fn matches<'a>(&'a self, tokens: &[FormToken<'a>]) -> Vec<FormMatch<'a>> {
        let mut matches = Vec::new();
        for (start, window) in tokens.windows(self.parts.len()).enumerate() {
            if let Some(locals) = self.bind_locals(window) {
                let tokens = start..start + window.len();
                matches.push(FormMatch { tokens, locals });
            }
        }
        matches
    }

    /// `None` if the tokens are not this form.
    fn bind_locals<'a>(&'a self, tokens: &[FormToken<'a>]) -> Option<BTreeMap<&'a [u8], &'a [u8]>> {
        let mut locals = BTreeMap::new();
        for (part, token) in self.parts.iter().zip(tokens) {
            let mut expected = part.text.as_slice();
            if part.role == FormRole::Local && token.role == FormRole::Local {
                expected = *locals.entry(expected).or_insert(token.text);
            }
            if token.text != expected || token.role != part.role {
                return None;
            }
        }
        Some(locals)
    }

    /// Whether the repair could be made at the match, and nothing like it is there yet.
    /// `function` has the indices of the tokens of the function around the match.
    pub(super) fn lacks_repair(
        &self,
        tokens: &[FormToken<'_>],
        function: Range<usize>,
        found: &FormMatch<'_>,
    ) -> bool {
        let body = &tokens[function.clone()];
        let names = words_of(body, FormRole::Name);
        let new_names = &self.repair.new_names;
        if !new_names.is_empty() && 2 * new_names.intersection(&names).count() >= new_names.len() {
            return false;
        }
        let locals = words_of(body, FormRole::Local);
        for local in &self.repair.needed_locals {
            if !found.locals.contains_key(local.as_slice()) && !locals.contains(local) {
                return false;
            }
        }
        !self.has_added_tokens_beside(tokens, found) && !self.is_tested(tokens, function, found)
    }

    /// `save(a)` also matches in `await save(a)`, which has the repair.
    fn has_added_tokens_beside(&self, tokens: &[FormToken<'_>], found: &FormMatch<'_>) -> bool {
        let lines = tokens[found.tokens.start].line..tokens[found.tokens.end - 1].line + 1;
        let mut beside = Vec::new();
        for index in on_lines(tokens, lines) {
            if !found.tokens.contains(&index) {
                beside.push(tokens[index].text);
            }
        }
        let mut added = self.repair.added.iter();
        added.all(|text| beside.contains(&text.as_slice()))
    }

    /// Whether the function tests what the repair tests, in whatever words.
    fn is_tested(
        &self,
        tokens: &[FormToken<'_>],
        function: Range<usize>,
        found: &FormMatch<'_>,
    ) -> bool {
        let Some(tested) = self.repair.tested.as_deref() else {
            return false;
        };
        let tested = found.locals.get(tested).copied().unwrap_or(tested);
        for index in function {
            let token = &tokens[index];
            if token.text != tested || found.tokens.contains(&index) {
                continue;
            }
            let line = &tokens[on_lines(tokens, token.line..token.line + 1)];
            if line.iter().any(FormToken::is_test) {
                return true;
            }
        }
        false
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
