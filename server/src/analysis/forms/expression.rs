//! Reads calls, chains of members and assignments from tokens.

use std::ops::Range;

use super::tokens::{FormRole, FormToken, accessor_length, line_of};

pub(super) const SELF_WORDS: &[&str] = &["self", "this", "$this"];

/// Where the chain of calls and members starts that the token at `index` is part of. It is not
/// followed onto the line above.
pub(super) fn chain_start(tokens: &[FormToken<'_>], index: usize) -> usize {
    let limit = line_of(tokens, index).start;
    let mut start = index;
    let mut depth = bracket_step(&tokens[index]).min(0);
    while start > limit {
        let previous = &tokens[start - 1];
        let is_operand = previous.is_identifier()
            || bracket_step(previous) < 0
            || previous.is_one_of(SELF_WORDS);
        let follows_operand =
            separator_length(&tokens[start..]) > 0 || bracket_step(&tokens[start]) > 0;
        if depth < 0 || previous.is(".") || (is_operand && follows_operand) {
            depth += bracket_step(previous);
            start -= 1;
        } else if start >= limit + 2 && separator_length(&tokens[start - 2..]) == 2 {
            start -= 2;
        } else {
            break;
        }
    }
    start
}

/// How many tokens the `.`, `->` or `::` at the start has; 0 if there is none.
fn separator_length(tokens: &[FormToken<'_>]) -> usize {
    match tokens {
        [first, second, ..] if first.is(":") && second.is(":") => 2,
        _ => accessor_length(tokens),
    }
}

pub(super) fn is_member(tokens: &[FormToken<'_>], index: usize) -> bool {
    match &tokens[..index] {
        [.., last] if last.is(".") => true,
        [.., first, last] => separator_length(&[*first, *last]) == 2,
        _ => false,
    }
}

pub(super) fn is_called(tokens: &[FormToken<'_>], index: usize) -> bool {
    tokens[index].role == FormRole::Name && tokens.get(index + 1).is_some_and(|next| next.is("("))
}

/// The call of the name at `index` without its arguments, such as `json.loads(`.
pub(super) fn callee(tokens: &[FormToken<'_>], index: usize) -> Range<usize> {
    chain_start(tokens, index)..index + 2
}

/// The index of the first `=` that assigns, and is no part of `==`, `<=` or `=>`.
pub(super) fn assignment_sign(line: &[FormToken<'_>]) -> Option<usize> {
    (1..line.len()).find(|&index| {
        line[index].is("=")
            && !line[index - 1].is_one_of(&["=", "!", "<", ">"])
            && !line
                .get(index + 1)
                .is_some_and(|it| it.is_one_of(&["=", ">"]))
    })
}

/// The local variables that a line assigns, from right to left. A type can precede the last.
pub(super) fn assigned_variables<'a>(line: &[FormToken<'a>]) -> Vec<&'a [u8]> {
    let target = &line[..assignment_sign(line).unwrap_or(0)];
    let mut variables = Vec::new();
    for (index, token) in target.iter().enumerate().rev() {
        if accessor_length(&target[index..]) > 0 || token.is("[") {
            return Vec::new(); // It assigns to a field or an element.
        }
        if token.role == FormRole::Local {
            variables.push(token.text);
        }
    }
    variables
}

/// How the token changes the depth of brackets.
pub(super) fn bracket_step(token: &FormToken<'_>) -> i32 {
    i32::from(token.is("(") || token.is("[")) - i32::from(token.is(")") || token.is("]"))
}
