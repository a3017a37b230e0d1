//! What two versions of a file differ in: the shape of the change, and the symbols that it touched.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHasher;

use super::matching::{self, Located};
use super::outline::{Outline, sketched};
use super::parse::Parsed;
use super::tokens::{Reading, Streams};
use super::{Language, fold, styles};
use crate::diff::{self, Hunk, Lines};
use crate::model::{Delta, Kind, Limit, Shape, Symbol, SymbolEdit};

/// How much of the file is parsed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParseExtent {
    /// Only around the changes, even if that shows errors: for a buffer that is being typed in.
    ChangesOnly,
    /// Around the changes, and all of it if that shows errors.
    WholeOnError,
    /// All of it: the reference that folding is checked against.
    Whole,
}

fn is_binary(text: &[u8]) -> bool {
    memchr::memchr(0, &text[..text.len().min(8_000)]).is_some()
}

/// Compares two versions of the file at `path`. A side that does not exist is empty.
pub fn delta(path: &str, old: &[u8], new: &[u8], care: ParseExtent) -> Delta {
    let language = Language::of_text(path, if new.is_empty() { old } else { new });
    if language.is_none() && (is_binary(old) || is_binary(new)) {
        return Delta::bare(Shape::ConfigOther, Some(Limit::NoGrammar));
    }
    let (old, new) = (Lines::new(old), Lines::new(new));
    let hunks = diff::diff(&old, &new);
    let by_tree = language.ok_or(Limit::NoGrammar).and_then(|language| {
        if hunks.is_empty() {
            return Ok(Delta::bare(Shape::FormatOnly, None));
        }
        // Cuts lie between hunks, where both versions are the same, so both lose the same text.
        let changed = hunks.iter().map(|hunk| hunk.old.clone());
        let cuts = if care == ParseExtent::Whole {
            Vec::new()
        } else {
            fold::cuts(&old, language, changed)
        };
        by_tree(path, language, &old, &new, &hunks, &cuts, care)
    });
    let delta = by_tree.unwrap_or_else(|limit| {
        let style = language.map_or_else(
            || styles::without_grammar(path, new.text),
            |language| language.style,
        );
        Delta::bare(
            Streams::of_plain(old.text, &style).shape(&Streams::of_plain(new.text, &style)),
            Some(limit),
        )
    });
    let mut patch = FxHasher::default();
    for hunk in &hunks {
        old.range(hunk.old.clone())
            .for_each(|line| patch.write_u64(diff::hash(line)));
        new.range(hunk.new.clone())
            .for_each(|line| patch.write_u64(!diff::hash(line)));
    }
    Delta {
        patch: patch.finish(),
        ..delta
    }
}

fn by_tree(
    path: &str,
    language: &'static Language,
    old: &Lines<'_>,
    new: &Lines<'_>,
    hunks: &[Hunk],
    cuts: &[Range<u32>],
    care: ParseExtent,
) -> Result<Delta, Limit> {
    let shift = |cut: &Range<u32>| {
        diff::map_line(hunks, cut.start)
            .ok()
            .map(|start| start..start + cut.len() as u32)
    };
    let shifted: Vec<Range<u32>> = cuts.iter().filter_map(shift).collect();
    let (before, after) = (
        Parsed::new(language, old, cuts)?,
        Parsed::new(language, new, &shifted)?,
    );
    if before.is_suspect() || after.is_suspect() && care == ParseExtent::WholeOnError {
        return by_tree(path, language, old, new, hunks, &[], care);
    }
    let (old_outline, new_outline) = (Outline::of(&before)?, Outline::of(&after)?);
    let reading = Reading::of(&before, &after);
    let old_streams = Streams::of_tree(&before, &old_outline, reading);
    let new_streams = Streams::of_tree(&after, &new_outline, reading);
    let shape = old_streams.shape(&new_streams);

    let became = matching::within_file(
        &locate_all(&old_outline.symbols, path, old.text),
        &locate_all(&new_outline.symbols, path, new.text),
        hunks,
    );
    // Macros can make the same tokens parse in two ways, so the file's shape has the last word.
    let differs = |before: usize, after: usize| {
        matches!(shape, Shape::CodeFix | Shape::TestOnly)
            && old_streams.own(before) != new_streams.own(after)
            && old_outline.symbols[before].source(old.text)
                != new_outline.symbols[after].source(new.text)
    };
    let mut edits = edits(&old_outline.symbols, &new_outline.symbols, &became, differs);
    let renamed: Vec<&SymbolEdit> = edits
        .iter()
        .filter(|edit| care == ParseExtent::WholeOnError && !keeps_name(edit))
        .collect();
    let is_harmless = |(cut, shifted): &(&Range<u32>, &Range<u32>)| {
        !renamed
            .iter()
            .any(|edit| holds(edit.old.as_ref(), cut) || holds(edit.new.as_ref(), shifted))
    };
    let fewer: Vec<Range<u32>> = cuts
        .iter()
        .zip(&shifted)
        .filter(is_harmless)
        .map(|(cut, _)| cut.clone())
        .collect();
    if fewer.len() < cuts.len() {
        return by_tree(path, language, old, new, hunks, &fewer, care);
    }
    edits.retain(|edit| match (&edit.old, &edit.new) {
        (Some(then), Some(now)) if !edit.code_changed && !edit.member_changed => {
            !then.same_key(now) || diff::map_line(hunks, then.line) != Ok(now.line)
        }
        _ => true,
    });
    for edit in &mut edits {
        edit.old
            .iter_mut()
            .for_each(|symbol| *symbol = sketched(symbol, old.text, language));
        edit.new
            .iter_mut()
            .for_each(|symbol| *symbol = sketched(symbol, new.text, language));
    }
    Ok(Delta {
        edits,
        loose_code: old_streams.loose() != new_streams.loose(),
        inline_tests: old_streams.tests_differ(&new_streams),
        broken: after.has_error(),
        ..Delta::bare(shape, None)
    })
}

/// An edit for every symbol of either version, changed or not.
fn edits(
    old: &[Symbol],
    new: &[Symbol],
    became: &[Option<usize>],
    differs: impl Fn(usize, usize) -> bool,
) -> Vec<SymbolEdit> {
    let edit = |before: Option<usize>, after: Option<usize>| SymbolEdit {
        old: before.map(|at| old[at].clone()),
        new: after.map(|at| new[at].clone()),
        code_changed: before
            .zip(after)
            .is_none_or(|(before, after)| differs(before, after)),
        member_changed: false,
    };
    let mut edits: Vec<SymbolEdit> = became
        .iter()
        .enumerate()
        .map(|(at, after)| edit(Some(at), *after))
        .collect();
    for (at, symbol) in old
        .iter()
        .enumerate()
        .filter(|(_, symbol)| symbol.kind.is_callable())
    {
        let mut nested =
            (at + 1..old.len()).take_while(|inner| old[*inner].bytes.start < symbol.bytes.end);
        edits[at].member_changed =
            nested.any(|inner| old[inner].kind == Kind::Method && edits[inner].code_changed);
    }
    let mut is_added = vec![true; new.len()];
    became.iter().flatten().for_each(|at| is_added[*at] = false);
    edits.extend(
        (0..new.len())
            .filter(|at| is_added[*at])
            .map(|at| edit(None, Some(at))),
    );
    edits
}

/// Where a symbol's name changes, so do those of its members, so none of them may be folded away.
fn keeps_name(edit: &SymbolEdit) -> bool {
    edit.old
        .as_ref()
        .zip(edit.new.as_ref())
        .is_some_and(|(then, now)| match then.kind {
            Kind::Extension => then.same_key(now),
            _ => then.same_name(now),
        })
}

fn holds(symbol: Option<&Symbol>, cut: &Range<u32>) -> bool {
    symbol.is_some_and(|symbol| symbol.start_line < cut.start && cut.start <= symbol.end_line)
}

fn locate_all<'a>(symbols: &'a [Symbol], path: &str, text: &'a [u8]) -> Vec<Located<'a>> {
    symbols
        .iter()
        .map(|symbol| Located::new(symbol, path, text))
        .collect()
}
