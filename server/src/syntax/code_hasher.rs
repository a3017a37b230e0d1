//! Takes a file's tokens in order, and adds each to the hashes of the symbol that it lies in.

use super::outline::Outline;
use super::token_hashes::{CodeRegion, TokenHashes, hash_token};

pub struct CodeHasher<'a> {
    outline: &'a Outline,
    hashes: TokenHashes,
    /// The symbols around the latest token, the innermost last.
    enclosing: Vec<EnteredSymbol>,
    /// The index of the first symbol that is yet to start.
    next_symbol: usize,
    /// A comma is held back until the next token shows whether it only trails a list.
    pending_comma: Option<TokenPosition>,
}

#[derive(Clone, Copy)]
pub struct TokenPosition {
    pub offset: usize,
    /// A sum over the nodes around the token, which changes when it moves to another kind of place.
    pub ancestry: u64,
}

struct EnteredSymbol {
    index: usize,
    /// The ancestry of the symbol's first token. It is subtracted from that of each of its tokens,
    /// so a function keeps its hash when it moves into a class.
    ancestry: u64,
}

impl<'a> CodeHasher<'a> {
    pub fn new(outline: &'a Outline) -> CodeHasher<'a> {
        CodeHasher {
            outline,
            hashes: TokenHashes::new(outline.symbols.len()),
            enclosing: Vec::new(),
            next_symbol: 0,
            pending_comma: None,
        }
    }

    pub fn add_code(&mut self, token: &[u8], position: TokenPosition) {
        if token.is_empty() {
            return;
        }
        let closes_list = matches!(token, b")" | b"]" | b"}" | b">");
        if let Some(comma) = self.pending_comma.take()
            && !closes_list
        {
            self.hash(b",", comma);
        }
        if token == b"," {
            self.pending_comma = Some(position);
        } else {
            self.hash(token, position);
        }
    }

    /// Notes that a list ends here, although its closing bracket is not hashed.
    pub fn drop_trailing_comma(&mut self) {
        self.pending_comma = None;
    }

    pub fn add_comment(&mut self, text: &[u8]) {
        self.hashes.add_comment(text);
    }

    pub fn finish(self) -> TokenHashes {
        self.hashes
    }

    fn hash(&mut self, token: &[u8], position: TokenPosition) {
        self.update_enclosing(position);
        let hash = hash_token(token).wrapping_add(position.ancestry);
        let region = self.region_at(position.offset);
        // No fixes are counted for a scope, such as the `{ limit: 1 }` in a function. So its tokens
        // are also added to the symbols around it, up to the first one that has a count.
        for symbol in self.enclosing.iter().rev() {
            // A test that is written inside a type is no part of it.
            if region == CodeRegion::Test && !self.outline.symbols[symbol.index].is_test {
                break;
            }
            let relative = hash.wrapping_sub(symbol.ancestry);
            self.hashes.add_to_symbol(symbol.index, relative);
            if self.outline.symbols[symbol.index].kind.holds_fixes() {
                break;
            }
        }
        self.hashes.add_code(region, hash);
    }

    /// Leaves the symbols that end before the position, and enters those that start by then.
    fn update_enclosing(&mut self, position: TokenPosition) {
        let ranges = &self.outline.ranges;
        loop {
            if let Some(innermost) = self.enclosing.last()
                && ranges[innermost.index].end <= position.offset
            {
                self.enclosing.pop();
            } else if let Some(next) = ranges.get(self.next_symbol)
                && next.start <= position.offset
            {
                self.enclosing.push(EnteredSymbol {
                    index: self.next_symbol,
                    ancestry: position.ancestry,
                });
                self.next_symbol += 1;
            } else {
                return;
            }
        }
    }

    fn region_at(&self, offset: usize) -> CodeRegion {
        if self.outline.is_test(offset) {
            return CodeRegion::Test;
        }
        for symbol in &self.enclosing {
            if self.outline.symbols[symbol.index].kind.holds_fixes() {
                return CodeRegion::Symbol;
            }
        }
        CodeRegion::Loose
    }
}
