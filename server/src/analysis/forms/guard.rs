//! A field that was dereferenced unchecked: `order.customer` in `order.customer.name`.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::expression::{assigned_variables, chain_start, is_member};
use super::hunk::HunkTokens;
use super::tokens::{FormRole, FormToken, accessor_length, line_of, on_lines};

/// A guard stands shortly above the code that it protects.
const MAX_LINES_TO_GUARDED: u32 = 8;
const ABSENT_VALUES: &[&str] = &["None", "NULL", "nullptr", "null", "nil", "undefined"];
/// Methods that ask whether a value is there, and so are safe without it.
const PRESENCE_METHODS: &[&str] = &["is_none", "is_some", "is_null", "isPresent", "nil"];
/// Methods that give the same optional value in another wrapping.
const ADAPTERS: &[&str] = &["as_ref", "as_mut", "as_deref", "as_deref_mut", "clone"];

#[derive(Serialize, Deserialize)]
pub(super) struct FieldGuard {
    field: Vec<u8>,
    dereference: Dereference,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Dereference {
    Member,
    Unwrap,
}

impl FieldGuard {
    /// The field that the hunk starts to test or stops unwrapping, with its chain in the old file.
    pub fn find(hunk: &HunkTokens<'_>) -> Option<(Range<usize>, FieldGuard)> {
        let first_line = hunk.old.get(hunk.replaced.start)?.line;
        let below = on_lines(hunk.old, first_line..first_line + MAX_LINES_TO_GUARDED);
        for index in below {
            let field = &hunk.old[index];
            if field.role != FormRole::Name || !is_member(hunk.old, index) {
                continue;
            }
            let end = value_end(hunk.old, index);
            let Some(dereference) = dereference_at(&hunk.old[end..]) else {
                continue;
            };
            let guard = FieldGuard {
                field: field.text.to_vec(),
                dereference,
            };
            if guard.is_added_by(hunk, index) {
                return Some((chain_start(hunk.old, index)..end, guard));
            }
        }
        None
    }

    /// Whether the match at `found` dereferences the field, and nothing up to its line tests or
    /// sets it. Any other use of the whole field is taken for that, as it may be a helper's check.
    pub fn is_missing(&self, body: &[FormToken<'_>], found: &Range<usize>) -> bool {
        if dereference_at(&body[found.end..]) != Some(self.dereference) {
            return false;
        }
        let so_far = &body[..line_of(body, found.start).end];
        let mut uses = self.uses(so_far);
        uses.all(|index| self.is_dereferenced(body, index))
    }

    fn is_added_by(&self, hunk: &HunkTokens<'_>, index: usize) -> bool {
        if self.dereference == Dereference::Unwrap && hunk.replaced.contains(&index) {
            let mut uses = self.uses(hunk.written);
            return hunk.mentions(&hunk.old[index])
                && uses.all(|it| !self.is_dereferenced(hunk.written, it));
        }
        self.is_tested_in(hunk.written) && !self.is_tested_in(hunk.replaced_tokens())
    }

    fn is_tested_in(&self, tokens: &[FormToken<'_>]) -> bool {
        let mut uses = self.uses(tokens);
        uses.any(|index| tests_presence(tokens, index) || is_tested_by_alias(tokens, index))
    }

    fn is_dereferenced(&self, tokens: &[FormToken<'_>], index: usize) -> bool {
        dereference_at(&tokens[value_end(tokens, index)..]) == Some(self.dereference)
    }

    fn uses(&self, tokens: &[FormToken<'_>]) -> impl Iterator<Item = usize> {
        (0..tokens.len()).filter(move |&it| tokens[it].text == self.field && is_member(tokens, it))
    }
}

/// The index after the name at `index`, and after its `()` if it is a getter.
fn value_end(tokens: &[FormToken<'_>], index: usize) -> usize {
    match &tokens[index + 1..] {
        [open, close, ..] if open.is("(") && close.is(")") => index + 3,
        _ => index + 1,
    }
}

/// How the tokens that follow a value dereference it, if they do.
fn dereference_at(rest: &[FormToken<'_>]) -> Option<Dereference> {
    let accessor = accessor_length(rest);
    if accessor == 0 {
        return None;
    }
    let member = rest.get(accessor)?;
    if member.is_one_of(ADAPTERS) {
        return dereference_at(&rest[value_end(rest, accessor)..]);
    }
    if member.is_one_of(&["unwrap", "expect"]) {
        return Some(Dereference::Unwrap);
    }
    if member.role != FormRole::Name || member.is_one_of(PRESENCE_METHODS) {
        return None;
    }
    Some(Dereference::Member)
}

/// Whether the code asks if the value named at `index` is there: `x.a is None`, `!x.a`, `x.a?.b`.
fn tests_presence(tokens: &[FormToken<'_>], index: usize) -> bool {
    let line = line_of(tokens, index);
    let is_in_test = tokens[line.clone()].iter().any(FormToken::is_test);
    match &tokens[value_end(tokens, index).min(line.end)..line.end] {
        [dot, method, ..] if dot.is(".") => method.is_one_of(PRESENCE_METHODS),
        [first, second, rest @ ..] if first.is_one_of(&["=", "!"]) && second.is("=") => {
            let value = rest.iter().find(|token| !token.is("="));
            value.is_some_and(|value| value.is_one_of(ABSENT_VALUES))
        }
        [next, ..] if next.is_one_of(&["is", "?", "else"]) => true,
        [next, ..] if next.is_one_of(&[")", "{", ":", "&", "|", "and", "or"]) => {
            is_in_test && !is_argument(tokens, index)
        }
        [] => is_in_test,
        _ => false,
    }
}

fn is_argument(tokens: &[FormToken<'_>], index: usize) -> bool {
    match &tokens[..chain_start(tokens, index)] {
        [.., last] if last.is(",") => true,
        [.., called, last] => last.is("(") && called.role == FormRole::Name,
        _ => false,
    }
}

/// Whether the field is put in a variable whose presence is tested afterwards.
fn is_tested_by_alias(tokens: &[FormToken<'_>], index: usize) -> bool {
    let line = line_of(tokens, index);
    let variables = assigned_variables(&tokens[line.clone()]);
    let Some(alias) = variables.first() else {
        return false;
    };
    value_end(tokens, index) == line.end
        && (line.end..tokens.len())
            .any(|it| tokens[it].text == *alias && tests_presence(tokens, it))
}
