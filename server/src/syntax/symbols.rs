//! Lists the symbols of one version of a file: all of them, or those of some names.
//!
//! A *cut* is a range of lines that is left out before parsing, to save time.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::fold;
use super::outline::Outline;
use super::parse::{Bodies, Parsed};
use super::similarity::add_sketch;
use crate::diff::{self, Lines};
use crate::languages::lexer::{find_word, is_word};
use crate::languages::{self, Language};
use crate::model::{Symbol, SyntaxLimit};

/// A symbol to look for in another version of its file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Wanted {
    pub name: String,
    /// The hash of the line that declared it.
    pub declaration: u32,
}

/// Every function, method and type of a file, in order.
pub fn outline(path: &str, text: &[u8]) -> Result<Vec<Symbol>, SyntaxLimit> {
    let language = languages::for_text(path, text).ok_or(SyntaxLimit::NoGrammar)?;
    let mut symbols = symbols_outside_cuts(language, &Lines::new(text), &[])?;
    for symbol in &mut symbols {
        add_sketch(symbol, text, &language.style);
    }
    Ok(symbols)
}

/// The symbols with the wanted names. Only the code around the lines that may declare them is
/// parsed.
pub fn locate(path: &str, text: &[u8], wanted: &[Wanted]) -> Result<Vec<Symbol>, SyntaxLimit> {
    let language = languages::for_text(path, text).ok_or(SyntaxLimit::NoGrammar)?;
    let lines = Lines::new(text);
    let mut candidates = Vec::new();
    for symbol in wanted {
        candidates.extend(lines_that_may_declare(symbol, &lines));
    }
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    candidates.sort_unstable();
    candidates.dedup();
    let cuts = fold::cuts(
        &lines,
        language,
        candidates.iter().map(|&line| line..line + 1),
    );

    let names: FxHashSet<&str> = wanted.iter().map(|symbol| symbol.name.as_str()).collect();
    let mut symbols = symbols_outside_cuts(language, &lines, &cuts)?;
    symbols.retain(|symbol| names.contains(symbol.name.as_str()));
    for symbol in &mut symbols {
        add_sketch(symbol, text, &language.style);
    }
    Ok(symbols)
}

/// The lines that equal the symbol's old declaration, or else all that mention its name.
fn lines_that_may_declare(symbol: &Wanted, lines: &Lines<'_>) -> Vec<u32> {
    // Words are searched for one by one, since the spacing in `operator <` varies, and the parts of
    // `app.get("/orders")` may stand on several lines.
    let name = symbol.name.as_bytes();
    let mut words: Vec<&[u8]> = name.split(|byte| !is_word(*byte)).collect();
    words.retain(|word| !word.is_empty());
    if words.is_empty() {
        words.push(name);
    }
    let mut mentions = Vec::new();
    for word in &words {
        mentions.extend(find_word(lines.text, word).map(|offset| lines.line_at(offset)));
    }
    mentions.dedup();
    if words.len() > 1 {
        return mentions; // A line such as `app.get(` may be unchanged and declare another.
    }
    let mut unchanged = mentions.clone();
    unchanged.retain(|line| diff::hash(lines.get(*line)) as u32 == symbol.declaration);
    if unchanged.is_empty() {
        mentions
    } else {
        unchanged
    }
}

/// The symbols that can hold fixes. If the cuts break the syntax, the whole file is parsed instead.
fn symbols_outside_cuts(
    language: &'static Language,
    lines: &Lines<'_>,
    cuts: &[Range<u32>],
) -> Result<Vec<Symbol>, SyntaxLimit> {
    let mut parsed = Parsed::new(language, lines, cuts, Bodies::Hidden)?;
    if parsed.may_be_broken_by_cuts() {
        parsed = Parsed::new(language, lines, &[], Bodies::Hidden)?;
    }
    let mut symbols = Outline::of(&parsed).symbols;
    symbols.retain(|symbol| symbol.kind.holds_fixes());
    Ok(symbols)
}
