//! Leaves whole statements and declarations out of a file before it is parsed.
//!
//! A fix touches a few lines of a long file, and parsing the rest would cost more than all other work
//! together. A cut runs from the start of one statement to the start of a later sibling. Brackets,
//! indentation and `#if` nesting must all agree that they are siblings, so what remains is a valid
//! file with the same functions around the lines of interest.

use std::ops::Range;

use super::languages::{Language, Statements};
use super::lexer::{Class, Lexer, Token, is_word};
use crate::lines::Lines;

/// Sibling statements seen so far; the bytes from `first` to `last` can go.
struct Run {
    indent: usize,
    depth: usize,
    branch: u32,
    /// How many of the kept ranges lie before it.
    gap: usize,
    first: usize,
    last: usize,
}

struct Folder<'a> {
    lines: &'a Lines<'a>,
    statements: Statements,
    /// Byte ranges to keep, in order.
    keep: Vec<Range<usize>>,
    brackets: Vec<u8>,
    /// An id for each open `#if` branch.
    branches: Vec<u32>,
    branch_count: u32,
    runs: Vec<Run>,
    cuts: Vec<Range<usize>>,
    after_decorator: bool,
}

/// Words that carry on the statement of the line before.
fn continues(word: &[u8]) -> bool {
    matches!(
        word,
        b"else"
            | b"elif"
            | b"elseif"
            | b"catch"
            | b"except"
            | b"finally"
            | b"while"
            | b"where"
            | b"as"
            | b"from"
            | b"get"
            | b"set"
            | b"case"
            | b"default"
            | b"extends"
            | b"implements"
    )
}

impl Folder<'_> {
    fn close_runs(&mut self, ended: impl Fn(&Run) -> bool) {
        while let Some(run) = self.runs.pop_if(|run| ended(run)) {
            if run.first < run.last {
                self.cuts.push(run.first..run.last);
            }
        }
    }

    fn starts_statement(&self, previous: &Token<'_>, token: &Token<'_>) -> bool {
        let last = previous.text[previous.text.len() - 1];
        let opens = matches!(token.text, b"@" | b"#") || (token.class == Class::Word && !continues(token.text));
        let in_block = self.brackets.last().is_none_or(|bracket| *bracket == b'{');
        let blank_between = || {
            let mut between = self.lines.text[previous.end()..token.start].split(|byte| *byte == b'\n');
            between.next_back();
            between.skip(1).any(|line| line.trim_ascii().is_empty())
        };
        opens
            && match self.statements {
                Statements::Indented => self.brackets.is_empty() && !self.after_decorator && !b":\\".contains(&last),
                _ if !in_block => false,
                _ if last == b';' || last == b'}' => true,
                Statements::Lines => (is_word(last) || b")]\"'`".contains(&last)) && blank_between(),
                _ => false,
            }
    }

    /// Takes the first token of a line of code.
    fn line(&mut self, previous: &Token<'_>, token: &Token<'_>, indent: usize) {
        if self.statements != Statements::Indented || self.brackets.is_empty() {
            self.close_runs(|run| run.indent > indent);
        }
        if self.starts_statement(previous, token) {
            // Comments above a statement go with it.
            let rest = &self.lines.text[previous.end()..token.start];
            let line_end = memchr::memchr(b'\n', rest).unwrap_or(0);
            if memchr::memmem::find(&rest[..line_end], b"/*").is_none() {
                self.boundary(previous.end() + line_end + 1..token.start, indent);
            }
        }
        if self.brackets.is_empty() {
            self.after_decorator = token.text == b"@";
        }
    }

    /// Takes the blank lines and comments between two statements. A change there may belong to either.
    fn boundary(&mut self, between: Range<usize>, indent: usize) {
        let at = between.start;
        let gap = self.keep.partition_point(|keep| keep.end < at);
        if self.keep.get(gap).is_some_and(|keep| keep.start <= between.end) {
            return;
        }
        let (depth, branch) = (self.brackets.len(), self.branches.last().copied().unwrap_or(0));
        match self.runs.last_mut() {
            Some(run) if (run.indent, run.depth, run.branch, run.gap) == (indent, depth, branch, gap) => run.last = at,
            _ => {
                self.close_runs(|run| run.indent >= indent && run.branch >= branch);
                self.runs.push(Run { indent, depth, branch, gap, first: at, last: at });
            }
        }
    }

    /// Takes a `#` line, and returns where it ends.
    fn directive(&mut self, start: usize) -> usize {
        let name = self.lines.text[start + 1..].trim_ascii_start();
        if name.starts_with(b"el") || name.starts_with(b"endif") {
            let closed = self.branches.pop().unwrap_or(u32::MAX);
            self.close_runs(|run| run.branch >= closed);
        }
        if name.starts_with(b"if") || name.starts_with(b"el") {
            self.branch_count += 1;
            self.branches.push(self.branch_count);
        }
        super::preprocessor::directive_end(self.lines.text, start)
    }

    fn bracket(&mut self, mark: u8) {
        match mark {
            b'(' | b'[' | b'{' => self.brackets.push(mark),
            b')' | b']' | b'}' => {
                let depth = self.brackets.len();
                self.close_runs(|run| run.depth >= depth);
                self.brackets.pop();
            }
            _ => {}
        }
    }
}

/// The ranges of lines that can be left out when only the `keep` lines, in order, matter.
pub fn cuts(lines: &Lines<'_>, language: &Language, keep: impl Iterator<Item = Range<u32>>) -> Vec<Range<u32>> {
    if language.statements == Statements::Keywords {
        return Vec::new();
    }
    let mut folder = Folder {
        lines,
        statements: language.statements,
        keep: keep.map(|keep| lines.start(keep.start)..lines.start(keep.end)).collect(),
        brackets: Vec::new(),
        branches: Vec::new(),
        branch_count: 0,
        runs: Vec::new(),
        cuts: Vec::new(),
        after_decorator: false,
    };
    let (mut previous, mut skip_to) = (None::<Token<'_>>, 0);
    for token in Lexer::new(lines.text, &language.style) {
        if token.class == Class::Comment || token.start < skip_to {
            continue;
        }
        if let Some(line_start) = token.line_start {
            if is_directive(lines.text, &token, language) {
                skip_to = folder.directive(token.start);
                // No cut may start above the directive on account of a statement below it.
                previous = None;
                continue;
            }
            match &previous {
                Some(previous) => folder.line(previous, &token, token.start - line_start),
                None => folder.close_runs(|run| run.indent > token.start - line_start),
            }
        }
        if token.class == Class::Mark {
            folder.bracket(token.text[0]);
        }
        previous = Some(token);
    }
    folder.close_runs(|_| true);
    outermost(folder.cuts).map(|cut| lines.line_at(cut.start)..lines.line_at(cut.end)).collect()
}

/// `#if` and its kin, in C, C++, C# and Swift; not an attribute or a private name.
fn is_directive(text: &[u8], token: &Token<'_>, language: &Language) -> bool {
    let named = || {
        [&b"if "[..], b"else", b"elif", b"endif", b"region", b"endregion", b"pragma"]
            .iter()
            .any(|name| text[token.end()..].starts_with(name))
    };
    token.text == b"#" && (language.preprocessed || named())
}

fn outermost(mut cuts: Vec<Range<usize>>) -> impl Iterator<Item = Range<usize>> {
    cuts.sort_unstable_by_key(|cut| (cut.start, usize::MAX - cut.end));
    let mut end = 0;
    cuts.into_iter().filter(move |cut| {
        let is_outermost = cut.start >= end;
        end = if is_outermost { cut.end } else { end };
        is_outermost
    })
}
