//! What two versions of a file differ in: the shape of the change, and the symbols that it touched.
//!
//! A *cut* is a range of lines that is left out before parsing, to save time.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHasher;

use super::component::{self, Component};
use super::edits::{self, HashedVersion};
use super::fold;
use super::parse::{Bodies, Parsed};
use super::token_hashes::TokenHashes;
use super::tree_tokens::TokenSource;
use crate::diff::{self, Hunk, Lines};
use crate::languages::lexer::{Lexer, Token};
use crate::languages::style::Style;
use crate::languages::{self, ComponentSyntax, Language, notebook};
use crate::model::{Delta, Shape, Symbol, SymbolEdit, SymbolKind, SyntaxLimit};

/// As git does, a file is taken for binary if there is a NUL among so many of its first bytes.
const BINARY_PROBE_BYTES: usize = 8_000;

/// How much of the file is parsed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParseExtent {
    /// Only around the changes, even if the new version has errors: for a buffer being typed in.
    ChangesOnly,
    /// Around the changes, and all of it if that shows errors.
    WholeOnError,
    /// The whole file, without any short cut. The other results are checked against this.
    Whole,
}

/// Compares two versions of the file at `path`. A version that does not exist is empty.
pub fn delta(path: &str, old: &[u8], new: &[u8], extent: ParseExtent) -> Delta {
    let language = languages::for_text(path, if new.is_empty() { old } else { new });
    if language.is_none() && (is_binary(old) || is_binary(new)) {
        return Delta::without_edits(Shape::ConfigOther, Some(SyntaxLimit::NoGrammar));
    }
    let old = Lines::new(old);
    let new = Lines::new(new);
    let change = TextChange {
        path,
        hunks: diff::diff(&old, &new),
        old,
        new,
        extent,
    };
    let by_syntax = match language {
        Some(language) => change.compare_syntax(language),
        None => Err(SyntaxLimit::NoGrammar),
    };
    let mut delta = match by_syntax {
        Ok(delta) => delta,
        Err(limit) => Delta::without_edits(change.shape_without_parsing(), Some(limit)),
    };
    delta.patch_hash = change.patch_hash();
    delta
}

fn is_binary(text: &[u8]) -> bool {
    memchr::memchr(0, &text[..text.len().min(BINARY_PROBE_BYTES)]).is_some()
}

struct TextChange<'a> {
    path: &'a str,
    old: Lines<'a>,
    new: Lines<'a>,
    hunks: Vec<Hunk>,
    extent: ParseExtent,
}

impl TextChange<'_> {
    fn compare_syntax(&self, language: &'static Language) -> Result<Delta, SyntaxLimit> {
        if self.hunks.is_empty() {
            return Ok(Delta::without_edits(Shape::FormatOnly, None));
        }
        if self.extent == ParseExtent::Whole {
            return self.compare_trees(language, &[], Bodies::Parsed);
        }
        if let Some(syntax) = language.quirks.component
            && let Some(shape) = self.shape_if_scripts_are_untouched(syntax)
        {
            return Ok(Delta::without_edits(shape, None));
        }
        let changed_lines = self.hunks.iter().map(|hunk| hunk.old.clone());
        let cuts = fold::cuts(&self.old, language, changed_lines);
        self.compare_trees(language, &cuts, self.bodies_to_compare(language))
    }

    /// Only a grammar tells `(a,)` from `(a)`, and `- -a` from `--a`. So bodies are parsed if some
    /// code changed in nothing but its spaces, commas and semicolons.
    fn bodies_to_compare(&self, language: &Language) -> Bodies {
        if language.quirks.find_bodies.is_none() {
            return Bodies::Parsed;
        }
        for hunk in &self.hunks {
            let old = Lexer::new(self.old.text_of(&hunk.old), &language.style).code();
            let new = Lexer::new(self.new.text_of(&hunk.new), &language.style).code();
            let has_code = old.clone().chain(new.clone()).next().is_some();
            if has_code && without_separators(old).eq(without_separators(new)) {
                return Bodies::Parsed;
            }
        }
        Bodies::Hidden
    }

    /// Many changes to a component are to its markup alone, and then nothing need be parsed.
    fn shape_if_scripts_are_untouched(&self, syntax: ComponentSyntax) -> Option<Shape> {
        let old = component::split(syntax, self.old.text);
        let new = component::split(syntax, self.new.text);
        if old.scripts().len() != new.scripts().len() {
            return None;
        }
        for (old_script, new_script) in old.scripts().iter().zip(new.scripts()) {
            if self.old.text[old_script.clone()] != self.new.text[new_script.clone()] {
                return None;
            }
            // A script that moved past the template is unchanged, but the diff loses its lines.
            let mut lines = self.old.line_at(old_script.start)..=self.old.line_at(old_script.end);
            if lines.any(|line| diff::map_line(&self.hunks, line).is_changed()) {
                return None;
            }
        }
        Some(old.shape_of_change_to(&new))
    }

    /// Parses and compares both versions without the `cuts`, which are lines of the old one. Where
    /// a cut turns out to do harm, this starts again with fewer.
    fn compare_trees(
        &self,
        language: &'static Language,
        cuts: &[Range<u32>],
        bodies: Bodies,
    ) -> Result<Delta, SyntaxLimit> {
        let new_cuts: Vec<Range<u32>> = cuts.iter().filter_map(|cut| self.in_new(cut)).collect();
        let old_parsed = Parsed::new(language, &self.old, cuts, bodies)?;
        let new_parsed = Parsed::new(language, &self.new, &new_cuts, bodies)?;
        let is_thorough = self.extent == ParseExtent::WholeOnError;
        if old_parsed.may_be_broken_by_cuts() || (is_thorough && new_parsed.may_be_broken_by_cuts())
        {
            return self.compare_trees(language, &[], bodies);
        }

        let source = TokenSource::for_comparing(&old_parsed, &new_parsed);
        let old = HashedVersion::new(&old_parsed, source);
        let new = HashedVersion::new(&new_parsed, source);
        let edits = edits::of_touched_symbols(self.path, &old, &new, &self.hunks);
        if is_thorough {
            let harmless = cuts_outside_renamed_symbols(cuts, &new_cuts, &edits);
            if harmless.len() < cuts.len() {
                return self.compare_trees(language, &harmless, bodies);
            }
        }

        let mut delta = Delta {
            edits,
            changes_top_level_code: old.hashes.loose_code_differs(&new.hashes),
            inline_tests: old.hashes.tests_differ(&new.hashes),
            has_syntax_errors: new_parsed.has_error(),
            ..Delta::without_edits(old.hashes.shape_of_change_to(&new.hashes), None)
        };
        if let (Some(old), Some(new)) = (&old_parsed.component, &new_parsed.component) {
            add_change_outside_scripts(&mut delta, old, new);
        }
        Ok(delta)
    }

    /// Where a cut lies in the new version. Cuts lie between hunks, so both lose the same text.
    fn in_new(&self, cut: &Range<u32>) -> Option<Range<u32>> {
        let start = diff::map_line(&self.hunks, cut.start).kept_at()?;
        Some(start..start + cut.len() as u32)
    }

    fn shape_without_parsing(&self) -> Shape {
        let style = languages::style_of(self.path, self.new.text);
        if notebook::is_notebook(self.path) {
            let old = notebook::with_all_line_breaks(self.old.text);
            let new = notebook::with_all_line_breaks(self.new.text);
            return shape_by_lexer(&old, &new, style);
        }
        shape_by_lexer(self.old.text, self.new.text, style)
    }

    /// A hash of the removed and the added lines, wherever they are. A cherry-pick has the same.
    fn patch_hash(&self) -> u64 {
        let mut hasher = FxHasher::default();
        for hunk in &self.hunks {
            for removed in self.old.range(hunk.old.clone()) {
                hasher.write_u64(diff::hash(removed));
            }
            for added in self.new.range(hunk.new.clone()) {
                hasher.write_u64(!diff::hash(added));
            }
        }
        hasher.finish()
    }
}

fn without_separators<'a>(code: impl Iterator<Item = Token<'a>>) -> impl Iterator<Item = &'a [u8]> {
    code.map(|token| token.text)
        .filter(|text| !matches!(*text, b"," | b";"))
}

/// A change to a component's template or styles is one to the file, outside every function.
fn add_change_outside_scripts(delta: &mut Delta, old: &Component<'_>, new: &Component<'_>) {
    let mut shape = old.shape_of_change_to(new);
    let scripts_seem_unchanged = matches!(delta.shape, Shape::CommentOnly | Shape::FormatOnly);
    if scripts_seem_unchanged && old.words_per_script() != new.words_per_script() {
        shape = Shape::CodeFix;
    }
    delta.changes_top_level_code |= shape == Shape::CodeFix;
    delta.shape = delta.shape.min(shape);
}

fn shape_by_lexer(old: &[u8], new: &[u8], style: &Style) -> Shape {
    let old = TokenHashes::without_parsing(old, style);
    old.shape_of_change_to(&TokenHashes::without_parsing(new, style))
}

/// The old version's cuts that lie in no symbol that was added, removed or renamed.
///
/// When the class `Bill` becomes `Invoice`, its method `Bill.total` is renamed too, although no
/// line of it changed. That only shows if the method is not cut.
fn cuts_outside_renamed_symbols(
    old_cuts: &[Range<u32>],
    new_cuts: &[Range<u32>],
    edits: &[SymbolEdit],
) -> Vec<Range<u32>> {
    let renamed: Vec<&SymbolEdit> = edits.iter().filter(|edit| !keeps_name(edit)).collect();
    let mut outside = Vec::new();
    for (old_cut, new_cut) in old_cuts.iter().zip(new_cuts) {
        let is_inside = renamed.iter().any(|edit| {
            holds_cut(edit.old.as_ref(), old_cut) || holds_cut(edit.new.as_ref(), new_cut)
        });
        if !is_inside {
            outside.push(old_cut.clone());
        }
    }
    outside
}

fn keeps_name(edit: &SymbolEdit) -> bool {
    let (Some(old), Some(new)) = (&edit.old, &edit.new) else {
        return false;
    };
    match old.kind {
        // The signature of an extension, such as the trait of an `impl`, is part of its methods'.
        SymbolKind::Extension => old.same_key(new),
        _ => old.same_name(new),
    }
}

fn holds_cut(symbol: Option<&Symbol>, cut: &Range<u32>) -> bool {
    symbol.is_some_and(|symbol| symbol.start_line < cut.start && cut.start <= symbol.end_line)
}
