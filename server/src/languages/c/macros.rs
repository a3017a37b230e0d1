//! Rewrites C macros that stand where the grammar expects none, in the copy that is parsed.
//!
//! A macro's definition is usually in another file, so each is judged by its name and its
//! neighbours alone.

use std::ops::Range;

use crate::languages::lexer::{Token, TokenKind};
use crate::languages::prepared::{Prepared, closing_bracket, hide};

/// How far the end of a macro's arguments is looked for, so that unclosed brackets stay cheap.
const MAX_ARGUMENT_TOKENS: usize = 64;
/// The same for the end of a test's body.
const MAX_TEST_TOKENS: usize = 20_000;

/// `code` holds the tokens outside comments and directives.
pub fn rewrite(code: &[Token<'_>], prepared: &mut Prepared) {
    for (index, token) in code.iter().enumerate() {
        if is_macro(token)
            && let Some(decoration) = (MacroUse { code, index }).decoration()
        {
            hide(&mut prepared.text[decoration]);
        }
    }
    for (index, token) in code.iter().enumerate() {
        if is_macro(token) && (token.is_at_margin() || declares_test(token.text)) {
            rewrite_definition(code, index, prepared);
        }
    }
}

/// Whether the token is a name in capitals, or one of the Linux kernel's annotations. A name of
/// one or two capitals is more often a type parameter.
fn is_macro(token: &Token<'_>) -> bool {
    if token.kind != TokenKind::Word {
        return false;
    }
    let name = token.text;
    let is_in_capitals = name
        .iter()
        .all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
    if is_in_capitals {
        return name.len() > 2 && !name[0].is_ascii_digit();
    }
    matches!(
        name,
        b"__init" | b"__exit" | b"__user" | b"__iomem" | b"__always_inline" | b"__maybe_unused"
    )
}

/// Whether a macro declares a test with the block after it, as `TEST_F(Suite, name) {…}` does.
fn declares_test(name: &[u8]) -> bool {
    name.split(|byte| *byte == b'_').any(|part| part == b"TEST")
}

/// If the macro at `index` heads a block, makes `DEFINE_HANDLER(name, …) {` read as
/// `int name() {`, or sets `TEST(…) {…}` aside as a test.
fn rewrite_definition(code: &[Token<'_>], index: usize, prepared: &mut Prepared) {
    let follows_statement = index == 0 || matches!(code[index - 1].text, b";" | b"}" | b"{");
    let has_arguments = code.get(index + 1).is_some_and(|next| next.text == b"(");
    if !follows_statement || !has_arguments {
        return;
    }
    let Some(arguments_end) = closing_bracket(code, index + 1, MAX_ARGUMENT_TOKENS) else {
        return;
    };
    let Some(brace) = code.get(arguments_end + 1).filter(|next| next.text == b"{") else {
        return;
    };
    let head = &code[index];
    if declares_test(head.text) {
        if let Some(body_end) = closing_bracket(code, arguments_end + 1, MAX_TEST_TOKENS) {
            let test = head.start..code[body_end].end();
            hide(&mut prepared.text[test.clone()]);
            prepared.tests.push(test);
        }
        return;
    }
    let name = &code[index + 2];
    let parentheses = name.end()..name.end() + "()".len();
    if head.text.contains(&b'_') && name.kind == TokenKind::Word && parentheses.end <= brace.start {
        hide(&mut prepared.text[head.start..name.start]);
        hide(&mut prepared.text[name.end()..brace.start]);
        prepared.text[head.start..head.start + "int".len()].copy_from_slice(b"int");
        prepared.text[parentheses].copy_from_slice(b"()");
    }
}

/// A macro among its neighbours. An offset counts tokens from it: -1 is the token before it.
struct MacroUse<'a> {
    code: &'a [Token<'a>],
    index: usize,
}

impl MacroUse<'_> {
    /// The bytes to hide, if the macro only decorates a declaration or a statement.
    fn decoration(&self) -> Option<Range<usize>> {
        let offsets = if self.text(1) == b"(" {
            self.decorating_call(self.offset_after_arguments(1)?)?
        } else if self.decorates_declaration() || self.stands_for_statement() {
            0..1
        } else {
            return None;
        };
        Some(self.token(offsets.start)?.start..self.token(offsets.end - 1)?.end())
    }

    /// For a macro without arguments: whether the declaration around it is complete without it.
    fn decorates_declaration(&self) -> bool {
        let before = self.text(-1);
        let next = self.text(1);
        // `class API Name {`
        let precedes_class_name = matches!(before, b"class" | b"struct")
            && self.is_word(1)
            && matches!(self.text(2), b"{" | b":" | b"final");
        // `API Type name` or `API Type *name`
        let precedes_type = self.is_word(1)
            && !matches!(next, b"const" | b"operator")
            && (self.is_word(2) || matches!(self.text(2), b"*" | b"&" | b"<"));
        // `void API name(`
        let follows_type = matches!(
            before,
            b"*" | b"void" | b"int" | b"bool" | b"char" | b"long"
        ) && self.is_word(1)
            && self.text(2) == b"(";
        // `int name UNUSED,`
        let follows_parameter = self.is_word(-1)
            && (self.is_word(-2) || self.text(-2) == b"*")
            && matches!(next, b"," | b")");
        // `void name() NOEXCEPT {`
        let precedes_body = matches!(before, b")" | b"const") && next == b"{";
        // `int (*name)() ATTRIBUTE;`, which would start a definition in the old style.
        let ends_prototype = self.text(-2) == b"(" && before == b")" && next == b";";
        starts_declaration(next)
            || precedes_class_name
            || precedes_type
            || follows_type
            || follows_parameter
            || precedes_body
            || ends_prototype
            || self.precedes_member_without_type()
    }

    /// `API ~Name()`, `API operator bool()`, or `API Name(…) : field(…)`.
    fn precedes_member_without_type(&self) -> bool {
        if self.text(1) == b"~" || (self.text(1) == b"operator" && self.is_word(2)) {
            return true;
        }
        let Some(mut after) = self.offset_after_arguments(2) else {
            return false;
        };
        if self.text(after) == b"noexcept" {
            after += 1;
        }
        self.is_word(1) && self.text(after) == b":"
    }

    /// `TRY {`, or `END_NAMESPACE` as the last line of a block or of the file.
    fn stands_for_statement(&self) -> bool {
        if self.text(1) == b"{" {
            return self.starts_statement();
        }
        self.starts_line(0)
            && matches!(self.text(-1), b"" | b";" | b"}")
            && matches!(self.text(1), b"" | b"}")
    }

    /// For a macro with arguments, which end before the offset `after`: the offsets to hide.
    fn decorating_call(&self, after: isize) -> Option<Range<isize>> {
        let before = self.text(-1);
        let next = self.text(after);
        // In `if UNLIKELY(a)`, the arguments become the condition.
        if before == b"if" {
            return Some(0..1);
        }
        // `template <class T, ENABLE_IF(…)>`
        if before == b"," && next == b">" {
            return Some(-1..after);
        }
        let next_line_starts_with_word = self.starts_line(after) && self.is_word(after);
        let next_is_called = self.text(after + 1) == b"(";
        // `static DEFINE_PATH(name, "…")`, with no semicolon before the next declaration.
        if before == b"static" && next_line_starts_with_word && !next_is_called {
            return Some(-1..after);
        }
        // `DEPRECATED("…") int name(`
        let leads_declaration =
            (self.starts_statement() || before == b">") && starts_declaration(next);
        // `struct ALIGNED(8) Name`
        let precedes_class_name = matches!(before, b"class" | b"struct") && self.is_word(after);
        // `RETURNS(int)` on the line above `name(` is a type, and must stay.
        let is_return_type = next_is_called && !self.token(after).is_some_and(is_macro);
        let lacks_semicolon = self.starts_line(0) && next_line_starts_with_word && !is_return_type;
        // An indented `FOR_EACH(item) {`
        let heads_loop = next == b"{"
            && !self.is_at_margin()
            && self.text(0).contains(&b'_')
            && !declares_test(self.text(0));
        let is_statement = self.starts_statement() && (lacks_semicolon || heads_loop);
        if leads_declaration || precedes_class_name || is_statement {
            Some(0..after)
        } else {
            None
        }
    }

    /// The offset just past the closing parenthesis, if one opens at the offset `open`.
    fn offset_after_arguments(&self, open: isize) -> Option<isize> {
        if self.text(open) != b"(" {
            return None;
        }
        let close = closing_bracket(self.code, self.index + open as usize, MAX_ARGUMENT_TOKENS)?;
        Some((close - self.index) as isize + 1)
    }

    /// At the margin, a `)` before it is taken for the end of another macro with no semicolon.
    fn starts_statement(&self) -> bool {
        match self.text(-1) {
            b"" | b";" | b"}" | b"{" => true,
            b")" => self.is_at_margin(),
            _ => false,
        }
    }

    fn is_at_margin(&self) -> bool {
        self.code[self.index].is_at_margin()
    }

    fn token(&self, offset: isize) -> Option<&Token<'_>> {
        self.code.get(self.index.checked_add_signed(offset)?)
    }

    /// Empty beyond either end of the file.
    fn text(&self, offset: isize) -> &[u8] {
        self.token(offset).map_or(b"", |token| token.text)
    }

    fn is_word(&self, offset: isize) -> bool {
        self.token(offset)
            .is_some_and(|token| token.kind == TokenKind::Word)
    }

    fn starts_line(&self, offset: isize) -> bool {
        self.token(offset).is_none_or(Token::starts_line)
    }
}

/// Whether the word can only begin or qualify a declaration, so that a macro before it is no type.
fn starts_declaration(word: &[u8]) -> bool {
    const WORDS: &str = "void int char bool auto long unsigned double float static inline struct \
        class enum template namespace using typedef explicit constexpr virtual extern friend \
        public private protected";
    WORDS.split(' ').any(|own| own.as_bytes() == word)
}
