//! What two versions of a file differ in: the shape of the change, and the symbols that it touched.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHasher;

use super::matching::{self, Located};
use super::outline::{Outline, sketched};
use super::parse::Parsed;
use super::tokens::{Reading, Streams};
use super::{Language, fold, styles};
use crate::lines::{self, Hunk, Lines};
use crate::model::{Delta, Limit, Shape, Symbol, SymbolEdit};

/// How much of the file is parsed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    /// Only around the changes, even if that shows errors: for a buffer that is being typed in.
    Quick,
    /// Around the changes, and all of it if that shows errors.
    Normal,
    /// All of it: the reference that folding is checked against.
    Whole,
}

fn is_binary(text: &[u8]) -> bool {
    memchr::memchr(0, &text[..text.len().min(8_000)]).is_some()
}

/// Compares two versions of the file at `path`. A side that does not exist is empty.
pub fn delta(path: &str, old: &[u8], new: &[u8], care: Care) -> Delta {
    let language = Language::of_text(path, if new.is_empty() { old } else { new });
    if language.is_none() && (is_binary(old) || is_binary(new)) {
        return Delta::bare(Shape::ConfigOther, Some(Limit::NoGrammar));
    }
    let (old, new) = (Lines::new(old), Lines::new(new));
    let hunks = lines::diff(&old, &new);
    let by_tree =
        language.ok_or(Limit::NoGrammar).and_then(|language| by_tree(path, language, &old, &new, &hunks, care));
    let delta = by_tree.unwrap_or_else(|limit| {
        let style = language.map_or_else(|| styles::without_grammar(path, new.text), |language| language.style);
        Delta::bare(Streams::of_plain(old.text, &style).shape(&Streams::of_plain(new.text, &style)), Some(limit))
    });
    let mut patch = FxHasher::default();
    for hunk in &hunks {
        old.range(hunk.old.clone()).for_each(|line| patch.write_u64(lines::hash(line)));
        new.range(hunk.new.clone()).for_each(|line| patch.write_u64(!lines::hash(line)));
    }
    Delta { patch: patch.finish(), ..delta }
}

fn by_tree(
    path: &str,
    language: &'static Language,
    old: &Lines<'_>,
    new: &Lines<'_>,
    hunks: &[Hunk],
    care: Care,
) -> Result<Delta, Limit> {
    if hunks.is_empty() {
        return Ok(Delta::bare(Shape::FormatOnly, None));
    }
    // Cuts lie between hunks, where both versions are the same, so both lose the same text.
    let changed = hunks.iter().map(|hunk| hunk.old.clone());
    let cuts = if care == Care::Whole { Vec::new() } else { fold::cuts(old, language, changed) };
    let shift = |cut: &Range<u32>| lines::map_line(hunks, cut.start).ok().map(|start| start..start + cut.len() as u32);
    let shifted: Vec<Range<u32>> = cuts.iter().filter_map(shift).collect();
    let (before, after) = (Parsed::new(language, old, &cuts)?, Parsed::new(language, new, &shifted)?);
    if before.is_suspect() && care != Care::Whole || after.is_suspect() && care == Care::Normal {
        return by_tree(path, language, old, new, hunks, Care::Whole);
    }
    let (old_outline, new_outline) = (Outline::of(&before)?, Outline::of(&after)?);
    let reading = Reading::of(&before, &after);
    let old_streams = Streams::of_tree(&before, &old_outline, reading);
    let new_streams = Streams::of_tree(&after, &new_outline, reading);
    let shape = old_streams.shape(&new_streams);

    let located = |symbols, text| locate_all(symbols, path, text);
    let became = matching::within_file(
        &located(&old_outline.symbols, old.text),
        &located(&new_outline.symbols, new.text),
        hunks,
    );
    let edit = |before: Option<&Symbol>, after: Option<&Symbol>, code_changed: bool| SymbolEdit {
        old: before.map(|symbol| sketched(symbol, old.text, language)),
        new: after.map(|symbol| sketched(symbol, new.text, language)),
        code_changed,
    };
    let (mut edits, mut is_added) = (Vec::new(), vec![true; new_outline.symbols.len()]);
    for (index, (symbol, became)) in old_outline.symbols.iter().zip(became).enumerate() {
        let Some(became) = became else {
            edits.push(edit(Some(symbol), None, true));
            continue;
        };
        is_added[became] = false;
        let now = &new_outline.symbols[became];
        // Macros can make the same tokens parse in two ways, so the file's shape has the last word.
        let code_changed = matches!(shape, Shape::CodeFix | Shape::TestOnly)
            && old_streams.own(index) != new_streams.own(became)
            && symbol.source(old.text) != now.source(new.text);
        if code_changed || !symbol.same_key(now) || lines::map_line(hunks, symbol.line) != Ok(now.line) {
            edits.push(edit(Some(symbol), Some(now), code_changed));
        }
    }
    let added = new_outline.symbols.iter().zip(is_added).filter(|(_, is_added)| *is_added);
    edits.extend(added.map(|(symbol, _)| edit(None, Some(symbol), true)));
    Ok(Delta {
        edits,
        loose_code: old_streams.loose() != new_streams.loose(),
        inline_tests: old_streams.tests_differ(&new_streams),
        broken: after.has_error(),
        ..Delta::bare(shape, None)
    })
}

fn locate_all<'a>(symbols: &'a [Symbol], path: &str, text: &'a [u8]) -> Vec<Located<'a>> {
    symbols.iter().map(|symbol| Located::new(symbol, path, text)).collect()
}
