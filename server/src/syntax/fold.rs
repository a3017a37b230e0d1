//! Leaves what a change did not touch out of a file before it is parsed.
//!
//! A fix touches a few lines of a long file, and parsing the rest would cost more than all other work
//! together. Three things go: comment lines, the insides of untouched blocks, and runs of sibling statements
//! or list items. Brackets, indentation and `#if` nesting must all agree that they are siblings, so what
//! remains is a valid file with the same functions around the lines of interest.

use std::ops::Range;

use super::languages::{Language, Statements};
use super::lexer::{Class, Lexer, Token, is_word};
use crate::diff::Lines;

/// Sibling statements seen so far; the bytes from `first` to `last` can go.
struct Run {
    place: Place,
    first: usize,
    last: usize,
}

/// Equal for siblings with nothing to keep between them.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Place {
    indent: usize,
    depth: usize,
    branch: u32,
    /// How many of the kept ranges lie before it.
    gap: usize,
}

/// The file, or an open bracket.
#[derive(Default)]
struct Block {
    /// Whether its lines are statements or items; those of a parameter list tell overloads apart, and stay.
    is_foldable: bool,
    is_parenthesis: bool,
    opened_at: usize,
    /// Where its first line starts, when nothing but comments follows the bracket.
    inside: Option<(usize, Place)>,
    /// Of its latest line.
    last_indent: usize,
    after_decorator: bool,
}

/// An open `#if`.
struct Conditional {
    branch: u32,
    depth: usize,
    /// An earlier branch left a bracket open or closed, so this one is an alternative to it.
    is_skipped: bool,
}

struct Folder<'a> {
    text: &'a [u8],
    statements: Statements,
    /// Byte ranges to keep, in order.
    keep: Vec<Range<usize>>,
    block: Block,
    outer: Vec<Block>,
    conditionals: Vec<Conditional>,
    branch_count: u32,
    runs: Vec<Run>,
    cuts: Vec<Range<usize>>,
    /// The last byte of code, and where that code or a later directive ends.
    last: u8,
    last_end: usize,
}

/// Words that carry on the statement of the line before.
fn continues(word: &[u8]) -> bool {
    matches!(
        word,
        b"else" | b"elif" | b"elseif" | b"catch" | b"except" | b"finally" | b"while" | b"where"
    ) || matches!(
        word,
        b"as" | b"from" | b"get" | b"set" | b"extends" | b"implements" | b"by" | b"in"
    )
}

impl Folder<'_> {
    fn close_runs(&mut self, ended: impl Fn(&Place) -> bool) {
        while let Some(run) = self.runs.pop_if(|run| ended(&run.place)) {
            self.cuts
                .extend((run.first < run.last).then_some(run.first..run.last));
        }
    }

    /// Where the blank lines and comments before `token` start, and their place; `None` when a change touches
    /// them, since it may belong to either neighbour.
    fn gap_before(&self, token: &Token<'_>, indent: usize) -> Option<(usize, Place)> {
        let rest = self.text.get(self.last_end..token.start)?;
        let line = if self.last_end == 0 {
            0
        } else {
            memchr::memchr(b'\n', rest)? + 1
        };
        let (at, is_in_comment) = (
            self.last_end + line,
            rest[..line].windows(2).any(|pair| pair == b"/*"),
        );
        let gap = self.keep.partition_point(|keep| keep.end < at);
        let is_touched = self
            .keep
            .get(gap)
            .is_some_and(|keep| keep.start <= token.start);
        let branch = self
            .conditionals
            .last()
            .map_or(0, |conditional| conditional.branch);
        (!is_in_comment && !is_touched).then_some((
            at,
            Place {
                indent,
                depth: self.outer.len(),
                branch,
                gap,
            },
        ))
    }

    fn starts_statement(&self, token: &Token<'_>, indent: usize) -> bool {
        let opens = match token.class {
            Class::Word => !continues(token.text),
            Class::Text => self.statements == Statements::Indented,
            _ => {
                token.text == b"@"
                    || (token.text == b"#" && self.text.get(token.end()) != Some(&b'!'))
            }
        };
        let is_after_decorator = self.block.after_decorator;
        match (self.statements, self.last) {
            _ if !self.block.is_foldable || self.last == 0 => false,
            // After `where T: Bound,` or a long list of type arguments, the declaration goes on.
            (_, b',') => {
                !self.outer.is_empty()
                    && !is_closer(token)
                    && (opens || indent == self.block.last_indent)
            }
            (Statements::Indented, last) => {
                opens && self.outer.is_empty() && !is_after_decorator && last != b'\\'
            }
            (_, b';' | b'}' | b'{') => opens,
            (Statements::Lines, last) => {
                opens && !is_after_decorator && (is_word(last) || b")]\"'`".contains(&last))
            }
            _ => false,
        }
    }

    fn boundary(&mut self, at: usize, place: Place) {
        match self.runs.last_mut() {
            Some(run) if run.place == place => run.last = at,
            _ => {
                self.close_runs(|run| {
                    run.indent >= place.indent
                        && run.branch >= place.branch
                        && run.depth >= place.depth
                });
                self.runs.push(Run {
                    place,
                    first: at,
                    last: at,
                });
            }
        }
    }

    /// Takes the first token of a line of code. `true` when all the rest of the file has been cut.
    fn line(&mut self, token: &Token<'_>, line_start: usize) -> bool {
        let (indent, depth) = (token.start - line_start, self.outer.len());
        let gap = self.gap_before(token, indent);
        self.cuts.extend(
            gap.filter(|(at, _)| *at < line_start)
                .map(|(at, _)| at..line_start),
        );
        if let (true, Some((at, place)), Some((inside, first))) =
            (is_closer(token), gap, self.block.inside)
        {
            // A block's end is the last of its siblings.
            let place = Place {
                indent: first.indent,
                ..place
            };
            self.cuts.extend((place == first).then_some(inside..at));
            self.close_runs(|run| run.depth >= depth && run.indent > first.indent);
            self.boundary(at, place);
        }
        self.close_runs(|run| run.indent > indent && run.depth >= depth);
        // Its accessors are what makes a property a method.
        if self.block.is_foldable
            && self.block.opened_at == self.last_end
            && !matches!(token.text, b"get" | b"set")
            && depth > 0
        {
            self.block.inside = gap;
        }
        let start = gap.filter(|_| self.starts_statement(token, indent));
        (self.block.after_decorator, self.block.last_indent) = (token.text == b"@", indent);
        let Some((at, place)) = start else {
            return false;
        };
        self.boundary(at, place);
        let is_rest = place
            == Place {
                indent: 0,
                depth: 0,
                branch: 0,
                gap: self.keep.len(),
            };
        self.runs
            .last_mut()
            .filter(|_| is_rest)
            .map(|run| run.last = self.text.len())
            .is_some()
    }

    /// Takes a `#` line. Any but a conditional's later lines is a statement of its own.
    fn directive(&mut self, token: &Token<'_>, line_start: usize) {
        let name = self.text[token.end()..].trim_ascii_start();
        let mut is_skipped = self.is_skipping();
        if name.starts_with(b"el") || name.starts_with(b"endif") {
            if let Some(closed) = self.conditionals.pop() {
                self.close_runs(|run| run.branch >= closed.branch);
                is_skipped = closed.is_skipped || closed.depth != self.outer.len();
            }
        } else if let Some((at, place)) = self
            .gap_before(token, 0)
            .filter(|_| !is_skipped && token.start == line_start)
        {
            self.cuts
                .extend((at < line_start).then_some(at..line_start));
            let is_sibling = self.outer.is_empty()
                || self
                    .block
                    .inside
                    .is_some_and(|(_, first)| first.indent == 0);
            if is_sibling && matches!(self.last, 0 | b';' | b'}') {
                self.boundary(at, place);
            }
        }
        if name.starts_with(b"if") || name.starts_with(b"el") {
            self.branch_count += 1;
            self.conditionals.push(Conditional {
                branch: self.branch_count,
                depth: self.outer.len(),
                is_skipped,
            });
        }
        self.last = if self.last == 0 { b';' } else { self.last };
        self.last_end = super::preprocessor::directive_end(self.text, token.start);
    }

    fn is_skipping(&self) -> bool {
        self.conditionals
            .last()
            .is_some_and(|conditional| conditional.is_skipped)
    }

    fn bracket(&mut self, token: &Token<'_>) {
        if let mark @ (b'(' | b'[' | b'{') = token.text[0] {
            // Among parameters, only a function's body is no part of a signature.
            let is_body = mark == b'{'
                && matches!(self.last, b')' | b'>' | b'|')
                && self.block.is_parenthesis;
            let is_foldable = mark != b'(' && (self.block.is_foldable || is_body);
            let inner = Block {
                is_foldable,
                is_parenthesis: mark == b'(',
                opened_at: token.end(),
                ..Block::default()
            };
            self.outer.push(std::mem::replace(&mut self.block, inner));
        } else if is_closer(token) {
            let depth = self.outer.len();
            self.close_runs(|run| run.depth >= depth);
            self.block = self.outer.pop().unwrap_or(Block {
                is_foldable: true,
                ..Block::default()
            });
        }
    }
}

fn is_closer(token: &Token<'_>) -> bool {
    matches!(token.text, b")" | b"]" | b"}")
}

/// The ranges of lines that can be left out when only the `keep` lines, in order, matter.
pub fn cuts(
    lines: &Lines<'_>,
    language: &Language,
    keep: impl Iterator<Item = Range<u32>>,
) -> Vec<Range<u32>> {
    if language.statements == Statements::Keywords {
        return Vec::new();
    }
    let mut folder = Folder {
        text: lines.text,
        statements: language.statements,
        keep: keep
            .map(|keep| lines.start(keep.start)..lines.start(keep.end))
            .collect(),
        block: Block {
            is_foldable: true,
            ..Block::default()
        },
        outer: Vec::new(),
        conditionals: Vec::new(),
        branch_count: 0,
        runs: Vec::new(),
        cuts: Vec::new(),
        last: 0,
        last_end: 0,
    };
    let mut lexer = Lexer::new(lines.text, &language.style);
    while let Some(token) = lexer.next() {
        if token.class == Class::Comment || token.start < folder.last_end {
            continue;
        }
        match token.line_start {
            Some(line_start) if is_directive(lines.text, &token, language) => {
                folder.directive(&token, line_start)
            }
            _ if folder.is_skipping() => folder.last_end = token.end(),
            Some(line_start) if folder.line(&token, line_start) => break,
            _ => {
                if token.class == Class::Mark {
                    folder.bracket(&token);
                }
                folder.last_end = lexer.skim();
                folder.last = lines.text[folder.last_end - 1];
            }
        }
    }
    folder.close_runs(|_| true);
    let line = |at: usize| {
        if at == lines.text.len() {
            lines.count()
        } else {
            lines.line_at(at)
        }
    };
    merged(folder.cuts)
        .into_iter()
        .map(|cut| line(cut.start)..line(cut.end))
        .collect()
}

/// `#if` and its kin, in C, C++, C# and Swift; not an attribute or a private name.
fn is_directive(text: &[u8], token: &Token<'_>, language: &Language) -> bool {
    const NAMES: [&[u8]; 7] = [
        b"if ",
        b"else",
        b"elif",
        b"endif",
        b"region",
        b"endregion",
        b"pragma",
    ];
    token.text == b"#"
        && (language.preprocessed
            || NAMES
                .iter()
                .any(|name| text[token.end()..].starts_with(name)))
}

fn merged(mut cuts: Vec<Range<usize>>) -> Vec<Range<usize>> {
    cuts.retain(|cut| !cut.is_empty());
    cuts.sort_unstable_by_key(|cut| cut.start);
    cuts.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        kept.end = if overlaps {
            kept.end.max(next.end)
        } else {
            kept.end
        };
        overlaps
    });
    cuts
}
