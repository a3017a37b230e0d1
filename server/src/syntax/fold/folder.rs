//! Reads a text line by line, and finds the boundaries of its statements and blocks.
//!
//! A *boundary* is the start of a line that follows a statement. A *run* is the sibling statements
//! between two boundaries. A *cut* is text that is left out before the file is parsed.

use std::ops::Range;

use super::runs::{Boundary, CutCollector, Level};
use crate::languages::Language;
use crate::languages::c::directives::directive_end;
use crate::languages::lexer::{Lexer, Token, TokenKind, is_word};
use crate::languages::style::Statements;

/// A block that turns out to hold a kept line is read twice, and so is each such block inside it.
/// Deeper ones are therefore read line by line at once.
const MAX_SKIPPED_DEPTH: usize = 4;

/// The bytes that can be left out when only the ranges in `keep` matter. Both are whole lines, in
/// order.
pub fn cut_bytes(text: &[u8], language: &Language, keep: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut folder = TextFolder::new(text, language, keep);
    let mut lexer = Lexer::new(text, &language.style);
    while let Some(token) = lexer.next() {
        let is_inside_directive = token.start < folder.code_end;
        if token.kind == TokenKind::Comment || is_inside_directive {
            continue;
        }
        if folder.starts_directive(&token) {
            folder.read_directive(&token);
            continue;
        }
        if folder.is_in_alternative_branch() {
            folder.code_end = token.end();
            continue;
        }
        if let Some(line_start) = token.line_start
            && let Some(boundary) = folder.read_line_start(&token, line_start)
            && folder.is_past_all_kept(boundary)
        {
            folder.collector.add_boundary(Boundary {
                offset: text.len(),
                ..boundary
            });
            break;
        }
        if let Some(code_end) = folder.skip_untouched_block(&token, &mut lexer) {
            folder.code_end = code_end;
        } else {
            folder.read_bracket(&token);
            folder.code_end = lexer.skim();
        }
        folder.last_byte = Some(text[folder.code_end - 1]);
    }
    folder.collector.finish()
}

struct TextFolder<'a> {
    text: &'a [u8],
    language: &'a Language,
    keep: &'a [Range<usize>],
    collector: CutCollector,
    /// The innermost open bracket, or else the file.
    block: OpenBlock,
    /// The blocks around `block`, the file first.
    outer_blocks: Vec<OpenBlock>,
    /// The open `#if` branches, the innermost last.
    branches: Vec<OpenBranch>,
    branch_count: u32,
    /// The last byte of code so far.
    last_byte: Option<u8>,
    /// Where the code so far ends, or a preprocessor directive after it.
    code_end: usize,
}

/// The file, or the inside of an open bracket.
#[derive(Default)]
struct OpenBlock {
    /// Whether its lines may be cut. Those of a parameter list tell overloads apart, and must stay.
    is_foldable: bool,
    is_parenthesis: bool,
    /// The offset just past the bracket.
    start: usize,
    /// The boundary before its first line, if no code follows the bracket on its own line.
    first_boundary: Option<Boundary>,
    last_line_indent: usize,
    last_line_is_decorator: bool,
}

impl OpenBlock {
    fn file() -> OpenBlock {
        OpenBlock {
            is_foldable: true,
            ..OpenBlock::default()
        }
    }
}

/// The text after an `#if`, an `#elif` or an `#else`.
struct OpenBranch {
    number: u32,
    /// How many brackets were open at its start.
    depth: usize,
    /// An earlier branch opened or closed a bracket. This one will do the same in its place, so its
    /// brackets must not be counted as well.
    is_alternative: bool,
}

impl<'a> TextFolder<'a> {
    fn new(text: &'a [u8], language: &'a Language, keep: &'a [Range<usize>]) -> TextFolder<'a> {
        TextFolder {
            text,
            language,
            keep,
            collector: CutCollector::default(),
            block: OpenBlock::file(),
            outer_blocks: Vec::new(),
            branches: Vec::new(),
            branch_count: 0,
            last_byte: None,
            code_end: 0,
        }
    }

    fn depth(&self) -> usize {
        self.outer_blocks.len()
    }

    /// Whether the token is the `#` of a directive. C# and Swift have a few directives too, while
    /// in other languages a `#` starts an attribute or a private name.
    fn starts_directive(&self, token: &Token<'_>) -> bool {
        const NAMES: [&str; 7] = [
            "if ",
            "else",
            "elif",
            "endif",
            "region",
            "endregion",
            "pragma",
        ];
        if token.text != b"#" || !token.starts_line() {
            return false;
        }
        let after_hash = &self.text[token.end()..];
        self.language.quirks.has_preprocessor
            || NAMES
                .iter()
                .any(|name| after_hash.starts_with(name.as_bytes()))
    }

    fn read_directive(&mut self, hash: &Token<'_>) {
        let name = self.text[hash.end()..].trim_ascii_start();
        let is_else = name.starts_with(b"el");
        let mut is_alternative = self.is_in_alternative_branch();
        if is_else || name.starts_with(b"endif") {
            if let Some(ended) = self.branches.pop() {
                self.collector.close_runs(|run| run.branch >= ended.number);
                is_alternative = ended.is_alternative || ended.depth != self.depth();
            }
        } else if !is_alternative && hash.is_at_margin() {
            self.read_directive_as_statement(hash);
        }
        if is_else || name.starts_with(b"if") {
            self.branch_count += 1;
            self.branches.push(OpenBranch {
                number: self.branch_count,
                depth: self.depth(),
                is_alternative,
            });
        }
        // At the top of a file, a directive counts as the end of a statement.
        self.last_byte = self.last_byte.or(Some(b';'));
        self.code_end = directive_end(self.text, hash.start);
    }

    /// An `#include`, a `#define` or a whole `#if` is a sibling of the unindented code around it.
    fn read_directive_as_statement(&mut self, hash: &Token<'_>) {
        let Some(boundary) = self.boundary_before(hash, 0) else {
            return;
        };
        self.collector.cut(boundary.offset..hash.start);
        let first = self.block.first_boundary;
        let is_unindented = self.depth() == 0 || first.is_some_and(|first| first.level.indent == 0);
        let follows_statement = matches!(self.last_byte, None | Some(b';' | b'}'));
        if is_unindented && follows_statement {
            self.collector.add_boundary(boundary);
        }
    }

    fn is_in_alternative_branch(&self) -> bool {
        self.branches
            .last()
            .is_some_and(|branch| branch.is_alternative)
    }

    /// Takes the first token of a line. If it starts a statement, returns the boundary before it.
    fn read_line_start(&mut self, token: &Token<'_>, line_start: usize) -> Option<Boundary> {
        let indent = token.start - line_start;
        let depth = self.depth();
        let boundary = self.boundary_before(token, indent);
        if let Some(boundary) = boundary {
            // The lines since the last code are blank or comments.
            self.collector.cut(boundary.offset..line_start);
            if is_closing_bracket(token) {
                self.read_block_end(boundary);
            }
        }
        self.collector
            .close_runs(|run| run.indent > indent && run.depth >= depth);

        let is_first_in_block = depth > 0 && self.block.start == self.code_end;
        // A property counts as a method only if it has accessors, so the first one must stay.
        let is_accessor = matches!(token.text, b"get" | b"set");
        if is_first_in_block && self.block.is_foldable && !is_accessor {
            self.block.first_boundary = boundary;
        }

        let statement = boundary.filter(|_| self.starts_statement(token, indent));
        self.block.last_line_indent = indent;
        self.block.last_line_is_decorator = token.text == b"@";
        if let Some(boundary) = statement {
            self.collector.add_boundary(boundary);
        }
        statement
    }

    /// The boundary between the last code and the line that `token` starts.
    ///
    /// There is none if a line to keep lies there, since it may belong to either neighbour. Nor is
    /// there one if a block comment follows the last code on its line, since a cut might halve it.
    fn boundary_before(&self, token: &Token<'_>, indent: usize) -> Option<Boundary> {
        let mut offset = 0;
        if self.code_end > 0 {
            let between = self.text.get(self.code_end..token.start)?;
            let rest_of_line = &between[..=memchr::memchr(b'\n', between)?];
            if rest_of_line.windows(2).any(|pair| pair == b"/*") {
                return None;
            }
            offset = self.code_end + rest_of_line.len();
        }
        let kept_before = self.keep.partition_point(|kept| kept.end < offset);
        if let Some(next_kept) = self.keep.get(kept_before)
            && next_kept.start <= token.start
        {
            return None;
        }
        let level = Level {
            indent,
            depth: self.depth(),
            branch: self.branches.last().map_or(0, |branch| branch.number),
            kept_before,
        };
        Some(Boundary { offset, level })
    }

    /// Takes the boundary before a closing bracket, which ends the last statement of the block.
    fn read_block_end(&mut self, mut end: Boundary) {
        let Some(first) = self.block.first_boundary else {
            return;
        };
        // The bracket is indented less than the statements whose run it completes.
        end.level.indent = first.level.indent;
        if end.level == first.level {
            self.collector.cut(first.offset..end.offset);
        }
        let Level { depth, indent, .. } = end.level;
        self.collector
            .close_runs(|run| run.depth >= depth && run.indent > indent);
        self.collector.add_boundary(end);
    }

    /// Whether the first token of a line surely starts a statement or an item of a list.
    fn starts_statement(&self, token: &Token<'_>, indent: usize) -> bool {
        let Some(last_byte) = self.last_byte else {
            return false;
        };
        if !self.block.is_foldable {
            return false;
        }
        let can_start = self.can_start_statement(token);
        if last_byte == b',' {
            // Outside brackets, as after `where T: Bound,`, a comma continues the declaration.
            // So does a line such as `*b, *c;` after C's `char *a,`.
            let is_aligned = indent == self.block.last_line_indent && token.text != b"*";
            return self.depth() > 0 && !is_closing_bracket(token) && (can_start || is_aligned);
        }
        can_start && self.has_statement_ended(last_byte)
    }

    fn can_start_statement(&self, token: &Token<'_>) -> bool {
        match token.kind {
            TokenKind::Word => !continues_statement(token.text),
            // A docstring.
            TokenKind::Literal => self.language.statements == Statements::Indented,
            // A decorator or an attribute. Rust's `#![…]` belongs to the item around it.
            TokenKind::Punctuation | TokenKind::Comment => {
                let is_inner_attribute = self.text[token.start..].starts_with(b"#!");
                matches!(token.text, b"@" | b"#") && !is_inner_attribute
            }
        }
    }

    /// Whether the line before, which ends in `last_byte`, leaves no statement unfinished.
    fn has_statement_ended(&self, last_byte: u8) -> bool {
        let follows_decorator = self.block.last_line_is_decorator;
        let ends_in_delimiter = matches!(last_byte, b';' | b'{' | b'}');
        match self.language.statements {
            Statements::Semicolons | Statements::Keywords => ends_in_delimiter,
            Statements::Lines => {
                let ends_in_value = is_word(last_byte) || b")]\"'`".contains(&last_byte);
                ends_in_delimiter || (ends_in_value && !follows_decorator)
            }
            Statements::Indented => self.depth() == 0 && !follows_decorator && last_byte != b'\\',
        }
    }

    /// Whether the boundary is at the top level after the last kept line, so that all the rest of
    /// the file can be cut unread.
    fn is_past_all_kept(&self, boundary: Boundary) -> bool {
        let top_level = Level {
            indent: 0,
            depth: 0,
            branch: 0,
            kept_before: self.keep.len(),
        };
        boundary.level == top_level
    }

    /// If `first` is the first token between two braces that hold nothing to keep, all between them
    /// is cut, and its lines need not be told apart. This then moves the lexer to the end of their
    /// code, and returns that offset.
    fn skip_untouched_block(&self, first: &Token<'_>, lexer: &mut Lexer<'_>) -> Option<usize> {
        let is_first_in_braces = self.block.start == self.code_end && self.last_byte == Some(b'{');
        if !is_first_in_braces
            || self.depth() > MAX_SKIPPED_DEPTH
            || matches!(first.text, b"{" | b"}")
        {
            return None;
        }
        let next_kept = self.keep.get(self.block.first_boundary?.level.kept_before);
        let limit = next_kept.map_or(self.text.len(), |kept| kept.start);

        let mut ahead = lexer.clone();
        let mut code_end = ahead.skim_lines();
        let mut open_braces = 0;
        loop {
            let token = ahead.next()?;
            if token.start >= limit || self.starts_directive(&token) {
                return None;
            }
            match token.text {
                b"}" if open_braces == 0 => break,
                b"}" => open_braces -= 1,
                b"{" => open_braces += 1,
                _ => {}
            }
            if token.kind != TokenKind::Comment {
                code_end = ahead.skim_lines();
            }
        }
        lexer.resume_after_code(code_end);
        Some(code_end)
    }

    /// Opens or closes a block, if the token is a bracket.
    fn read_bracket(&mut self, token: &Token<'_>) {
        if is_closing_bracket(token) {
            let depth = self.depth();
            self.collector.close_runs(|run| run.depth >= depth);
            self.block = self.outer_blocks.pop().unwrap_or_else(OpenBlock::file);
            return;
        }
        let is_foldable = match token.text {
            b"(" => false,
            b"[" => self.block.is_foldable,
            b"{" => self.block.is_foldable || self.expects_closure_body(),
            _ => return,
        };
        let inner = OpenBlock {
            is_foldable,
            is_parenthesis: token.text == b"(",
            start: token.end(),
            ..OpenBlock::default()
        };
        self.outer_blocks
            .push(std::mem::replace(&mut self.block, inner));
    }

    /// Whether a brace here opens the body of `call(function () {`, `call(() => {`, `call(|| {` or
    /// `call({ method() {`. Inside parentheses, nothing else is sure to be no part of a signature.
    fn expects_closure_body(&self) -> bool {
        match self.last_byte {
            Some(b')') => true,
            Some(b'>' | b'|') => self.block.is_parenthesis,
            _ => false,
        }
    }
}

fn is_closing_bracket(token: &Token<'_>) -> bool {
    matches!(token.text, b")" | b"]" | b"}")
}

/// Whether, in any language, a line that starts with this word may continue the one before.
fn continues_statement(word: &[u8]) -> bool {
    let is_clause = matches!(
        word,
        b"else" | b"elif" | b"elseif" | b"catch" | b"except" | b"finally" | b"while" | b"where"
    );
    let is_connective = matches!(
        word,
        b"as" | b"from" | b"get" | b"set" | b"extends" | b"implements" | b"by" | b"in"
    );
    is_clause || is_connective
}
