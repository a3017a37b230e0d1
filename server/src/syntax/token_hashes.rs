//! Hashes of a file's tokens, kept apart by what they are and by the symbol that they belong to.
//!
//! Comparing those of two versions shows what a change is in: code, tests, comments or only layout.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::languages::lexer::{Lexer, TokenKind};
use crate::languages::style::Style;
use crate::model::Shape;

#[derive(Default)]
pub struct TokenHashes {
    product: FxHasher,
    tests: FxHasher,
    comments: FxHasher,
    /// The product code that lies in no function or type.
    loose: FxHasher,
    /// Each symbol's tokens without those of the symbols in it, by its index in the outline.
    symbols: Vec<FxHasher>,
}

/// What a token of code is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CodeRegion {
    Test,
    /// Product code in a function or a type.
    Symbol,
    /// Any other product code.
    Loose,
}

impl TokenHashes {
    pub fn new(symbol_count: usize) -> TokenHashes {
        TokenHashes {
            symbols: vec![FxHasher::default(); symbol_count],
            ..TokenHashes::default()
        }
    }

    /// The hashes of a file that is not parsed. Spacing counts wherever it might mean something.
    pub fn without_parsing(text: &[u8], style: &Style) -> TokenHashes {
        let mut hashes = TokenHashes::default();
        let mut previous_end = 0;
        let mut previous_frees_spacing = frees_spacing(b";", style);
        for token in Lexer::new(text, style) {
            if token.kind == TokenKind::Comment {
                hashes.add_comment(token.text);
                continue;
            }
            if style.is_indented
                && let Some(line_start) = token.line_start
            {
                hashes.product.write_usize(token.start - line_start + 1);
            }
            let token_frees_spacing = frees_spacing(token.text, style);
            let follows_space = token.start > previous_end;
            if style.free_spacing.is_empty() && token.starts_line() {
                hashes.product.write_u8(b'\n');
            } else if follows_space && !previous_frees_spacing && !token_frees_spacing {
                // `a .b` and `a.b` are different selectors, but `a {` and `a{` are the same.
                hashes.product.write_u8(b' ');
            }
            write_token(&mut hashes.product, token.text);
            previous_end = token.end();
            previous_frees_spacing = token_frees_spacing;
        }
        hashes
    }

    /// Adds the words of a comment, however they are wrapped.
    pub fn add_comment(&mut self, text: &[u8]) {
        for word in text.split(u8::is_ascii_whitespace) {
            if !word.is_empty() {
                self.comments.write(word);
            }
        }
    }

    pub fn add_code(&mut self, region: CodeRegion, token_hash: u64) {
        match region {
            CodeRegion::Test => self.tests.write_u64(token_hash),
            CodeRegion::Symbol => self.product.write_u64(token_hash),
            CodeRegion::Loose => {
                self.product.write_u64(token_hash);
                self.loose.write_u64(token_hash);
            }
        }
    }

    pub fn add_to_symbol(&mut self, index: usize, token_hash: u64) {
        self.symbols[index].write_u64(token_hash);
    }

    pub fn shape_of_change_to(&self, new: &TokenHashes) -> Shape {
        if self.product.finish() != new.product.finish() {
            Shape::CodeFix
        } else if self.tests_differ(new) {
            Shape::TestOnly
        } else if self.comments.finish() != new.comments.finish() {
            Shape::CommentOnly
        } else {
            Shape::FormatOnly
        }
    }

    pub fn tests_differ(&self, new: &TokenHashes) -> bool {
        self.tests.finish() != new.tests.finish()
    }

    pub fn loose_code_differs(&self, new: &TokenHashes) -> bool {
        self.loose.finish() != new.loose.finish()
    }

    pub fn of_symbol(&self, index: usize) -> u64 {
        self.symbols[index].finish()
    }
}

/// Whether spaces next to the token mean nothing.
fn frees_spacing(token: &[u8], style: &Style) -> bool {
    token.len() == 1 && style.free_spacing.contains(&token[0])
}

/// The hash of one token, whatever its line endings.
pub fn hash_token(token: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    write_token(&mut hasher, token);
    hasher.finish()
}

fn write_token(hasher: &mut FxHasher, token: &[u8]) {
    if token.len() < 2 || memchr::memchr(b'\n', token).is_none() {
        hasher.write(token);
        return;
    }
    for line in token.split(|byte| *byte == b'\n') {
        hasher.write(line.strip_suffix(b"\r").unwrap_or(line));
    }
}
