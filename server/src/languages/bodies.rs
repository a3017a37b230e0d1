//! Pairs a text's braces, for a language that tells which of them open the body of a function.

use std::ops::Range;

use super::lexer::Token;

/// Collects the insides of the bodies in which nothing is declared.
#[derive(Default)]
pub struct BodyCollector {
    /// For each open brace, where its inside starts if it is a body.
    open_braces: Vec<Option<usize>>,
    last_declaration: usize,
    insides: Vec<Range<usize>>,
}

impl BodyCollector {
    pub fn open_body(&mut self, brace: &Token<'_>) {
        self.open_braces.push(Some(brace.end()));
    }

    pub fn open_other_brace(&mut self) {
        self.open_braces.push(None);
    }

    pub fn close_brace(&mut self, brace: &Token<'_>) {
        if let Some(Some(start)) = self.open_braces.pop()
            && self.last_declaration < start
        {
            // The bodies within this one need not be listed as well.
            while self.insides.pop_if(|inner| inner.start > start).is_some() {}
            self.insides.push(start..brace.start);
        }
    }

    /// Leaves out every body around `token`, which may belong to a symbol of its own.
    pub fn add_declaration(&mut self, token: &Token<'_>) {
        self.last_declaration = token.start;
    }

    /// In order, and not nested.
    pub fn finish(self) -> Vec<Range<usize>> {
        self.insides
    }
}
