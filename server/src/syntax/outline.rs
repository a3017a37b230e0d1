//! The symbols of a syntax tree: what the query marked, nested, named and placed in the file.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::{FxHashSet, FxHasher};

use super::captures::{Captures, Declaration};
use super::names;
use super::parse::Parsed;
use super::spelling;
use crate::diff::{self, Lines};
use crate::languages::c;
use crate::languages::lexer::Lexer;
use crate::model::{Sketch, Symbol, SymbolKind, text};

/// Names are cut to these lengths, since a syntax error can make one of a page of text.
const MAX_NAME_CHARS: usize = 200;
const MAX_QUALIFIED_NAME_CHARS: usize = 600;

/// The symbols and the test code of a tree. All ranges are offsets in the parsed text.
pub struct Outline {
    /// The symbols in order of their start, outer before inner. Their `sketch` is not filled in.
    pub symbols: Vec<Symbol>,
    /// The extent of each symbol.
    pub ranges: Vec<Range<usize>>,
    /// The ids of the nodes that are docstrings.
    pub docstrings: FxHashSet<usize>,
    /// The ids of the nodes that are the symbol around them, as the closure in `f = () => …` is.
    pub values: FxHashSet<usize>,
    /// The ranges of test code, in order and not nested.
    pub tests: Vec<Range<usize>>,
    /// The name in each clause that was added to the symbol of an earlier one.
    pub later_clauses: Vec<Range<usize>>,
}

impl Outline {
    pub fn of(parsed: &Parsed<'_>) -> Outline {
        let captures = Captures::of(parsed);
        let mut outline = Outline {
            symbols: Vec::new(),
            ranges: Vec::new(),
            docstrings: captures.docstrings,
            values: captures.values,
            tests: captures.tests,
            later_clauses: Vec::new(),
        };
        // The indexes of the symbols around the current declaration, the innermost last.
        let mut enclosing: Vec<usize> = Vec::new();
        for declaration in captures.declarations {
            while let Some(&innermost) = enclosing.last()
                && outline.ranges[innermost].end <= declaration.extent.start
            {
                enclosing.pop();
            }
            let is_c_function =
                parsed.language.quirks.has_preprocessor && declaration.kind == SymbolKind::Function;
            if is_c_function && !outline.admit_c_function(parsed, &declaration, &mut enclosing) {
                continue;
            }
            let parent = enclosing.last().map(|index| &outline.symbols[*index]);
            let Some(symbol) = outline.make_symbol(parsed, &declaration, parent) else {
                continue;
            };
            if declaration.parts.clause_arity.is_some()
                && let Some(function) = outline.function_of_clause(&symbol, &enclosing)
            {
                outline.add_clause(function, &symbol, declaration);
                enclosing.push(function);
                continue;
            }
            enclosing.push(outline.symbols.len());
            outline.symbols.push(symbol);
            outline.ranges.push(declaration.extent);
        }
        outline
    }

    pub fn is_test(&self, offset: usize) -> bool {
        let started = self.tests.partition_point(|test| test.start <= offset);
        started > 0 && offset < self.tests[started - 1].end
    }

    /// Whether what the grammar takes for a C function is one.
    ///
    /// C functions do not nest, so one that lies in another is a macro such as `for_each(x) {…}`.
    /// If it starts at the margin, though, it is real, and an error kept the function before it
    /// from closing. That one is then ended at its last brace.
    fn admit_c_function(
        &mut self,
        parsed: &Parsed<'_>,
        function: &Declaration,
        enclosing: &mut Vec<usize>,
    ) -> bool {
        let name = &parsed.text[function.parts.name.clone()];
        if c::functions::is_statement(name, &function.parts.signature) {
            return false;
        }
        let outer = match enclosing.last() {
            Some(&outer) if self.symbols[outer].kind.is_callable() => outer,
            _ => return true,
        };
        let text_before = &parsed.text[..function.extent.start];
        if !text_before.ends_with(b"\n") {
            return false;
        }
        let last_brace = memchr::memrchr(b'}', text_before).unwrap_or(text_before.len() - 1);
        let last_byte = last_brace.max(self.ranges[outer].start);
        self.ranges[outer].end = last_byte + 1;
        let last_in_file = parsed.offset_in_file(last_byte);
        self.symbols[outer].end_line = parsed.lines.line_at(last_in_file);
        self.symbols[outer].bytes.end = last_in_file as u32 + 1;
        enclosing.pop();
        true
    }

    /// The index of the function that has earlier clauses like this one, under the same parent.
    ///
    /// Other functions may stand between two clauses, and then lie inside that function's range.
    /// Ranges must nest, so in the order `a b a b` the second `b` cannot join the first.
    fn function_of_clause(&self, clause: &Symbol, enclosing: &[usize]) -> Option<usize> {
        let mut index = enclosing.last().map_or(0, |parent| parent + 1);
        while index < self.symbols.len() {
            if self.symbols[index].same_key(clause) {
                return Some(index);
            }
            let end = self.ranges[index].end;
            index += 1;
            while self.ranges.get(index).is_some_and(|next| next.start < end) {
                index += 1;
            }
        }
        None
    }

    fn add_clause(&mut self, function: usize, clause: &Symbol, declaration: Declaration) {
        self.ranges[function].end = declaration.extent.end;
        self.symbols[function].end_line = clause.end_line;
        self.symbols[function].bytes.end = clause.bytes.end;
        self.later_clauses.push(declaration.parts.name);
    }

    /// `None` for a declaration without a name.
    fn make_symbol(
        &self,
        parsed: &Parsed<'_>,
        declaration: &Declaration,
        parent: Option<&Symbol>,
    ) -> Option<Symbol> {
        let mut path = names::written_path(parsed, declaration);
        let name = text::clip(path.last()?, MAX_NAME_CHARS).into_owned();
        if name.is_empty() {
            return None;
        }
        let is_member = path.len() > 1 || parent.is_some_and(has_methods);
        let kind = match declaration.kind {
            SymbolKind::Function if is_member => SymbolKind::Method,
            kind => kind,
        };
        let written = spelling::as_written(parsed, declaration, parent, &path);
        if let Some(parent) = parent {
            path.insert(0, parent.qualified_name.clone());
        }
        let qualified_name = path.join(parsed.language.naming.separator);
        let mut native_name = None;
        if written != qualified_name {
            native_name = Some(text::clip(&written, MAX_QUALIFIED_NAME_CHARS).into_owned());
        }

        let lines = parsed.lines;
        let name_offset = name_offset_in_file(parsed, declaration, &name);
        let line = lines.line_at(name_offset);
        let bytes = extent_in_file(parsed, &declaration.extent);
        Some(Symbol {
            qualified_name: text::clip(&qualified_name, MAX_QUALIFIED_NAME_CHARS).into_owned(),
            native_name,
            name,
            kind,
            signature: signature_hash(parsed, declaration, parent),
            start_line: lines.line_at(bytes.start),
            line,
            column: (name_offset - lines.start(line)) as u32,
            end_line: lines.line_at(bytes.end - 1),
            bytes: bytes.start as u32..bytes.end as u32,
            declaration: self.declaration_hash(lines, line),
            sketch: Sketch::default(),
            is_test: self.is_test(declaration.parts.name.start),
        })
    }

    /// One line of minified code declares thousands of symbols, and is hashed for the first only.
    fn declaration_hash(&self, lines: &Lines<'_>, line: u32) -> u32 {
        match self.symbols.last() {
            Some(previous) if previous.line == line => previous.declaration,
            _ => diff::hash(lines.get(line)) as u32,
        }
    }
}

/// Whether the functions in a symbol are its methods, unlike those in a function or a namespace.
fn has_methods(symbol: &Symbol) -> bool {
    !symbol.kind.is_callable() && symbol.kind != SymbolKind::Scope
}

/// Where the bare name starts: at the `f` of `A::f`.
fn name_offset_in_file(parsed: &Parsed<'_>, declaration: &Declaration, name: &str) -> usize {
    let written = declaration.parts.name.clone();
    let distance = memchr::memmem::rfind(&parsed.text[written.clone()], name.as_bytes());
    parsed.offset_in_file(written.start + distance.unwrap_or(0))
}

/// An extent in the whole file, without the spaces at its end and never empty.
fn extent_in_file(parsed: &Parsed<'_>, extent: &Range<usize>) -> Range<usize> {
    let length = parsed.text[extent.clone()].trim_ascii_end().len().max(1);
    // Lines may have been left out of the parsed text right after the extent. So the last byte is
    // mapped to the file, and not the offset past it.
    let last_byte = parsed.offset_in_file(extent.start + length - 1);
    parsed.offset_in_file(extent.start)..last_byte + 1
}

/// A hash that tells overloads apart, whatever their layout. The signature of an extension is part
/// of its methods': `fmt` in `impl Debug for A` is not `fmt` in `impl Display for A`.
fn signature_hash(parsed: &Parsed<'_>, declaration: &Declaration, parent: Option<&Symbol>) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write_u32(match parent {
        Some(parent) if parent.kind == SymbolKind::Extension => parent.signature,
        _ => 0,
    });
    if let Some(arity) = declaration.parts.clause_arity {
        hasher.write_u32(arity as u32);
    }
    for part in &declaration.parts.signature {
        for token in Lexer::new(&parsed.text[part.clone()], &parsed.language.style).code() {
            if token.text != b"," {
                hasher.write(token.text);
            }
        }
    }
    hasher.finish() as u32
}
