//! The syntax tree of a file, or of what is left after lines of no interest were cut out.

use std::borrow::Cow;
use std::ops::Range;

use tree_sitter::Tree;

use super::bodies::parse_without_bodies;
use super::component::{self, Component};
use super::repair::{RepairedTree, parse_and_repair};
use crate::diff::Lines;
use crate::languages::prepared::Prepared;
use crate::languages::{Language, c, notebook};
use crate::model::SyntaxLimit;

pub struct Parsed<'a> {
    /// The language of the tree, which for a component is that of its scripts.
    pub language: &'static Language,
    pub tree: Tree,
    /// The file without the lines that were cut. The tree's offsets point into this.
    pub text: Cow<'a, [u8]>,
    /// The whole file.
    pub lines: &'a Lines<'a>,
    /// The ranges of `text` that the preprocessor compiles for tests only.
    pub tests: Vec<Range<usize>>,
    /// The ranges of `text`, hidden from the parser, that belong to the declaration after them.
    pub annotations: Vec<Range<usize>>,
    /// Whether parts of `text` were hidden from the parser to contain its errors.
    pub is_repaired: bool,
    /// Whether the bodies of functions, if there are any, were hidden from the parser to save time.
    pub lacks_bodies: bool,
    /// The parts of a Vue or Svelte file, of which `text` holds only the scripts.
    pub component: Option<Component<'a>>,
    pieces: Vec<KeptPiece>,
}

/// Whether the parser sees the statements of functions, which are most of its work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bodies {
    Parsed,
    /// As far as the language and the text allow. The tree then has the same symbols, with
    /// empty bodies.
    Hidden,
}

/// Where a stretch between two cuts starts.
#[derive(Clone, Copy)]
struct KeptPiece {
    in_text: usize,
    in_file: usize,
}

impl<'a> Parsed<'a> {
    /// Parses all of `lines`, without any short cut.
    pub fn whole(
        language: &'static Language,
        lines: &'a Lines<'a>,
    ) -> Result<Parsed<'a>, SyntaxLimit> {
        Parsed::new(language, lines, &[], Bodies::Parsed)
    }

    /// Parses `lines` without the `cuts`, which are ranges of lines in order.
    pub fn new(
        mut language: &'static Language,
        lines: &'a Lines<'a>,
        cuts: &[Range<u32>],
        bodies: Bodies,
    ) -> Result<Parsed<'a>, SyntaxLimit> {
        if lines.text.first() == Some(&notebook::MISSING_LINE_BREAK) {
            return Err(SyntaxLimit::Notebook);
        }
        let (mut text, pieces) = without_cuts(lines, cuts);
        let mut component = None;
        if let Some(syntax) = language.quirks.component {
            debug_assert!(cuts.is_empty(), "a component is never folded");
            let parts = component::split(syntax, lines.text);
            language = parts.script_language();
            text = Cow::Owned(parts.scripts_in_place());
            component = Some(parts);
        }
        let mut prepared = Prepared::default();
        let mut shown: &[u8] = &text;
        if let Some(prepare) = language.quirks.prepare {
            prepared = prepare(&text, &language.style);
            shown = &prepared.text;
        }
        let without_bodies = match bodies {
            Bodies::Hidden => parse_without_bodies(language, shown)?,
            Bodies::Parsed => None,
        };
        let lacks_bodies = without_bodies.is_some();
        let repaired = match without_bodies {
            Some(tree) => RepairedTree {
                tree,
                took_repairs: false,
            },
            None => parse_and_repair(language, shown)?,
        };
        Ok(Parsed {
            language,
            tree: repaired.tree,
            text,
            lines,
            tests: prepared.tests,
            annotations: prepared.annotations,
            is_repaired: repaired.took_repairs,
            lacks_bodies,
            component,
            pieces,
        })
    }

    pub fn has_error(&self) -> bool {
        self.is_repaired || self.tree.root_node().has_error()
    }

    /// Whether the tree has errors that a cut may have caused. Macros cause so many errors that, in
    /// a language that has them, the cuts are not suspected.
    pub fn may_be_broken_by_cuts(&self) -> bool {
        self.pieces.len() > 1 && !self.language.quirks.has_preprocessor && self.has_error()
    }

    /// The offset in the whole file of an offset in `text`.
    pub fn offset_in_file(&self, offset: usize) -> usize {
        let next = self.pieces.partition_point(|piece| piece.in_text <= offset);
        let piece = self.pieces[next - 1];
        piece.in_file + (offset - piece.in_text)
    }

    /// Makes the rows of the tree's nodes match the lines of `text`, which macros of several lines
    /// upset. Those who use byte offsets alone have no need of it.
    pub fn correct_rows(&mut self) {
        if self.language.quirks.has_preprocessor {
            c::rows::correct(&mut self.tree, &self.text);
        }
    }
}

/// The text that the cuts leave, and where each piece of it came from.
fn without_cuts<'a>(lines: &Lines<'a>, cuts: &[Range<u32>]) -> (Cow<'a, [u8]>, Vec<KeptPiece>) {
    let mut pieces = vec![KeptPiece {
        in_text: 0,
        in_file: 0,
    }];
    if cuts.is_empty() {
        return (Cow::Borrowed(lines.text), pieces);
    }
    let mut text = Vec::new();
    let mut piece_start = 0;
    for cut in cuts {
        let piece_end = lines.start(cut.start).max(piece_start);
        text.extend_from_slice(&lines.text[piece_start..piece_end]);
        piece_start = lines.start(cut.end);
        pieces.push(KeptPiece {
            in_text: text.len(),
            in_file: piece_start,
        });
    }
    text.extend_from_slice(&lines.text[piece_start..]);
    (Cow::Owned(text), pieces)
}
