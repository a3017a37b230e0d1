//! Rewrites C macros that stand where the grammar expects none, in the copy of a file that is parsed.

use std::ops::Range;

use super::lexer::{Class, Token};
use super::preprocessor::{Prepared, hide};

const MAX_ARGUMENT_TOKENS: usize = 64;
const MAX_TEST_TOKENS: usize = 20_000;

/// Macros that declare a test with the block after them.
fn declares_test(name: &[u8]) -> bool {
    name.split(|byte| *byte == b'_').any(|word| word == b"TEST")
}

/// `code` holds the tokens outside comments and directives.
pub fn disguise(code: &[Token<'_>], prepared: &mut Prepared) {
    for range in decorations(code) {
        hide(&mut prepared.text, range);
    }
    for (at, token) in code.iter().enumerate() {
        if is_macro(token) && (token.line_start == Some(token.start) || declares_test(token.text)) {
            definition(code, at, prepared);
        }
    }
}

/// Makes `HANDLER(name, …) {` read as `int name() {`, and sets `TEST(…) {…}` aside as a test.
fn definition(code: &[Token<'_>], at: usize, prepared: &mut Prepared) -> Option<()> {
    let follows_statement = at == 0 || matches!(code[at - 1].text, b";" | b"}" | b"{");
    (follows_statement && code.get(at + 1)?.text == b"(").then_some(())?;
    let close = closing(code, at + 1, MAX_ARGUMENT_TOKENS)?;
    let (start, name, body) = (
        code[at].start,
        &code[at + 2],
        code.get(close + 1).filter(|next| next.text == b"{")?,
    );
    if declares_test(code[at].text) {
        let test = start..code[closing(code, close + 1, MAX_TEST_TOKENS)?].end();
        hide(&mut prepared.text, test.clone());
        prepared.tests.push(test);
    } else if code[at].text.contains(&b'_')
        && name.class == Class::Word
        && name.end() + 2 <= body.start
    {
        hide(&mut prepared.text, start..name.start);
        hide(&mut prepared.text, name.end()..body.start);
        prepared.text[start..start + 3].copy_from_slice(b"int");
        prepared.text[name.end()..name.end() + 2].copy_from_slice(b"()");
    }
    Some(())
}

fn is_macro(token: &Token<'_>) -> bool {
    let is_capital =
        |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || *byte == b'_';
    let shouts = token.text.len() > 2
        && !token.text[0].is_ascii_digit()
        && token.text.iter().all(is_capital);
    token.class == Class::Word
        && (shouts
            || matches!(
                token.text,
                b"__init"
                    | b"__exit"
                    | b"__user"
                    | b"__iomem"
                    | b"__always_inline"
                    | b"__maybe_unused"
            ))
}

/// Words that can only begin or qualify a declaration, so that a macro before one is no type.
fn starts_declaration(word: &[u8]) -> bool {
    const WORDS: &str = "void int char bool auto long unsigned double float static inline struct class enum template \
        namespace using typedef explicit constexpr virtual extern friend public private protected";
    WORDS.split(' ').any(|own| own.as_bytes() == word)
}

/// The tokens around a macro.
struct Around<'a> {
    code: &'a [Token<'a>],
    at: usize,
}

impl Around<'_> {
    fn get(&self, offset: isize) -> Option<&Token<'_>> {
        self.code.get(self.at.checked_add_signed(offset)?)
    }

    fn text(&self, offset: isize) -> &[u8] {
        self.get(offset).map_or(b"", |token| token.text)
    }

    fn is_word(&self, offset: isize) -> bool {
        self.get(offset)
            .is_some_and(|token| token.class == Class::Word)
    }

    fn starts_line(&self, offset: isize) -> bool {
        self.get(offset)
            .is_none_or(|token| token.line_start.is_some())
    }

    fn starts_statement(&self) -> bool {
        matches!(self.text(-1), b"" | b";" | b"}" | b"{")
            || (self.text(-1) == b")" && self.at_margin())
    }

    fn at_margin(&self) -> bool {
        self.get(0)
            .is_some_and(|token| token.line_start == Some(token.start))
    }

    /// The offset just past the parenthesis that opens at `offset`.
    fn past_arguments(&self, offset: isize) -> Option<isize> {
        (self.text(offset) == b"(").then_some(())?;
        Some(
            (closing(self.code, self.at + offset as usize, MAX_ARGUMENT_TOKENS)? - self.at)
                as isize
                + 1,
        )
    }

    /// For a macro without arguments, such as `API` in `class API Name {` or `API int name(`.
    fn is_decoration(&self) -> bool {
        let (before, next) = (self.text(-1), self.text(1));
        let names_type = matches!(before, b"class" | b"struct")
            && self.is_word(1)
            && matches!(self.text(2), b"{" | b":" | b"final");
        let precedes_type = self.is_word(1)
            && !matches!(next, b"const" | b"operator")
            && (self.is_word(2) || matches!(self.text(2), b"*" | b"&" | b"<"));
        let follows_type = self.is_word(1)
            && self.text(2) == b"("
            && matches!(
                before,
                b"*" | b"void" | b"int" | b"bool" | b"char" | b"long"
            );
        let has_initialisers = |past: isize| {
            self.text(past + isize::from(self.text(past) == b"noexcept")) == b":" && self.is_word(1)
        };
        let precedes_special_member = next == b"~"
            || (next == b"operator" && self.is_word(2))
            || self.past_arguments(2).is_some_and(has_initialisers);
        let follows_name = self.is_word(-1)
            && matches!(next, b"," | b")")
            && (self.is_word(-2) || self.text(-2) == b"*");
        let opens_block =
            next == b"{" && (matches!(before, b")" | b"const") || self.starts_statement());
        let stands_alone = self.starts_line(0)
            && matches!(before, b"" | b";" | b"}")
            && matches!(next, b"" | b"}");
        starts_declaration(next)
            || names_type
            || precedes_type
            || follows_type
            || precedes_special_member
            || follows_name
            || opens_block
            || stands_alone
    }

    /// For a macro whose arguments end before `past`: the offsets of the tokens to hide.
    fn decorating_call(&self, past: isize) -> Option<Range<isize>> {
        let (before, next) = (self.text(-1), self.text(past));
        if before == b"if" {
            return Some(0..1);
        }
        if before == b"," && next == b">" {
            return Some(-1..past);
        }
        // `static DEFINE_PATH(name, "…")`, with no semicolon before the next declaration.
        if before == b"static"
            && self.starts_line(past)
            && self.is_word(past)
            && self.text(past + 1) != b"("
        {
            return Some(-1..past);
        }
        let leads = (self.starts_statement() || before == b">") && starts_declaration(next);
        let names_type = matches!(before, b"class" | b"struct") && self.is_word(past);
        // `RETURNS(int)` above `name(` is a type.
        let is_type = self.text(past + 1) == b"(" && !self.get(past).is_some_and(is_macro);
        let lacks_semicolon =
            self.starts_line(0) && self.starts_line(past) && self.is_word(past) && !is_type;
        let opens_block = next == b"{"
            && !self.at_margin()
            && self.text(0).contains(&b'_')
            && !declares_test(self.text(0));
        (leads || names_type || (self.starts_statement() && (lacks_semicolon || opens_block)))
            .then_some(0..past)
    }
}

/// The text of the macros that only decorate a declaration or a statement.
fn decorations(code: &[Token<'_>]) -> Vec<Range<usize>> {
    let decoration = |at: usize| {
        let around = Around { code, at };
        let tokens = match around.text(1) {
            b"(" => around.decorating_call(around.past_arguments(1)?)?,
            _ => around.is_decoration().then_some(0..1)?,
        };
        Some(around.get(tokens.start)?.start..around.get(tokens.end - 1)?.end())
    };
    (0..code.len())
        .filter(|at| is_macro(&code[*at]))
        .filter_map(decoration)
        .collect()
}

/// The bracket that closes the one at `open`, if it is within `reach` tokens.
pub fn closing(code: &[Token<'_>], open: usize, reach: usize) -> Option<usize> {
    let mut depth = 0;
    let closes = |token: &Token<'_>| {
        depth += i32::from(matches!(token.text, b"(" | b"{"))
            - i32::from(matches!(token.text, b")" | b"}"));
        depth == 0
    };
    code[open..]
        .iter()
        .take(reach)
        .position(closes)
        .map(|at| open + at)
}
