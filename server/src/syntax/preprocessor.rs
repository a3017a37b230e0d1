//! Hides from the parser what only a C preprocessor could make sense of.
//!
//! Hidden text is overwritten with spaces in a copy, so offsets stay and its tokens are still compared.

use std::ops::Range;

use super::lexer::{Class, Lexer, Token};
use super::styles::Style;

#[derive(Default)]
pub struct Prepared {
    pub text: Vec<u8>,
    /// Code under `#ifdef UNIT_TEST` and the like.
    pub tests: Vec<Range<usize>>,
    /// Hidden text that belongs to the declaration that starts where it ends; in order.
    pub annotations: Vec<Range<usize>>,
}

impl Prepared {
    pub fn of(source: &[u8]) -> Prepared {
        Prepared {
            text: source.to_vec(),
            ..Prepared::default()
        }
    }
}

struct Conditional {
    /// Brackets open at the `#if`.
    depth: i32,
    /// Where its hidden branches start.
    hidden_from: Option<usize>,
    test_from: Option<usize>,
    /// Tokens before the current branch.
    tokens_before: usize,
}

/// Where the directive that starts at `start` ends, continued lines included.
pub fn directive_end(text: &[u8], start: usize) -> usize {
    let is_last = |at: &usize| {
        !text[start..*at].trim_ascii_end().ends_with(b"\\") || text[..*at].ends_with(b"\n")
    };
    memchr::memchr_iter(b'\n', &text[start..])
        .map(|at| start + at)
        .find(is_last)
        .unwrap_or(text.len())
}

pub fn hide(text: &mut [u8], range: Range<usize>) {
    text[range]
        .iter_mut()
        .filter(|byte| **byte != b'\n')
        .for_each(|byte| *byte = b' ');
}

fn guards_tests(directive: &[u8]) -> bool {
    let mut words =
        directive.split(|byte| !super::lexer::is_word(*byte) && *byte != b'!' && *byte != b'|');
    let is_switch = |word: &[u8]| {
        let last = word.rsplit(|byte| *byte == b'_').next().unwrap_or(word);
        matches!(
            last,
            b"TEST" | b"TESTS" | b"TESTING" | b"UNITTEST" | b"SELFTEST"
        ) || word.ends_with(b"TEST_MAIN")
    };
    words.clone().any(is_switch)
        && !words.any(|word| word == b"ifndef" || word.starts_with(b"!") || word == b"||")
}

/// Shows a hidden `#define name(…) body` again, with its body as one word: the grammar stumbles over real ones.
fn show_macro(
    source: &[u8],
    directive: Range<usize>,
    style: &Style,
    text: &mut [u8],
) -> Option<()> {
    let (source, text) = (&source[directive.clone()], &mut text[directive]);
    let mut tokens = Lexer::new(&source[1..], style)
        .filter(|token| token.class != Class::Comment)
        .skip(1);
    let (name, open) = (tokens.next()?, tokens.next()?);
    (open.text == b"(" && open.start == name.end()).then_some(())?;
    let (body, end) = (open.end() + 2, tokens.last()?.end() + 1);
    text[..body - 1].copy_from_slice(&source[..body - 1]);
    text[body - 1] = b')';
    text[body..end].fill(b'x');
    Some(())
}

pub fn prepare(source: &[u8], style: &Style) -> Prepared {
    let mut prepared = Prepared::of(source);
    let (mut open, mut code) = (Vec::<Conditional>::new(), Vec::<Token<'_>>::new());
    let (mut depth, mut directive) = (0, 0..0);
    for token in Lexer::new(source, style) {
        if token.start < directive.end || token.class == Class::Comment {
            // A comment can outrun its directive.
            if directive.contains(&token.start) && token.end() > directive.end {
                hide(&mut prepared.text, directive.end..token.end());
            }
            continue;
        }
        if token.text != b"#" || token.line_start.is_none() {
            depth += i32::from(matches!(token.text, b"{" | b"("))
                - i32::from(matches!(token.text, b"}" | b")"));
            code.push(token);
            continue;
        }
        directive = token.start..directive_end(source, token.start);
        let name = source[directive.start + 1..directive.end].trim_ascii_start();
        if name.starts_with(b"if") {
            let test_from = guards_tests(name).then_some(directive.start);
            open.push(Conditional {
                depth,
                hidden_from: None,
                test_from,
                tokens_before: code.len(),
            });
        } else if let (true, Some(conditional)) = (name.starts_with(b"el"), open.last_mut()) {
            prepared.tests.extend(
                conditional
                    .test_from
                    .take()
                    .map(|from| from..directive.start),
            );
            // Branches that are whole statements can follow each other; other ones are alternatives.
            let is_whole = code[conditional.tokens_before..]
                .last()
                .is_none_or(|last| matches!(last.text, b";" | b"}" | b","));
            if conditional.hidden_from.is_none() && (depth != conditional.depth || !is_whole) {
                *conditional = Conditional {
                    depth,
                    hidden_from: Some(directive.start),
                    test_from: None,
                    tokens_before: code.len(),
                };
            }
        } else if let Some(conditional) = open.pop_if(|_| name.starts_with(b"endif")) {
            prepared
                .tests
                .extend(conditional.test_from.map(|from| from..directive.end));
            if let Some(from) = conditional.hidden_from {
                hide(&mut prepared.text, from..directive.start);
                code.truncate(conditional.tokens_before);
                depth = conditional.depth;
            }
        }
        hide(&mut prepared.text, directive.clone());
        if name.starts_with(b"define") && depth == 0 {
            show_macro(source, directive.clone(), style, &mut prepared.text);
        }
    }
    super::macros::disguise(&code, &mut prepared);
    prepared
}
