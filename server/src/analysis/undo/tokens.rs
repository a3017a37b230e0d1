//! A version of a file as the judgement sees it: its code without layout, comments and imports.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHasher;

use super::imports::without_imports;
use crate::diff::Lines;
use crate::languages;
use crate::syntax::{CodeToken, code_tokens};

/// Keywords and loop variables are shorter than this, so a longer word says what code is about.
const MIN_DISTINCTIVE_BYTES: usize = 7;
/// Stands for the end of a block in a language that marks it by indentation alone.
const BLOCK_END: u32 = 0;

#[derive(Clone, Copy)]
pub struct Term {
    pub hash: u32,
    pub kind: TermKind,
    /// From 0.
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TermKind {
    /// A bracket, a comma or the like, which says nothing alone.
    Delimiter,
    Operator,
    Word,
    /// A long name or string.
    DistinctiveWord,
}

impl Term {
    pub fn is_word(&self) -> bool {
        self.kind >= TermKind::Word
    }
}

/// The text of one version of a file, and its code.
pub struct FileCode<'a> {
    pub lines: Lines<'a>,
    pub terms: Vec<Term>,
}

impl<'a> FileCode<'a> {
    pub fn new(path: &str, text: &'a [u8]) -> FileCode<'a> {
        let lines = Lines::new(text);
        let tokens = without_imports(&code_tokens(path, text), &lines);
        let terms = if languages::style_of(path, text).is_indented {
            terms_with_block_ends(&tokens, &lines)
        } else {
            tokens.iter().map(term).collect()
        };
        FileCode { lines, terms }
    }

    pub fn terms_on(&self, lines: &Range<u32>) -> &[Term] {
        terms_on(&self.terms, lines)
    }
}

/// Those of `terms`, which are in order, that stand on `lines`.
pub fn terms_on<'a>(terms: &'a [Term], lines: &Range<u32>) -> &'a [Term] {
    let start = terms.partition_point(|term| term.line < lines.start);
    let end = terms.partition_point(|term| term.line < lines.end);
    &terms[start..end.max(start)]
}

pub fn hashes(terms: &[Term]) -> Vec<u32> {
    terms.iter().map(|term| term.hash).collect()
}

pub fn is_same_code(one: &[Term], other: &[Term]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| a.hash == b.hash)
}

/// How often `part` stands in `whole`. An empty part stands nowhere.
pub fn occurrences(whole: &[Term], part: &[Term]) -> usize {
    if part.is_empty() {
        return 0;
    }
    let windows = whole.windows(part.len());
    windows.filter(|window| is_same_code(window, part)).count()
}

/// The hash that a name has as a term.
pub fn name_hash(name: &[u8]) -> u32 {
    let is_string = false;
    hash_of(&(name, is_string))
}

pub fn hash_of(value: &impl Hash) -> u32 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish() as u32
}

fn term(token: &CodeToken<'_>) -> Term {
    let kind = match token.text {
        text if token.is_word && text.len() >= MIN_DISTINCTIVE_BYTES => TermKind::DistinctiveWord,
        _ if token.is_word => TermKind::Word,
        b"(" | b")" | b"[" | b"]" | b"{" | b"}" | b"," | b"." | b":" => TermKind::Delimiter,
        _ => TermKind::Operator,
    };
    Term {
        hash: hash_of(&(token.text, token.is_unquoted())),
        kind,
        line: token.line,
    }
}

/// In Python, a fix can consist of moving a statement out of a loop by its indentation. So the end
/// of each block is a term, while the width of the indentation is none.
fn terms_with_block_ends(tokens: &[CodeToken<'_>], lines: &Lines<'_>) -> Vec<Term> {
    let mut terms = Vec::new();
    let mut open_blocks: Vec<usize> = Vec::new();
    let mut open_brackets = 0_u32;
    let mut previous: Option<&CodeToken<'_>> = None;
    for token in tokens {
        if let Some(previous) = previous
            && previous.line < token.line
            && open_brackets == 0
            && !token.continues_string
            && !lines.get(token.line - 1).ends_with(b"\\")
        {
            let line = lines.get(token.line);
            let indentation = line.len() - line.trim_ascii_start().len();
            while open_blocks.pop_if(|block| *block > indentation).is_some() {
                terms.push(block_end(previous.line));
            }
            if previous.text == b":" && indentation > open_blocks.last().copied().unwrap_or(0) {
                open_blocks.push(indentation);
            }
        }
        match token.text {
            _ if token.is_word => {}
            b"(" | b"[" | b"{" => open_brackets += 1,
            b")" | b"]" | b"}" => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        terms.push(term(token));
        previous = Some(token);
    }
    if let Some(last) = previous {
        terms.extend(open_blocks.iter().map(|_| block_end(last.line)));
    }
    terms
}

fn block_end(line: u32) -> Term {
    Term {
        hash: BLOCK_END,
        kind: TermKind::Delimiter,
        line,
    }
}
