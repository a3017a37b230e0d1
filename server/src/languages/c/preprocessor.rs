//! Hides from the parser what only a C preprocessor could make sense of.
//!
//! Every directive is hidden. The branches of an `#if` normally stay, one after the other, so that
//! the functions in all of them are found. That fails where they are alternatives for one piece of
//! a statement, and there only the first one stays:
//!
//! ```c
//! #ifdef WIDE
//! int main(int argc, wchar_t **argv) {
//! #else
//! int main(int argc, char **argv) {
//! #endif
//! ```

use std::ops::Range;

use super::directives::{directive_end, guards_tests};
use super::macros;
use crate::languages::lexer::{Lexer, Token, TokenKind};
use crate::languages::prepared::{Prepared, depth_change, hide};
use crate::languages::style::Style;

pub fn prepare(source: &[u8], style: &Style) -> Prepared {
    let mut preprocessor = Preprocessor {
        source,
        style,
        prepared: Prepared::copy_of(source),
        code: Vec::new(),
        depth: 0,
        open_ifs: Vec::new(),
    };
    let mut directive = 0..0;
    for token in Lexer::new(source, style) {
        if token.start < directive.end {
            // A comment that starts in a directive can end on a later line.
            if token.end() > directive.end {
                hide(&mut preprocessor.prepared.text[directive.end..token.end()]);
            }
        } else if token.text == b"#" && token.starts_line() {
            directive = token.start..directive_end(source, token.start);
            preprocessor.read_directive(directive.clone());
        } else if token.kind != TokenKind::Comment {
            preprocessor.depth += depth_change(&token);
            preprocessor.code.push(token);
        }
    }
    macros::rewrite(&preprocessor.code, &mut preprocessor.prepared);
    preprocessor.prepared
}

struct Preprocessor<'a> {
    source: &'a [u8],
    style: &'a Style,
    prepared: Prepared,
    /// The tokens so far that the parser will see.
    code: Vec<Token<'a>>,
    /// How many brackets are open.
    depth: i32,
    open_ifs: Vec<OpenIf>,
}

/// An `#if` whose `#endif` is yet to come.
struct OpenIf {
    /// How many brackets were open, and how many tokens had been read, at the `#if`. Once a branch
    /// is hidden, these are the numbers at its start, to which the `#endif` returns.
    depth: i32,
    token_count: usize,
    /// Where the branches that must be hidden start.
    hidden_from: Option<usize>,
    /// Where the current branch starts, if it is compiled for tests only.
    test_from: Option<usize>,
}

impl Preprocessor<'_> {
    fn read_directive(&mut self, directive: Range<usize>) {
        let after_hash = self.source[directive.start + 1..directive.end].trim_ascii_start();
        if after_hash.starts_with(b"if") {
            self.open_if(&directive, after_hash);
        } else if after_hash.starts_with(b"el") {
            self.start_next_branch(&directive);
        } else if after_hash.starts_with(b"endif") {
            self.close_if(&directive);
        }
        hide(&mut self.prepared.text[directive.clone()]);
        if after_hash.starts_with(b"define") && self.depth == 0 {
            self.show_function_like_macro(directive);
        }
    }

    fn open_if(&mut self, directive: &Range<usize>, condition: &[u8]) {
        let mut open_if = OpenIf {
            depth: self.depth,
            token_count: self.code.len(),
            hidden_from: None,
            test_from: None,
        };
        if guards_tests(condition) {
            open_if.test_from = Some(directive.start);
        }
        self.open_ifs.push(open_if);
    }

    /// Reads an `#else` or an `#elif`.
    fn start_next_branch(&mut self, directive: &Range<usize>) {
        let Some(open_if) = self.open_ifs.last_mut() else {
            return;
        };
        if let Some(test_from) = open_if.test_from.take() {
            self.prepared.tests.push(test_from..directive.start);
        }
        let ends_statement = match self.code[open_if.token_count..].last() {
            Some(last) => matches!(last.text, b";" | b"}" | b","),
            None => true,
        };
        let can_follow = ends_statement && self.depth == open_if.depth;
        if !can_follow && open_if.hidden_from.is_none() {
            open_if.hidden_from = Some(directive.start);
            open_if.depth = self.depth;
            open_if.token_count = self.code.len();
        }
    }

    fn close_if(&mut self, directive: &Range<usize>) {
        let Some(open_if) = self.open_ifs.pop() else {
            return;
        };
        if let Some(test_from) = open_if.test_from {
            self.prepared.tests.push(test_from..directive.end);
        }
        if let Some(hidden_from) = open_if.hidden_from {
            hide(&mut self.prepared.text[hidden_from..directive.start]);
            self.code.truncate(open_if.token_count);
            self.depth = open_if.depth;
        }
    }

    /// Shows a hidden macro with parameters again, so that it becomes a symbol. The grammar
    /// stumbles over real bodies, so `#define NEG(a) -a` is shown as `#define NEG()xxxx`.
    fn show_function_like_macro(&mut self, directive: Range<usize>) {
        let source = &self.source[directive.start + 1..directive.end];
        let mut after_define = Lexer::new(source, self.style).code().skip(1);
        let Some(name) = after_define.next() else {
            return;
        };
        let Some(parenthesis) = after_define.next() else {
            return;
        };
        if parenthesis.text != b"(" || parenthesis.start != name.end() {
            return;
        }
        let Some(last) = after_define.last() else {
            return;
        };
        self.prepared.text[directive.start] = b'#';
        let shown = &mut self.prepared.text[directive.start + 1..directive.end];
        let head_end = parenthesis.end();
        shown[..head_end].copy_from_slice(&source[..head_end]);
        shown[head_end] = b')';
        shown[head_end + 1..last.end()].fill(b'x');
    }
}
