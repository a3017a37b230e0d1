//! The symbols of a syntax tree, found by the language's query.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::{FxHashSet, FxHasher};
use serde::Serialize;

use super::captures::{Captures, Declaration, Parts};
use super::lexer::{Class, Lexer, find_word, is_word};
use super::parse::Parsed;
use super::similarity::Fingerprint;
use super::{Language, declarator, fold};
use crate::diff::{self, Lines};
use crate::model::{Kind, Limit, Sketch, Symbol, text};

/// What the query found in a tree. Ranges are offsets in the parsed text.
pub struct Outline {
    /// In order of their start, outer before inner, and without sketches.
    pub symbols: Vec<Symbol>,
    pub ranges: Vec<Range<usize>>,
    pub docstrings: FxHashSet<usize>,
    pub tests: Vec<Range<usize>>,
}

/// A symbol's owners as far as its declaration spells them, and then its bare name.
fn written_name(parsed: &Parsed<'_>, kind: Kind, parts: &Parts) -> Vec<String> {
    let read = |range: &Range<usize>| String::from_utf8_lossy(&parsed.text[range.clone()]);
    let name = read(&parts.name);
    let own = match kind {
        _ if parts.is_qualified => declarator::parts(&declarator::bare(&name)),
        Kind::Function | Kind::Method => {
            vec![
                name.trim_matches(['"', '\'', '`'])
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" "),
            ]
        }
        // However a type is imported, its methods are the same ones.
        Kind::Extension => declarator::bare(&name)
            .rsplit("::")
            .take(1)
            .map(str::to_owned)
            .collect(),
        _ => vec![declarator::bare(&name)],
    };
    parts
        .owner
        .iter()
        .map(|owner| declarator::bare(&read(owner)))
        .chain(own)
        .collect()
}

fn signature(parsed: &Parsed<'_>, parent: Option<&Symbol>, parts: &Parts) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write_u32(
        parent
            .filter(|parent| parent.kind == Kind::Extension)
            .map_or(0, |parent| parent.signature),
    );
    let tokens = parts
        .signature
        .iter()
        .flat_map(|at| Lexer::new(&parsed.text[at.clone()], &parsed.language.style));
    tokens
        .filter(|token| token.class != Class::Comment && token.text != b",")
        .for_each(|token| hasher.write(token.text));
    hasher.finish() as u32
}

impl Outline {
    pub fn of(parsed: &Parsed<'_>) -> Result<Outline, Limit> {
        let Captures {
            declarations,
            docstrings,
            tests,
        } = Captures::of(parsed)?;
        let mut outline = Outline {
            symbols: Vec::new(),
            ranges: Vec::new(),
            docstrings,
            tests,
        };
        let mut open = Vec::new();
        for declaration in declarations {
            outline.add(parsed, &mut open, declaration);
        }
        Ok(outline)
    }

    pub fn is_test(&self, offset: usize) -> bool {
        let before = self.tests.partition_point(|range| range.start <= offset);
        self.tests[..before]
            .last()
            .is_some_and(|range| offset < range.end)
    }

    /// Adds a symbol; `open` holds the indexes of those that it may be nested in.
    fn add(
        &mut self,
        parsed: &Parsed<'_>,
        open: &mut Vec<usize>,
        declaration: Declaration,
    ) -> Option<()> {
        let Declaration {
            kind,
            extent: range,
            parts,
            ..
        } = declaration;
        while open
            .pop_if(|index| self.ranges[*index].end <= range.start)
            .is_some()
        {}
        if parsed.language.preprocessed && kind == Kind::Function {
            self.settle_c_function(parsed, open, &range, &parts)?;
        }
        let parent = open.last().map(|index| &self.symbols[*index]);
        let mut names = written_name(parsed, kind, &parts);
        let name = text::clip(names.last().filter(|name| !name.is_empty())?, 200).into_owned();
        let is_member = names.len() > 1
            || parent
                .is_some_and(|parent| !parent.kind.is_callable() && parent.kind != Kind::Scope);
        names.splice(..0, parent.map(|parent| parent.qualified_name.clone()));

        // A qualified name ends with the bare one.
        let name_at =
            memchr::memmem::rfind(&parsed.text[parts.name.clone()], name.as_bytes()).unwrap_or(0);
        let name_at = parsed.real(parts.name.start + name_at);
        let (line, length) = (
            parsed.lines.line_at(name_at),
            parsed.text[range.clone()].trim_ascii_end().len().max(1),
        );
        let (start, last) = (
            parsed.real(range.start),
            parsed.real(range.start + length - 1),
        );
        self.symbols.push(Symbol {
            qualified_name: text::clip(&names.join(parsed.language.separator), 600).into_owned(),
            name,
            kind: if kind == Kind::Function && is_member {
                Kind::Method
            } else {
                kind
            },
            signature: signature(parsed, parent, &parts),
            start_line: parsed.lines.line_at(start),
            line,
            column: (name_at - parsed.lines.start(line)) as u32,
            end_line: parsed.lines.line_at(last),
            bytes: start as u32..last as u32 + 1,
            declaration: diff::hash(parsed.lines.get(line)) as u32,
            sketch: Sketch::default(),
            is_test: self.is_test(parts.name.start),
        });
        open.push(self.ranges.len());
        self.ranges.push(range);
        Some(())
    }

    /// C functions do not nest, and have parameters. `for_each(item) {` is a macro, which gives `None`;
    /// a function at the margin means that errors kept the one before from closing, and ends that one.
    fn settle_c_function(
        &mut self,
        parsed: &Parsed<'_>,
        open: &mut Vec<usize>,
        range: &Range<usize>,
        parts: &Parts,
    ) -> Option<()> {
        let name = &parsed.text[parts.name.clone()];
        let is_keyword = matches!(
            name,
            b"if" | b"for" | b"while" | b"switch" | b"else" | b"catch"
        );
        if is_keyword
            || (parts.signature.is_empty() && memchr::memmem::find(name, b"operator").is_none())
        {
            return None;
        }
        let Some(&outer) = open
            .last()
            .filter(|index| self.symbols[**index].kind.is_callable())
        else {
            return Some(());
        };
        let before = &parsed.text[..range.start];
        before.ends_with(b"\n").then_some(())?;
        let end = memchr::memrchr(b'}', before)
            .map_or(range.start, |at| at + 1)
            .max(self.ranges[outer].start + 1);
        let last = parsed.real(end - 1);
        self.ranges[outer].end = end;
        (self.symbols[outer].end_line, self.symbols[outer].bytes.end) =
            (parsed.lines.line_at(last), last as u32 + 1);
        open.pop().map(drop)
    }
}

/// Completes a symbol that leaves this module.
pub fn sketched(symbol: &Symbol, text: &[u8], language: &Language) -> Symbol {
    let sketch = symbol
        .kind
        .holds_fixes()
        .then(|| Fingerprint::of(symbol, text, &language.style).sketch());
    Symbol {
        sketch: sketch.unwrap_or_default(),
        ..symbol.clone()
    }
}

fn symbols(
    language: &'static Language,
    lines: &Lines<'_>,
    cuts: &[Range<u32>],
    wanted: impl Fn(&Symbol) -> bool,
) -> Result<Vec<Symbol>, Limit> {
    let mut parsed = Parsed::new(language, lines, cuts)?;
    if parsed.is_suspect() {
        parsed = Parsed::new(language, lines, &[])?;
    }
    let all = Outline::of(&parsed)?.symbols;
    let kept = all
        .iter()
        .filter(|symbol| symbol.kind.holds_fixes() && wanted(symbol));
    Ok(kept
        .map(|symbol| sketched(symbol, lines.text, language))
        .collect())
}

/// Every function, method and type of a file, in order.
pub fn outline(path: &str, text: &[u8]) -> Result<Vec<Symbol>, Limit> {
    symbols(
        Language::of_text(path, text).ok_or(Limit::NoGrammar)?,
        &Lines::new(text),
        &[],
        |_| true,
    )
}

/// A symbol to look for in another version of its file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Wanted {
    pub name: String,
    pub declaration: u32,
}

/// The symbols with the wanted names, parsing only around the lines that could declare them.
pub fn locate(path: &str, text: &[u8], wanted: &[Wanted]) -> Result<Vec<Symbol>, Limit> {
    let language = Language::of_text(path, text).ok_or(Limit::NoGrammar)?;
    let lines = Lines::new(text);
    let mut keep: Vec<u32> = Vec::new();
    for Wanted { name, declaration } in wanted {
        // The spacing in `operator <` varies.
        let word = name
            .as_bytes()
            .split(|byte| !is_word(*byte))
            .find(|word| !word.is_empty())
            .unwrap_or(name.as_bytes());
        let mut mentions: Vec<u32> = find_word(text, word).map(|at| lines.line_at(at)).collect();
        mentions.dedup();
        let declares = |line: &u32| diff::hash(lines.get(*line)) as u32 == *declaration;
        if mentions.iter().any(declares) {
            mentions.retain(declares);
        }
        keep.append(&mut mentions);
    }
    if keep.is_empty() {
        return Ok(Vec::new());
    }
    keep.sort_unstable();
    keep.dedup();
    let cuts = fold::cuts(&lines, language, keep.iter().map(|line| *line..line + 1));
    let names: FxHashSet<&str> = wanted.iter().map(|wanted| &wanted.name[..]).collect();
    symbols(language, &lines, &cuts, |symbol| {
        names.contains(&symbol.name[..])
    })
}
