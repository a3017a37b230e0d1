//! Shows the grammar the functions inside a macro call that stands among items.
//!
//! To the grammar, the arguments of a macro are mere tokens. So all that lies around the functions
//! is hidden, and they are parsed as if they stood in place of the call:
//!
//! ```text
//! cfg_if! {
//!     if #[cfg(unix)] {
//!         fn open() {}      becomes      fn open() {}
//!     }
//! }
//! ```
//!
//! A call inside a function stays as it is, and is part of that function.

use std::ops::Range;

use crate::languages::lexer::{Lexer, Token, TokenKind};
use crate::languages::prepared::{Prepared, hide};
use crate::languages::style::Style;

pub fn prepare(source: &[u8], style: &Style) -> Prepared {
    let prepared = Prepared::copy_of(source);
    if !may_call_macro_with_function(source) {
        return prepared;
    }
    let code: Vec<Token<'_>> = Lexer::new(source, style).code().collect();
    let Some(partners) = pair_brackets(&code) else {
        return prepared;
    };
    let mut reader = ItemReader {
        source,
        is_container_end: vec![false; code.len()],
        code,
        partners,
        call_end: 0,
        prepared,
    };
    let mut index = 0;
    while index < reader.code.len() {
        index = reader.read_item(index);
    }
    reader.prepared
}

/// A quick look that spares many texts the lexer: does `fn` follow a `!` that opens brackets?
fn may_call_macro_with_function(source: &[u8]) -> bool {
    for offset in memchr::memchr_iter(b'!', source) {
        let rest = source[offset + 1..].trim_ascii_start();
        if matches!(rest.first(), Some(b'{' | b'(' | b'[')) {
            return memchr::memmem::find(rest, b"fn ").is_some();
        }
    }
    false
}

/// For each opening bracket the index of the closing one, and for any other token its own index.
/// `None` if the brackets do not pair up.
fn pair_brackets(code: &[Token<'_>]) -> Option<Vec<usize>> {
    let mut partners: Vec<usize> = (0..code.len()).collect();
    let mut open = Vec::new();
    for (index, token) in code.iter().enumerate() {
        match token.text {
            b"{" | b"(" | b"[" => open.push(index),
            b"}" | b")" | b"]" => partners[open.pop()?] = index,
            _ => {}
        }
    }
    if open.is_empty() {
        Some(partners)
    } else {
        None
    }
}

/// Walks the items of a file. Every index counts tokens.
struct ItemReader<'a> {
    source: &'a [u8],
    code: Vec<Token<'a>>,
    partners: Vec<usize>,
    /// Whether a token closes an `impl`, a `trait` or a `mod` whose header the grammar is shown.
    is_container_end: Vec<bool>,
    /// The index just past the latest call that holds functions.
    call_end: usize,
    prepared: Prepared,
}

impl ItemReader<'_> {
    /// Reads what starts at `start`, and returns the index at which to go on.
    fn read_item(&mut self, start: usize) -> usize {
        if self.is_container_end[start] {
            return start + 1;
        }
        let keyword = self.after_attributes_and_modifiers(start);
        if self.declares_function(keyword) || self.text(keyword) == b"macro_rules" {
            return self.partners[self.end_of_header(keyword)] + 1;
        }
        if let Some(body) = self.container_body(keyword) {
            self.is_container_end[self.partners[body]] = true;
            return body + 1;
        }
        if start < self.call_end {
            let end = keyword.max(start + 1);
            if self.is_for_tests(start..end) {
                let last = self.partners[self.end_of_header(keyword)];
                self.prepared.tests.push(self.bytes(start..last + 1));
            }
            self.hide_tokens(start..end);
            return end;
        }
        let Some(arguments) = self.macro_arguments(keyword) else {
            return self.partners[self.end_of_header(keyword)] + 1;
        };
        let end = self.partners[arguments] + 1;
        if !(arguments..end).any(|index| self.declares_function(index)) {
            return end;
        }
        // The call is read again, and now all but its items is hidden.
        self.call_end = end;
        start
    }

    fn after_attributes_and_modifiers(&self, mut index: usize) -> usize {
        loop {
            index = match (self.text(index), self.text(index + 1)) {
                (b"#", b"[") | (b"pub", b"(") => self.partners[index + 1] + 1,
                (b"#", b"!") if self.text(index + 2) == b"[" => self.partners[index + 2] + 1,
                (b"extern", [b'"', ..]) => index + 2,
                (b"pub" | b"const" | b"async" | b"unsafe" | b"default" | b"extern", _) => index + 1,
                _ => return index,
            };
        }
    }

    /// `fn open(` declares a function, while `fn(u8)` is a type and `fn $name(` a template.
    fn declares_function(&self, index: usize) -> bool {
        self.text(index) == b"fn"
            && self.is_word(index + 1)
            && matches!(self.text(index + 2), b"(" | b"<")
    }

    /// The `{` or `;` that ends an item's header, or else the last token inside the brackets
    /// around the item.
    fn end_of_header(&self, keyword: usize) -> usize {
        let mut index = keyword.min(self.code.len() - 1);
        while !matches!(self.text(index), b"{" | b";") {
            let last = self.partners[index];
            if matches!(self.text(last + 1), b"}" | b")" | b"]" | b"") {
                return last;
            }
            index = last + 1;
        }
        index
    }

    /// The opening brace of an `impl`, a `trait`, a `mod` or an `extern` block.
    fn container_body(&self, keyword: usize) -> Option<usize> {
        let is_extern_block = self.text(keyword) == b"{"
            && (keyword.saturating_sub(2)..keyword).any(|index| self.text(index) == b"extern");
        if !is_extern_block && !matches!(self.text(keyword), b"impl" | b"trait" | b"mod") {
            return None;
        }
        Some(self.end_of_header(keyword)).filter(|end| self.text(*end) == b"{")
    }

    /// The opening bracket of a call such as `cfg_if::cfg_if! {`.
    fn macro_arguments(&self, mut index: usize) -> Option<usize> {
        while self.is_word(index) || self.text(index) == b":" {
            index += 1;
        }
        if self.text(index) == b"!" && matches!(self.text(index + 1), b"{" | b"(" | b"[") {
            return Some(index + 1);
        }
        None
    }

    fn is_for_tests(&self, attributes: Range<usize>) -> bool {
        memchr::memmem::find(&self.source[self.bytes(attributes)], b"#[cfg(test)]").is_some()
    }

    fn hide_tokens(&mut self, tokens: Range<usize>) {
        let bytes = self.bytes(tokens);
        hide(&mut self.prepared.text[bytes]);
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.code[tokens.start].start..self.code[tokens.end - 1].end()
    }

    /// Empty beyond the end of the file.
    fn text(&self, index: usize) -> &[u8] {
        self.code.get(index).map_or(b"", |token| token.text)
    }

    fn is_word(&self, index: usize) -> bool {
        let token = self.code.get(index);
        token.is_some_and(|token| token.kind == TokenKind::Word)
    }
}
