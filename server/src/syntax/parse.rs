//! Parses a file, or what folding left of it, within the stated limits.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::Language;
use super::languages::Statements;
use super::preprocessor::Prepared;
use super::repair::{self, Damage, Reach};
use crate::diff::Lines;
use crate::model::Limit;

const MAX_NESTING: usize = 1_000;
const MAX_PARSE_TIME: Duration = Duration::from_secs(2);

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

pub struct Parsed<'a> {
    pub language: &'static Language,
    pub tree: Tree,
    /// What was parsed; the tree's offsets point here.
    pub text: Cow<'a, [u8]>,
    /// The whole file.
    pub lines: &'a Lines<'a>,
    /// Ranges of `text` that the preprocessor compiles for tests only.
    pub tests: Vec<Range<usize>>,
    /// Ranges of `text`, hidden from the parser, that belong to the declaration after them.
    pub annotations: Vec<Range<usize>>,
    /// Parts of `text` were hidden from the parser to contain its errors.
    pub is_repaired: bool,
    /// Where each kept piece starts in `text`, and in the whole file.
    pieces: Vec<(usize, usize)>,
}

fn nests_too_deep(text: &[u8]) -> bool {
    let mut depth = 0_usize;
    text.iter().any(|byte| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_NESTING
    })
}

fn tree(language: &Language, text: &[u8]) -> Result<Tree, Limit> {
    if nests_too_deep(text) {
        return Err(Limit::Nesting);
    }
    let deadline = Instant::now() + MAX_PARSE_TIME;
    let mut in_time = |_: &ParseState| {
        if Instant::now() < deadline {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    PARSER.with_borrow_mut(|parser| {
        // Setting the language also discards a parse that was cut short.
        parser
            .set_language(&(language.grammar)())
            .map_err(|_| Limit::Failed)?;
        let options = ParseOptions::new().progress_callback(&mut in_time);
        let mut read = |at: usize, _| text.get(at..).unwrap_or_default();
        parser
            .parse_with_options(&mut read, None, Some(options))
            .ok_or(Limit::ParseTime)
    })
}

/// The tree, and whether it took repairs.
fn repaired_tree(language: &Language, text: &[u8]) -> Result<(Tree, bool), Limit> {
    let (mut best, mut text) = (tree(language, text)?, Cow::Borrowed(text));
    let mut damage = Damage::of(&best, &text);
    for reach in [Reach::Innermost, Reach::Outermost, Reach::Rest] {
        if damage.lost_braces == 0
            || matches!(
                language.statements,
                Statements::Indented | Statements::Keywords
            )
        {
            break;
        }
        let Some(copy) = repair::hide_errors(&text, &language.style, &damage, reach) else {
            continue;
        };
        let next = tree(language, &copy)?;
        let left = Damage::of(&next, &copy);
        if left.lost_braces < damage.lost_braces {
            (best, damage, text) = (next, left, copy.into());
        }
    }
    Ok((best, matches!(text, Cow::Owned(_))))
}

impl<'a> Parsed<'a> {
    /// Parses `lines` without the `cuts`, which are ranges of lines in order.
    pub fn new(
        language: &'static Language,
        lines: &'a Lines<'a>,
        cuts: &[Range<u32>],
    ) -> Result<Parsed<'a>, Limit> {
        let (mut text, mut pieces) = (Cow::Borrowed(lines.text), vec![(0, 0)]);
        if !cuts.is_empty() {
            let (mut kept, mut from) = (Vec::new(), 0);
            for cut in cuts {
                kept.extend_from_slice(&lines.text[from..lines.start(cut.start).max(from)]);
                from = lines.start(cut.end);
                pieces.push((kept.len(), from));
            }
            kept.extend_from_slice(&lines.text[from..]);
            text = kept.into();
        }
        let prepared = language
            .prepare
            .map(|prepare| prepare(&text, &language.style));
        let (tree, is_repaired) = repaired_tree(
            language,
            prepared.as_ref().map_or(&text, |prepared| &prepared.text),
        )?;
        let Prepared {
            tests, annotations, ..
        } = prepared.unwrap_or_default();
        Ok(Parsed {
            language,
            tree,
            text,
            lines,
            tests,
            annotations,
            is_repaired,
            pieces,
        })
    }

    pub fn has_error(&self) -> bool {
        self.is_repaired || self.tree.root_node().has_error()
    }

    /// Whether folding may be to blame for errors. Macros cause so many that there it is not suspected.
    pub fn is_suspect(&self) -> bool {
        self.pieces.len() > 1 && !self.language.preprocessed && self.has_error()
    }

    /// The offset in the whole file of an offset in `text`.
    pub fn real(&self, offset: usize) -> usize {
        let (kept, real) = self.pieces[self.pieces.partition_point(|piece| piece.0 <= offset) - 1];
        offset - kept + real
    }
}
